"""Finding the header among the first rows of a delimited file or a sheet, and naming the columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from lagcn.preprocess.readers.tabular.column_roles import Role, get_body_rank, get_role
from lagcn.preprocess.readers.tabular.columns import normalize_column_name
from lagcn.preprocess.readers.tabular.values import (
    count_filled,
    is_blank,
    is_closed_answer,
    is_prose,
    is_sentence,
    is_text,
)

HEADER_SEARCH_ROWS = 30
_POSITIONAL_NAME = re.compile(r"column_([0-9]{1,9})")
_MAX_NAME_WORDS = 3
# SurveyMonkey's second header row gives each question's type.
_ANSWER_TYPE_KEYS = frozenset({"response", "openendedresponse", "resposta", "respostaaberta"})

Rows = Sequence[Sequence[str]]


class RowKind(Enum):
    """What the evidence says about a table's first row."""

    HEADER = auto()
    PROBABLE_HEADER = auto()
    AMBIGUOUS = auto()
    DATA = auto()


class NamedHeader(NamedTuple):
    """A row that names a text column. Of several, the greatest is the most probable header."""

    has_several_columns: bool
    fits_next_row: bool
    negated_rank: int
    negated_index: int
    width: int

    @property
    def is_certain(self) -> bool:
        """Whether the row cannot be a title."""
        return self.has_several_columns and self.fits_next_row

    @property
    def row_index(self) -> int:
        """The row's index."""
        return -self.negated_index


@dataclass(frozen=True)
class Header:
    """A table's column names, and where its data begins.

    Attributes:
        names: Distinct names. An unnamed column has an empty one.
        data_start: The index of the first row of data.
        kind: The evidence for the header row. With `RowKind.DATA`, there is none and the names are `column_N`.
        cells: The header row as written.
        questions: The question behind each name, from a survey tool's second header row.
    """

    names: Sequence[str]
    data_start: int
    kind: RowKind
    cells: Sequence[str] = ()
    questions: Mapping[str, str] = field(default_factory=dict)

    def name_cells(self, values: Sequence[Any]) -> dict[str, Any]:
        """Return a row's values by column name. A value in an unnamed column is kept as `column_N`."""
        return {
            name or f"column_{number}": value
            for number, (name, value) in enumerate(zip_longest(self.names, values, fillvalue=""), 1)
            if name or not is_blank(value)
        }

    def is_repeated_by(self, values: Sequence[Any]) -> bool:
        """Return whether a row repeats the header, as in concatenated files. In one column, it could be a text."""
        return len(self.cells) > 1 and [str(values[0]).lstrip("\ufeff"), *values[1:]] == self.cells


def find_header(rows: Rows, requested_names: Sequence[str]) -> Header:
    """Find a table's header.

    Args:
        rows: The first rows, which may begin with a title.
        requested_names: The user's `text_column`.

    Returns:
        The row that names a text column or, if there is none, the one that the rows' shape and types indicate.
    """
    named_header = find_named_header(rows, requested_names)
    if named_header is None or not named_header.is_certain:
        header = infer_header(rows, requested_names)
        # A row with "Reviews" in it is a title if a wider header follows.
        if named_header is None or is_multicolumn_header(header):
            return header
    return build_header(rows, named_header.row_index)


def find_named_header(rows: Rows, requested_names: Sequence[str]) -> NamedHeader | None:
    """Find the row that has one of `requested_names` or, with none, a standard name for the text."""
    requested_keys = set(map(normalize_column_name, requested_names))
    candidates, widest_above = [], 0
    for index, row in enumerate(rows):
        filled_count = count_filled(row)
        # A title is narrower than its table. Under a row as wide, a cell that says "comment" is data.
        if widest_above < max(filled_count, 2) and (ranks := _rank_cells(row, requested_keys)):
            next_row = next(filter(count_filled, rows[index + 1 :]), row)
            has_several = _measure_width(row) > 1
            fits = len(next_row) == len(row) and _measure_width(next_row) <= _measure_width(row)
            # Only above one column can a title ("Reviews") have the header's shape, and then the name decides.
            candidates.append(NamedHeader(has_several, fits, 0 if has_several else -min(ranks), -index, len(row)))
        widest_above = max(widest_above, filled_count) if filled_count else 0
    return max(candidates, default=None)


