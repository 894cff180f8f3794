"""Excel workbooks (`.xlsx`), read a row at a time."""

from __future__ import annotations

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import translate_library_errors
from lagcn.preprocess.readers.source import Source
from lagcn.preprocess.readers.tabular.headers import HEADER_SEARCH_ROWS, find_header
from lagcn.preprocess.readers.tabular.rows import Row
from lagcn.preprocess.readers.tabular.table import ReadItem, Table
from lagcn.preprocess.readers.tabular.text_columns import format_names
from lagcn.preprocess.readers.tabular.values import convert_to_json, count_filled

_FAILURE_CAUSE = "not a readable .xlsx workbook"


def read_workbook(source: Source, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the tables of `options.sheet`, or of every visible sheet."""
    with source.open_seekable() as file:
        # openpyxl warns about styles and extensions, none of which changes a value.
        with translate_library_errors(source.name, _FAILURE_CAUSE), warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(file, read_only=True, data_only=True)
        with closing(workbook):
            sheets = _select_sheets(source.name, workbook.worksheets, options.sheet)
            yield [_open_sheet(source.name, sheet, options) for sheet in sheets]


def _select_sheets(file_name: str, sheets: list[Any], title: str | None) -> list[Any]:
    if not sheets:
        raise InputError(f"{file_name}: no sheet is readable; if it is Strict Open XML, save it as an Excel Workbook")
    if title is None:
        selected = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    else:  # Excel's titles are unique in any case
        selected = [sheet for sheet in sheets if sheet.title.casefold() == title.casefold()]
    if not selected:
        cause = "every sheet is hidden" if title is None else f"there is no sheet {title!r}"
        raise InputError(f"{file_name}: {cause}; set `sheet` to one of {format_names(s.title for s in sheets)}")
    return selected


def _open_sheet(file_name: str, sheet: Any, options: ReadOptions) -> Table:
    value_rows = _read_values(file_name, sheet)
    first_rows = list(islice(value_rows, HEADER_SEARCH_ROWS))
    width = max(map(len, first_rows), default=0)
    sample = [[*map(str, row), *[""] * (width - len(row))] for row in first_rows]
    header = find_header(sample, options.text_columns)
    name = f"{file_name}, sheet {sheet.title!r}"
    rows = (
        Row(f"{name}, row {number}", header.name_cells(values))
        for number, values in islice(enumerate(chain(first_rows, value_rows), 1), header.data_start, None)
        if count_filled(values) and not header.is_repeated_by(values)
    )
    return Table.from_header(name, rows, header, sheet=sheet.title)


def _read_values(file_name: str, sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # some programs declare a wrong size, and openpyxl would stop there
    with translate_library_errors(file_name, _FAILURE_CAUSE):
        for row in sheet.iter_rows():
            yield [_convert_cell(cell) for cell in row]


def _convert_cell(cell: Any) -> Any:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):  # 7, displayed as 007
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():  # Excel has no date type
        value = value.date()
    return convert_to_json(value)
