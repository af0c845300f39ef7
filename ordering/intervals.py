"""Compute 95% intervals whose unit is the document set.

They come from the jackknife (leave out one set at a time) and Student's t, which widens as sets get few.
A percentile bootstrap does not: over two sets it misses half the time.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Estimate:
    """An `Estimate` is a figure with its interval. Where there is no figure, `undefined` says why."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    undefined: str | None = None


@lru_cache(maxsize=256)
def t_quantile(degrees: float, probability: float = (1 + CONFIDENCE) / 2) -> float:
    from scipy.special import stdtrit  # Slow to import, and the web process seldom needs it.

    return float(stdtrit(degrees, probability))


def mean_and_scatter(values: NDArray[np.float64]) -> tuple[float, float]:
    """Return the mean, and the sum of squared distances from it.

    On short arrays, `np.var` is five times as slow.
    """
    mean = float(values.sum()) / len(values)
    distances = values - mean
    return mean, float(distances @ distances)


def jackknife_variance(left_out: ArrayLike) -> float:
    """Return the variance of an estimate, from its values with each unit left out in turn."""
    values = np.asarray(left_out, np.float64)
    return (len(values) - 1) * mean_and_scatter(values)[1] / len(values)


def degrees_of_freedom(sizes: ArrayLike) -> float:
    """Return the number of units less one, or fewer where some units outweigh the rest (Kish's count)."""
    weights = np.asarray(sizes, np.float64)
    return max(float(weights.sum() ** 2 / (weights**2).sum()) - 1, 1)


def bounded_interval(value: float, variance: float, degrees: float, bounds: tuple[float, float]) -> Estimate:
    """Return the value with Wilson's interval, on the number of trials that would give this variance.

    It is the t interval away from the bounds, and leans inwards near them.
    """
    lowest, span, t_squared = bounds[0], bounds[1] - bounds[0], t_quantile(degrees) ** 2
    share = min(max((value - lowest) / span, 0), 1)
    spread = share * (1 - share)
    if min(variance, spread) < 1e-12:
        # All units gave one value, but "0 of 5" is no certainty: this share of others might give any value.
        unseen = t_squared / (t_squared + degrees + 1)
        return Estimate(value, value - unseen * share * span, value + unseen * (1 - share) * span)
    # A few sets of skewed scores tend to understate their variance. This allowance fades fast with more.
    allowance = (0.05 / (degrees + 1)) ** 2
    pull = t_squared * (variance / span**2 + allowance) / spread
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    low, high = lowest + span * max(centre - reach, 0), lowest + span * min(centre + reach, 1)
    return Estimate(value, min(low, value), max(high, value))


def mean_by_set(
    values: ArrayLike, sets: ArrayLike, *, bounds: tuple[float, float] = (-1, 1), weights: ArrayLike = 1
) -> Estimate:
    """Return the mean of the values that are not NaN, with an interval if they come from several sets.

    `sets` labels each value's set, `bounds` is the range that a value can take, and `weights` says how much
    each value counts.
    """
    values = np.asarray(values, np.float64)
    present = ~np.isnan(values)
    if not present.any():
        return Estimate(undefined="there is nothing to average")
    codes = np.unique(np.asarray(sets)[present], return_inverse=True)[1]
    counts = np.broadcast_to(weights, values.shape)[present]
    sums, sizes = np.bincount(codes, values[present] * counts), np.bincount(codes, counts)
    return means_of_sums(sums[np.newaxis], sizes[np.newaxis], bounds)[0]


def means_of_sums(sums: NDArray[Any], sizes: NDArray[Any], bounds: tuple[float, float]) -> list[Estimate]:
    """Return each row's mean and interval, from each set's weighted sum of values and sum of weights."""
    totals, size, count = sums.sum(axis=1), sizes.sum(axis=1), sums.shape[1]
    means = (totals / size).tolist()
    if count < 2:
        return [*map(Estimate, means)]
    left_out = (totals[:, np.newaxis] - sums) / (size[:, np.newaxis] - sizes)
    variances = (count - 1) * scatters(left_out) / count
    degrees = np.maximum(size**2 / (sizes**2).sum(axis=1) - 1, 1)
    return [
        bounded_interval(*figures, bounds)
        for figures in zip(means, variances.tolist(), degrees.tolist(), strict=True)
    ]


def scatters(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each row's sum of squared distances from its mean."""
    distances = values - values.mean(axis=1, keepdims=True)
    return np.asarray(np.vecdot(distances, distances))
