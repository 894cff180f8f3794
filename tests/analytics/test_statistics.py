import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lagcn.analytics.statistics import compute_log_p_value, compute_rate, find_change, fit_regression

FRACTIONS = st.integers(1, 3000).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total)))


@given(FRACTIONS)
def test_compute_rate_equals_scipy_wilson_interval(fraction):
    rate, expected = compute_rate(*fraction), stats.binomtest(*fraction).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx((expected.low, expected.high), abs=1e-9)


@given(FRACTIONS, FRACTIONS)
def test_compute_log_p_value_equals_scipy_hypergeometric_tail(fraction, other_fraction):
    (count, total), (other_count, other_total) = sorted([fraction, other_fraction], key=lambda f: -f[0] / f[1])
    expected = stats.hypergeom.logsf(count - 1, total + other_total, count + other_count, total)
    is_tie = count * other_total == other_count * total
    assert compute_log_p_value(count, total, other_count, other_total) == pytest.approx(0 if is_tie else expected)
    assert compute_log_p_value(other_count, other_total, count, total) == 0


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([5] * 8 + [20] * 4, (8, 0.05, 0.2)),
        ([30] * 6 + [10] * 6, (6, 0.3, 0.1)),
        ([5] * 11 + [25], (11, 0.05, 0.25)),
        ([5] * 8 + [40, 40, 5, 5], None),  # a spike that has ended
        ([5, 7, 4, 6, 5, 8, 4, 6, 7, 5, 9, 8], None),
        ([5], None),
    ],
)
def test_find_change_locates_a_lasting_step(counts, expected):
    change = find_change(counts, [100] * len(counts), series_count=10)
    assert (change and (change.period_index, change.before.share, change.after.share)) == expected


def test_find_change_detects_a_gradual_rise_across_empty_periods():
    counts, totals = [4, 0, 6, 8, 10, 0, 13, 15, 18, 21, 24], [100, 0, 100, 100, 100, 0, 100, 100, 100, 100, 100]
    change = find_change(counts, totals, series_count=10)
    assert change.after.share > 2 * change.before.share
    assert change.before.total + change.after.total == 900


def test_fit_regression_equals_dense_least_squares_and_omits_a_dependent_predictor():
    generator = np.random.default_rng(0)
    design = np.column_stack([np.ones(120), generator.random((120, 3)) < [0.5, 0.2, 0.3]])
    ratings = design @ [4, -1, -2, 0] + generator.normal(size=120) * (0.5 + design[:, 2])
    with_copy = np.column_stack([design[:, 1:], design[:, 1]])
    observations = [(rating, np.flatnonzero(row).tolist()) for rating, row in zip(ratings, with_copy, strict=True)]
    *coefficients, dependent = fit_regression(lambda: observations, 4)

    estimates, inverse = np.linalg.lstsq(design, ratings)[0], np.linalg.inv(design.T @ design)
    squares = (ratings - design @ estimates) ** 2
    classical, robust = inverse * squares.sum() / 116, inverse @ (design.T * squares) @ design @ inverse * 120 / 116
    assert dependent is None
    for index, coefficient in enumerate(coefficients, 1):
        margin = stats.t.ppf(0.975, 116) * math.sqrt(max(classical[index, index], robust[index, index]))
        expected = (estimates[index], estimates[index] - margin, estimates[index] + margin)
        assert coefficient[:3] == pytest.approx(expected, abs=1e-5)
    assert [coefficient.is_significant for coefficient in coefficients] == [True, True, False]
