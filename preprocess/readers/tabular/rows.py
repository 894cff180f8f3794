"""One row of a table, or one JSON object, as a record."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.spans import parse_integer
from lagcn.preprocess.readers.tabular.cells import OTHER_FIELDS
from lagcn.preprocess.readers.tabular.columns import Columns, find_annotation_columns
from lagcn.records_lagcn import Aspect, Record, rename_reserved_fields

_RESULT_FIELDS = ("language", "error")
_NULLABLE_FIELDS = frozenset({"words", "tags", "heads"})  # in a typed table, null where a row has no tree
_MAX_FLATTENED_DEPTH = 8


class Row(NamedTuple):
    """A row's location, for messages, and its values by column name."""

    origin: str
    cells: Mapping[str, Any]


def get_cell_text(cells: Mapping[str, Any], name: str | None) -> str:
    """Return a cell as a string, which is empty if the cell is null or there is no such column."""
    value = None if name is None else cells.get(name)
    return "" if value is None else str(value)


def flatten_cells(cells: Mapping[str, Any], depth: int = _MAX_FLATTENED_DEPTH) -> dict[str, Any]:
    """Return {"a": {"b": 1}} as {"a.b": 1}. An object stays nested if a flattened name is already in use."""
    flattened: dict[str, Any] = {}
    for name, value in cells.items():
        members = flatten_cells(value, depth - 1) if depth and isinstance(value, dict) else {}
        nested = {f"{name}.{key}": member for key, member in members.items()}
        is_unused = all(key not in cells and key not in flattened for key in nested)
        flattened |= nested if nested and is_unused else {name: value}
    return flattened


def parse_json_object(cell: str, column: str) -> dict[str, Any]:
    """Return the JSON object in a cell of `column`, or an empty one if the cell is blank."""
    try:
        return {**json.loads(cell.strip() or "{}")}
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{column!r} is not a JSON object: {cell[:80]!r}") from None


def build_typed_record(cells: Mapping[str, Any], text_column: str, options: ReadOptions, labels: LabelReader) -> Record:
    """Build the record of a row from JSON, Parquet or `datasets`."""
    if all(cells.get(name, 0) is None for name in _NULLABLE_FIELDS):
        cells = {name: value for name, value in cells.items() if name not in _NULLABLE_FIELDS}
    if options.for_prediction:
        return _build_record(cells, text_column, options, labels)
    results = {name: cells[name] for name in _RESULT_FIELDS if isinstance(cells.get(name, 0), str | None)}
    other_cells = {name: value for name, value in cells.items() if name not in results}
    return replace(_build_record(other_cells, text_column, options, labels), **results)


def build_sheet_record(cells: Mapping[str, Any], text_column: str, options: ReadOptions, labels: LabelReader) -> Record:
    """Build the record of a row from CSV or a workbook, where a review can be a number and a list is a string."""
    typed_cells = {**cells, text_column: get_cell_text(cells, text_column)}
    if "aspects" in cells and text_column != "aspects":
        typed_cells = _parse_aspect_list(typed_cells)
    return _build_record(typed_cells, text_column, options, labels)


def _parse_aspect_list(cells: dict[str, Any]) -> dict[str, Any]:
    cell = get_cell_text(cells, "aspects").strip()
    if cell and not cell.startswith("["):
        return rename_reserved_fields(cells, {"aspects"})
    try:
        return cells | {"aspects": json.loads(cell) if cell else None}
    except (ValueError, RecursionError):
        raise InputError(f"'aspects' is not a JSON list: {cell[:80]!r}") from None


def _build_record(cells: Mapping[str, Any], text_column: str, options: ReadOptions, labels: LabelReader) -> Record:
    columns = find_annotation_columns(tuple(cells), text_column)
    has_aspect_column = columns.aspect is not None and cells.get("aspects") is None
    used_names: set[str | None] = {text_column}
    if has_aspect_column:
        used_names |= {columns.aspect, columns.start, columns.end, columns.ordinal}
        used_names |= set() if options.for_prediction else {columns.label}
    data = rename_reserved_fields({name: value for name, value in cells.items() if name not in used_names}, {"text"})
    if isinstance(data.get("aspects"), list):
        data["aspects"] = list(map(_normalize_aspect, data["aspects"]))
    record = Record.from_dict(data | {"text": cells.get(text_column)})
    if not has_aspect_column:
        aspects = record.aspects and tuple(replace(a, label=labels.read(a.label)) for a in record.aspects)
        return replace(record, aspects=aspects) if aspects else record
    label = labels.read(get_cell_text(cells, columns.label))
    if term := get_cell_text(cells, columns.aspect).strip():
        return replace(record, aspects=(replace(_locate_aspect(term, record.text, cells, columns), label=label),))
    if label is not None:
        raise InputError(f"the row has the label {label!r} but no aspect")
    return replace(record, aspects=None if options.for_prediction else ())


def _normalize_aspect(aspect: Any) -> Any:
    """Undo what typed tables do: offsets as 7.0 or "7", null scores, and unknown keys as one JSON string."""
    if not isinstance(aspect, dict):
        return aspect
    offset_names = [name for name in ("start", "end") if isinstance(aspect.get(name), float | str)]
    aspect = aspect | {name: parse_integer(aspect[name], repr(name)) for name in offset_names}
    if isinstance(aspect.get("scores"), dict):
        aspect["scores"] = {label: score for label, score in aspect["scores"].items() if score is not None}
    if (other_fields := aspect.get(OTHER_FIELDS, 0)) is None or str(other_fields).startswith('{"'):
        aspect = parse_json_object(aspect.pop(OTHER_FIELDS) or "", OTHER_FIELDS) | aspect
    return aspect


def _locate_aspect(term: str, text: str, cells: Mapping[str, Any], columns: Columns) -> Aspect:
    start, end, ordinal = (get_cell_text(cells, name).strip() for name in (columns.start, columns.end, columns.ordinal))
    if start or end:
        return Aspect(term, parse_integer(start, repr(columns.start)), parse_integer(end, repr(columns.end)))
    if not ordinal:
        return Aspect(term)
    # SetFitABSA counts exact occurrences from 0, including those inside a longer word.
    index = parse_integer(ordinal, repr(columns.ordinal))
    match = next(islice(re.finditer(re.escape(term), text), index, None), None) if index >= 0 else None
    if match is None:
        raise InputError(f"the ordinal is {index}, counted from 0, but {term!r} occurs {text.count(term)} time(s)")
    return Aspect(term, *match.span())
