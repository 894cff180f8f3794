"""A color and a sign for each label, so that color is never the only cue."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from lagcn.tasks_lagcn import NEGATIVE, NEUTRAL, POSITIVE


class LabelStyle(NamedTuple):
    """A CSS color, and a character that stands for the label."""

    color: str
    sign: str


# Okabe and Ito's colors, which remain distinct under the common kinds of color blindness.
_POLARITY_STYLES = {
    POSITIVE: LabelStyle("#0072b2", "+"),
    NEUTRAL: LabelStyle("#999999", "•"),
    NEGATIVE: LabelStyle("#d55e00", "−"),
}
_OTHER_COLORS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#000000")
_OTHER_SIGNS = "◆▲■★▼✚◐◇△□☆▽✕"


def assign_label_styles(labels: Iterable[str]) -> dict[str, LabelStyle]:
    """Assign a style to each label.

    Args:
        labels: Any labels, with or without repeats.

    Returns:
        The styles in display order: positive, neutral, negative, then any others by name.
    """
    distinct_labels = set(labels)
    others = zip(sorted(distinct_labels - _POLARITY_STYLES.keys()), cycle(_OTHER_COLORS), cycle(_OTHER_SIGNS))
    styles = {label: style for label, style in _POLARITY_STYLES.items() if label in distinct_labels}
    return styles | {label: LabelStyle(color, sign) for label, color, sign in others}
