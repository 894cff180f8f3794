"""A labelled record with the model's predictions for it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lagcn.preprocess.readers.corpora.annotations import Annotation, get_annotations
from lagcn.records_lagcn import Aspect, Record, Tree


@dataclass(frozen=True)
class EvaluationExample:
    """A reference record and the predictions that its labels can score.

    Attributes:
        classified: One prediction for each reference aspect.
        extracted: The aspects that were extracted from the raw text, or None if extraction was not run.
        tree: The parse of the reference's words, or None if the parser was not run.
    """

    reference: Record
    classified: Sequence[Aspect] = ()
    extracted: Sequence[Aspect] | None = None
    tree: Tree | None = None

    def list_pairs(self) -> list[tuple[Aspect, Aspect]]:
        """Return (reference, prediction) for each reference aspect."""
        return list(zip(self.reference.aspects or (), self.classified, strict=True))

    def list_polarity_pairs(self, *, implicit: bool = False) -> list[tuple[Aspect, Aspect]]:
        """Return (reference, prediction) for each labelled named aspect or, if `implicit`, each implicit one."""
        return [pair for pair in self.list_pairs() if pair[0].label is not None and bool(pair[0].implicit) == implicit]

    def list_topic_results(self) -> list[tuple[tuple[Aspect, Aspect], bool]]:
        """Return each pair that has a phrase and topics, and whether the predicted topic is one of the reference's."""
        return [
            ((reference, prediction), prediction.topic in {item.topic for item in get_annotations(reference)} - {None})
            for reference, prediction in self.list_pairs()
            if reference.aspect and reference.topic and prediction.topics_requested
        ]

    def list_located_references(self) -> list[Aspect]:
        """Return the reference aspects, with a term that has no offsets located at its first mention."""
        return [
            replace(reference, start=prediction.start, end=prediction.end)
            if reference.start is None and reference.aspect
            else reference
            for reference, prediction in self.list_pairs()
        ]


def list_annotations(aspects: Iterable[Aspect] | None) -> list[Annotation]:
    """Return the annotations of all `aspects`."""
    return [annotation for aspect in aspects or () for annotation in get_annotations(aspect)]


def select_named(aspects: Iterable[Aspect] | None) -> list[Aspect]:
    """Return the aspects that are not implicit."""
    return [aspect for aspect in aspects or () if not aspect.implicit]


def list_topic_names(records: Iterable[Record]) -> list[str]:
    """Return the sorted topic names that the records' labels use."""
    annotations = (annotation for record in records for annotation in list_annotations(record.aspects))
    return sorted({annotation.topic for annotation in annotations if annotation.topic})


def has_opinion_labels(record: Record) -> bool:
    """Return whether the opinion spans of a record's aspects are labelled. Without aspects, it must be complete."""
    aspects = [aspect for aspect in record.aspects or () if aspect.aspect]
    if not aspects:
        return record.complete and record.implicit_complete
    return all(aspect.implicit or aspect.opinions is not None for aspect in aspects)


def has_all_topics(record: Record) -> bool:
    """Return whether a record lists all its topics: it is complete, or it has only text-level categories."""
    return record.complete or (bool(record.aspects) and not any(aspect.aspect for aspect in record.aspects or ()))
