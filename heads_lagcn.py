"""The heads on the word states: parts of speech, dependency arcs, aspect spans, implicit spans and topics."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .configuration_lagcn import LAGCNConfig
from .decoding_lagcn import TAGS

MAX_DISTANCE = 16
MASKED_SCORE = -1e4  # fits half precision


def compute_masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """Return the means [..., K, H] of `states` [..., N, H] under each of K masks [..., K, N]."""
    weights = mask.to(states.dtype)
    return (weights / weights.sum(-1, keepdim=True).clamp(min=1)) @ states


class WordScores(NamedTuple):
    tag_scores: Tensor  # [B, N, tags]
    arc_scores: Tensor  # [B, N dependents, N heads]
    span_scores: Tensor  # [B, N, 3]
    implicit_scores: Tensor | None  # [B, N, 3]


class BiaffineParser(nn.Module):
    """s_ij = (U d_i + u) . h_j + b_(j - i): the score of word j as the head of word i (Dozat and Manning)."""

    def __init__(self, hidden_size: int, arc_size: int) -> None:
        super().__init__()
        self.roles = nn.Linear(hidden_size, 2 * arc_size)
        self.bilinear = nn.Linear(arc_size, arc_size)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, 1)

    def forward(self, states: Tensor, word_mask: Tensor) -> Tensor:
        positions = torch.arange(states.shape[1], device=states.device)
        # [B, N, arc_size] each
        dependents, heads = nn.functional.gelu(self.roles(states)).chunk(2, dim=-1)
        # [N, N]
        offsets = positions - positions[:, None]
        # [B, N, N]
        scores = self.bilinear(dependents) @ heads.transpose(1, 2)
        scores = scores + self.distance(offsets.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE)[..., 0]
        allowed = (word_mask | (positions == 0))[:, None] & (offsets != 0)
        return scores.masked_fill(~allowed, MASKED_SCORE)


class WordHeads(nn.Module):
    """The heads that run once per sentence."""

    def __init__(self, config: LAGCNConfig) -> None:
        super().__init__()
        hidden_size = config.encoder_config.hidden_size
        self.tagger = nn.Linear(hidden_size, len(TAGS))
        self.parser = BiaffineParser(hidden_size, config.arc_size)
        self.spans = nn.Linear(hidden_size, 3)
        self.implicit = nn.Linear(hidden_size, 3) if config.use_implicit else None

    def forward(self, states: Tensor, word_mask: Tensor) -> WordScores:
        implicit_scores = None if self.implicit is None else self.implicit(states)
        return WordScores(self.tagger(states), self.parser(states, word_mask), self.spans(states), implicit_scores)


class TopicHead(nn.Module):
    """Embeds phrases and mentions in one space: t = P mean(phrase), e = P s + MLP([s; mean(sentence); fused]).

    s is the mean state of the mention's words. Sharing P starts a mention near the phrase with the same words.
    """

    def __init__(self, config: LAGCNConfig) -> None:
        super().__init__()
        hidden_size = config.encoder_config.hidden_size
        self.projection = nn.Linear(hidden_size, config.topic_size)
        self.context = nn.Linear(2 * hidden_size + config.fusion_size, hidden_size)
        self.output = nn.Linear(hidden_size, config.topic_size)

    def embed_phrases(self, states: Tensor, word_mask: Tensor) -> Tensor:
        """Return a unit vector [B, D] for each row of `states` [B, N, H]."""
        return _normalize(self.projection(compute_masked_mean(states, word_mask[:, None])[:, 0]))

    def forward(
        self, states: Tensor, fused: Tensor, *, word_mask: Tensor, mention_rows: Tensor, aspect_mask: Tensor
    ) -> Tensor:
        # [A, 2, H]: the mean of the mention's words, and of its sentence's
        means = compute_masked_mean(states[mention_rows], torch.stack([aspect_mask, word_mask[mention_rows]], 1))
        return self.embed_mentions(means, fused)

    def embed_mentions(self, means: Tensor, fused: Tensor) -> Tensor:
        """Return a unit vector [A, D] from each mention's two `means` [A, 2, H] and its `fused` features [A, F]."""
        context = nn.functional.gelu(self.context(torch.cat([means.flatten(1), fused.to(means.dtype)], -1)))
        return _normalize(self.projection(means[:, 0]) + self.output(context))


def _normalize(vectors: Tensor) -> Tensor:
    return nn.functional.normalize(vectors.float(), dim=-1)
