"""These classes hold the answers to one question as arrays. Items and judges go by their places."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from grading.questions import Scale
from grading.stats.correlation import midranks_within
from ordering.metrics import Floats, Ints

Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class AnswerColumns:
    """`AnswerColumns` holds arrays of one length, each of which has a cell for every answer."""

    def where(self, keep: Mask | Ints | slice) -> Self:
        if isinstance(keep, np.ndarray) and keep.dtype == bool and keep.all():
            return self  # Nothing changes these arrays, so a copy would only cost memory.
        return type(self)(*(getattr(self, column.name)[keep] for column in fields(self)))

    def joined(self, other: Self) -> Self:
        return type(self)(
            *(np.r_[getattr(self, each.name), getattr(other, each.name)] for each in fields(self))
        )


@dataclass(frozen=True, slots=True)
class Ratings(AnswerColumns):
    """`Ratings` holds the number that each judge gave each item."""

    items: Ints
    judges: Ints
    values: Floats


@dataclass(frozen=True, slots=True)
class Choices(AnswerColumns):
    """`Choices` holds two items as they were shown, and which was better.

    A value is -1 for the first item, 1 for the second, and 0 for neither.
    """

    firsts: Ints
    seconds: Ints
    judges: Ints
    values: Ints


def bands_of(values: Floats, scale: Scale) -> Ints:
    """Return each value's place among the scale's levels or bands, from 0."""
    return np.asarray(np.searchsorted(list(scale.bands), values, "right") - 1)


def gaps_of(marks: Ratings, item_count: int) -> Floats:
    """Return each item's mean distance between two of its marks, which is 0 where it has fewer than two."""
    sizes = np.bincount(marks.items, minlength=item_count)
    # The sum of the distances between all pairs, from each value's place among its item's.
    pulls = (2 * midranks_within(marks.items, marks.values) - sizes[marks.items] - 1) * marks.values
    gaps = 2 * np.bincount(marks.items, pulls, item_count) / np.maximum(sizes * (sizes - 1), 1)
    return np.asarray(gaps.round(9))


def others_means(ratings: Ratings) -> tuple[Ratings, Floats]:
    """Return the ratings of items that have more than one, and for each the mean of the item's others."""
    shared = ratings.where(np.bincount(ratings.items)[ratings.items] > 1)
    totals, sizes = np.bincount(shared.items, shared.values), np.bincount(shared.items)
    return shared, (totals[shared.items] - shared.values) / (sizes[shared.items] - 1)
