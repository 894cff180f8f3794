import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics as sklearn_metrics

from lagcn.evaluation.metrics import compute_calibration_error, compute_polarity_metrics
from lagcn.evaluation.opinions import find_maximum_matching
from lagcn.preprocess.readers import read_records
from lagcn.tasks_lagcn import LABELS

QUICK = settings(derandomize=True, deadline=None, max_examples=40, database=None)


@pytest.mark.filterwarnings("ignore::UserWarning")
@QUICK
@given(st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(LABELS)), min_size=1, max_size=40))
def test_compute_polarity_metrics_equals_scikit_learn(pairs):
    references, predictions = zip(*pairs, strict=True)
    metrics = compute_polarity_metrics(pairs, LABELS)
    assert metrics["accuracy"] == pytest.approx(sklearn_metrics.accuracy_score(references, predictions))
    assert metrics["balanced_accuracy"] == pytest.approx(
        sklearn_metrics.balanced_accuracy_score(references, predictions)
    )
    means = sklearn_metrics.precision_recall_fscore_support(references, predictions, average="macro", zero_division=0)
    assert [metrics[f"macro_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(means[:3])
    expected_confusion = sklearn_metrics.confusion_matrix(references, predictions, labels=LABELS).tolist()
    assert [list(row.values()) for row in metrics["confusion"].values()] == expected_confusion


def test_compute_polarity_metrics_counts_a_missing_prediction_as_incorrect():
    metrics = compute_polarity_metrics([("positive", "positive"), ("positive", None)], LABELS)
    assert (metrics["aspects"], metrics["accuracy"], metrics["confusion"]["positive"]["unanswered"]) == (2, 0.5, 1)


def test_compute_calibration_error_matches_a_worked_example():
    # Two bins: mean confidence 0.975 against accuracy 0.5, and 0.6 against 1.
    error = compute_calibration_error([(0.95, True), (1.0, False), (0.6, True)])
    assert error == pytest.approx((2 * 0.475 + 0.4) / 3)


@settings(QUICK, max_examples=200)
@given(st.lists(st.lists(st.integers(0, 6), unique=True, max_size=3), min_size=1, max_size=8))
def test_find_maximum_matching_equals_scipy(candidates):
    matching = find_maximum_matching(candidates)
    adjacency = [[int(right in row) for right in range(7)] for row in candidates]
    pairs = zip(*linear_sum_assignment(adjacency, maximize=True), strict=True)
    assert len(set(matching.values())) == len(matching) == sum(adjacency[left][right] for left, right in pairs)
    assert all(right in candidates[left] for left, right in matching.items())


def test_compute_polarity_metrics_reproduces_the_absapt_winners_scores(data):
    records = read_records(data / "absapt2022/derived/test_task2_gold.csv")
    label_by_id = {
        str(row_id): aspect.label
        for record in records
        for row_id, aspect in zip(record.fields["ids"], record.aspects, strict=True)
    }
    lines = (data / "absapt2022/winner_predictions/DeepLearningBrasil_task2.csv").read_text().split()
    pairs = [(label_by_id[row_id], LABELS[int(label) + 1]) for row_id, label in csv.reader(lines, delimiter=";")]
    metrics = compute_polarity_metrics(pairs, LABELS)
    assert [round(100 * metrics[name], 4) for name in ("balanced_accuracy", "macro_f1")] == [82.3756, 81.7988]
