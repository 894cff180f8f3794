"""Our own predictions table, read back after a user has corrected, sorted or saved it in a spreadsheet."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from typing import Any

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import ReadResult, capture_error, try_build_record
from lagcn.preprocess.readers.spans import parse_integer
from lagcn.preprocess.readers.tabular.cells import (
    ASPECT_FIELDS,
    CONTINUATION_COLUMN,
    OTHER_FIELDS,
    RESULT_COLUMNS,
    ROW,
    TEXT_COLUMN,
    unescape_cell,
)
from lagcn.preprocess.readers.tabular.columns import find_annotation_columns, normalize_column_name
from lagcn.preprocess.readers.tabular.corrected_aspects import (
    get_term,
    locate_added_aspects,
    parse_aspect,
    parse_boolean,
)
from lagcn.preprocess.readers.tabular.rows import Row, get_cell_text, parse_json_object
from lagcn.preprocess.readers.tabular.table import Table
from lagcn.records_lagcn import Aspect, Record, rename_reserved_fields

_RESULT_NAME_BY_KEY = {normalize_column_name(name): name for name in (ROW, *RESULT_COLUMNS)}
# Tables from version 0.2 lack these, and may have input columns of the same names, which precede `text`.
_NEWER_COLUMNS = frozenset({"implicit", "topic", "implicit_complete", ASPECT_FIELDS})
_ROW_NUMBER = re.compile(r"\s*(?:[0-9]+(?:[.,]0+)?)?\s*")
_MAX_QUOTED_CHARACTERS = 200


def is_predictions_table(table: Table) -> bool:
    """Return whether lagcn wrote the table, even if some of its columns were deleted."""
    name_by_result = {_RESULT_NAME_BY_KEY.get(normalize_column_name(name)): name for name in table.header}
    names = name_by_result.keys()
    if not names >= {"text", "aspect"}:
        return False
    if names & {OTHER_FIELDS, "implicit_complete"} or (ROW in names and names & {"score", "opinions"}):
        return True
    columns = find_annotation_columns(tuple(table.header), name_by_result["text"])
    if columns.ordinal or (columns.label, columns.start) != (name_by_result.get("label"), name_by_result.get("start")):
        return False  # another tool's names
    if ROW in names:
        return all(_ROW_NUMBER.fullmatch(get_cell_text(cells, name_by_result[ROW])) for cells in table.sample)
    return "complete" in names or names >= {"score", "opinions"}


def read_predictions(table: Table, options: ReadOptions, labels: LabelReader) -> Iterator[ReadResult]:
    """Yield one record for each text of a predictions table, in the order of `row`."""
    layout = _Layout(table)
    with closing(_RowStore()) as store:
        for row in table.iterate_rows():
            error = capture_error(row.origin, store.add, layout.convert(row)) if isinstance(row, Row) else row
            if error is not None:
                yield error
        for rows in store.iterate_groups():
            groups = capture_error(rows[0].origin, _group_by_text, rows)
            if isinstance(groups, LAGCNError):
                yield groups
                continue
            for text_rows in groups:
                yield from _build_results(text_rows, options, labels)


class _Layout:
    """Maps a table's columns to the names that we wrote."""

    def __init__(self, table: Table) -> None:
        keys = list(map(normalize_column_name, table.header))
        text_index = keys.index("text")
        is_current_layout = "aspectfields" in keys or "implicitcomplete" in keys
        self._name_by_column: dict[str, str] = {}
        self._continuations: list[tuple[int, str, str]] = []
        for index, (column, key) in enumerate(zip(table.header, keys, strict=True)):
            name = _RESULT_NAME_BY_KEY.get(key)
            if name in _NEWER_COLUMNS and index < text_index and not is_current_layout:
                name = None
            if index > text_index and (match := CONTINUATION_COLUMN.fullmatch(column)) and match[1] in table.header:
                self._continuations.append((int(match[2]), column, match[1]))
            elif name is not None:
                self._name_by_column[column] = name
        names = set(self._name_by_column.values())
        if "implicit_complete" in names and not names & {"implicit", "opinions"}:
            raise InputError(f"{table.name}: the 'implicit' column is missing, so phrases would be read as aspects")

    def convert(self, row: Row) -> Row:
        """Return the row with our columns under their own names, and the input's under "fields"."""
        values = dict(row.cells)
        for _, column, continued_column in sorted(self._continuations):
            if part := get_cell_text(row.cells, column):
                values[continued_column] = get_cell_text(values, continued_column) + part
            del values[column]
        cells: dict[str, Any] = {"fields": {}}
        for column, value in values.items():
            value = unescape_cell(value) if isinstance(value, str) else value
            if column in self._name_by_column:
                cells[self._name_by_column[column]] = value
            else:
                cells["fields"][unescape_cell(column)] = value
        return Row(row.origin, cells)


