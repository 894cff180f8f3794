"""Records as typed, nested Arrow columns: for Parquet files, Ray Data and Spark."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from lagcn.preprocess.readers.tabular.cells import OTHER_FIELDS
from lagcn.records_lagcn import Aspect, Record
from lagcn.tasks_lagcn import LABELS
from lagcn.text_lagcn import replace_surrogates
from lagcn.writers.json_lines import encode_json

_OFFSET_FIELDS = [("start", pa.int32()), ("end", pa.int32())]


def build_result_schema(labels: Sequence[str] = LABELS, *, with_topics: bool = True) -> pa.Schema:
    """Build the schema of the columns that prediction produces.

    Args:
        labels: The model's labels, which are the fields of `scores`.
        with_topics: Whether aspects have `topic` and `topic_score`.

    Returns:
        `text`, `aspects`, `complete`, `implicit_complete`, `language` and `error`. An aspect's unknown keys are a
        JSON object in its `other_fields`.
    """
    aspect_type = pa.struct(
        [
            ("aspect", pa.string()),
            *_OFFSET_FIELDS,
            ("implicit", pa.bool_()),
            ("label", pa.string()),
            ("score", pa.float64()),
            ("scores", pa.struct([(label, pa.float64()) for label in labels])),
            ("opinions", pa.list_(pa.struct([("text", pa.string()), *_OFFSET_FIELDS]))),
            *([("topic", pa.string()), ("topic_score", pa.float64())] if with_topics else []),
            ("error", pa.string()),
            ("term", pa.string()),
            (OTHER_FIELDS, pa.string()),
        ]
    )
    return pa.schema(
        [
            ("text", pa.string()),
            ("aspects", pa.list_(aspect_type)),
            ("complete", pa.bool_()),
            ("implicit_complete", pa.bool_()),
            ("language", pa.string()),
            ("error", pa.string()),
        ]
    )


def build_record_batch(records: Iterable[Record], schema: pa.Schema) -> pa.RecordBatch:
    """Convert records to an Arrow batch.

    Args:
        records: The records.
        schema: Any columns of `build_result_schema`, and any of the records' pass-through fields. A value of
            another type in a string column is written as JSON.

    Returns:
        One row per record.
    """
    rows = [_build_row(record) for record in records]
    columns = [build_array([row.get(field.name) for row in rows], field.type) for field in schema]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def build_array(values: list[Any], data_type: pa.DataType | None = None) -> pa.Array:
    """Convert JSON values to an array of `data_type`, or of the inferred type. Lone surrogates become U+FFFD."""
    if data_type == pa.string():
        values = [value if isinstance(value, str | None) else encode_json(value) for value in values]
    try:
        return pa.array(values, data_type)
    except UnicodeEncodeError:
        return pa.array(json.loads(replace_surrogates(encode_json(values))), data_type)


def convert_to_row(record: Record) -> dict[str, Any]:
    """Return the record's JSON form, with keys that Arrow can encode."""
    return {replace_surrogates(name): value for name, value in record.to_dict().items()}


def _build_row(record: Record) -> dict[str, Any]:
    row = convert_to_row(record) | {"complete": record.complete, "implicit_complete": record.implicit_complete}
    if any(aspect.fields for aspect in record.aspects or ()):
        row["aspects"] = list(map(_build_aspect, record.aspects or ()))
    return row


def _build_aspect(aspect: Aspect) -> dict[str, Any]:
    return aspect.to_dict() | {OTHER_FIELDS: encode_json(dict(aspect.fields)) if aspect.fields else None}
