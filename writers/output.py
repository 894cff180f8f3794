"""Writing a sequence of records in any format: to a stream, a file, bytes or standard output."""

from __future__ import annotations

import io
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from lagcn.errors_lagcn import OutputError
from lagcn.records_lagcn import Record
from lagcn.utils.atomic import open_atomic
from lagcn.writers.formats import get_output_format, infer_output_format, make_writer
from lagcn.writers.json_lines import SpooledRecords


def write_records(records: Iterable[Record], output_format: str, stream: TextIO) -> None:
    """Write records to an open stream.

    Args:
        records: The records, which are iterated once.
        output_format: A key of `OUTPUT_FORMATS`.
        stream: A UTF-8 stream with `newline=""`. A binary format is written to its `buffer`.
    """
    if (entry := get_output_format(output_format)).is_binary:
        write_binary = entry.load_implementation()
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
            write_records(records, "jsonl", spool)
            write_binary(SpooledRecords(spool), stream.buffer)
        return
    writer = make_writer(output_format, stream)
    for number, record in enumerate(records, 1):
        writer.write(number, record)


def save_records(records: Iterable[Record], path: str | Path, output_format: str | None = None) -> None:
    """Write records to a file, which is replaced only after the last one.

    Args:
        records: The records.
        path: The file.
        output_format: A key of `OUTPUT_FORMATS`. By default, the suffix of `path` selects it.
    """
    output_format = output_format or infer_output_format(path)
    with open_atomic(Path(path)) as stream:
        write_records(records, output_format, stream)


def serialize_records(records: Iterable[Record], output_format: str) -> bytes:
    """Return the content of the file that `save_records` would write."""
    with io.TextIOWrapper(buffer := io.BytesIO(), encoding="utf-8", newline="") as stream:
        write_records(records, output_format, stream)
        stream.flush()
        return buffer.getvalue()


def write_to_standard_output(records: Iterable[Record], output_format: str) -> None:
    """Write records to standard output, as UTF-8 unless it is a terminal."""
    if sys.stdout.isatty():
        if get_output_format(output_format).is_binary:
            raise OutputError(f"{output_format} is a binary format; name a file with `output`")
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    write_records(records, output_format, sys.stdout)
