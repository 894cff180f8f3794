"""The ABSAPT 2022 files that have a row for each aspect of a review."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple
from itertools import groupby
from typing import Any

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.results import ReadResult, capture_error, try_build_record
from lagcn.preprocess.readers.spans import parse_integer
from lagcn.preprocess.readers.tabular.columns import Columns, normalize_column_name
from lagcn.preprocess.readers.tabular.rows import Row, get_cell_text
from lagcn.records_lagcn import MAX_CHARACTERS, Aspect, Record, rename_reserved_fields
from lagcn.terms_lagcn import PORTUGUESE_PLURALS, TermIndex
from lagcn.text_lagcn import find_words, fold_text


def is_absapt(names: Iterable[str]) -> bool:
    """Return whether a table's column `names` are ABSAPT's."""
    return {"id", "review", "aspect", "startposition", "endposition"} <= set(map(normalize_column_name, names))


def read_absapt(rows: Iterable[Row | LAGCNError], columns: Columns, labels: LabelReader) -> Iterator[ReadResult]:
    """Merge the consecutive rows of each review.

    Args:
        rows: The table's rows, and the errors of those that could not be parsed.
        columns: The table's columns.
        labels: Converts the polarities.

    Returns:
        A record for each review, and an error for each invalid row.
    """
    labels.expect_signed_numbers()
    for text, group in groupby(
        rows, lambda row: get_cell_text(row.cells, columns.text) if isinstance(row, Row) else ""
    ):
        index = TermIndex(text, find_words(text, end=min(len(text), MAX_CHARACTERS)), PORTUGUESE_PLURALS)
        valid_rows, aspects = [], []
        for row in group:
            if not isinstance(row, Row):
                yield row
            elif isinstance(
                aspect := capture_error(row.origin, _parse_aspect, row.cells, columns, index, labels), Aspect
            ):
                valid_rows.append(row)
                aspects.append(aspect)
            else:
                yield aspect
        if valid_rows:
            yield try_build_record(
                valid_rows[0].origin, Record, text, tuple(aspects), fields=_merge_fields(valid_rows, columns)
            )


def _parse_aspect(cells: Mapping[str, Any], columns: Columns, index: TermIndex, labels: LabelReader) -> Aspect:
    term, label = get_cell_text(cells, columns.aspect).strip(), labels.read(get_cell_text(cells, columns.label))
    # The offsets are only the first substring match, while the label applies to the whole review.
    if index.find(term):
        return Aspect(term, label=label)
    start, end = (parse_integer(get_cell_text(cells, name), repr(name)) for name in (columns.start, columns.end))
    mention = get_cell_text(cells, columns.text)[start:end]
    if not term or start < 0 or fold_text(mention) != fold_text(term):
        raise InputError(f"aspect {term!r} has offsets {start} to {end}, which contain {mention!r}")
    return Aspect(mention, start, end, label)


def _merge_fields(rows: list[Row], columns: Columns) -> dict[str, Any]:
    """Return the rows' ids as a list, and each other column as one value, or as a list where the rows differ."""
    fields: dict[str, Any] = {}
    parsed_names = astuple(columns)
    for name in dict.fromkeys(name for row in rows for name in row.cells if name not in parsed_names):
        values = [row.cells.get(name) for row in rows]
        if normalize_column_name(name) == "id":
            fields["ids"] = values
        else:
            fields[name] = values[0] if values.count(values[0]) == len(values) else values
    return rename_reserved_fields(fields)
