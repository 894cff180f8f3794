"""The paper's steps 2 and 3 as batched tensor code: pruning, reach and lexical weights.

Shapes: B sentences, A aspects, N = 1 + words. Position 0 is the virtual root and is in no graph.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from .configuration_lagcn import LAGCNConfig
from .decoding_lagcn import TAGS


class AspectGraph(NamedTuple):
    adjacency: Tensor  # [A, N, N], symmetric, with self-loops
    lexical_weights: Tensor  # [A, N]
    reached: Tensor  # [A, N]
    cut: Tensor  # [A], the word whose arc to the root was cut, or 0


def _has_tag(tags: Tensor, *names: str) -> Tensor:
    return torch.tensor([float(tag in names) for tag in TAGS], device=tags.device)[tags] > 0


def has_multiple_nouns(tags: Tensor, word_mask: Tensor) -> Tensor:
    """[B]: two or more nouns. Counting nouns, not the requested aspects, keeps each prediction independent."""
    return (_has_tag(tags, "NOUN", "PROPN") & word_mask).sum(-1) >= 2


def find_farthest_child(tags: Tensor, heads: Tensor, word_mask: Tensor) -> Tensor:
    """[B]: the root's farthest child that is not punctuation, the leftmost on a tie, or 0 if it has none."""
    positions = torch.arange(heads.shape[1], device=heads.device)
    root = ((heads == 0) & word_mask).float().argmax(-1, keepdim=True)
    is_child = (heads == root) & word_mask & ~_has_tag(tags, "PUNCT")
    return ((positions - root).abs() * is_child).float().argmax(-1)


def build_pruned_arcs(heads: Tensor, word_mask: Tensor, cut: Tensor) -> Tensor:
    """[B, N, N]: the tree's arcs in both directions, less the one above word `cut`."""
    positions = torch.arange(heads.shape[1], device=heads.device)
    attached = word_mask & (heads != 0) & (positions != cut[:, None])
    upward = ((heads[:, :, None] == positions) & attached[:, :, None]).float()
    return upward + upward.transpose(1, 2)


def compute_reachable_words(arcs: Tensor, aspect_mask: Tensor, max_hops: int) -> Tensor:
    """[A, N]: the aspect and the words within `max_hops` arcs of it."""
    paths = aspect_mask.float()[:, None]
    for _ in range(max_hops):
        paths = (paths + paths @ arcs).clamp(max=1)
    return paths[:, 0] > 0


def compute_aspect_offsets(aspect_mask: Tensor) -> Tensor:
    """[A, N]: how many words before (negative) or after the aspect each word is."""
    positions = torch.arange(aspect_mask.shape[1], device=aspect_mask.device)
    first = aspect_mask.float().argmax(-1, keepdim=True)
    last = first + aspect_mask.sum(-1, keepdim=True) - 1
    return (positions - first).clamp(max=0) + (positions - last).clamp(min=0)


def compute_lexical_weights(tags: Tensor, reached: Tensor, aspect_mask: Tensor, word_mask: Tensor) -> Tensor:
    """[A, N]: 1 for the aspect and reached adjectives, adverbs and verbs; 1 - d/n for other reached words."""
    decay = compute_aspect_offsets(aspect_mask).abs().float() / word_mask.float().sum(-1, keepdim=True)
    return (1 - decay * ~_has_tag(tags, "ADJ", "ADV", "VERB", "AUX")) * reached


def build_star_arcs(reached: Tensor, aspect_mask: Tensor) -> Tensor:
    """[A, N, N]: an arc between each aspect word and each reached word."""
    outward = aspect_mask.float()[:, :, None] * reached.float()[:, None]
    return outward + outward.transpose(1, 2)


def build_graph(
    config: LAGCNConfig, *, tags: Tensor, heads: Tensor, word_mask: Tensor, mention_rows: Tensor, aspect_mask: Tensor
) -> AspectGraph:
    """Return each aspect's graph, from `tags`, `heads` and `word_mask` [B, N], its row [A] and its words [A, N]."""
    is_pruned = has_multiple_nouns(tags, word_mask)
    cut = find_farthest_child(tags, heads, word_mask) * is_pruned * int(config.use_pruning)
    arcs, word_mask = build_pruned_arcs(heads, word_mask, cut)[mention_rows], word_mask[mention_rows]
    reached = compute_reachable_words(arcs, aspect_mask, config.max_hops)
    if config.graph_shape == "star":
        arcs = torch.where(is_pruned[mention_rows][:, None, None], build_star_arcs(reached, aspect_mask), arcs)
    positions = torch.arange(heads.shape[1], device=heads.device)
    adjacency = (arcs + (positions[:, None] == positions) * word_mask[:, None].float()).clamp(max=1)
    weights = word_mask.float()
    if config.use_lexical_attention:
        weights = compute_lexical_weights(tags[mention_rows], reached, aspect_mask, word_mask)
    return AspectGraph(adjacency, weights, reached, cut[mention_rows])
