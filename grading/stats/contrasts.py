"""Compute a system's mean, or the difference between two systems' means, with its spread.

A system's score is the mean, over summaries, of its text's mean mark.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from grading.stats.sampling import Cells, Spread, spreads
from ordering.metrics import Floats, Ints


@dataclass(frozen=True, slots=True)
class Scores:
    """`Scores` holds one system's marks, grouped by summary.

    `marked` lists in order the summaries that have any mark, and `means` and `counts` have an entry for each
    of those. `places` has each mark's place in `marked`.
    """

    summaries: Ints
    judges: Ints
    values: Floats
    marked: Ints
    places: Ints
    means: Floats
    counts: Ints

    @classmethod
    def of(cls, summaries: Ints, judges: Ints, values: Floats) -> Self:
        marked, places = np.unique(summaries, return_inverse=True)
        counts = np.bincount(places)
        return cls(summaries, judges, values, marked, places, np.bincount(places, values) / counts, counts)

    def on(self, summaries: Ints) -> Self:
        """Keep the marks on these summaries."""
        kept = np.isin(self.marked, summaries)
        if kept.all():
            return self
        rows = kept[self.places]
        return self.of(self.summaries[rows], self.judges[rows], self.values[rows])


@dataclass(frozen=True, slots=True)
class Contrast:
    """A `Contrast` is a mean or a difference of means. `values` has one for each summary that counts.

    `other_judges` is the share of one side's marks whose judges did not mark the other side as much.
    """

    values: Floats
    sets: int
    by_set: Spread
    crossed: Spread
    other_judges: float

    @property
    def value(self) -> float:
        return float(self.values.mean())

    def reversed(self) -> Self:
        return replace(self, values=-self.values)


def contrast(first: Scores, second: Scores | None, summary_sets: Ints, noise: float = 0) -> Contrast | None:
    """Compute the first system's mean, less the second's if given, on the summaries that both have.

    A few sets can give the very same difference by chance, which is no reason to be certain of it. `noise`
    is the least variance that one mark is taken to have, where there is a difference.
    """
    sides = [first] if second is None else [first.on(second.marked), second.on(first.marked)]
    values = sides[0].means if second is None else sides[0].means - sides[1].means
    if not (size := len(values)):
        return None
    cells = Cells.of(
        np.concatenate([summary_sets[side.summaries] for side in sides]),
        np.concatenate([side.judges for side in sides]),
    )
    parts, weights, squares = np.zeros(len(cells.sets)), [], 0.0
    halves = slice(len(sides[0].values)), slice(len(sides[0].values), None)
    for side, half, sign in zip(sides, halves, (1, -1), strict=False):
        weight = 1 / (size * side.counts[side.places])
        parts += sign * cells.sums(weight * (side.values - side.means.mean()), half)
        weights.append(cells.sums(weight, half))
        squares += float(weight @ weight)
    differing = max(int(np.count_nonzero(values.round(9))), 1) / size
    by_set, crossed = spreads(cells, parts, weights, noise * squares * differing)
    apart = float(np.abs(np.bincount(cells.judges, weights[0] - weights[-1])).sum() / 2)
    return Contrast(values, int(np.count_nonzero(np.bincount(cells.sets))), by_set, crossed, apart)
