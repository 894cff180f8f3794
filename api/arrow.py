"""Arrow batches in and out, for Ray Data and Spark."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Record, rename_reserved_fields
from lagcn.streaming_lagcn import PredictFunction
from lagcn.writers.arrow import build_record_batch, build_result_schema

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def build_output_schema(
    input_schema: pa.Schema, text_column: str, labels: Sequence[str], *, with_topics: bool
) -> pa.Schema:
    """Build the schema of predictions for a table.

    Args:
        input_schema: The table's schema.
        text_column: The column of texts.
        labels, with_topics: As for `build_result_schema`.

    Returns:
        The other columns, with `input_` before a name that lagcn writes, followed by the result columns.

    Raises:
        InputError: If `text_column` is missing or does not hold strings, or two columns have one name.
    """
    names = input_schema.names
    if text_column not in names:
        raise InputError(f"`text_column` is {text_column!r}, but the columns are {names}")
    if len(set(names)) < len(names):
        raise InputError(f"the column names {names} are not unique")
    text_type = input_schema.field(text_column).type
    if (text_type.value_type if pa.types.is_dictionary(text_type) else text_type) not in _TEXT_TYPES:
        raise InputError(f"`text_column` {text_column!r} has the type {text_type}, not a string type")
    fields = rename_reserved_fields({field.name: field for field in input_schema if field.name != text_column})
    renamed = [field.with_name(name) for name, field in fields.items()]
    return pa.schema([*renamed, *build_result_schema(labels, with_topics=with_topics)])


def predict_batch(
    batch: pa.RecordBatch | pa.Table, text_column: str, schema: pa.Schema, predict: PredictFunction
) -> pa.RecordBatch | pa.Table:
    """Return the rows of `batch` in the `schema` of `build_output_schema`. The other columns are not copied."""
    records = [_build_record(text or "") for text in batch.column(text_column).to_pylist()]
    predictions = predict(record for record in records if record.error is None)
    other_columns = batch.drop_columns([text_column]).columns
    results = build_record_batch(
        (record if record.error else next(predictions) for record in records),
        pa.schema(list(schema)[len(other_columns) :]),
    )
    return type(batch).from_arrays([*other_columns, *results.columns], schema=schema)


def _build_record(text: str) -> Record:
    record = Record(text)
    try:
        return record.validate()
    except InputError as error:
        return replace(record, aspects=(), error=str(error))
