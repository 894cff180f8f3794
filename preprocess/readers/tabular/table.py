"""A table of any format, as a stream of rows whose beginning can be inspected."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

from lagcn.preprocess.readers.results import ReadResult, translate_library_errors
from lagcn.preprocess.readers.tabular.headers import Header, RowKind
from lagcn.preprocess.readers.tabular.rows import Row, flatten_cells
from lagcn.preprocess.readers.tabular.values import convert_to_json

SAMPLE_ROW_COUNT = 1000
_SAMPLE_CHARACTERS = 500_000


@dataclass
class Table:
    """A sheet, a delimited file, or a sequence of typed objects.

    Attributes:
        name: The file and sheet, for messages.
        rows: The rows, which are iterated once. A row that is invalid or already parsed is a `ReadResult`.
        header: The declared column names. Objects may have others.
        is_typed: Whether values have their own types and may be nested, as in JSON and Parquet.
        questions: The question behind each column name, from a survey tool's second header row.
        is_header_certain: False if the header row could also be the first review.
        sheet: The sheet's title, in a workbook.
    """

    name: str
    rows: Iterator[Row | ReadResult]
    header: Sequence[str] = ()
    is_typed: bool = False
    questions: Mapping[str, str] = field(default_factory=dict)
    is_header_certain: bool = True
    sheet: str | None = None

    @classmethod
    def from_header(
        cls, name: str, rows: Iterator[Row | ReadResult], header: Header, sheet: str | None = None
    ) -> Table:
        """Create the table of a sheet or a delimited file."""
        names, is_certain = list(filter(None, header.names)), header.kind is not RowKind.AMBIGUOUS
        return cls(name, rows, names, questions=header.questions, is_header_certain=is_certain, sheet=sheet)

    @cached_property
    def _first_rows(self) -> tuple[list[Row | ReadResult], bool]:
        """The buffered rows, and whether they are all the rows."""
        rows: list[Row | ReadResult] = []
        character_count = 0
        for row in self.rows:
            rows.append(row)
            character_count += len(repr(row.cells if isinstance(row, Row) else row))
            if len(rows) == SAMPLE_ROW_COUNT or character_count > _SAMPLE_CHARACTERS:
                return rows, False
        return rows, True

    @property
    def is_sample_complete(self) -> bool:
        """Whether `sample` is the whole table."""
        return self._first_rows[1]

    @cached_property
    def sample(self) -> list[Mapping[str, Any]]:
        """The cells of the first valid rows, with nested objects flattened."""
        return [flatten_cells(row.cells) for row in self._first_rows[0] if isinstance(row, Row)]

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """The names in the header and the sample."""
        declared_names = () if self.is_typed and self.sample else self.header
        return tuple(dict.fromkeys(chain(declared_names, *self.sample)))

    def iterate_rows(self) -> Iterator[Row | ReadResult]:
        """Return all rows, including those of the sample."""
        return chain(self._first_rows[0], self.rows)


# What a format's reader yields: one result, or the tables of a file. They are valid until the next item is requested.
ReadItem = ReadResult | list[Table]


def number_typed_rows(name: str, objects: Iterable[dict[str, Any]], failure_cause: str) -> Iterator[Row]:
    """Convert the objects that a library yields to rows. If it fails, raise `InputError` with `failure_cause`."""
    with translate_library_errors(name, failure_cause):
        for number, cells in enumerate(objects, 1):
            yield Row(f"{name}, row {number}", convert_to_json(cells))
