"""Intervals, tests and regression. `views/templates/report_statistics.js` repeats them for filtered pages."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

# Trends, segments and rating associations each get a Bonferroni correction at this level, so the probability of any
# false alarm on a page is at most 4.5%.
FAMILY_ERROR_RATE = 0.015
INTERVAL_Z = NormalDist().inv_cdf(0.975)
MIN_PIVOT = 1e-7

Observation = tuple[float, Sequence[int]]  # a rating, and the indices of the predictors that equal 1


@dataclass(frozen=True)
class Rate:
    """`count` of `total` reviews, with Wilson's 95% interval. The share is None if `total` is 0."""

    count: int
    total: int
    share: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Change:
    """A significant difference between the periods from `period_index` on and all earlier ones."""

    period_index: int
    before: Rate
    after: Rate


class Coefficient(NamedTuple):
    """A regression coefficient with its 95% interval. `is_significant` allows for the number of predictors."""

    estimate: float
    low: float
    high: float
    is_significant: bool


def compute_rate(count: int, total: int) -> Rate:
    """Return the share `count / total` with Wilson's 95% interval."""
    if not total:
        return Rate(count, total, None, None, None)
    z_squared = INTERVAL_Z**2
    center = (count + z_squared / 2) / (total + z_squared)
    margin = INTERVAL_Z * math.sqrt(count * (total - count) / total + z_squared / 4) / (total + z_squared)
    return Rate(count, total, count / total, max(0.0, center - margin), min(1.0, center + margin))


def compute_log_p_value(count: int, total: int, other_count: int, other_total: int) -> float:
    """Run Fisher's exact test of whether `count / total` exceeds `other_count / other_total`.

    Returns:
        The logarithm of the one-sided p-value, or 0 if the first share is not the larger.
    """
    if count * other_total <= other_count * total:
        return 0.0
    log_probability = (
        _compute_log_binomial(total, count)
        + _compute_log_binomial(other_total, other_count)
        - _compute_log_binomial(total + other_total, count + other_count)
    )
    tail = term = 1.0
    while term > 1e-15 * tail:
        term *= (total - count) * other_count / ((count + 1) * (other_total - other_count + 1))
        tail, count, other_count = tail + term, count + 1, other_count - 1
    return log_probability + math.log(tail)


def _compute_log_binomial(total: int, count: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(count + 1) - math.lgamma(total - count + 1)


def is_significant(log_p_value: float, test_count: float) -> bool:
    """Return whether a test is significant in a family of `test_count` tests."""
    return log_p_value < math.log(FAMILY_ERROR_RATE / test_count)


def find_change(counts: Sequence[int], totals: Sequence[int], series_count: float) -> Change | None:
    """Find the period from which a rate has been significantly higher or lower than before.

    Every split of the periods is tested in both directions. The best one counts only if the later half of its
    recent periods keeps at least half of the difference, so a spike that has ended is not reported as a rise.

    Args:
        counts: The matching reviews of each period, in calendar order.
        totals: All reviews of each period.
        series_count: The Bonferroni divisor for the other series that are tested on the page.

    Returns:
        The most significant change, or None.
    """
    count_sums, total_sums = [0, *accumulate(counts)], [0, *accumulate(totals)]
    indices = [index for index, total in enumerate(totals) if total]
    if len(indices) < 2:
        return None

    def split_periods(position: int) -> Change:
        index = indices[position]
        before = compute_rate(count_sums[index], total_sums[index])
        return Change(index, before, compute_rate(count_sums[-1] - before.count, total_sums[-1] - before.total))

    log_p, position = min((_test_change(split_periods(position)), position) for position in range(1, len(indices)))
    if not is_significant(log_p, 2 * (len(indices) - 1) * series_count):
        return None
    change, later = split_periods(position), split_periods((position + len(indices)) // 2).after
    before_share, after_share, later_share = (rate.count / rate.total for rate in (change.before, change.after, later))
    return change if (later_share - before_share) / (after_share - before_share) >= 0.5 else None


def _test_change(change: Change) -> float:
    before, after = (change.before.count, change.before.total), (change.after.count, change.after.total)
    return min(compute_log_p_value(*after, *before), compute_log_p_value(*before, *after))


def compute_critical_z(test_count: int) -> float:
    """Return the two-sided normal critical value in a family of `test_count` tests."""
    return NormalDist().inv_cdf(1 - FAMILY_ERROR_RATE / (2 * test_count))


def fit_regression(
    read_observations: Callable[[], Iterable[Observation]], predictor_count: int
) -> list[Coefficient | None]:
    """Fit ordinary least squares with an intercept and binary predictors, in constant memory.

    The standard error is the larger of the classical and the heteroscedasticity-consistent (HC1) one: the first is
    too small where complaints spread the ratings, and the second where a rare predictor's ratings happen to agree.

    Args:
        read_observations: Returns the observations, which must outnumber the predictors by 2. It is called twice.
        predictor_count: The number of predictors.

    Returns:
        Each predictor's coefficient, or None if it is a linear combination of earlier ones.
    """
    size = predictor_count + 1
    gram, moments, residual_gram = np.zeros((size, size)), np.zeros(size), np.zeros((size, size))
    for rating, predictors in read_observations():
        columns = np.array([0, *(index + 1 for index in predictors)])
        gram[columns[:, None], columns] += 1
        moments[columns] += rating
    inverse = _invert_independent_columns(gram)
    estimates = inverse @ moments
    for rating, predictors in read_observations():
        columns = np.array([0, *(index + 1 for index in predictors)])
        residual_gram[columns[:, None], columns] += (rating - estimates[columns].sum()) ** 2
    degrees_of_freedom = gram[0, 0] - np.count_nonzero(inverse.diagonal())
    classical = inverse.diagonal() * residual_gram[0, 0]
    robust = (inverse @ residual_gram @ inverse).diagonal() * gram[0, 0]
    errors = np.sqrt(np.maximum(classical, robust).clip(min=1e-12) / degrees_of_freedom)
    interval_t, critical_t = (
        _convert_to_t(z, degrees_of_freedom) for z in (INTERVAL_Z, compute_critical_z(predictor_count))
    )
    return [
        Coefficient(value, value - interval_t * error, value + interval_t * error, abs(value) > critical_t * error)
        if inverse[index, index]
        else None
        for index, (value, error) in enumerate(zip(estimates.tolist(), errors.tolist(), strict=True))
    ][1:]


def _invert_independent_columns(gram: np.ndarray) -> np.ndarray:
    """Invert by Gauss-Jordan elimination. A column that depends on earlier ones gets a zero row and column."""
    matrix = gram.copy()
    for index in range(len(matrix)):
        pivot, row, column = matrix[index, index], matrix[index].copy(), matrix[:, index].copy()
        if pivot < MIN_PIVOT:
            matrix[index] = matrix[:, index] = 0
            continue
        matrix -= np.outer(column, row) / pivot
        matrix[index], matrix[:, index], matrix[index, index] = row / pivot, -column / pivot, 1 / pivot
    return matrix


def _convert_to_t(z: float, degrees_of_freedom: float) -> float:
    """Convert a normal quantile to Student's t, by the Cornish-Fisher expansion."""
    first_term = (z**3 + z) / (4 * degrees_of_freedom)
    return float(z + first_term + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees_of_freedom**2))
