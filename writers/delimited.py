"""CSV that opens in Excel, in the comma and the semicolon conventions."""

from __future__ import annotations

import csv
import locale
import os
import re
from typing import Any, TextIO

from lagcn.preprocess.readers.tabular.cells import RESULT_COLUMNS, escape_cell, unescape_cell
from lagcn.records_lagcn import Record
from lagcn.text_lagcn import replace_surrogates
from lagcn.writers.json_lines import encode_json
from lagcn.writers.rows import build_header, build_rows, list_field_columns

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")
_SCORE_INDEX = RESULT_COLUMNS.index("score") - len(RESULT_COLUMNS)


class CsvWriter:
    """One row per aspect. The first record's fields become columns; any that appear later go to `other_fields`."""

    delimiter, decimal_separator = ",", "."

    def __init__(self, stream: TextIO, resumed: bool) -> None:
        self._stream = stream
        self._csv_writer = csv.writer(stream, delimiter=self.delimiter)
        self._field_columns = self._read_field_columns() if resumed else None

    def write(self, number: int, record: Record) -> None:
        if self._field_columns is None:
            self._field_columns = list_field_columns(record)
            self._stream.write("\ufeff")  # without it, Excel reads UTF-8 as Windows-1252
            self._csv_writer.writerow(map(escape_cell, build_header(self._field_columns)))
        for values in build_rows(number, record, self._field_columns):
            cells = list(map(self._format_cell, values))
            if (score := values[_SCORE_INDEX]) is not None:
                cells[_SCORE_INDEX] = f"{score:.4f}".replace(".", self.decimal_separator)
            self._csv_writer.writerow(cells)

    def _format_cell(self, value: Any) -> str:
        if value is None:
            return ""
        if isinstance(value, str):  # a column of numbers stays numeric
            return value if _NEGATIVE_NUMBER.fullmatch(value) else escape_cell(replace_surrogates(value))
        return str(value) if type(value) is int else encode_json(value).replace(".", self.decimal_separator)

    def _read_field_columns(self) -> list[str] | None:
        """Return the pass-through columns in the header that an earlier run wrote, or None if it wrote nothing."""
        self._stream.seek(0)
        header = next(csv.reader(iter(self._stream.readline, ""), delimiter=self.delimiter), None)
        self._stream.seek(0, os.SEEK_END)
        return None if header is None else list(map(unescape_cell, header[1 : -len(RESULT_COLUMNS)]))


class SemicolonCsvWriter(CsvWriter):
    """The CSV that Excel expects where the decimal separator is a comma, as in Brazil and Portugal."""

    delimiter, decimal_separator = ";", ","


def choose_csv_format(input_delimiter: str | None = None) -> str:
    """Choose the CSV convention that the user's spreadsheet splits into columns.

    Args:
        input_delimiter: The delimiter of the input, if it is a delimited file.

    Returns:
        "csv-semicolon" for an input with semicolons or a Portuguese locale, otherwise "csv".
    """
    # The variables come first because `getlocale` ignores a locale that is not installed. Windows sets none of them.
    locale_names = (*map(os.environ.get, ("LC_ALL", "LC_NUMERIC", "LANG")), locale.setlocale(locale.LC_CTYPE))
    is_portuguese = next(filter(None, locale_names), "").lower().startswith(("pt", "portuguese"))
    return "csv-semicolon" if input_delimiter == ";" or is_portuguese else "csv"
