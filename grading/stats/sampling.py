"""Estimate how far a figure would move with other sets, and with other judges too.

An estimate's error is a sum of parts, one for each answer. Parts of one set go together, which the jackknife
by set measures. Parts of one judge go together even across sets, which it misses, and `crossed` adds only
that, so the noise of single answers counts once. Where every judge grades everything, the result is that of
a mixed model with crossed sets and judges: (MS sets + MS judges - MS residual) / answers. This form needs no
fitting, and also suits sparse, nested and unfinished designs (Cameron, Gelbach and Miller 2011).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ordering.intervals import degrees_of_freedom, jackknife_variance
from ordering.metrics import Floats, Ints


class Spread(NamedTuple):
    """A `Spread` holds an estimate's variance, which is NaN if the estimate hangs on one set or judge."""

    variance: float
    degrees: float


UNKNOWN = Spread(math.nan, math.nan)


@dataclass(frozen=True, slots=True)
class Cells:
    """`Cells` gathers answers by set and judge. `places` has each answer's cell.

    Sets and judges are numbered afresh, so that a few answers cost little in a study with many of either.
    """

    places: Ints
    sets: Ints
    judges: Ints

    @classmethod
    def of(cls, sets: Ints, judges: Ints) -> "Cells":
        width = judges.max() + 1
        keys, places = np.unique(sets * width + judges, return_inverse=True)
        return cls(places, *(_renumbered(each) for each in np.divmod(keys, width)))

    def sums(self, values: Floats, rows: slice | Ints = slice(None)) -> Floats:
        """Sum the values in each cell. They belong to the answers that `rows` picks."""
        return np.bincount(self.places[rows], values, len(self.sets)).astype(np.float64)


def _renumbered(numbers: Ints) -> Ints:
    """Close the gaps between the numbers that occur, if there are more gaps than numbers."""
    return np.unique(numbers, return_inverse=True)[1] if numbers.max() > 2 * len(numbers) else numbers


def spreads(cells: Cells, parts: Floats, sides: Sequence[Floats], least: float = 0) -> tuple[Spread, Spread]:
    """Return an estimate's spread for these judges, and its spread for other judges.

    `parts` has each cell's part of the error. Each of `sides` has the cells' weights in one of the means
    that the estimate is made of, and adds up to 1. The variance is taken to be at least `least`.
    """
    shares = np.bincount(cells.sets, sides[0])
    present = shares > 0
    if present.sum() < 2:
        return UNKNOWN, UNKNOWN
    left_out = np.bincount(cells.sets, parts)[present] / (1 - shares[present])
    by_set = Spread(max(jackknife_variance(left_out), least), degrees_of_freedom(shares[present]))
    return by_set, _crossed(by_set, cells, parts, sides)


def _crossed(by_set: Spread, cells: Cells, parts: Floats, sides: Sequence[Floats]) -> Spread:
    # For each side, the chance that two of its answers share a judge, and that they share a set as well.
    same_judge, same_cell = max(
        (float((np.bincount(cells.judges, side) ** 2).sum()), float((side**2).sum())) for side in sides
    )
    correction = 1 + 1 / by_set.degrees
    # Parts are measured from the estimate, which has taken up this share of the variance.
    absorbed = correction * (same_judge - same_cell)
    if max(same_judge, absorbed) > 1 - 1e-9:
        return UNKNOWN
    squares = float((np.bincount(cells.judges, parts) ** 2).sum())
    across_sets = correction * (squares - float((parts**2).sum()))
    added = (by_set.variance + across_sets) / (1 - absorbed) - by_set.variance
    by_judge = Spread(squares / (1 - same_judge), max(1 / same_judge - 1, 1))
    return with_judges(by_set, by_judge, added, 1 - same_cell / same_judge)


def with_judges(by_set: Spread, by_judge: Spread, added: float, across_sets: float) -> Spread:
    """Add the judges' variance to the sets', with Satterthwaite's degrees of freedom.

    `by_judge` is the spread of the judges' own means, and `across_sets` the share of it that `added` rests
    on. A few judges who happen to agree must not pass for many, so their number also caps the degrees.
    """
    variance, judges = by_set.variance + max(added, 0), by_judge.degrees
    doubt = by_set.variance**2 / by_set.degrees + by_judge.variance**2 * across_sets / judges
    degrees = variance**2 / doubt if doubt > 0 else judges
    most = min(judges * min(1 + judges / 4, 2), by_set.degrees)
    return Spread(variance, min(max(degrees, judges), most))
