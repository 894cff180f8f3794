"""The submission formats of ABSAPT 2022."""

from __future__ import annotations

from typing import Any, TextIO

from lagcn.preprocess.readers.labels import POLARITY_NUMBERS
from lagcn.records_lagcn import Record


class AbsaptTermWriter:
    """Task 1: `0;"['hotel', 'quartos']"`. The task has no implicit aspects."""

    def __init__(self, stream: TextIO, resumed: bool) -> None:
        self._stream = stream

    def write(self, number: int, record: Record) -> None:
        review_id = record.fields.get("id", (_get_row_ids(record) or [number - 1])[0])
        terms = [aspect.term or aspect.aspect for aspect in record.aspects or () if not aspect.implicit]
        escaped_terms = repr(terms).replace('"', '""')
        self._stream.write(f'{review_id};"{escaped_terms}"\n')


class AbsaptPolarityWriter:
    """Task 2: `0;1`, for each row of the task's file."""

    def __init__(self, stream: TextIO, resumed: bool) -> None:
        self._stream = stream

    def write(self, number: int, record: Record) -> None:
        row_ids, aspects = _get_row_ids(record), record.aspects or ()
        if not row_ids or len(row_ids) != len(aspects):
            raise record.make_error("ABSAPT's task 2 format needs that task's input, with an id for each given aspect")
        for row_id, aspect in zip(row_ids, aspects, strict=True):
            if aspect.label not in POLARITY_NUMBERS:
                cause = aspect.error or record.error or f"its label is {aspect.label!r}"
                raise record.make_error(f"ABSAPT's task 2 format needs a polarity for {aspect.aspect!r}: {cause}")
            self._stream.write(f"{row_id};{POLARITY_NUMBERS[aspect.label]}\n")


def _get_row_ids(record: Record) -> list[Any]:
    row_ids = record.fields.get("ids")
    return row_ids if isinstance(row_ids, list) else [record.fields["id"]] if "id" in record.fields else []
