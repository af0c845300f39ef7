"""Measure agreement on answers that have no order.

No table of levels by levels is needed, so there can be many different answers.
"""

import numpy as np
from numpy.typing import ArrayLike

from grading.stats.agreement import NO_PAIRS, ONE_VALUE, Counts, ratio
from grading.stats.jackknife import coefficient, sums_leaving_out
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import Floats, Ints


def terms_of(counts: ArrayLike) -> Floats:
    """Return each unit's disagreement, and then how often it got each answer. The terms of units add up.

    A unit with one rating pairs with nothing, so its terms are 0.
    """
    given = np.asarray(counts, np.float64)
    sizes = given.sum(axis=1)
    disagreement = (sizes**2 - (given**2).sum(axis=1)) / np.maximum(sizes - 1, 1)
    return np.asarray(np.column_stack([disagreement, given]) * (sizes > 1)[:, np.newaxis])


def alpha_by_set(terms: Floats, sets: Ints) -> Estimate:
    """Return Krippendorff's nominal α from rows of `terms_of`, each of which has its set in `sets`."""
    paired = terms.any(axis=1)
    sums = sums_leaving_out(terms[paired], sets[paired])
    observed, totals = sums[:, 0], sums[:, 1:]
    size = totals.sum(axis=1)
    alphas = 1 - ratio((size - 1) * observed, size**2 - (totals**2).sum(axis=1))
    return coefficient(alphas, np.bincount(sets[paired]), ONE_VALUE if paired.any() else NO_PAIRS)


def raw_by_set(counts: Counts, sets: Ints) -> Estimate:
    """Return the share of a unit's pairs of judges who gave the same answer, averaged over the units."""
    sizes = counts.sum(axis=1)
    if not (sizes > 1).any():
        return Estimate(undefined=NO_PAIRS)
    return mean_by_set(ratio((counts * (counts - 1)).sum(axis=1), sizes * (sizes - 1)), sets, bounds=(0, 1))
