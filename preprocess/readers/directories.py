"""A directory as input: the parts of one Parquet table, or a `datasets` data set."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from lagcn.preprocess.readers.formats import require_pyarrow
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.tabular.hub import read_hub_dataset
from lagcn.preprocess.readers.tabular.table import ReadItem

_SPLIT_NAME = re.compile(r"(?<![a-z])(?:train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?|dev|eval(?:uation)?)(?![a-z])")


def read_directory(name: str, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the directory's table. `datasets` is needed only if it has splits, or no Parquet files."""
    directory = Path(name)
    # Spark and Hive keep bookkeeping and unfinished parts under names that begin with "_" or ".".
    parquet_paths = (path.relative_to(directory) for path in sorted(directory.rglob("*.parquet")) if path.is_file())
    relative_paths = [path for path in parquet_paths if not any(part.startswith(("_", ".")) for part in path.parts)]
    has_splits = options.split or any(_SPLIT_NAME.search(str(path).lower()) for path in relative_paths)
    if has_splits or not relative_paths:
        yield from read_hub_dataset(name, options, labels)
        return
    require_pyarrow(name)
    from lagcn.preprocess.readers.tabular.parquet import read_parquet_directory

    yield [read_parquet_directory(directory, [directory / path for path in relative_paths])]
