"""From tables to records: one for each row and text column, except in layouts that spread a text over rows."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.corpora.absapt import is_absapt, read_absapt
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.tabular.cells import ROW, TEXT_COLUMN
from lagcn.preprocess.readers.tabular.column_roles import Role, get_body_rank, get_role
from lagcn.preprocess.readers.tabular.columns import find_annotation_columns, normalize_column_name
from lagcn.preprocess.readers.tabular.predictions import is_predictions_table, read_predictions
from lagcn.preprocess.readers.tabular.rows import Row, build_sheet_record, build_typed_record, flatten_cells
from lagcn.preprocess.readers.tabular.table import Table
from lagcn.preprocess.readers.tabular.text_columns import (
    TextColumns,
    choose_text_columns,
    format_names,
    get_column_heading_label,
)
from lagcn.preprocess.readers.tabular.values import is_blank, is_prose
from lagcn.records_lagcn import Record, rename_reserved_fields

logger = logging.getLogger(__name__)

_TOTAL_LABEL = re.compile(r"\s*(?:(?:grand |sub-?)?tota(?:ls?|is)(?: geral)?|average|m[eé]dia|sum|soma):?\s*", re.I)


def select_tables(tables: Sequence[Table], options: ReadOptions) -> list[tuple[Table, TextColumns]]:
    """Select the tables of one file that hold reviews.

    Args:
        tables: A file's one table, or a workbook's sheets.
        options: The reader's options.

    Returns:
        Each table with its text columns. Beside sheets whose text column is named, those with only unnamed text
        are omitted, since they are usually notes.

    Raises:
        InputError: If no table has clear text columns, or one with a named text column has an unclear choice.
    """
    choices, errors = [], []
    for table in tables:
        try:
            if table.column_names:
                choices.append((table, choose_text_columns(table, options.text_columns)))
            elif table.sheet is None:  # it is empty, or its first rows are all strings, corpus rows or errors
                choices.append((table, TextColumns(options.text_columns or ("text",))))
        except InputError as error:
            errors.append((table, error))
    for table, failure in errors:
        is_unclear = table.sample and not options.text_columns and any(map(_is_named_text, table.sample[0].items()))
        if is_unclear:
            raise failure
    if errors and not choices:
        raise max(errors, key=lambda pair: len(pair[0].sample))[1]
    return [(table, columns) for table, columns in choices if columns.is_named] or choices


def _is_named_text(cell: tuple[str, Any]) -> bool:
    return get_role(cell[0]) in (Role.BODY, Role.POLAR, Role.QUESTION, Role.COMMENT) and is_prose(cell[1])


def _is_total_row(row: Row, text_columns: Sequence[str]) -> bool:
    """Without this check, it would count as a review that has only a rating."""
    first_value = next(iter(row.cells.values()), "")
    return bool(_TOTAL_LABEL.fullmatch(str(first_value))) and all(is_blank(row.cells.get(n)) for n in text_columns)


def add_source_field(record: Record, name: str, value: str | None) -> Record:
    """Return the record with a leading field that says where it came from, unless it has such a field already."""
    return replace(record, fields={name: value, **record.fields})


class TableReader:
    """Converts tables to records. Row numbers continue from one table to the next, so that each is unique."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._row_count = options, 0

    def read_tables(self, tables: Sequence[Table], labels: LabelReader) -> Iterator[ReadResult]:
        """Yield the results of one file's tables, and log which sheets and columns are read."""
        choices = select_tables(tables, self._options)
        for table in tables:
            if table.column_names and not any(table is chosen for chosen, _ in choices):
                logger.warning("%s: not read, because it has no clear text column; `sheet` selects it", table.name)
        for table, columns in choices:
            if table.column_names:
                unused = f"; not analysed: {format_names(columns.unused_names)}" if columns.unused_names else ""
                logger.info("%s: reading the text in %s%s", table.name, format_names(columns.names), unused)
            if is_predictions_table(table):
                yield from read_predictions(table, self._options, labels)
            elif len(choices) > 1:
                for result in self._read_table(table, columns.names, labels):
                    yield add_source_field(result, "sheet", table.sheet) if isinstance(result, Record) else result
            else:
                yield from self._read_table(table, columns.names, labels)

    def _read_table(self, table: Table, text_columns: Sequence[str], labels: LabelReader) -> Iterator[ReadResult]:
        if is_absapt(table.header):
            rows = (row for row in table.iterate_rows() if not isinstance(row, Record))
            yield from read_absapt(rows, find_annotation_columns(table.column_names, text_columns[0]), labels)
            return
        converter = _RowConverter(table, text_columns, self._options, labels)
        for row in table.iterate_rows():
            if isinstance(row, Row) and not table.is_typed and _is_total_row(row, text_columns):
                logger.info("%s: not read, because it is a row of totals", row.origin)
                continue
            self._row_count += 1
            yield from converter.convert(row, self._row_count) if isinstance(row, Row) else [row]


