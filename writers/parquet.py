"""Parquet with one row per record. Pass-through fields get the type that fits all their values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import IO, Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS
from lagcn.writers.arrow import build_array, build_record_batch, build_result_schema, convert_to_row

ROW_GROUP_CHARACTERS = 2_000_000
_ROW_OVERHEAD_CHARACTERS = 100
_CONVERSION_ERRORS = (pa.ArrowException, OverflowError)


def write_parquet(records: Iterable[Record], stream: IO[bytes]) -> None:
    """Write the records' pass-through fields, followed by the columns of `build_result_schema`.

    Args:
        records: The records, which are iterated three times.
        stream: The destination.
    """
    schema = _infer_schema(records)
    with ParquetWriter(stream, schema) as writer:
        for group in _split_into_row_groups(records):
            writer.write_batch(build_record_batch(group, schema))


def _infer_schema(records: Iterable[Record]) -> pa.Schema:
    result_names = set(build_result_schema().names)
    type_by_name: dict[str, pa.DataType] = {}
    labels: dict[str, None] = {}
    with_topics = False
    for group in _split_into_row_groups(records):
        for aspect in (aspect for record in group for aspect in record.aspects or ()):
            labels.update(dict.fromkeys(aspect.scores or ()))
            with_topics = with_topics or aspect.topics_requested or aspect.topic is not None
        for name, values in _collect_fields(group, result_names).items():
            type_by_name[name] = _widen_type(type_by_name.get(name, pa.null()), values)
    for group in _split_into_row_groups(records):  # a later group may have widened a type beyond an earlier value
        for name, values in _collect_fields(group, result_names).items():
            if not _fits_type(values, type_by_name[name]):
                type_by_name[name] = pa.string()
    fields = [(name, pa.string() if data_type == pa.null() else data_type) for name, data_type in type_by_name.items()]
    return pa.schema([*fields, *build_result_schema(list(labels) or LABELS, with_topics=with_topics)])


def _collect_fields(records: Iterable[Record], result_names: set[str]) -> dict[str, list[Any]]:
    values_by_name: dict[str, list[Any]] = {}
    for record in records:
        for name, value in convert_to_row(record).items():
            if name not in result_names:
                values_by_name.setdefault(name, []).append(value)
    return values_by_name


def _widen_type(data_type: pa.DataType, values: list[Any]) -> pa.DataType:
    """Return the narrowest type for `data_type` and `values`. If there is none, the values are written as strings."""
    try:
        schemas = [pa.schema([("field", item)]) for item in (data_type, build_array(values).type)]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except _CONVERSION_ERRORS:
        return pa.string()


def _fits_type(values: list[Any], data_type: pa.DataType) -> bool:
    try:
        build_array(values, data_type)
    except _CONVERSION_ERRORS:
        return False
    return "struct<>" not in str(data_type)  # Parquet cannot store a struct without fields


def _split_into_row_groups(records: Iterable[Record]) -> Iterator[list[Record]]:
    group, character_count = [], 0
    for record in records:
        group.append(record)
        character_count += len(record.text) + _ROW_OVERHEAD_CHARACTERS * (1 + len(record.fields))
        if character_count >= ROW_GROUP_CHARACTERS:
            yield group
            group, character_count = [], 0
    if group:
        yield group