def infer_header(rows: Rows, requested_names: Sequence[str]) -> Header:
    """Find the header from the shape and the types of the rows, whatever its names are."""
    filled_rows = [row for row in rows if count_filled(row)]
    if not filled_rows:
        return Header((), len(rows), RowKind.PROBABLE_HEADER)
    width = Counter(map(len, filled_rows)).most_common(1)[0][0]
    counts = [count_filled(row) if len(row) == width else 0 for row in rows]
    index = next(index for index, count in enumerate(counts) if count >= min(2, max(counts)))
    kind, widest_index = _classify_row(rows, index), counts.index(max(counts))
    if kind is not RowKind.DATA and _classify_row(rows, widest_index) is RowKind.HEADER:
        index, kind = widest_index, RowKind.HEADER  # the rows above it are titles
    # A request for "column_2" where the first row has a value there says that the row is not a header.
    positions = [int(match[1]) for match in map(_POSITIONAL_NAME.fullmatch, requested_names) if match]
    if kind is RowKind.DATA or any(count_filled(rows[index][position - 1 : position]) for position in positions):
        return _build_positional_header(rows, index)
    return build_header(rows, index, kind)


def _build_positional_header(rows: Rows, index: int) -> Header:
    """Name the columns of a table without a header, whose first row with several values is `rows[index]`."""
    first_row = rows[index]

    def is_title(row: Sequence[str]) -> bool:
        return len(row) != len(first_row) or not count_filled(row) or (is_text(row[0]) and not is_text(first_row[0]))

    names = [
        f"column_{position + 1}" if any(count_filled(row[position : position + 1]) for row in rows) else ""
        for position in range(len(first_row))
    ]
    return Header(names, len(list(takewhile(is_title, rows[:index]))), RowKind.DATA)


def build_header(rows: Rows, index: int, kind: RowKind = RowKind.HEADER) -> Header:
    """Build the header that begins at `rows[index]`, including a survey tool's extra header rows."""
    cells = list(rows[index])
    extra_indices = [number for number in range(index + 1, len(rows)) if count_filled(rows[number])][:2]
    extra_rows = [rows[number] for number in extra_indices]
    if extra_rows and _is_answer_type_row(cells, extra_rows[0]):
        return Header(_make_distinct(_merge_subheadings(cells, extra_rows[0])), extra_indices[0] + 1, kind, cells)
    names = _make_distinct(cells)
    # Qualtrics writes the question texts, then {"ImportId": ...} in every cell. Older exports omit the latter.
    has_import_ids = [any(cell.lstrip().startswith('{"ImportId"') for cell in row) for row in extra_rows]
    if True in has_import_ids:
        extra_count = has_import_ids.index(True) + 1
    else:
        extra_count = int(any(_is_question_row(cells, row) for row in extra_rows[:1]))
    if not extra_count:
        return Header(names, index + 1, kind, cells)
    questions = {} if has_import_ids[0] else dict(zip(names, extra_rows[0], strict=False))
    return Header(names, extra_indices[extra_count - 1] + 1, RowKind.HEADER, cells, questions)


def is_multicolumn_header(header: Header) -> bool:
    """Return whether there is positive evidence of a header above several columns."""
    if header.kind is not RowKind.HEADER or count_filled(header.names) < 2:
        return False
    is_spaced = all(cell.startswith(" ") for cell in header.cells[1:])  # as after the commas of a sentence
    return not is_spaced or all(map(_is_column_name, header.names))


def has_known_names(header: Header) -> bool:
    """Return whether the header has a standard name for the text, or several names of other known roles."""
    return bool(_rank_cells(header.names, set())) or sum(map(_is_column_name, header.names)) > 1


def _rank_cells(row: Sequence[str], requested_keys: set[str]) -> list[int]:
    if requested_keys:
        return [0 for cell in row if normalize_column_name(cell) in requested_keys]
    return [rank for cell in row if len(cell) < 100 and (rank := get_body_rank(cell.strip())) is not None]


