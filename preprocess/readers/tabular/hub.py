"""A `datasets` data set, by its Hub name or its directory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.formats import read_file
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import translate_library_errors
from lagcn.preprocess.readers.tabular.table import ReadItem, Table, number_typed_rows
from lagcn.utils.extras import require_extra

_FAILURE_CAUSE = "cannot be loaded as a data set"


def read_hub_dataset(name: str, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the table of `options.split`, or of the only split."""
    require_extra("train", f"reading the data set {name}", "datasets")
    import datasets

    with translate_library_errors(name, _FAILURE_CAUSE):
        splits = _load_splits(name)
    if isinstance(splits, datasets.Dataset):
        splits = {options.split or "train": splits}
    split = _choose_split(name, splits, options.split)
    dataset, name = splits[split], f"{name}, split {split!r}"
    if isinstance(dataset, list):
        for path in dataset:
            yield from read_file(path, options, labels)
        return
    class_names = {
        column: feature.names
        for column, feature in dataset.features.items()
        if isinstance(feature, datasets.ClassLabel)
    }
    objects = (
        row | {column: _get_class_name(names, row[column]) for column, names in class_names.items()} for row in dataset
    )
    yield [Table(name, number_typed_rows(name, objects, _FAILURE_CAUSE), dataset.column_names, is_typed=True)]


def _load_splits(name: str) -> Any:
    """Return the data set or its splits. A split of local CSV or JSON files is a list of their paths."""
    import datasets

    directory = Path(name)
    if (directory / "state.json").exists() or (directory / "dataset_dict.json").exists():
        return datasets.load_from_disk(name)
    builder = datasets.load_dataset_builder(name)
    # `datasets` infers types in such files, so that 007 would become 7 and a review that says NA would be lost.
    if directory.is_dir() and builder.name in ("csv", "json") and builder.info.features is None:
        return {str(split): list(paths) for split, paths in builder.config.data_files.items()}
    builder.download_and_prepare()
    return builder.as_dataset()


def _choose_split(name: str, available_splits: Iterable[str], requested_split: str | None) -> str:
    splits = list(available_splits)
    if requested_split in splits or (requested_split is None and len(splits) == 1):
        return requested_split or splits[0]
    cause = "there are several splits" if requested_split is None else f"there is no split {requested_split!r}"
    raise InputError(f"{name}: {cause}; choose one of {', '.join(splits)} with `split`")


def _get_class_name(names: list[str], index: int | None) -> str | None:
    return None if index is None or index < 0 else names[index]  # -1 marks an unlabelled row
