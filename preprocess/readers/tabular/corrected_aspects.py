"""The aspect in one row of a predictions table, whose cells a user may have retyped."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.spans import find_nearest_span, find_whole_words, parse_integer
from lagcn.preprocess.readers.tabular.cells import ASPECT_FIELDS, OPINION_SEPARATOR
from lagcn.preprocess.readers.tabular.rows import get_cell_text, parse_json_object
from lagcn.records_lagcn import Aspect, Opinion
from lagcn.terms_lagcn import find_term
from lagcn.text_lagcn import Span, fold_text

# A spreadsheet saves a boolean in its own language.
_TRUE_WORDS = ("true", "verdadeiro", "verdadero", "vrai", "wahr", "yes", "y", "sim", "s", "x", "1", "1.0")
_FALSE_WORDS = ("false", "falso", "faux", "falsch", "no", "n", "nao", "0", "0.0")


def parse_boolean(cells: Mapping[str, Any], column: str) -> bool | None:
    """Return a cell such as "true", "VERDADEIRO" or "no" as a boolean, or None if it is blank."""
    word = fold_text(get_cell_text(cells, column).strip())
    if word and word not in _TRUE_WORDS + _FALSE_WORDS:
        raise InputError(f"{column!r} must be true, false or empty, not {cells[column]!r}")
    return word in _TRUE_WORDS if word else None


def get_term(cells: Mapping[str, Any]) -> str:
    """Return the row's `aspect` cell without surrounding whitespace."""
    return get_cell_text(cells, "aspect").strip()


def parse_aspect(text: str, cells: Mapping[str, Any], labels: LabelReader) -> Aspect | None:
    """Parse a row's aspect.

    Args:
        text: The record's text.
        cells: The row's result columns.
        labels: Converts the label.

    Returns:
        The aspect, or None if the row has none or the user cleared it. An added aspect has no offsets yet.
    """
    term, opinions_cell = get_term(cells), get_cell_text(cells, "opinions").strip()
    has_start = bool(get_cell_text(cells, "start").strip())
    implicit = parse_boolean(cells, "implicit")
    if "implicit" not in cells and "implicit_complete" in cells:  # the column was deleted
        implicit = bool(term) and opinions_cell == term
    if implicit and not has_start:
        term = term or opinions_cell
    if not term and (has_start or not implicit or not get_cell_text(cells, "label").strip()):
        return None
    start = end = None
    if has_start:
        start, end = _locate_term(text, term, parse_integer(cells["start"], "'start'"), get_cell_text(cells, "end"))
    elif implicit and term:
        _find_mentions(text, term, required=True)
    label, score = labels.read(get_cell_text(cells, "label")), _parse_score(get_cell_text(cells, "score"))
    phrases = () if implicit else filter(None, map(str.strip, opinions_cell.split(OPINION_SEPARATOR.strip())))
    aspect = Aspect(
        term,
        label=label,
        scores={label: score} if label is not None and score is not None else None,
        opinions=tuple(_locate_opinion(text, phrase, start or 0) for phrase in phrases) or None,
        error=None if label else get_cell_text(cells, "error") or None,
        implicit=implicit,
        topic=get_cell_text(cells, "topic").strip() or None,
        fields=parse_json_object(get_cell_text(cells, ASPECT_FIELDS), ASPECT_FIELDS) or None,
    )
    return aspect if start is None or end is None else _set_span(aspect, text, (start, end))


def locate_added_aspects(text: str, aspects: tuple[Aspect, ...], *, named: bool) -> tuple[Aspect, ...]:
    """Give offsets to the aspects that a user typed without any: those of the first mention that no other has.

    Args:
        text: The record's text.
        aspects: The record's aspects.
        named: Whether to locate named aspects too. Otherwise they remain bare terms.

    Returns:
        The aspects, in order.
    """
    used_spans = {(aspect.start, aspect.end) for aspect in aspects}
    located = []
    for aspect in aspects:
        is_added = aspect.start is None and aspect.aspect and (named or aspect.implicit)
        if is_added and (spans := _find_mentions(text, aspect.aspect)):
            span = min(spans, key=used_spans.__contains__)
            used_spans.add(span)
            aspect = _set_span(aspect, text, span)
        located.append(aspect)
    return tuple(located)


def _set_span(aspect: Aspect, text: str, span: Span) -> Aspect:
    start, end = span
    opinions = (Opinion(text[start:end], start, end),) if aspect.implicit else aspect.opinions
    return replace(aspect, aspect=text[start:end], start=start, end=end, opinions=opinions)


def _locate_term(text: str, term: str, start: int, end_cell: str) -> Span:
    """The words override the offsets: users retype aspects, and spreadsheets rewrite line breaks and emoji."""
    end = start + len(term)
    if start >= 0 and text.startswith(term, start) and end_cell.strip().removesuffix(".0") == str(end):
        return start, end
    spans = sorted(_find_mentions(text, term, required=True), key=lambda span: abs(span[0] - start))
    if len(spans) > 1 and abs(spans[0][0] - start) == abs(spans[1][0] - start):
        raise InputError(f"{term!r} is not at offset {start}, and two of its occurrences are equally near")
    return spans[0]


def _find_mentions(text: str, term: str, *, required: bool = False) -> list[Span]:
    """Return the whole-word occurrences as typed or, if there are none, in another number or without accents."""
    spans = find_whole_words(text, term) or find_term(text, term)
    if required and not spans:
        raise InputError(f"{term!r} is not in the text as whole words")
    return spans


def _locate_opinion(text: str, phrase: str, aspect_start: int) -> Opinion:
    if spans := find_whole_words(text, phrase):
        start, end = min(spans, key=lambda span: abs(span[0] - aspect_start))
        return Opinion(text[start:end], start, end)
    return Opinion(*find_nearest_span(text, phrase, aspect_start))


def _parse_score(cell: str) -> float | None:
    """Return None if a spreadsheet has corrupted the score. Nothing depends on it, so that is not an error."""
    try:
        score = float(cell.replace(",", "."))
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None
