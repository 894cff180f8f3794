"""Parquet files and directories of them, read a few rows at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import translate_library_errors
from lagcn.preprocess.readers.source import BLOCK_BYTES, Source, open_source
from lagcn.preprocess.readers.tabular.rows import Row
from lagcn.preprocess.readers.tabular.table import ReadItem, Table, number_typed_rows

_FAILURE_CAUSE = "not a readable Parquet file"
_BATCH_ROW_COUNT = 256
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(source: Source, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the file's one table."""
    with source.open_seekable() as file:
        yield [_open_table(source.name, file)]


def read_parquet_directory(directory: Path, paths: Sequence[Path]) -> Table:
    """Return the files at `paths` as one table. A subdirectory named "country=BR" gives its rows that column."""

    def read_rows() -> Iterator[Row]:
        for path in paths:
            pairs = (part.split("=", 1) for part in path.relative_to(directory).parent.parts if "=" in part)
            partition = {unquote(key): None if value == _NULL_PARTITION else unquote(value) for key, value in pairs}
            with open_source(path) as source, source.open_seekable() as file:
                for row in _open_table(source.name, file).rows:
                    if isinstance(row, Row):
                        yield Row(row.origin, {**partition, **row.cells})

    return Table(str(directory), read_rows(), is_typed=True)


def _open_table(name: str, file: IO[bytes]) -> Table:
    with translate_library_errors(name, _FAILURE_CAUSE):
        # Without a buffer size, pyarrow loads a whole row group, which is often the whole file.
        parquet_file = ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False)
    batches = parquet_file.iter_batches(_BATCH_ROW_COUNT, use_threads=False)
    objects = (cells for batch in batches for cells in _convert_batch(batch))
    return Table(name, number_typed_rows(name, objects, _FAILURE_CAUSE), parquet_file.schema_arrow.names, is_typed=True)


def _convert_batch(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    columns = list(map(_remove_nanosecond_types, batch.columns))
    rows: list[dict[str, Any]] = pa.RecordBatch.from_arrays(columns, batch.schema.names).to_pylist()
    return rows


def _remove_nanosecond_types(column: pa.Array) -> pa.Array:
    """Python's own types stop at microseconds, so a value with finer digits becomes a string."""
    if "[ns" not in str(column.type):
        return column
    try:
        return column.cast(_replace_nanosecond_types(column.type, _get_microsecond_type))
    except pa.ArrowInvalid:
        return column.cast(_replace_nanosecond_types(column.type, lambda _: pa.string()))


def _get_microsecond_type(data_type: pa.DataType) -> pa.DataType:
    if pa.types.is_timestamp(data_type):
        return pa.timestamp("us", data_type.tz)
    return pa.time64("us") if pa.types.is_time(data_type) else pa.duration("us")


def _replace_nanosecond_types(data_type: pa.DataType, convert: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    if pa.types.is_struct(data_type):
        return pa.struct([field.with_type(_replace_nanosecond_types(field.type, convert)) for field in data_type])
    if pa.types.is_map(data_type):
        return pa.map_(*(_replace_nanosecond_types(t, convert) for t in (data_type.key_type, data_type.item_type)))
    if pa.types.is_nested(data_type):
        return pa.large_list(_replace_nanosecond_types(data_type.value_type, convert))
    return convert(data_type) if getattr(data_type, "unit", None) == "ns" else data_type
