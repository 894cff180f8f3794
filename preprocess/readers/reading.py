"""The entry points: records from files, records from a data set, and the lines of a list."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.directories import read_directory
from lagcn.preprocess.readers.formats import read_file
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import DEFAULT_READ_OPTIONS, ReadOptions
from lagcn.preprocess.readers.source import get_source_name, open_source
from lagcn.preprocess.readers.tabular.hub import read_hub_dataset
from lagcn.preprocess.readers.tabular.records import TableReader, add_source_field
from lagcn.preprocess.readers.tabular.table import ReadItem
from lagcn.records_lagcn import Record

_Reader = Callable[[str, ReadOptions, LabelReader], Iterator[ReadItem]]


def read_records(path: str | Path, options: ReadOptions = DEFAULT_READ_OPTIONS) -> Iterator[Record]:
    """Read a file or a directory.

    Args:
        path: The file, a directory of Parquet files or of a data set, or "-" for standard input.
        options: How to read it.

    Returns:
        The validated records, in order, as they are read.

    Raises:
        InputError: During iteration, with the file, the line and the cause.
    """
    return read_files([path], options)


def read_files(paths: Sequence[str | Path], options: ReadOptions = DEFAULT_READ_OPTIONS) -> Iterator[Record]:
    """Read several files in order, each as `read_records` does.

    Args:
        paths: The files. If there are several, each record gets a `source_file` field.
        options: How to read every file.

    Returns:
        The validated records.
    """
    table_reader = TableReader(options)
    for path in map(str, paths):
        for record in _read_validated(select_reader(path), path, options, table_reader):
            yield add_source_field(record, "source_file", path) if len(paths) > 1 else record


def read_dataset(name_or_directory: str, options: ReadOptions = DEFAULT_READ_OPTIONS) -> Iterator[Record]:
    """Read a `datasets` data set, whose columns are interpreted as a table's are.

    Args:
        name_or_directory: A Hub name or a local directory.
        options: How to read it.

    Returns:
        The validated records.
    """
    return _read_validated(read_hub_dataset, name_or_directory, options, TableReader(options))


def read_lines(path: str | Path) -> list[str]:
    """Return the non-blank lines of a small file, such as a list of terms, without surrounding whitespace."""
    with open_source(path) as source:
        return [line.strip() for _, line in source.read_lines()]


def select_reader(path: str) -> _Reader:
    """Return the reader of a directory or of a file."""
    return read_directory if path not in ("", "-") and Path(path).is_dir() else read_file


def _read_validated(reader: _Reader, name: str, options: ReadOptions, table_reader: TableReader) -> Iterator[Record]:
    labels = LabelReader(options)
    for item in reader(name, options, labels):
        for result in table_reader.read_tables(item, labels) if isinstance(item, list) else [item]:
            if isinstance(result, Record):
                yield result
            elif options.on_skip is None:
                raise InputError(f"{result}; `on_skip` omits invalid rows")
            else:
                options.on_skip(result)
    labels.check_unambiguous(get_source_name(name))
