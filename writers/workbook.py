"""The predictions table as an Excel workbook, which opens in columns in every locale."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from lagcn.errors_lagcn import OutputError
from lagcn.preprocess.readers.tabular.cells import escape_cell
from lagcn.records_lagcn import Record
from lagcn.text_lagcn import replace_surrogates
from lagcn.writers.rows import MAX_CELL_CHARACTERS, build_header, build_rows, list_field_columns

MAX_SHEET_ROWS = 1_048_576
_MAX_SHEET_COLUMNS = 16_384
_MAX_EXACT_INTEGER = 10**15  # Excel keeps 15 significant digits
_COLUMN_WIDTHS = {"text": 60, "aspect": 24, "opinions": 24, "topic": 18}
# What XML cannot contain or would normalise, and an underscore that would read as OOXML's escape for it.
_XML_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_MAX_ESCAPE_LENGTH = len("_x000D_")


def write_workbook(records: Iterable[Record], stream: IO[bytes]) -> None:
    """Write one row per aspect. Rows beyond Excel's limit continue on further sheets.

    Args:
        records: The records, which are iterated three times.
        stream: The destination.
    """
    field_columns = list(dict.fromkeys(name for record in records for name in list_field_columns(record)))
    header = build_header(field_columns)
    part_counts = [1] * len(header)
    for number, record in enumerate(records, 1):
        for values in build_rows(number, record, field_columns):
            part_counts = list(map(max, part_counts, (len(_split_value(value)) for value in values)))
    # Continuation columns come last: (index of the column that they continue, index of the part).
    layout = [(index, 0) for index in range(len(header))]
    layout += [(index, part) for index, count in enumerate(part_counts) for part in range(1, count)]
    if len(layout) > _MAX_SHEET_COLUMNS:
        raise OutputError(f"the table has {len(layout):,} columns; a workbook's limit is {_MAX_SHEET_COLUMNS:,}")
    names = [f"{header[index]} (part {part + 1})" if part else header[index] for index, part in layout]

    workbook = Workbook(write_only=True)
    sheet, row_count = _add_sheet(workbook, names), 1
    for number, record in enumerate(records, 1):
        if (row_count := row_count + len(record.aspects or (None,))) > MAX_SHEET_ROWS:
            sheet, row_count = _add_sheet(workbook, names), 1 + len(record.aspects or (None,))
        for values in build_rows(number, record, field_columns):
            parts = list(map(_split_value, values))
            sheet.append([_build_cell(sheet, *parts[index][part : part + 1]) for index, part in layout])
    workbook.save(stream)


def _add_sheet(workbook: Workbook, names: Sequence[str]) -> Any:
    sheet = workbook.create_sheet("predictions")  # openpyxl numbers a repeated title
    sheet.freeze_panes = "A2"
    cells = [_build_cell(sheet, _split_value(name)[0]) for name in names]
    for number, (name, cell) in enumerate(zip(names, cells, strict=True), 1):
        if name:
            cell.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(number)].width = _COLUMN_WIDTHS.get(name, 12)
    sheet.append(cells)
    return sheet


def _split_value(value: Any) -> list[Any]:
    """Return the value as the content of one cell or, if it is too long, of several."""
    if type(value) is int and abs(value) >= _MAX_EXACT_INTEGER:
        return [str(value)]
    if not isinstance(value, str):
        return [value]
    # A typed cell needs no escape, but the reader removes one from any cell, so a literal apostrophe is doubled.
    text = replace_surrogates(escape_cell(value) if value.startswith("'") else value)
    if max(len(_escape_xml(text)), len(text.encode("utf-16-le")) // 2) <= MAX_CELL_CHARACTERS:
        return [text]
    part_length = MAX_CELL_CHARACTERS // _MAX_ESCAPE_LENGTH
    return [text[start : start + part_length] for start in range(0, len(text), part_length)]


def _escape_xml(text: str) -> str:
    return _XML_UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _build_cell(sheet: Any, value: Any = None) -> Any:
    if not isinstance(value, str):
        return value
    if not value:
        return None
    cell = WriteOnlyCell(sheet, _escape_xml(value))
    cell.data_type = "s"  # openpyxl would store "=1+1" as a formula and "#N/A" as an error
    if value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # it stays text when the user edits it
    return cell
