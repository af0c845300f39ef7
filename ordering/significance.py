"""Run paired tests whose unit is the document set, and correct for making several."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ordering.intervals import Estimate, mean_and_scatter, mean_of_sums
from ordering.metrics import Floats, Ints

SIGNIFICANCE = 0.05
# With five sets, all of them favour one system by chance in 1 study of 16, so no test can keep to 5%.
FEWEST_SETS = 6
MOST_SETS_FOR_EXACT_TEST = 24


class Lead(NamedTuple):
    """A `Lead` is one system's mean less another's, on the summaries that both have."""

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
    """Return each pair's lead, with Holm's correction of p. `span` is the width of the scores' range."""
    counts, found = np.broadcast_to(weights, sets.shape), {}

    @lru_cache(maxsize=1)  # Most pairs have the same summaries in common.
    def shared(gaps: bytes) -> tuple[Ints, Floats, Ints, Floats]:
        rows = np.flatnonzero(~np.frombuffer(gaps, bool))
        places = np.unique(sets[rows], return_inverse=True)[1]
        return rows, counts[rows], places, np.bincount(places, counts[rows]).astype(np.float64)

    for first, second in pairs:
        values = scores[first] - scores[second]
        rows, own_counts, places, sizes = shared(np.isnan(values).tobytes())
        if len(values := values[rows]):
            sums = np.bincount(places, values * own_counts).astype(np.float64)
            # Two systems that never differ give no variance to go by.
            difference = mean_of_sums(sums, sizes, (-span, span)) if values.round(9).any() else Estimate(0)
            found[first, second] = Lead(difference, p_by_set(sums), effect_size(values), len(values))
    adjusted = holm([lead.p for lead in found.values()])
    return {pair: lead._replace(p=p) for (pair, lead), p in zip(found.items(), adjusted, strict=True)}


def p_by_set(totals: Floats) -> float | None:
    """Return the p-value of the sets' summed differences, or None if there are too few sets.

    The result holds for these judges only.
    """
    return sign_flip_p(totals) if len(totals) >= FEWEST_SETS else None


def sign_flip_p(differences: Floats) -> float:
    """Return p for the two-sided paired permutation test: exact for few differences, and by t for more."""
    differences = differences[np.abs(differences) > 1e-9]
    observed, count = abs(differences.sum()) - 1e-9, len(differences)
    if observed <= 0:
        return 1.0
    if count > MOST_SETS_FOR_EXACT_TEST:
        mean, scatter = mean_and_scatter(differences)
        error = math.sqrt(scatter / (count - 1) / count)
        p = two_sided_p(mean / error, count - 1) if error else 0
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
    """Return Holm's adjusted p-values. Pairs that were not tested (None) are not part of the family."""
    tested = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    running = 0.0
    for rank, (p, index) in enumerate(tested):
        adjusted[index] = running = min(max(running, (len(tested) - rank) * p), 1)
    return adjusted


def effect_size(differences: Floats) -> Estimate:
    """Return Cohen's d for paired values: their mean difference over the differences' standard deviation."""
    if differences.max() - differences.min() < 1e-9:
        return Estimate(undefined="the difference never varies")
    mean, scatter = mean_and_scatter(differences)
    return Estimate(mean / math.sqrt(scatter / (len(differences) - 1)))
