"""Intervals and tests for contrasts, and the correction for making several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grading.stats.contrasts import Contrast, Sampling
from ordering.intervals import Estimate, bounded_interval, t_quantile
from ordering.metrics import Floats, Ints

SIGNIFICANCE = 0.05
# With five sets, all of them favour one system by chance in 1 study of 16, so no test can keep to 5%.
FEWEST_SETS = 6
MOST_SETS_FOR_EXACT_TEST = 24
# What rounding an opinion to a whole level adds to a grade's variance.
ROUNDING_VARIANCE = 1 / 12


@dataclass(frozen=True, slots=True)
class Difference:
    """The headline comparison. Where the design is too small to test, `untested` says why."""

    estimate: Estimate
    p: float | None = None
    untested: str | None = None
    error: float = math.nan
    degrees: float = math.nan


def mean_estimate(mean: Contrast, bounds: tuple[float, float]) -> Estimate:
    """One system's mean. With a single judge the interval holds for that judge alone."""
    if math.isnan(mean.by_set.variance):
        return Estimate(mean.value)
    return bounded_interval(mean.value, *pooled(mean.by_set, mean.by_judge), bounds)


def compare(differences: Sequence[Contrast], *, systems: int, span: float) -> list[Difference]:
    """min F′ as a t test, for the pairs among some systems. `span` is the width of the scale.

    Three judges say little about how tastes vary for one pair, so the pairs share what they know, as in an
    analysis of variance. A pair on which the judges differ more than on the average pair keeps its own.
    """
    tastes = [pair.by_judge.variance for pair in differences if _why_untested(pair) is None]
    usual = sum(tastes) / len(tastes) if tastes else 0
    results = []
    for pair in differences:
        by_judge = pair.by_judge
        if _why_untested(pair) is None:
            degrees = shared_degrees(by_judge.degrees, systems)
            by_judge = replace(by_judge, variance=max(by_judge.variance, usual), degrees=degrees)
        results.append(_compare_pair(replace(pair, by_judge=by_judge), span))
    return results


def shared_degrees(degrees: float, systems: int) -> float:
    """The judges' degrees of freedom when pairs share them. Capped, since many systems are much alike."""
    return degrees * min(systems - 1, 4)


def _why_untested(difference: Contrast) -> str | None:
    if difference.by_set.units < FEWEST_SETS:
        return f"fewer than {FEWEST_SETS} sets"
    return "only one judge" if math.isnan(difference.by_judge.variance) else None


def _compare_pair(difference: Contrast, span: float) -> Difference:
    value = difference.value
    if math.isnan(difference.by_set.variance):
        return Difference(Estimate(value), untested=_why_untested(difference))
    # A few sets can give the very same difference by chance, which is no reason to be certain of it.
    floor = 4 * ROUNDING_VARIANCE / difference.grades
    by_set = replace(difference.by_set, variance=max(difference.by_set.variance, floor))
    variance, degrees = pooled(by_set, difference.by_judge)
    error = math.sqrt(variance)
    reach = t_quantile(degrees) * error
    estimate = Estimate(value, max(value - reach, -span), min(value + reach, span))
    if reason := _why_untested(difference):
        return Difference(estimate, untested=reason)
    return Difference(estimate, _two_sided_p(value / error, degrees), error=error, degrees=degrees)


def pooled(*samplings: Sampling) -> tuple[float, float]:
    """The summed variance, and the harmonic mean of the degrees of freedom, weighted by variance.

    Satterthwaite's usual formula trusts three judges too much when they happen to agree: see
    `benchmarks.simulation`.
    """
    known = [each for each in samplings if each.variance > 0]
    if not known:
        return 0, samplings[0].degrees
    variance = sum(each.variance for each in known)
    return variance, variance / sum(each.variance / each.degrees for each in known)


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
        p = _two_sided_p(differences.mean() / error, count - 1) if error else 0
        return max(p, math.ldexp(1, 1 - count))
    first, second = (_signed_sums(half) for half in np.array_split(differences, 2))
    as_large = len(second) - np.searchsorted(np.sort(second), observed - first)
    return float(2 * as_large.sum() / 2**count)


def _signed_sums(values: Floats) -> Floats:
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums + value, sums - value])
    return sums


def _two_sided_p(t: float, degrees: float) -> float:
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
