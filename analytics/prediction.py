"""Runs the model for a report: on raw reviews, or to add topics to existing predictions."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from typing import IO

from lagcn.analytics.topic_proposal import propose_topics
from lagcn.analytics.topic_sample import sample_records, select_predictor
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Record, rename_reserved_fields
from lagcn.runtime.router import Router
from lagcn.topics_lagcn import Topic

_MIN_MODEL_SHARE = 0.8  # of the sample; with less, too many mentions would have no topic


class RecordSpool:
    """Records kept in a temporary file, so that a stream can be read several times in constant memory.

    Args:
        records: The records, which are read at once.
        file: An empty temporary file.
    """

    def __init__(self, records: Iterable[Record], file: IO[bytes]) -> None:
        self._file, self.record_count = file, 0
        for record in records:
            pickle.dump(record, file)
            self.record_count += 1

    def read_records(self) -> Iterator[Record]:
        """Yield the records in order. Only the latest iterator is valid."""
        self._file.seek(0)
        for _ in range(self.record_count):
            yield pickle.load(self._file)


def is_raw_input(records: Sequence[Record]) -> bool:
    """Return whether an input's first records are reviews to analyse, rather than predictions."""
    if any(aspect.label or aspect.error for record in records for aspect in record.aspects or ()):
        return False
    return any(record.aspects != () and not record.error for record in records)


def convert_to_raw(record: Record) -> Record:
    """Undo reading a raw review as a prediction: its `language` and `error` are the user's own fields."""
    own_fields = {name: value for name in ("language", "error") if (value := getattr(record, name)) is not None}
    fields = rename_reserved_fields({**record.fields, **own_fields})
    return replace(record, aspects=record.aspects or None, language=None, error=None, fields=fields)


def propose_report_topics(router: Router, records: Iterable[Record]) -> tuple[Topic, ...] | None:
    """Propose topics for raw reviews, if the model for nearly all of them has a topic head.

    Args:
        router: The models.
        records: The reviews. A bounded sample is analysed.

    Returns:
        The topics, or None if the report should rank aspects instead.
    """
    sample = sample_records(records)
    predictor, own_sample = select_predictor(router, sample)
    if predictor is None or "topics" not in predictor.task_names or len(own_sample) < _MIN_MODEL_SHARE * len(sample):
        return None
    return tuple(propose_topics(predictor, own_sample)) or None


def add_topics(router: Router, predictions: Iterable[Record], topics: Sequence[Topic]) -> Iterator[Record]:
    """Assign a topic to each entry of existing predictions. Their spans and labels, perhaps corrected, are kept.

    Args:
        router: The models.
        predictions: Records with aspects.
        topics: The topic list.

    Returns:
        The same records, in order.
    """
    originals, inputs = tee(predictions)
    options = PredictionOptions(topics=tuple(topics), errors_as_records=True)
    outputs = router((replace(r, aspects=r.aspects or (), error=None) for r in inputs), options)
    for output, original in zip(outputs, originals, strict=True):
        if original.aspects and output.aspects:
            aspects = (
                replace(own, topic=new.topic, topic_score=new.topic_score, topics_requested=new.topics_requested)
                for own, new in zip(original.aspects, output.aspects, strict=True)
            )
            original = replace(original, aspects=tuple(aspects))
        yield original
