"""A look at the beginning of a file, for interfaces that let the user pick its sheet and columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import DEFAULT_READ_OPTIONS, ReadOptions
from lagcn.preprocess.readers.reading import select_reader
from lagcn.preprocess.readers.tabular.records import select_tables
from lagcn.preprocess.readers.tabular.table import Table
from lagcn.records_lagcn import Record


@dataclass(frozen=True)
class FilePreview:
    """The beginning of a file.

    Attributes:
        columns: The column names. Nested JSON keys are dotted, and a file without a header has `column_N`.
            It is empty for plain text and corpus formats, which have no columns to choose from.
        rows: The first rows by column name. Without columns, each is {"text": ...}.
        text_columns: The columns that reading would analyse.
        error: Why `text_columns` is empty, if the choice is unclear.
        sheets: The titles of a workbook's visible sheets.
        sheet: The previewed sheet: `ReadOptions.sheet`, or else the first that reading would use.
    """

    columns: tuple[str, ...] = ()
    rows: tuple[Mapping[str, Any], ...] = ()
    text_columns: tuple[str, ...] = ()
    error: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def preview_file(path: str | Path, options: ReadOptions = DEFAULT_READ_OPTIONS, *, row_count: int = 5) -> FilePreview:
    """Preview a file.

    Args:
        path: Anything that `read_records` takes. Standard input would be consumed.
        options: How the file would be read.
        row_count: The maximum number of rows.

    Returns:
        The preview.

    Raises:
        InputError: If the file cannot be read at all. An unclear text column is reported in `error` instead.
    """
    items = select_reader(str(path))(str(path), options, LabelReader(options))
    first_item = next(items, None)
    if not isinstance(first_item, list):
        return _preview_texts(islice(chain([first_item], items), row_count))
    preview = _preview_tables(first_item, options, row_count)
    if options.sheet is not None and preview.sheets:  # only that sheet was opened
        preview = replace(preview, sheets=preview_file(path, replace(options, sheet=None), row_count=0).sheets)
    return preview


def _preview_texts(results: Iterable[object]) -> FilePreview:
    return FilePreview(rows=tuple({"text": result.text} for result in results if isinstance(result, Record)))


def _preview_tables(tables: list[Table], options: ReadOptions, row_count: int) -> FilePreview:
    table = max(tables, key=lambda table: len(table.sample))
    text_columns, error = tuple[str, ...](), None
    try:
        if choices := select_tables(tables, options):
            table, text_columns = choices[0][0], choices[0][1].names
    except InputError as failure:
        error = str(failure)
    if not table.column_names and table.sheet is None:
        return _preview_texts(islice(table.iterate_rows(), row_count))
    sheets = tuple(other.sheet for other in tables if other.sheet is not None)
    rows = tuple(table.sample[:row_count])
    return FilePreview(table.column_names, rows, text_columns, error, sheets, table.sheet)