class _RowStore:
    """Groups rows by `row` in a temporary database, since an edited table may have a text's rows anywhere."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        # `new_text_id` is 0, or distinguishes a text that has no `row` from the numbered text above it.
        self._database.executescript(
            "CREATE TABLE rows (number INTEGER, new_text_id INTEGER, text_hash INTEGER, fields_hash INTEGER, row TEXT);"
            "CREATE INDEX by_text ON rows (text_hash, fields_hash) WHERE number IS NOT NULL;"
        )

    def close(self) -> None:
        self._database.close()

    def add(self, row: Row) -> None:
        has_number = get_cell_text(row.cells, ROW).strip()
        number = parse_integer(row.cells[ROW], repr(ROW)) if has_number else None
        text, fields = get_cell_text(row.cells, "text"), _get_filled_fields(row)
        has_fields = bool(fields) if text else not get_term(row.cells)  # with neither, it is a review without text
        hashes = hash(text) if text else None, hash(tuple(fields.items())) if has_fields else None
        self._database.execute("INSERT INTO rows VALUES (?, 0, ?, ?, ?)", (number, *hashes, json.dumps(row)))

    def iterate_groups(self) -> Iterator[list[Row]]:
        self._number_added_rows()
        cursor = self._database.execute("SELECT number, new_text_id, row FROM rows ORDER BY 1, 2, rowid")
        for _, group in groupby(cursor, lambda values: values[:2]):
            yield [Row(*json.loads(values[2])) for values in group]

    def _number_added_rows(self) -> None:
        """A row without a number joins the rows with its text, or the row above if it has no text either."""
        execute = self._database.execute
        select = "SELECT number, new_text_id FROM rows WHERE number IS NOT NULL AND"
        execute("CREATE TABLE added AS SELECT rowid AS id, text_hash, fields_hash FROM rows WHERE number IS NULL")
        for row_id, text_hash, fields_hash in execute("SELECT * FROM added ORDER BY id"):
            previous_key = execute(f"{select} rowid = ?", (row_id - 1,)).fetchone() or (0, 0)
            if fields_hash is None:
                key = execute(f"{select} text_hash = ?", (text_hash,)).fetchone() if text_hash else previous_key
            else:
                key = execute(f"{select} text_hash = ? AND fields_hash = ?", (text_hash, fields_hash)).fetchone()
                # Beside a `row` column, an added row need not repeat the input's columns.
                numbered = f"{select} text_hash = ? AND new_text_id = 0"
                key = key or (execute(numbered, (text_hash,)).fetchone() if previous_key[0] else None)
            key = key or (previous_key[0], row_id)
            execute("UPDATE rows SET number = ?, new_text_id = ? WHERE rowid = ?", (*key, row_id))


def _get_filled_fields(row: Row) -> dict[str, str]:
    return {name: text for name in row.cells["fields"] if (text := get_cell_text(row.cells["fields"], name).strip())}


def _group_by_text(rows: Sequence[Row]) -> list[list[Row]]:
    """Split one number's rows by text. Texts may differ only between text columns, or between concatenated files."""
    groups: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: not get_cell_text(row.cells, "text")):
        text, fields = get_cell_text(row.cells, "text"), _get_filled_fields(row)
        compatible_groups = [group for group in groups if _can_share_record(_get_filled_fields(group[0]), fields)]
        if text:
            matches = [group for group in groups if group[0].cells["text"] == text and _has_column(group[0], fields)]
            if compatible_groups and not matches:
                raise _make_edited_text_error(compatible_groups[0][0], row)
        else:
            term = get_term(row.cells).casefold()
            matches = compatible_groups or [group for group in groups if _has_column(group[0], fields)]
            matches.sort(key=lambda group: term not in get_cell_text(group[0].cells, "text").casefold())
        if matches:
            matches[0].append(row)
        else:
            groups.append([row])
    return groups


