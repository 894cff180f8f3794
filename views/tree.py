"""The layout of a dependency tree as one cell per word, so that the browser can wrap it at any width.

Each cell draws its own part of every arc. An arc keeps its level in all cells, and so continues on the next line.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lagcn.explanation_lagcn import Explanation


@dataclass(frozen=True)
class Arc:
    """An arc between two word indices. `level` counts upwards from 1, and `kind` is "cut", "reached" or "other"."""

    head: int
    dependent: int
    level: int
    kind: str

    @property
    def direction(self) -> int:
        """1 if the arc points to the right, otherwise -1."""
        return 1 if self.dependent > self.head else -1


@dataclass(frozen=True)
class WordCell:
    """One word, with the arcs that start at it, end at it or pass over it."""

    text: str
    tag: str
    weight: float
    is_root: bool
    is_reached: bool
    is_aspect: bool
    is_opinion: bool
    arcs: list[Arc]


def build_word_cells(text: str, explanation: Explanation) -> list[WordCell]:
    """Lay out one explanation.

    Args:
        text: The record's text.
        explanation: The values that the model used for one mention.

    Returns:
        The cells of the mention's sentence, in order.
    """
    tree, opinions, arcs = explanation.tree, explanation.aspect.opinions or (), _build_arcs(explanation)
    return [
        WordCell(
            text[start:end],
            tree.tags[index],
            weight=explanation.lexical_weights[index],
            is_root=bool(arcs) and tree.heads[index] == 0,
            is_reached=explanation.reached[index],
            is_aspect=index in range(*explanation.aspect_words),
            is_opinion=any(opinion.start < end and start < opinion.end for opinion in opinions),
            arcs=[arc for arc in arcs if min(arc.head, arc.dependent) <= index <= max(arc.head, arc.dependent)],
        )
        for index, (start, end) in enumerate(tree.words)
    ]


def _build_arcs(explanation: Explanation) -> list[Arc]:
    """Put each arc one level above the shorter arcs that it spans or crosses."""
    pairs = [(head - 1, dependent) for dependent, head in enumerate(explanation.tree.heads) if head]
    arcs, gap_levels = [], [0] * len(explanation.tree.words)  # the highest level over the gap after each word
    for head, dependent in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
        left, right = sorted((head, dependent))
        level = max(gap_levels[left:right], default=0) + 1
        gap_levels[left:right] = [level] * (right - left)
        is_reached = explanation.reached[head] and explanation.reached[dependent]
        kind = "cut" if dependent == explanation.cut else "reached" if is_reached else "other"
        arcs.append(Arc(head, dependent, level, kind))
    return arcs
