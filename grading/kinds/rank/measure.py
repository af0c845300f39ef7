"""Make figures of judges' rankings of a summary's texts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grading.measures.answers import AnswerColumns, Choices, Mask, Ratings
from grading.measures.comparing import ComparingMeasure, pairs_within
from grading.measures.measure import RepeatedAnswers, Units, Words
from grading.questions import Scale, Slider
from grading.stats.correlation import midranks_within
from grading.stats.strengths import Duels
from grading.terms import RETRACTED_ITEM
from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints


@dataclass(frozen=True, slots=True)
class Ranks(AnswerColumns):
    """`Ranks` holds the place that a judge gave each item among those on one screen. The lowest is best."""

    screens: Ints
    items: Ints
    judges: Ints
    values: Floats


def _reranked(ranks: Ranks) -> tuple[Ranks, Mask]:
    """Count places from 1 on each screen that still has two texts, and say which rows are kept."""
    kept = np.bincount(ranks.screens)[ranks.screens] > 1
    ranks = ranks.where(kept)
    return Ranks(ranks.screens, ranks.items, ranks.judges, midranks_within(ranks.screens, ranks.values)), kept


def _as_ratings(ranks: Ranks) -> Ratings:
    ranks = _reranked(ranks)[0]
    return Ratings(ranks.items, ranks.judges, ranks.values)


class RankMeasure(ComparingMeasure):
    """This measure counts places without the controls. Systems that share a text tie."""

    words = Words(
        answer="ranking",
        mark="rank",
        mean="mean rank",
        did="ranked",
        beats="ranked above",
        agree="put two texts the same way round",
        shown="side by side",
        on_a_screen="{texts}",
        elicitation="Relative quality estimation: all of the texts are ranked.",
    )
    counting = "Places are counted among the systems, without the controls. Systems that share a text tie."

    @property
    def instrument(self) -> str:
        ties = ", with no ties" * bool(self.data.design)
        return f"Judges ranked several texts from best to worst{ties}. Each text's place was recorded."

    def _ranks(self, *, repeats: bool = False) -> Ranks:
        rows = [
            (screen, item, each.judge, place)
            for screen, each in enumerate(self.given(repeats=repeats))
            for item, place in zip(each.items, each.values[self.question.key], strict=True)
            if item != RETRACTED_ITEM
        ]
        table = np.array(rows, np.float64).reshape(-1, 4)
        screens, items, judges = table[:, :3].T.astype(np.intp)
        return Ranks(screens, items, judges, table[:, 3])

    @cached_property
    def everyones(self) -> Ranks:
        return self._ranks()

    @cached_property
    def counted(self) -> Ranks:
        return self.everyones.where(self.data.counts[self.everyones.judges])

    @cached_property
    def _by_system(self) -> tuple[Ranks, Ints]:
        """Return the ranks with a row for each system on each screen, and the system of each row."""
        rows, systems = self.data.credited(self.counted.items)
        ranks, kept = _reranked(self.counted.where(rows))
        return ranks, systems[kept]

    @cached_property
    def screen_sizes(self) -> list[int]:
        """List the distinct numbers of systems that were ranked together."""
        return sorted(set(np.bincount(self._by_system[0].screens).tolist()) - {0})

    @property
    def scale(self) -> Scale:
        places = max(self.screen_sizes, default=2)
        return Slider(key=self.question.key, label=self.question.label, range=(1, places), better="lower")

    @property
    def is_ordered_by_strength(self) -> bool:
        known = sum(each.value is not None for each in self.strengths)
        return bool(known) and self.screen_sizes != [known]

    def lead(self, first: str, second: str, difference: Estimate) -> str:
        return (
            super().lead(first, second, difference)
            + " on the screens with both" * self.is_ordered_by_strength
        )

    def notes(self) -> list[str]:
        if len(sizes := self.screen_sizes) < 2:
            return []
        return [
            f"From {sizes[0]} to {sizes[-1]} systems were ranked together, and a place among fewer is easier "
            "to win. Go by the strengths and the comparisons, which allow for that."
        ]

    @property
    def answerers(self) -> Ints:
        return self.counted.judges[np.unique(self.counted.screens, return_index=True)[1]]

    @property
    def answers_with_controls(self) -> int:
        return len(np.unique(self.counted.screens[~self.data.under_test[self.counted.items]]))

    def marks_by(self, judges: Mask) -> Ratings:
        given = self.everyones
        return _as_ratings(given.where(judges[given.judges] & self.data.under_test[given.items]))

    def ratings_of(self, system: int) -> Ratings:
        ranks, systems = self._by_system
        own = ranks.where(systems == system)
        return Ratings(own.items, own.judges, own.values)

    @cached_property
    def choices(self) -> Choices:
        ranks = self.counted
        firsts, seconds = pairs_within(ranks.screens)
        signs = self.direction * np.sign(ranks.values[seconds] - ranks.values[firsts]).astype(np.intp)
        return Choices(ranks.items[firsts], ranks.items[seconds], ranks.judges[firsts], signs)

    @cached_property
    def duels(self) -> tuple[Duels, Floats]:
        ranks, systems = self._by_system
        firsts, seconds = pairs_within(ranks.screens)
        margins, summaries = (
            ranks.values[firsts] - ranks.values[seconds],
            self.data.item_summaries[ranks.items],
        )
        wins = (1 + self.direction * np.sign(margins)) / 2
        return Duels(
            systems[firsts], systems[seconds], wins, summaries[firsts], ranks.judges[firsts]
        ), margins

    def units(self, *, controls: bool = False) -> Units:
        ratings = _as_ratings(self.counted) if controls else self.marks
        return Units(ratings, self.data.item_sets, self.scale).once_for_each_judge()

    def raw_units(self) -> Units | None:
        return self.choice_units(self.tested(self.choices)).once_for_each_judge()

    def repeats(self) -> RepeatedAnswers:
        again = self._ranks(repeats=True)
        return self.matched(_as_ratings(self.counted), _as_ratings(again), self.data.item_sets)
