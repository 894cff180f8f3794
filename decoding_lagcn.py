"""From head scores to tags, trees and spans: the one stage that branches on values."""

from __future__ import annotations

import numpy as np

TAGS = (
    "X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN",
    "NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB",
)  # fmt: skip
OUTSIDE, BEGIN, INSIDE = range(3)
_SEPARATOR_TAGS = frozenset({"CCONJ", "PUNCT"})
_DANGLING_TAGS = _SEPARATOR_TAGS | {"SCONJ"}
_FUNCTION_TAGS = _DANGLING_TAGS | {"PRON", "DET", "ADP", "AUX", "PART"}
_PENN = {"NNP": "PROPN", "NN": "NOUN", "JJ": "ADJ", "RB": "ADV", "VB": "VERB"}
_PENN_PUNCTUATION = frozenset({".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})


def get_tag_id(tag: str) -> int:
    """Return the id of a UD tag. A Penn tag is mapped as far as pruning and lexical attention need."""
    if tag in _PENN_PUNCTUATION:
        tag = "PUNCT"
    elif tag not in TAGS:
        tag = next((universal for prefix, universal in _PENN.items() if tag.startswith(prefix)), "X")
    return TAGS.index(tag)


def decode_spans(scores: np.ndarray, mask: np.ndarray) -> list[tuple[int, int, int]]:
    """Return (row, start word, end word) of each span in BIO `scores` [rows, 1 + words, 3], with 0-based words."""
    labels = np.zeros((len(mask), mask.shape[1] + 1), dtype=np.int64)
    labels[:, :-1] = scores.argmax(-1) * mask
    previous, current = labels[:, :-1], labels[:, 1:]
    # A span with no beginning would be a fragment, such as "da manhã"; only those rows take the slow search.
    for row in ((current == INSIDE) & (previous == OUTSIDE)).any(-1).nonzero()[0]:
        labels[row, :-1] = _run_viterbi(scores[row].tolist(), mask[row].tolist())
    rows, starts = (current == BEGIN).nonzero()
    ends = ((previous != OUTSIDE) & (current != INSIDE)).nonzero()[1]
    return list(zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True))


def refine_phrases(word_ranges: list[tuple[int, int]], tag_ids: list[int]) -> list[tuple[int, int]]:
    """Make opinion phrases quotable: the corpora disagree on their boundaries, so the head also marks fragments.

    Args:
        word_ranges: One sentence's phrases, in order.
        tag_ids: The tags of its words.

    Returns:
        The phrases, with adjacent ones joined unless a conjunction or punctuation separates them, without dangling
        function words, and without those that have only function words.
    """
    tags = [TAGS[tag_id] for tag_id in tag_ids]
    joined: list[tuple[int, int]] = []
    for start, end in word_ranges:
        if joined and joined[-1][1] == start and _SEPARATOR_TAGS.isdisjoint(tags[start - 1 : start + 1]):
            start = joined.pop()[0]
        joined.append((start, end))
    phrases = []
    for start, end in joined:
        while start < end and tags[start] in _SEPARATOR_TAGS:
            start += 1
        while start < end and tags[end - 1] in _DANGLING_TAGS:
            end -= 1
        if not _FUNCTION_TAGS.issuperset(tags[start:end]):
            phrases.append((start, end))
    return phrases


def _run_viterbi(scores: list[list[float]], mask: list[bool]) -> list[int]:
    """Return the most probable labels in which INSIDE never follows OUTSIDE."""
    closed: tuple[float, list[int]] = (0.0, [])  # the best labels so far that end outside a span
    opened: tuple[float, list[int]] = (-np.inf, [])  # and the best that end in one
    for (outside, begin, inside), is_word in zip(scores, mask, strict=True):
        total, labels = max(closed, opened)
        closed = (total + outside, [*labels, OUTSIDE])
        opened = max((total + begin, [*labels, BEGIN]), (opened[0] + inside, [*opened[1], INSIDE]))
        opened = opened if is_word else (-np.inf, [])
    return max(closed, opened)[1]


def decode_trees(arc_scores: np.ndarray, word_mask: np.ndarray) -> np.ndarray:
    """Return the best tree with one root for each row of `arc_scores` [rows, dependents, heads].

    Each word's best head is usually a tree already; only the other rows take the slow search.
    """
    heads = arc_scores.argmax(-1) * word_mask
    ancestors, rows = heads, np.arange(len(heads))[:, None]
    for _ in range(heads.shape[1].bit_length()):
        ancestors = ancestors[rows, ancestors]
    is_invalid = ancestors.any(-1) | (((heads == 0) & word_mask).sum(-1) != 1)
    for row in is_invalid.nonzero()[0]:
        node_count = word_mask[row].sum() + 1
        scores = arc_scores[row, :node_count, :node_count].astype(np.float64)
        tree = _find_maximum_arborescence(scores)
        if (tree[1:] == 0).sum() > 1:
            scores[:, 0] -= 1e3  # a penalty above any arc score, so that the best tree has exactly one root
            tree = _find_maximum_arborescence(scores)
        heads[row, :node_count] = tree
    return heads


def _find_maximum_arborescence(scores: np.ndarray) -> np.ndarray:
    """Chu-Liu/Edmonds: take each node's best head, contract a cycle into its first node, and recurse."""
    scores = scores.copy()
    np.fill_diagonal(scores, -np.inf)
    heads = scores.argmax(-1)
    heads[0] = 0
    cycle = _find_cycle(heads.tolist())
    if cycle is None:
        return heads
    gains = scores[cycle] - scores[cycle, heads[cycle]][:, None]  # of entering the cycle at each of its nodes
    exits = scores[:, cycle]
    merged = cycle[0]
    scores[merged], scores[:, merged] = gains.max(0), exits.max(1)
    scores[:, cycle[1:]] = -np.inf
    scores[cycle[1:]] = -np.inf  # the contracted nodes get head 0 and are overwritten below
    tree = _find_maximum_arborescence(scores)
    entry = tree[merged]
    leaving = tree == merged
    tree[leaving] = cycle[exits[leaving].argmax(1)]
    tree[cycle] = heads[cycle]
    tree[cycle[gains[:, entry].argmax()]] = entry
    return tree


def _find_cycle(heads: list[int]) -> np.ndarray | None:
    visited_from = [0] * len(heads)
    for start in range(1, len(heads)):
        node, path = start, []
        while node and not visited_from[node]:
            visited_from[node] = start
            path.append(node)
            node = heads[node]
        if node and visited_from[node] == start:
            return np.array(path[path.index(node) :])
    return None
