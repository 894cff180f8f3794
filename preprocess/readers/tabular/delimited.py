"""CSV and TSV, with whichever delimiter gives a header or a regular shape."""

from __future__ import annotations

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.source import MAX_ROW_CHARACTERS, Source
from lagcn.preprocess.readers.tabular.headers import (
    HEADER_SEARCH_ROWS,
    Header,
    RowKind,
    Rows,
    build_header,
    find_header,
    find_named_header,
    has_known_names,
    infer_header,
    is_multicolumn_header,
)
from lagcn.preprocess.readers.tabular.rows import Row
from lagcn.preprocess.readers.tabular.table import ReadItem, Table
from lagcn.preprocess.readers.tabular.values import count_filled

# A table of one column has no delimiter, and its commas are text. U+FFFF is a noncharacter.
_NO_DELIMITER = "\uffff"
_DELIMITERS = (",", ";", "\t", "|")
_MIN_REGULAR_SHARE = 0.8
_MAX_QUOTED_CHARACTERS = 80


class _ParsedRow(NamedTuple):
    """`cells` is None if the row's quotes are invalid."""

    line_number: int
    first_line: str
    cells: list[str] | None


def read_delimited(source: Source, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the file's one table, unless it is empty."""
    if not source.head.strip():
        return
    samples = _parse_samples(source.head)
    delimiter, header = _find_layout(samples, options.text_columns)
    # Typed by hand, `id, text` has a space after each delimiter that is not part of the value.
    first_rows = samples[delimiter][header.data_start - bool(header.cells) :][:2]
    is_spaced = all(any(cell.startswith(" ") for cell in row[1:]) for row in first_rows)
    if is_spaced:
        header = find_header(_parse_samples(source.head, is_spaced=True)[delimiter], options.text_columns)
    parsed_rows = _parse_rows(source.read_raw_lines(), delimiter, len(header.names), is_spaced=is_spaced)
    rows = _name_rows(source, islice(parsed_rows, header.data_start, None), header)
    if options.on_delimiter is not None and delimiter != _NO_DELIMITER:
        options.on_delimiter(delimiter)
    yield [Table.from_header(source.name, rows, header)]


def is_delimited(head: str) -> bool:
    """Return whether the beginning of a file is a header and rows of several columns."""
    samples = _parse_samples(head)
    delimiter, header = _find_layout(samples, ())
    next_row = next(filter(count_filled, samples[delimiter][header.data_start :]), header.names)
    is_table = header.kind is RowKind.HEADER and len(next_row) == len(header.names) > 1
    return is_table and has_known_names(header)


def _parse_samples(head: str, *, is_spaced: bool = False) -> dict[str, Rows]:
    """Return the first rows as each delimiter splits them."""
    lines = list(enumerate(io.StringIO(head, newline="")))
    return {
        delimiter: [
            row.cells or [] for row in islice(_parse_rows(lines, delimiter, is_spaced=is_spaced), HEADER_SEARCH_ROWS)
        ]
        for delimiter in (_NO_DELIMITER, *_DELIMITERS)
    }


def _find_layout(samples: Mapping[str, Rows], requested_names: Sequence[str]) -> tuple[str, Header]:
    named_headers = {
        delimiter: header for delimiter, rows in samples.items() if (header := find_named_header(rows, requested_names))
    }
    named_delimiter = max(named_headers, key=named_headers.__getitem__, default=None)
    if named_delimiter is None or not named_headers[named_delimiter].is_certain:
        layout = _infer_layout(samples, requested_names)
        if named_delimiter is None or is_multicolumn_header(layout[1]):
            return layout
    return named_delimiter, build_header(samples[named_delimiter], named_headers[named_delimiter].row_index)


def _infer_layout(samples: Mapping[str, Rows], requested_names: Sequence[str]) -> tuple[str, Header]:
    """Choose the delimiter that splits the most rows alike. Punctuation in a column of texts is not one."""
    best_score, best_layout = (0.0, False), None
    for delimiter, rows in samples.items():
        header = infer_header(rows, requested_names)
        table_rows = list(filter(count_filled, rows[header.data_start - bool(header.cells) :]))
        if len(header.names) < 2 or not table_rows:
            continue
        regular_share = sum(len(row) == len(header.names) for row in table_rows) / len(table_rows)
        is_punctuation = delimiter in ",;" and all(row[-1].startswith(" ") for row in table_rows if len(row) > 1)
        needs_evidence = delimiter in ",;" and header.kind in (RowKind.DATA, RowKind.AMBIGUOUS)
        min_share = _MIN_REGULAR_SHARE if needs_evidence else 0.5
        is_plausible = regular_share >= min_share and (is_multicolumn_header(header) or not is_punctuation)
        if is_plausible and (score := (regular_share, delimiter != ",")) > best_score:
            best_score, best_layout = score, (delimiter, header)
    return best_layout or (_NO_DELIMITER, infer_header(samples[_NO_DELIMITER], requested_names))


def _parse_rows(
    lines: Iterable[tuple[int, str]], delimiter: str, width: int | None = None, *, is_spaced: bool = False
) -> Iterator[_ParsedRow]:
    """Split numbered lines into rows. `width` is the number of columns, or None to take the widest row so far."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    unread_lines, retried_lines, row_lines = iter(lines), deque[tuple[int, str]](), list[tuple[int, str]]()
    tab_count = (width or 1) - 1

    def feed_lines() -> Iterator[str]:
        while line := (retried_lines.popleft() if retried_lines else next(unread_lines, None)):
            row_lines.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(feed_lines(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True):
                if delimiter == "\t" and _has_stray_quotes(row_lines, len(cells), tab_count):
                    break
                yield _ParsedRow(*row_lines[0], cells)
                row_lines.clear()
                tab_count = tab_count if width else max(tab_count, len(cells) - 1)
            else:
                return
        except csv.Error:
            pass
        # An unclosed quote consumes the rows below it. They are parsed again, so that only its own row is affected.
        (line_number, line), *consumed_lines = row_lines
        retried_lines.extendleft(reversed(consumed_lines))
        row_lines.clear()
        # Many programs write TSV without quoting, so there a stray quote is part of the text.
        yield _ParsedRow(line_number, line, line.rstrip("\r\n").split("\t") if delimiter == "\t" else None)


def _has_stray_quotes(lines: Sequence[tuple[int, str]], cell_count: int, tab_count: int) -> bool:
    """Return whether a pair of quotes merged cells or lines that are complete TSV rows without it."""
    is_merged = len(lines) > 1 or cell_count <= tab_count
    if not (is_merged and lines[0][1].count("\t") == lines[-1][1].count("\t") == tab_count > 0):
        return False
    if cell_count != 2 or tab_count != 1:
        return True
    # In two columns, one tab inside a quoted text gives the same shape, so the lines must also have the same types.
    return len({tuple(cell.strip().isdecimal() for cell in line.split("\t")) for _, line in lines if line.strip()}) == 1


def _name_rows(source: Source, parsed_rows: Iterable[_ParsedRow], header: Header) -> Iterator[Row | InputError]:
    width = len(header.names)
    min_width = max((number for number, name in enumerate(header.names, 1) if name), default=0)
    for line_number, line, cells in parsed_rows:
        if cells is None:
            cause = 'has an unclosed quote, or text after a closing one (inside quotes, write " as "")'
        elif not (count_filled(cells) or (cells == [""] and width == 1)) or header.is_repeated_by(cells):
            continue  # in one column, `""` is an empty text
        elif len(cells) < min_width:
            cause = f"has {len(cells)} of the header's {width} cells"
        elif count_filled(cells[width:]):
            cause = f"has {len(cells)} cells and the header has {width} (quote a text that contains the delimiter)"
        else:
            yield Row(source.get_origin(line_number), header.name_cells(cells[:width]))
            continue
        yield InputError(f"{source.get_origin(line_number)}: the row {line.strip()[:_MAX_QUOTED_CHARACTERS]!r} {cause}")
