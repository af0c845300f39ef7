"""Compute intervals by set for statistics that are functions of sums."""

import numpy as np

from ordering.intervals import Estimate, bounded_interval, degrees_of_freedom, jackknife_variance
from ordering.metrics import Floats, Ints


def sums_leaving_out(rows: Floats, sets: Ints) -> Floats:
    """Return the sum of all rows, and after it the sum without each set that occurs."""
    order = np.argsort(sets, kind="stable")
    starts = np.flatnonzero(np.diff(sets[order], prepend=-1))
    by_set = np.add.reduceat(rows[order], starts, axis=0)
    total = by_set.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - by_set])


def coefficient(values: Floats, sizes: Ints, reason: str, *, lowest: float = -1) -> Estimate:
    """Put an interval around a coefficient of at most 1, whose `values` come from `sums_leaving_out`.

    `sizes` counts each set's items. `lowest` is the least that the coefficient can be, which for some is
    minus infinity. `reason` explains a NaN. There is no interval if the coefficient is undefined without some
    set.
    """
    value, left_out = float(values[0]), values[1:]
    if np.isnan(value):
        return Estimate(undefined=reason)
    if np.count_nonzero(sizes) < 2 or np.isnan(left_out).any():
        return Estimate(value)
    # The interval needs a lower end. A coefficient that has none is given one well below its value.
    bounds = (lowest if lowest > -np.inf else min(-1, 2 * value), 1)
    return bounded_interval(value, jackknife_variance(left_out), degrees_of_freedom(sizes), bounds)
