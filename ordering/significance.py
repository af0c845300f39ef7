"""Paired tests whose unit is the document set, and the correction for making several."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import Floats, Ints

SIGNIFICANCE = 0.05
# With five sets, all of them favour one system by chance in 1 study of 16, so no test can keep to 5%.
FEWEST_SETS = 6
MOST_SETS_FOR_EXACT_TEST = 24


class Lead(NamedTuple):
    """One system's mean less another's, on the summaries that both have."""

    difference: Estimate
    p: float | None
    effect_size: Estimate
    summaries: int


def leads(
    scores: Mapping[str, Floats],
    pairs: Iterable[tuple[str, str]],
    sets: Ints,
    *,
    span: float = 2,
    weights: ArrayLike = 1,
) -> dict[tuple[str, str], Lead]:
    """The pairs' differences, with Holm's correction. `span` is the width of the scores' range."""
    counts, found = np.broadcast_to(weights, sets.shape), {}
    for first, second in pairs:
        values = scores[first] - scores[second]
        if (known := ~np.isnan(values)).any():
            difference = mean_by_set(values, sets, bounds=(-span, span), weights=counts)
            if not values[known].round(9).any():  # Two systems that never differ give no variance to go by.
                difference = Estimate(0)
            p = p_by_set((values * counts)[known], sets[known])
            found[first, second] = Lead(difference, p, effect_size(values[known]), int(known.sum()))
    adjusted = holm([lead.p for lead in found.values()])
    return {pair: lead._replace(p=p) for (pair, lead), p in zip(found.items(), adjusted, strict=True)}


def p_by_set(differences: Floats, sets: Ints) -> float | None:
    """A test that holds for these judges only: of the sets' summed differences. None with too few sets."""
    totals = np.bincount(np.unique(sets, return_inverse=True)[1], differences)
    return sign_flip_p(totals.astype(np.float64)) if len(totals) >= FEWEST_SETS else None


def sign_flip_p(differences: Floats) -> float:
    """The two-sided paired permutation test: exact for few differences, and by Student's t for more."""
    differences = differences[np.abs(differences) > 1e-9]
    observed, count = abs(differences.sum()) - 1e-9, len(differences)
    if observed <= 0:
        return 1.0
    if count > MOST_SETS_FOR_EXACT_TEST:
        error = differences.std(ddof=1) / math.sqrt(count)
        p = two_sided_p(differences.mean() / error, count - 1) if error else 0
        return max(p, math.ldexp(1, 1 - count))
    first, second = (_signed_sums(half) for half in np.array_split(differences, 2))
    as_large = len(second) - np.searchsorted(np.sort(second), observed - first)
    return float(2 * as_large.sum() / 2**count)


def _signed_sums(values: Floats) -> Floats:
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums + value, sums - value])
    return sums


def two_sided_p(t: float, degrees: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(degrees, -abs(t)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's adjusted p-values. Pairs that were not tested (None) are not part of the family."""
    tested = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    running = 0.0
    for rank, (p, index) in enumerate(tested):
        adjusted[index] = running = min(max(running, (len(tested) - rank) * p), 1)
    return adjusted


def effect_size(differences: Floats) -> Estimate:
    """Cohen's d for paired values: their mean difference, in standard deviations of the differences."""
    if np.ptp(differences) < 1e-9:
        return Estimate(undefined="the difference never varies")
    return Estimate(float(differences.mean() / differences.std(ddof=1)))
