"""The rows of a predictions table, one per aspect, as CSV and xlsx share them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from lagcn.preprocess.readers.tabular.cells import OPINION_SEPARATOR, RESULT_COLUMNS, ROW, TEXT_COLUMN
from lagcn.preprocess.readers.tabular.columns import normalize_column_name
from lagcn.records_lagcn import Aspect, Record, rename_reserved_fields
from lagcn.text_lagcn import replace_surrogates
from lagcn.writers.json_lines import encode_json

MAX_CELL_CHARACTERS = 32_767  # Excel's limit
_RESERVED_KEYS = frozenset(map(normalize_column_name, (ROW, *RESULT_COLUMNS)))


def list_field_columns(record: Record) -> list[str]:
    """Return the column name of each of the record's pass-through fields."""
    return list(_split_fields(record, takes_input_row=True)[1])


def build_header(field_columns: Sequence[str]) -> list[str]:
    """Return all column names of a table with these pass-through columns."""
    return [ROW, *field_columns, *RESULT_COLUMNS]


def build_rows(number: int, record: Record, field_columns: Sequence[str]) -> Iterator[list[Any]]:
    """Build a record's rows.

    Args:
        number: The record's 1-based position. A record from one of several text columns has its own `row`.
        record: The record.
        field_columns: The table's pass-through columns. Other fields go to `other_fields`.

    Returns:
        One row per aspect, or one row if there is none. A value is a string, a number, a boolean or None.
    """
    input_row, fields = _split_fields(record, takes_input_row=TEXT_COLUMN in field_columns)
    field_values = [_encode_nested(fields.pop(name, None)) for name in field_columns]
    text = record.text
    for aspect in record.aspects or (Aspect(""),):
        yield [
            number if input_row is None else input_row,
            *field_values,
            text,
            aspect.aspect,
            aspect.start,
            aspect.end,
            aspect.label,
            aspect.score,
            join_opinions(aspect),
            aspect.implicit,
            aspect.topic,
            record.language,
            aspect.error or record.error,
            record.complete or None,
            record.implicit_complete or None,
            _encode_nested(dict(aspect.fields) if aspect.fields else None),
            _encode_nested(fields or None),
        ]
        if len(text) > MAX_CELL_CHARACTERS:  # repeating it would make the file grow quadratically
            text = ""


def join_opinions(aspect: Aspect) -> str:
    """Return the aspect's opinion phrases as one string."""
    return OPINION_SEPARATOR.join(opinion.text for opinion in aspect.opinions or ())


def _split_fields(record: Record, *, takes_input_row: bool) -> tuple[int | None, dict[str, Any]]:
    """Return the input's row number, if it goes in the `row` column, and the other fields by column name."""
    fields = {replace_surrogates(name): value for name, value in record.fields.items()}
    input_row = fields.pop(ROW) if fields.get(TEXT_COLUMN) and type(fields.get(ROW)) is int else None
    fields = rename_reserved_fields(fields, frozenset(filter(_is_reserved, fields)))
    if input_row is None or takes_input_row:
        return input_row, fields
    return None, {ROW: input_row, **fields}


@lru_cache(maxsize=4096)
def _is_reserved(name: str) -> bool:
    return normalize_column_name(name) in _RESERVED_KEYS


def _encode_nested(value: Any) -> Any:
    return encode_json(value) if isinstance(value, dict | list | tuple) else value