def _has_column(row: Row, fields: Mapping[str, str]) -> bool:
    return fields.get(TEXT_COLUMN) in (None, row.cells["fields"].get(TEXT_COLUMN))


def _can_share_record(fields: Mapping[str, str], other_fields: Mapping[str, str]) -> bool:
    return all(fields.get(name, value) == value for name, value in other_fields.items())


def _make_edited_text_error(row: Row, other_row: Row) -> InputError:
    texts = [get_cell_text(item.cells, "text") for item in (row, other_row)]
    difference_index = next((i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
    start = max(difference_index - _MAX_QUOTED_CHARACTERS // 2, 0)
    first, second = (text[start : start + _MAX_QUOTED_CHARACTERS] for text in texts)
    return InputError(
        f"row {get_cell_text(row.cells, ROW)} has two texts: {first!r} here and {second!r} at {other_row.origin}; "
        "give all its lines the same text, or give another review its own 'row'"
    )


def _build_results(rows: Sequence[Row], options: ReadOptions, labels: LabelReader) -> Iterator[ReadResult]:
    text = get_cell_text(rows[0].cells, "text")
    parsed = [capture_error(row.origin, parse_aspect, text, row.cells, labels) for row in rows]
    errors = [item for item in parsed if isinstance(item, LAGCNError)]
    yield from errors
    if len(errors) < len(rows):
        aspects = tuple(item for item in parsed if isinstance(item, Aspect))
        yield try_build_record(rows[0].origin, _build_record, rows, aspects, not errors, options)


def _merge_cells(mappings: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Return each column's first non-empty value, since an added row may have only an aspect and a label."""
    merged: dict[str, Any] = {}
    for cells in mappings:
        merged |= {name: value for name, value in cells.items() if not get_cell_text(merged, name)}
    return merged


def _build_record(rows: Sequence[Row], aspects: tuple[Aspect, ...], is_whole: bool, options: ReadOptions) -> Record:
    cells, fields = _merge_cells(row.cells for row in rows), _merge_cells(row.cells["fields"] for row in rows)
    text, error = get_cell_text(cells, "text"), get_cell_text(cells, "error")
    if fields.get(TEXT_COLUMN) and get_cell_text(cells, ROW).strip():
        fields = {ROW: parse_integer(cells[ROW], repr(ROW)), **fields}
    fields |= parse_json_object(get_cell_text(cells, OTHER_FIELDS), OTHER_FIELDS)
    results = {"language": get_cell_text(cells, "language"), "error": "" if aspects else error}
    if options.for_prediction:
        fields |= {name: value for name, value in results.items() if value}
        results = {}
    complete, implicit_complete = (
        is_whole and bool(parse_boolean(cells, name)) for name in ("complete", "implicit_complete")
    )
    aspects = locate_added_aspects(text, aspects, named=complete)
    return Record(
        text,
        None if error and not aspects else aspects,
        complete=complete and all(aspect.start is not None for aspect in aspects if not aspect.implicit),
        implicit_complete=implicit_complete,
        language=results.get("language") or None,
        error=results.get("error") or None,
        fields=rename_reserved_fields(fields),
    )
