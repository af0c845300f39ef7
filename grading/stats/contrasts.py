"""Systems' mean grades and their differences, with both document sets and judges taken as samples.

A system's score is the mean, over summaries, of its ordering's mean grade. Its variance is the sum of two
jackknife variances, one leaving out sets and one leaving out judges. Where every judge grades everything,
that is the statistic min F′ (Clark 1973); this form also fits sparse and unfinished designs.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ordering.intervals import degrees_of_freedom, jackknife_variance
from ordering.metrics import Floats, Ints

NOBODY = -1


@dataclass(frozen=True, slots=True)
class Scores:
    """One system's grades, reduced to what leaving out a set or a judge needs."""

    # For each summary: the mean grade (NaN without grades), and the judge if there is only one.
    means: Floats
    sole_judges: Ints
    # For each grade. `shifts` says how its summary's mean moves without it.
    summaries: Ints
    judges: Ints
    shifts: Floats

    @classmethod
    def of(cls, summaries: Ints, judges: Ints, values: Floats, summary_count: int) -> Self:
        counts = np.bincount(summaries, minlength=summary_count)
        means = np.bincount(summaries, values, summary_count) / np.where(counts, counts, np.nan)
        sole_judges = np.full(summary_count, NOBODY)
        alone = counts[summaries] == 1
        sole_judges[summaries[alone]] = judges[alone]
        shifts = (means[summaries] - values) / np.maximum(counts[summaries] - 1, 1)
        return cls(means, sole_judges, summaries, judges, shifts)


@dataclass(frozen=True, slots=True)
class Sampling:
    """What sampling sets, or judges, adds to a contrast's variance: NaN if it hangs on one unit."""

    units: int
    variance: float
    degrees: float


@dataclass(frozen=True, slots=True)
class Contrast:
    """A mean or a difference of means. `values` has one for each summary that counts, `sets` their sets."""

    values: Floats
    sets: Ints
    by_set: Sampling
    by_judge: Sampling
    grades: int

    @property
    def value(self) -> float:
        return float(self.values.mean())

    def reversed(self) -> Self:
        return replace(self, values=-self.values)


def contrast(first: Scores, second: Scores | None, summary_sets: Ints) -> Contrast | None:
    """The first system's mean, less the second's if given, on the summaries that both have."""
    sides = [(first, 1)] if second is None else [(first, 1), (second, -1)]
    values = np.sum([sign * side.means for side, sign in sides], axis=0)
    shared = ~np.isnan(values)
    if not shared.any():
        return None
    sets = summary_sets[shared]
    sizes = np.bincount(sets)
    by_set = _sampling(values[shared], -np.bincount(sets, values[shared]), sizes, sizes)
    by_judge, grades = _by_judge(sides, values, shared)
    return Contrast(values[shared], sets, by_set, by_judge, grades)


def _by_judge(
    sides: list[tuple[Scores, int]], values: Floats, shared: NDArray[np.bool_]
) -> tuple[Sampling, int]:
    size = max(side.judges.max() for side, _ in sides) + 1
    changes, loads, lost = np.zeros(size), np.zeros(size), np.zeros(size)
    for number, (side, sign) in enumerate(sides):
        other = sides[number - 1][0]
        counted = shared[side.summaries]
        loads += np.bincount(side.judges[counted], minlength=size)
        stays = counted & (other.sole_judges[side.summaries] != side.judges)
        changes += sign * np.bincount(side.judges[stays], side.shifts[stays], size)
        # Without its only judge, a summary drops out: once, if that is the only judge of both sides.
        is_new = (side.sole_judges != other.sole_judges) | (number == 0)
        drops = shared & (side.sole_judges != NOBODY) & is_new
        changes -= np.bincount(side.sole_judges[drops], values[drops], size)
        lost += np.bincount(side.sole_judges[drops], minlength=size)
    return _sampling(values[shared], changes, lost, loads), int(loads.sum())


def _sampling(values: Floats, changes: ArrayLike, lost: ArrayLike, loads: ArrayLike) -> Sampling:
    """Leaving a unit out changes the sum of the values by `changes`, and their number by `lost`."""
    present = np.asarray(loads) > 0
    degrees = degrees_of_freedom(np.asarray(loads)[present])
    remaining = len(values) - np.asarray(lost)[present]
    if len(remaining) < 2 or not remaining.all():
        return Sampling(len(remaining), math.nan, degrees)
    left_out = (values.sum() + np.asarray(changes)[present]) / remaining
    return Sampling(len(remaining), jackknife_variance(left_out), degrees)
