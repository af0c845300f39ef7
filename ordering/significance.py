"""Run paired tests whose unit is the document set, and correct for making several."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ordering.intervals import Estimate, mean_and_scatter, means_of_sums
from ordering.metrics import Floats, Ints
from ordering.sign_flips import NEGLIGIBLE, packed_rows, row_slices, sign_flip_p

SIGNIFICANCE = 0.05
# With five sets, all of them favour one system by chance in 1 study of 16, so no test can keep to 5%.
FEWEST_SETS = 6

Pair = tuple[str, str]


class Lead(NamedTuple):
    """A `Lead` is one system's mean less another's, on the summaries that both have."""

    difference: Estimate
    p: float | None
    summaries: int


def leads(
    scores: Mapping[str, Floats],
    pairs: Sequence[Pair],
    sets: Ints,
    *,
    span: float = 2,
    weights: ArrayLike = 1,
) -> dict[Pair, Lead]:
    """Return the difference in each pair that has a text in common, with Holm's correction.

    Many pairs are compared at once, with a row of a matrix for each.
    `sets` numbers each text's set from 0, and `span` is the width of the scores' range.
    """
    weights = np.asarray(weights, np.float64)
    matrix, rows = np.array([*scores.values()]), {name: row for row, name in enumerate(scores)}
    firsts, seconds = (np.array([rows[pair[side]] for pair in pairs], np.intp) for side in (0, 1))
    differences, p_values, texts = [Estimate()] * len(pairs), np.full(len(pairs), np.nan), []
    for part in row_slices(len(pairs), len(sets)):
        values = matrix[firsts[part]] - matrix[seconds[part]]
        is_shared = ~np.isnan(values)
        values[~is_shared] = 0
        texts += is_shared.sum(axis=1).tolist()
        ever_differs = (np.abs(values) > NEGLIGIBLE / 2).any(axis=1).tolist()
        sums, sizes = _sums_by_set(values * weights, sets), _sums_by_set(is_shared * weights, sets)
        for alike, (own_sums, own_sizes) in packed_rows(sizes > 0, sums, sizes):
            for row, mean in zip(
                alike.tolist(), means_of_sums(own_sums, own_sizes, (-span, span)), strict=True
            ):
                # Two systems that never differ give no variance to go by.
                differences[part.start + row] = mean if ever_differs[row] else Estimate(0)
        is_tested = (sizes > 0).sum(axis=1) >= FEWEST_SETS
        p_values[part][is_tested] = sign_flip_p(sums[is_tested])
    adjusted = holm(np.where(np.isnan(p_values), np.array(None), p_values).tolist())
    return {
        pair: Lead(difference, p, count)
        for pair, difference, p, count in zip(pairs, differences, adjusted, texts, strict=True)
        if count
    }


def _sums_by_set(values: Floats, sets: Ints) -> Floats:
    if np.array_equal(sets, np.arange(len(sets))):
        return values
    width = sets.max() + 1
    cells = np.arange(len(values))[:, np.newaxis] * width + sets
    return np.bincount(cells.ravel(), values.ravel()).astype(np.float64).reshape(-1, width)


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
