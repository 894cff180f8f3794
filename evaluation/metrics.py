"""Metrics over plain labels and sets. Every value is a fraction."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

CALIBRATION_BINS = 10
UNANSWERED = "unanswered"  # the confusion matrix's column for aspects without a prediction


def compute_precision_recall_f1(
    match_count: int, prediction_count: int, reference_count: int, prefix: str = ""
) -> dict[str, float]:
    """Compute precision, recall and F1, each 0 if its denominator is.

    Args:
        match_count: The number of correct predictions.
        prediction_count: The number of predictions.
        reference_count: The number of references.
        prefix: Prepended to each key.

    Returns:
        The three metrics by name.
    """
    return {
        f"{prefix}precision": match_count / max(prediction_count, 1),
        f"{prefix}recall": match_count / max(reference_count, 1),
        f"{prefix}f1": 2 * match_count / max(prediction_count + reference_count, 1),
    }


def compute_polarity_metrics(pairs: Sequence[tuple[str | None, str | None]], labels: Sequence[str]) -> dict[str, Any]:
    """Compute the classification metrics. Means are over the labels that occur, as in scikit-learn.

    Args:
        pairs: (reference label, predicted label) for each aspect.
        labels: The model's labels.

    Returns:
        The metrics by name, with the tables `per_class` and `confusion`.
    """
    pair_counts = Counter(pairs)
    reference_counts, prediction_counts = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    per_class = {
        label: compute_precision_recall_f1(pair_counts[label, label], prediction_counts[label], reference_counts[label])
        | {"support": reference_counts[label]}
        for label in labels
        if reference_counts[label] or prediction_counts[label]
    }
    columns = [*labels, *([None] if prediction_counts[None] else [])]
    return {
        "aspects": len(pairs),
        "accuracy": sum(pair_counts[label, label] for label in labels) / len(pairs),
        "balanced_accuracy": fmean(metrics["recall"] for metrics in per_class.values() if metrics["support"]),
        **{
            f"macro_{name}": fmean(metrics[name] for metrics in per_class.values())
            for name in ("f1", "precision", "recall")
        },
        "per_class": per_class,
        "confusion": {row: {column or UNANSWERED: pair_counts[row, column] for column in columns} for row in labels},
    }


def compute_calibration_error(predictions: Sequence[tuple[float, bool]]) -> float:
    """Compute the expected calibration error over bins of equal width.

    Args:
        predictions: (confidence, whether it was correct) for each prediction.

    Returns:
        The mean absolute difference between confidence and accuracy.
    """
    difference_by_bin: dict[int, float] = defaultdict(float)
    for confidence, is_correct in predictions:
        difference_by_bin[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - is_correct
    return sum(map(abs, difference_by_bin.values())) / len(predictions)


def compute_overlap_metrics(name: str, pairs: Iterable[tuple[set[Any], set[Any]]]) -> dict[str, float]:
    """Compute micro-averaged precision, recall and F1.

    Args:
        name: The prefix of the metrics' names.
        pairs: (reference set, predicted set) for each text.

    Returns:
        `{name}_precision`, `{name}_recall` and `{name}_f1`.
    """
    match_count = prediction_count = reference_count = 0
    for references, predictions in pairs:
        match_count += len(references & predictions)
        prediction_count += len(predictions)
        reference_count += len(references)
    return compute_precision_recall_f1(match_count, prediction_count, reference_count, f"{name}_")
