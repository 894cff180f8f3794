"""How closely two runtimes' predictions for the same records agree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from lagcn.records_lagcn import Aspect, Record


@dataclass(frozen=True)
class Agreement:
    """A comparison of two lists of predictions. A rate with nothing to compare is 1.

    Attributes:
        entry_count: How many entries both lists have.
        spans, implicit_spans: The F1 of one list's named or implicit spans against the other's.
        labels, topics: The share of the common entries with equal values.
        mean_score_difference, max_score_difference: The absolute differences of the common entries' `score`.
        embedding_similarity: The mean cosine between the common entries' topic embeddings.
    """

    entry_count: int
    spans: float
    implicit_spans: float
    labels: float
    topics: float
    mean_score_difference: float
    max_score_difference: float
    embedding_similarity: float

    @property
    def lowest_rate(self) -> float:
        """The lowest agreement among spans, labels and topics."""
        return min(self.spans, self.implicit_spans, self.labels, self.topics)


def compare_predictions(reference: Sequence[Record], candidate: Sequence[Record], tie_margin: float = 0) -> Agreement:
    """Compare two predictions of the same records.

    Args:
        reference: The predictions of the reference runtime.
        candidate: Those of the other.
        tie_margin: A label also counts as equal if the reference scores it within this of its own.

    Returns:
        The agreement.
    """
    expected, actual = _index_entries(reference), _index_entries(candidate)
    pairs = [(entry, actual[key]) for key, entry in expected.items() if key in actual]
    span_f1 = {
        implicit: _compute_mean(key in expected and key in actual for key in (*expected, *actual) if key[0] == implicit)
        for implicit in (False, True)
    }
    differences = [abs((first.score or 0) - (second.score or 0)) for first, second in pairs] or [0.0]
    return Agreement(
        entry_count=len(pairs),
        spans=span_f1[False],
        implicit_spans=span_f1[True],
        labels=_compute_mean(_has_equal_label(first, second, tie_margin) for first, second in pairs),
        topics=_compute_mean(first.topic == second.topic for first, second in pairs),
        mean_score_difference=round(fmean(differences), 5),
        max_score_difference=round(max(differences), 5),
        embedding_similarity=_compute_mean(
            float(first.embedding @ second.embedding) for first, second in pairs if first.embedding is not None
        ),
    )


def _has_equal_label(reference: Aspect, candidate: Aspect, tie_margin: float) -> bool:
    if reference.label == candidate.label:
        return True
    return (reference.score or 1) - (reference.scores or {}).get(str(candidate.label), 0) < tie_margin


def _index_entries(records: Sequence[Record]) -> dict[tuple[bool, int, int | None, int | None], Aspect]:
    return {
        (bool(entry.implicit), index, entry.start, entry.end): entry
        for index, record in enumerate(records)
        for entry in record.aspects or ()
    }


def _compute_mean(values: Iterable[float]) -> float:
    return round(fmean(list(values) or [1.0]), 5)
