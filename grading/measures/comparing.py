"""This is what the kinds that compare texts share, since each says which of two texts is better."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from grading.measures.answers import Choices, Ratings
from grading.measures.measure import Measure, Units
from grading.questions import Levels
from grading.stats.components import Margins
from grading.stats.contrasts import Contrast, Scores, contrast
from grading.stats.strengths import Duels, groups_in, strengths
from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints

CHOICE = Levels(
    key="choice", label="Choice", levels=("the first", "neither", "the second"), values=(-1, 0, 1)
)
# Between two equal texts a forced choice is the toss of a coin, for a margin of 1 or -1.
COIN_VARIANCE = 1


def pairs_within(groups: Ints) -> tuple[Ints, Ints]:
    """Return every pair of positions that have the same group, as an array of firsts and one of seconds."""
    order = np.argsort(groups, kind="stable")
    later = np.searchsorted(groups[order], groups[order], "right") - np.arange(len(order)) - 1
    firsts = np.repeat(np.arange(len(order)), later)
    steps = np.arange(len(firsts)) - np.repeat(later.cumsum() - later, later) + 1
    return order[firsts], order[firsts + steps]


class ComparingMeasure(Measure):
    @property
    @abstractmethod
    def choices(self) -> Choices:
        """Return every comparison of two items that counts, with those of controls."""

    @property
    @abstractmethod
    def duels(self) -> tuple[Duels, Floats]:
        """Return every comparison of two systems, with the first one's mark less the second's."""

    @cached_property
    def strengths(self) -> list[Estimate]:
        return strengths(self.duels[0], len(self.data.systems), self.data.summary_sets, self.panel)

    @cached_property
    def groups(self) -> list[list[int]]:
        found = groups_in(self.duels[0].table(len(self.data.systems)), "weak")
        return found if found[1:] else []

    @cached_property
    def has_added_ties(self) -> bool:
        return not self.groups and len(groups_in(self.duels[0].table(len(self.data.systems)), "strong")) > 1

    @cached_property
    def _by_pair(self) -> dict[tuple[int, int], Ints]:
        duels, size = self.duels[0], len(self.data.systems)
        keys = np.minimum(duels.firsts, duels.seconds) * size + np.maximum(duels.firsts, duels.seconds)
        order = np.argsort(keys, kind="stable")
        found, starts = np.unique(keys[order], return_index=True)
        return {
            divmod(key, size): rows
            for key, rows in zip(found.tolist(), np.split(order, starts[1:]), strict=False)
        }

    def margins(self, first: int, second: int) -> Margins:
        """Return the margins of the screens that showed both systems."""
        rows = self._by_pair.get((min(first, second), max(first, second)), np.zeros(0, np.intp))
        duels, margins = self.duels
        values = np.where(duels.firsts[rows] == first, margins[rows], -margins[rows])
        return Margins(duels.summaries[rows], duels.judges[rows], values)

    def contrast(self, first: int, second: int) -> Contrast | None:
        if not len((margins := self.margins(first, second)).values):
            return None
        return contrast(Scores.of(*margins), None, self.data.summary_sets, COIN_VARIANCE)

    def mean_marks(self, marks: Ratings) -> Ratings:
        """Return each judge's mean for each item, over the screens on which they saw it."""
        size = max(len(self.data.people), 1)
        found, places = np.unique(marks.items * size + marks.judges, return_inverse=True)
        return Ratings(found // size, found % size, np.bincount(places, marks.values) / np.bincount(places))

    def tested(self, choices: Choices) -> Choices:
        return choices.where(self.data.under_test[choices.firsts] & self.data.under_test[choices.seconds])

    def choice_units(self, choices: Choices) -> Units:
        """Make two units of each pair of items, one each way round, since neither is truly the first."""
        size = len(self.data.items)
        keys = np.concatenate(
            [choices.firsts * size + choices.seconds, choices.seconds * size + choices.firsts]
        )
        found, units = np.unique(keys, return_inverse=True)
        values = np.concatenate([choices.values, -choices.values])
        ratings = Ratings(units, np.tile(choices.judges, 2), values.astype(np.float64))
        return Units(ratings, self.data.item_sets[found // max(size, 1)], CHOICE, copies=2)

    def control_ratings(self) -> dict[str, Ratings]:
        """Return each control's wins against the texts under test, where a tie is half a win."""
        choices = self.choices
        own, rivals = np.r_[choices.firsts, choices.seconds], np.r_[choices.seconds, choices.firsts]
        wins = Ratings(own, np.tile(choices.judges, 2), (1 + np.r_[-choices.values, choices.values]) / 2)
        is_tested = self.data.under_test[rivals]
        return {name: wins.where(items[own] & is_tested) for name, items in self.data.controls.items()}
