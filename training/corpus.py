"""Loads the training files: merges copies of a text, removes test sentences and holds out development texts."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from lagcn.errors_lagcn import LAGCNError
from lagcn.preprocess.readers import ReadOptions
from lagcn.records_lagcn import Record
from lagcn.terms_lagcn import find_term
from lagcn.training.arguments import DataArguments
from lagcn.training.held_out import collect_text_keys, compute_record_key, remove_held_out_sentences
from lagcn.training.merging import merge_duplicates
from lagcn.training.sources import Source, parse_sources

logger = logging.getLogger(__name__)


@dataclass
class Corpus:
    train: list[tuple[Source, list[Record]]] = field(default_factory=list)
    dev: dict[str, list[Record]] = field(default_factory=dict)
    held_out_keys: set[str] = field(default_factory=set)  # of test and development sentences
    removed_count: int = 0  # test sentences found in the training files


def build_read_options(arguments: DataArguments, labels: Sequence[str]) -> ReadOptions:
    """Return the readers' options for a run whose label set is `labels`."""
    label_map = {str(source): str(target) for source, target in (arguments.label_map or {}).items()}
    on_skip = _log_skipped_row if arguments.on_error == "skip" else None
    options = {name: getattr(arguments, name) for name in ("text_column", "format", "encoding", "sheet", "split")}
    return ReadOptions(**options, labels=tuple(labels), label_map=label_map, on_skip=on_skip)


def _log_skipped_row(error: LAGCNError) -> None:
    logger.warning("skipped %s", error)


def load_corpus(arguments: DataArguments, labels: Sequence[str]) -> Corpus:
    """Read a run's labelled files.

    Args:
        arguments: The run's data arguments.
        labels: The label set.

    Returns:
        Training and development records that share no sentence with each other or with the test files.
    """
    options, corpus = build_read_options(arguments, labels), Corpus()
    sources = parse_sources(arguments.train_file, arguments)
    sources += [Source(arguments.dataset_name, is_dataset=True)] if arguments.dataset_name else []
    test_sources = parse_sources(arguments.test_file, arguments)
    test_keys = collect_text_keys(record for source in test_sources for record in source.read_records(options))
    for source in parse_sources(arguments.validation_file, arguments):
        records, _ = remove_held_out_sentences(source.read_training_records(options), test_keys)
        corpus.dev.setdefault(source.name, []).extend(source.sample_records(records))
    fraction = arguments.validation_fraction
    fraction = (0.0 if corpus.dev else 0.1) if fraction is None else fraction

    files = merge_duplicates([[_validate_terms(r, options) for r in s.read_training_records(options)] for s in sources])
    for index, source in enumerate(sources):
        files[index], removed_count = remove_held_out_sentences(files[index], test_keys)
        corpus.removed_count += removed_count
        if dev_records := [record for record in files[index] if source.dev and _is_development_text(record, fraction)]:
            corpus.dev.setdefault(source.name, []).extend(dev_records)
    dev_keys = collect_text_keys(record for records in corpus.dev.values() for record in records)
    for source, records in zip(sources, files, strict=True):
        corpus.train.append((source, source.sample_records(remove_held_out_sentences(records, dev_keys)[0])))
    corpus.held_out_keys = test_keys | dev_keys
    return corpus


def _is_development_text(record: Record, fraction: float) -> bool:
    """Split by the text's checksum, so that every run and every file assigns a text to the same split."""
    return zlib.crc32(compute_record_key(record).encode()) % 1000 < fraction * 1000


def _validate_terms(record: Record, options: ReadOptions) -> Record:
    """A labelled term that is not in its text teaches nothing, so it is an error and is never dropped silently."""
    for aspect in record.aspects or ():
        if aspect.start is None and aspect.aspect and aspect.label and not find_term(record.text, aspect.aspect):
            error = record.make_error(f"the aspect {aspect.aspect!r} is not in the text")
            if options.on_skip is None:
                raise error
            options.on_skip(error)
    return record
