"""A training file, and the options that a recipe gives it."""

from __future__ import annotations

import json
import random
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lagcn.errors_lagcn import InputError
from lagcn.hub.public_data import describe_missing_file
from lagcn.preprocess.readers import ReadOptions, read_dataset, read_lines, read_records
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.text_lagcn import replace_surrogates
from lagcn.training.arguments import DataArguments
from lagcn.training.conventions import convert_opinion_targets
from lagcn.utils.paths import EXAMPLES_DIRECTORY, RECIPE_DATA_DIRECTORY

_PATH_FIELDS = ("path", "labels", "taxonomy", "generic_targets")


@dataclass(frozen=True)
class Source:
    """A file and how a recipe uses it. `docs/training.md` describes each field."""

    path: str
    labels: str | None = None
    taxonomy: str | None = None
    generic_targets: str | None = None
    spans: bool = True
    opinions: bool = True
    implicit: bool = True
    topics: bool = True
    empty: bool = True
    dev: bool = True
    exclude_every: int | None = None
    sample: int | None = None
    repeat: int = 1
    augment: float = 0.0
    teacher_share: float | None = None
    label_weights: Mapping[str, float] | None = None
    is_dataset: bool = False

    @classmethod
    def parse(cls, entry: str | Mapping[str, Any], data_directory: str) -> Source:
        """Return the source for a path or a recipe's mapping, with the placeholders in its paths expanded."""
        try:
            source = cls(entry) if isinstance(entry, str) else cls(**entry)
        except TypeError as error:
            raise InputError(f"the recipe's file entry {entry} is invalid: {error}") from None
        paths = {name: path for name in _PATH_FIELDS if (path := getattr(source, name))}
        directories = {"data": data_directory, "examples": EXAMPLES_DIRECTORY, "recipe_data": RECIPE_DATA_DIRECTORY}
        for placeholder, directory in directories.items():
            paths = {name: path.replace(f"{{{placeholder}}}", str(directory)) for name, path in paths.items()}
        return replace(source, **paths)

    @property
    def name(self) -> str:
        """The last two components of the path."""
        return "/".join(Path(self.path).parts[-2:])

    def read_records(self, options: ReadOptions) -> Iterator[Record]:
        """Return the file's records with their labels. Stored scores are dropped: a corrected label outdates them."""
        if not (self.is_dataset or self.path == "-" or Path(self.path).exists()):
            raise InputError(describe_missing_file(self.path))
        records = (read_dataset if self.is_dataset else read_records)(self.path, options)
        if self.labels:
            records = _attach_standoff_labels(list(records), Path(self.labels))
        for record in records:
            if (record.aspects or self.empty) and not is_excluded(record.text, self.exclude_every):
                yield replace(record, aspects=record.aspects and tuple(replace(a, scores=None) for a in record.aspects))

    def read_training_records(self, options: ReadOptions) -> Iterator[Record]:
        """Return the file's records in the model's conventions, with only the labels that this source may teach."""
        records = self.read_records(options)
        if self.generic_targets:
            generic_targets = frozenset(read_lines(self.generic_targets))
            records = (convert_opinion_targets(record, generic_targets) for record in records)
        return map(self.restrict_labels, records)

    def restrict_labels(self, record: Record) -> Record:
        """Return the record without the kinds of label that this source must not teach."""
        aspects = record.aspects
        if not self.implicit:
            aspects = aspects and tuple(aspect for aspect in aspects if not aspect.implicit)
        if not self.opinions:
            aspects = aspects and tuple(replace(aspect, opinions=None) for aspect in aspects)
        if not self.topics:
            aspects = aspects and tuple(replace(aspect, topic=None) for aspect in aspects)
        complete, implicit_complete = record.complete and self.spans, record.implicit_complete and self.implicit
        return replace(record, aspects=aspects, complete=complete, implicit_complete=implicit_complete)

    def sample_records(self, records: list[Record]) -> list[Record]:
        """Return `sample` of the records, the same in every run."""
        return records if self.sample is None else random.Random(0).sample(records, min(self.sample, len(records)))


def parse_sources(entries: Iterable[Any], arguments: DataArguments) -> list[Source]:
    """Return the source for each entry of a file flag."""
    return [Source.parse(entry, arguments.data_dir) for entry in entries]


def is_excluded(text: str, exclude_every: int | None) -> bool:
    """Return whether the text is among the one in `exclude_every` that its checksum reserves for evaluation."""
    return exclude_every is not None and zlib.crc32(replace_surrogates(text).encode()) % exclude_every == 0


def _attach_standoff_labels(reviews: list[Record], path: Path) -> Iterator[Record]:
    """Return the labelled sentences of `reviews`. The label file has offsets only, so it contains no review text."""
    for line_number, line in enumerate(path.read_bytes().splitlines(), 1):
        item = json.loads(line)
        text = reviews[item["review"]].text[slice(*item["span"])] if item["review"] < len(reviews) else ""
        if zlib.crc32(text.encode()) != item["crc"]:
            raise InputError(f"{path}, line {line_number}: review {item['review']} is not the text that was labelled")
        aspects = tuple(
            Aspect(
                text[start:end],
                start,
                end,
                label,
                opinions=None if opinions is None else tuple(Opinion(text[s:e], s, e) for s, e in opinions),
                implicit=opinions is None,
                topic=topic,
                fields={"topic_name": topic_name},
            )
            for start, end, label, topic, topic_name, opinions in item["entries"]
        )
        yield Record(text, aspects, complete=True, implicit_complete=True)
