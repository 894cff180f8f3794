"""A text split into plain and marked runs, for a template to escape and show."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from lagcn.records_lagcn import Aspect
from lagcn.tasks_lagcn import NEUTRAL


class TextRun(NamedTuple):
    """Consecutive characters with one style. `label` is set within an aspect."""

    text: str
    label: str | None = None
    is_opinion: bool = False


def mark_text(text: str, aspects: Iterable[Aspect], start: int = 0, end: int | None = None) -> list[TextRun]:
    """Split a text at its labelled aspects and their opinions.

    Args:
        text: A record's text.
        aspects: Its aspects. Where spans overlap, an aspect takes precedence over an opinion, a polar aspect over a
            neutral one, and a later one over an earlier one.
        start: The offset of the first character to return.
        end: The offset after the last one, or None for the end of the text.

    Returns:
        The runs, which together are `text[start:end]`.
    """
    labelled = sorted((a for a in aspects if a.label is not None), key=lambda aspect: aspect.label != NEUTRAL)
    spans = [(o.start, o.end, TextRun("", is_opinion=True)) for aspect in labelled for o in aspect.opinions or ()]
    spans += [(aspect.start or 0, aspect.end or 0, TextRun("", aspect.label)) for aspect in labelled]
    characters = text[start:end]
    styles = [TextRun("")] * len(characters)
    for span_start, span_end, style in spans:
        for index in range(max(0, span_start - start), min(len(styles), span_end - start)):
            styles[index] = style
    runs = groupby(zip(styles, characters, strict=True), key=lambda pair: pair[0])
    return [style._replace(text="".join(character for _, character in pairs)) for style, pairs in runs]
