"""Simulated studies whose truth is known, for the tests and for `benchmarks.simulation`."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from grading.stats.comparisons import Panel, SystemDifference, compare
from grading.stats.contrasts import Scores, contrast
from ordering.metrics import Floats, Ints
from ordering.significance import SIGNIFICANCE


@dataclass(frozen=True)
class Design:
    """One summary a set, graded from 1 to 4. The first system leads by `lead`, before rounding.

    `taste` is the standard deviation of a judge's liking for a system. A fixed panel's verdict is about that
    panel, so its tastes are made to add up to nothing. `sharing` says who judges what: any of the panel for a
    set, teams that stay together, or other people for each text.
    """

    sets: int
    judges: int
    taste: float
    systems: int = 2
    lead: float = 0
    sampled: bool = False
    each: int = 3
    sharing: Literal["sets", "teams", "texts"] = "sets"
    task: Literal["grade", "rank", "pair"] = "grade"
    tastes_for_first_only: bool = False

    @property
    def panel(self) -> Panel:
        return Panel.of(self.judges, sampled=self.sampled)

    def leanings(self, rng: np.random.Generator) -> Floats:
        """What each judge adds to each system: their leniency and their taste."""
        tastes = rng.normal(0, self.taste, (self.judges, self.systems))
        tastes[:, 1:] *= not self.tastes_for_first_only
        if self.panel == Panel.FIXED:
            tastes -= tastes.mean(axis=0)
        return tastes + rng.normal(0, 0.3, (self.judges, 1))

    def study(self, rng: np.random.Generator, leanings: Floats | None = None) -> tuple[Ints, Floats]:
        """Who judged, and their marks, by set, judge and system."""
        leanings = self.leanings(rng) if leanings is None else leanings
        draws = self.systems if self.sharing == "texts" else 1
        steps = rng.integers(1, self.judges // self.each + 1, size=(self.sets, self.each, draws))
        who = rng.integers(self.judges, size=(self.sets, 1, draws)) + steps.cumsum(axis=1)
        if self.sharing == "teams":
            who = np.arange(self.sets * self.each).reshape(who.shape)
        who = np.broadcast_to(who % self.judges, (self.sets, self.each, self.systems))
        quality = rng.normal(2.5, 0.4, (self.sets, 1, 1)) + rng.normal(0, 0.45, (self.sets, 1, self.systems))
        quality += self.lead * ((np.arange(self.systems) == 0) - 0.5)
        felt = rng.normal(quality + leanings[who, np.arange(self.systems)], 0.55)
        return who, np.clip(felt.round(), 1, 4) if self.task == "grade" else felt.argsort().argsort() + 1.0

    def true_means(self) -> Floats:
        population = replace(self, sets=100_000, judges=100_000)
        return np.asarray(population.study(np.random.default_rng(0))[1].mean(axis=(0, 1)))

    def scores(self, who: Ints, marks: Floats) -> Scores:
        return Scores.of(np.repeat(np.arange(self.sets), self.each), who.ravel(), marks.ravel())

    def compared(self, who: Ints, marks: Floats) -> list[SystemDifference]:
        """Each pair of systems, as a report tests it."""
        sets, found = np.arange(self.sets), []
        own = [self.scores(who[..., system], marks[..., system]) for system in range(self.systems)]
        for first, second in combinations(range(self.systems), 2):
            margins = marks[..., first] - marks[..., second]
            if self.task == "grade":
                found.append(contrast(own[first], own[second], sets, 1 / 12))
            else:
                margins = np.sign(margins) if self.task == "pair" else margins
                found.append(contrast(self.scores(who[..., first], margins), None, sets, 1))
        return [compare(pair, self.panel, span=self.systems + 1) for pair in found if pair]


def rejects(p: float | None) -> bool:
    return p is not None and p < SIGNIFICANCE
