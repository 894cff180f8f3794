import numpy as np
import pytest

from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.agreement import compare_predictions


def build_entry(start, positive_score, **attributes):
    scores = {"negative": 1 - positive_score, "positive": positive_score}
    return Aspect("x", start, start + 1, max(scores, key=scores.get), scores, **attributes)


def test_compare_predictions_matches_a_worked_example():
    reference = (
        build_entry(0, 0.9, topic="a", embedding=np.array([1, 0])),
        build_entry(2, 0.51),
        build_entry(4, 0.9),
        build_entry(6, 0.9, implicit=True),
    )
    candidate = (build_entry(0, 0.7, topic="b", embedding=np.array([0.6, 0.8])), build_entry(2, 0.49))
    records = [Record("", reference)], [Record("", candidate)]
    assert vars(compare_predictions(*records)) == pytest.approx(
        {
            "entry_count": 2,
            "spans": 0.8,
            "implicit_spans": 0,
            "labels": 0.5,
            "topics": 0.5,
            "mean_score_difference": 0.1,
            "max_score_difference": 0.2,
            "embedding_similarity": 0.6,
        }
    )
    assert compare_predictions(*records, tie_margin=0.05).labels == 1