class _RowConverter:
    def __init__(self, table: Table, text_columns: Sequence[str], options: ReadOptions, labels: LabelReader) -> None:
        self._options, self._labels = options, labels
        self._build_record = build_typed_record if table.is_typed else build_sheet_record
        self._heading_labels = {name: get_column_heading_label(table, name) for name in text_columns}
        self._is_nested = table.is_typed and any("." in name for name in text_columns)
        self._companion_names = {
            name for cells in table.sample if not cells.keys().isdisjoint(text_columns) for name in cells
        }

    def convert(self, row: Row, row_number: int) -> list[ReadResult]:
        cells = flatten_cells(row.cells) if self._is_nested else row.cells
        names = list(self._heading_labels)
        if len(names) == 1:
            return [try_build_record(row.origin, self._build_single_record, cells, names[0])]
        fields = {name: value for name, value in cells.items() if name not in self._heading_labels}
        fields = rename_reserved_fields(fields, {ROW, TEXT_COLUMN, "text"})
        if cells.keys().isdisjoint(names):
            return [try_build_record(row.origin, self._build_substitute_record, cells, row_number)]
        return [
            try_build_record(row.origin, self._build_column_record, fields, row_number, name, cells.get(name))
            for name in [name for name in names if not is_blank(cells.get(name))] or names[:1]
        ]

    def _build_single_record(self, cells: Mapping[str, Any], name: str) -> Record:
        name = name if name in cells else self._find_substitute(cells) or name
        record = self._build_record(cells, name, self._options, self._labels)
        heading_label = self._heading_labels.get(name)
        return replace(record, heading_label=heading_label) if heading_label else record

    def _build_substitute_record(self, cells: Mapping[str, Any], row_number: int) -> Record:
        name = self._find_substitute(cells) or next(iter(self._heading_labels))
        fields = rename_reserved_fields({k: v for k, v in cells.items() if k != name}, {ROW, TEXT_COLUMN, "text"})
        return self._build_column_record(fields, row_number, name, cells.get(name))

    def _build_column_record(self, fields: Mapping[str, Any], row_number: int, name: str, value: Any) -> Record:
        text = "" if is_blank(value) else str(value) if isinstance(value, int | float) else value
        cells = {ROW: row_number, TEXT_COLUMN: name, **fields, "text": text}
        record = self._build_record(cells, "text", self._options, self._labels)
        return replace(record, heading_label=self._heading_labels.get(name))

    def _find_substitute(self, cells: Mapping[str, Any]) -> str | None:
        """Return the key that holds the text of an object without the chosen keys, or None if it has no text."""
        keys = set(map(normalize_column_name, self._heading_labels))
        new_names = [name for name in cells if name not in self._companion_names]
        for name in new_names:
            if normalize_column_name(name) in keys or (
                get_body_rank(name) is not None and not self._options.text_columns
            ):
                return name
        text_roles = (Role.BODY, Role.COMMENT, Role.UNKNOWN)
        if prose_names := [name for name in new_names if get_role(name) in text_roles and is_prose(cells[name])]:
            raise InputError(
                f"the object has no {format_names(self._heading_labels)}, but has text in {format_names(prose_names)}; "
                "name every key that holds text with `text_column`"
            )
        return None