def _measure_width(row: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)


def _classify_row(rows: Rows, index: int) -> RowKind:
    row = [cell.strip() for cell in rows[index]]
    rows_below = [other for other in rows[index + 1 :] if len(other) == len(row)]
    is_data = False
    for position, cell in enumerate(row):
        column = [value for other in rows_below if (value := other[position].strip())]
        if not cell or not column:
            continue
        holds_data = 2 * sum(map(is_text, column)) < len(column)
        if holds_data and is_text(cell) and not is_closed_answer(cell) and not is_sentence(cell):
            return RowKind.HEADER  # a word above numbers or dates
        is_data = is_data or (holds_data and not cell[0].isalpha()) or (cell in column and len(row) > 1)
    cells = list(filter(None, row))
    if is_data or not any(cell[0].isalpha() for cell in cells):
        return RowKind.DATA
    is_name = [_is_column_name(cell) for cell in cells]
    if any(is_sentence(cell) and not cell_is_name for cell, cell_is_name in zip(cells, is_name, strict=True)):
        return RowKind.DATA if sum(is_name) < 2 else RowKind.HEADER
    if any(is_name):
        return RowKind.HEADER if len(cells) == 1 or sum(is_name) > 1 else RowKind.PROBABLE_HEADER
    is_review_like = any(is_prose(cell) or is_closed_answer(cell) for cell in cells)
    return RowKind.AMBIGUOUS if is_review_like else RowKind.PROBABLE_HEADER


def _is_column_name(cell: str) -> bool:
    """A review mentions rooms and products too, so only a question or a short name with a known role counts."""
    role = get_role(cell)
    if role in (Role.QUESTION, Role.POLAR) and re.search(r"(?i)\b(?:you|your|we|us|você|seu|sua|podemos)\b", cell):
        return cell.endswith(("?", ":")) or bool(re.match("(?i)(?:please )?(?:tell|describe|conte|descreva)", cell))
    if cell.endswith("?"):
        return role is not Role.UNKNOWN
    if role is Role.UNKNOWN or is_sentence(cell) or is_closed_answer(cell) or len(cell.split()) > _MAX_NAME_WORDS:
        return False
    return role is not Role.METADATA or not is_prose(cell)


def _is_question_row(header_cells: Sequence[str], row: Sequence[str]) -> bool:
    """Return whether a row restates a metadata name, as "Start Date" does below "StartDate"."""
    keys = list(map(normalize_column_name, row))
    restated_cells = (cell for cell, key in zip(header_cells, keys, strict=False) if normalize_column_name(cell) == key)
    has_metadata = "responseid" in keys or any(get_role(cell) is Role.METADATA for cell in restated_cells)
    return has_metadata and not any(key[:1].isdecimal() for key in keys[:1])


def _is_answer_type_row(header_cells: Sequence[str], row: Sequence[str]) -> bool:
    if len(row) < 2 or row[0].strip():
        return False
    keys = set(map(normalize_column_name, row))
    return bool(keys & _ANSWER_TYPE_KEYS) or normalize_column_name(header_cells[0]) == "respondentid"


def _merge_subheadings(cells: Sequence[str], subheadings: Sequence[str]) -> list[str]:
    """Name each part of a question that spans several columns "question - part"."""
    names, question = [], ""
    for cell, subheading in zip_longest(cells, map(str.strip, subheadings), fillvalue=""):
        question = cell.strip() or question
        is_part = subheading and normalize_column_name(subheading) not in _ANSWER_TYPE_KEYS
        names.append(f"{question} - {subheading}" if is_part else question if subheading else cell)
    return names


def _make_distinct(cells: Sequence[str]) -> list[str]:
    names: list[str] = []
    used_names: set[str] = set()
    copy_counts: Counter[str] = Counter()
    for cell in map(str.strip, cells):
        name = cell
        while name and name in used_names:
            copy_counts[cell] += 1
            name = f"{cell}_{copy_counts[cell] + 1}"
        used_names.add(name)
        names.append(name)
    return names
