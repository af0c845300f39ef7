"""Compute intraclass correlations between judges, and rank correlations between measures."""

import numpy as np

from grading.stats.agreement import NO_PAIRS, midranks, ratio, unit_range
from grading.stats.jackknife import coefficient, sums_leaving_out
from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints

NO_VARIANCE = "the texts' ratings do not vary enough (0/0)"
# The other forms can fall below -1.
LOWEST = {"icc_3_1": -1}
NOT_CROSSED = "it needs every judge to rate every text"


def intraclass_by_set(items: Ints, judges: Ints, values: Floats, item_sets: Ints) -> dict[str, Estimate]:
    """Compute Shrout and Fleiss' (1979) six forms, from the items with two ratings or more.

    Form 1 takes unequal numbers of ratings, through the usual adjusted group size.
    """
    paired = np.bincount(items)[items] > 1
    rated, items = np.unique(items[paired], return_inverse=True)
    judges, values = np.unique(judges[paired], return_inverse=True)[1], unit_range(values[paired])
    sizes, totals, sets = np.bincount(items), np.bincount(items, values), item_sets[rated]
    terms = [np.ones(len(rated)), sizes, sizes**2, totals, totals**2 / sizes, np.bincount(items, values**2)]
    n, ratings, squared_sizes, total, item_squares, squares = sums_leaving_out(np.column_stack(terms), sets).T
    correction = ratio(total**2, ratings)
    between, within = ratio(item_squares - correction, n - 1), ratio(squares - item_squares, ratings - n)
    k = ratio(ratings - ratio(squared_sizes, ratings), n - 1)
    forms = {
        "icc_1_1": ratio(between - within, between + (k - 1) * within),
        "icc_1_k": ratio(between - within, between),
    }
    reason = NO_VARIANCE if len(rated) else NO_PAIRS
    estimates = dict.fromkeys(("icc_2_1", "icc_2_k", "icc_3_1", "icc_3_k"), Estimate(undefined=NOT_CROSSED))
    if (sizes == judges.max(initial=0) + 1).all():
        matrix = np.zeros((len(rated), judges.max(initial=0) + 1))
        matrix[items, judges] = values
        judge_squares = ratio((sums_leaving_out(matrix, sets) ** 2).sum(axis=1), n) - correction
        error = ratio(squares - item_squares - judge_squares, (n - 1) * (k - 1))
        leniency = ratio(ratio(judge_squares, k - 1) - error, n)
        forms["icc_2_1"] = ratio(between - error, between + (k - 1) * error + k * leniency)
        forms["icc_2_k"] = ratio(between - error, np.maximum(between + leniency, 0))
        forms["icc_3_1"] = ratio(between - error, between + (k - 1) * error)
        forms["icc_3_k"] = ratio(between - error, between)
    return estimates | {
        name: coefficient(form, np.bincount(sets), reason, lowest=LOWEST.get(name, -np.inf))
        for name, form in forms.items()
    }


def rank_correlation_by_set(first: Floats, second: Floats, sets: Ints) -> Estimate:
    """Compute Spearman's correlation between two measures of the same things."""
    if len(first) < 3:
        return Estimate(undefined="it needs three pairs of values")
    x, y = midranks(first) / len(first), midranks(second) / len(first)
    terms = np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])
    values = np.clip(_pearson(*sums_leaving_out(terms, sets).T), -1, 1)
    return coefficient(values, np.bincount(sets), "one of the two measures never varies")


def midranks_within(groups: Ints, values: Floats) -> Floats:
    """Rank each value from 1 within its group. Equal values share the mean of their ranks."""
    codes = np.unique(values, return_inverse=True)[1]
    overall = midranks((groups * (len(values) + 1) + codes).astype(np.float64))
    sizes = np.bincount(groups)
    return np.asarray(overall - (sizes.cumsum() - sizes)[groups])


def correlations_within(groups: Ints, first: Floats, second: Floats, size: int) -> Floats:
    """Compute Pearson's correlation in each of `size` groups.

    It is NaN for a group with fewer than three pairs, or with a side that is constant.
    """
    x, y = unit_range(first), unit_range(second)
    n, *sums = (
        np.bincount(groups, each, size).astype(np.float64) for each in (None, x, y, x * x, y * y, x * y)
    )
    return np.where(n < 3, np.nan, _pearson(n, *sums))


def _pearson(
    n: Floats, sum_x: Floats, sum_y: Floats, sum_xx: Floats, sum_yy: Floats, sum_xy: Floats
) -> Floats:
    spreads = np.array([n * sum_xx - sum_x**2, n * sum_yy - sum_y**2])
    # A side that never varies has a spread of 0 but for rounding, which grows with the sums.
    return ratio(
        n * sum_xy - sum_x * sum_y, np.sqrt(np.where(spreads > 1e-12 * n**2, spreads, 0).prod(axis=0))
    )
