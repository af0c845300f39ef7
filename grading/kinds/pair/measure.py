"""Make figures of judges' choices between two texts."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from grading.measures.answers import Choices, Mask, Ratings
from grading.measures.comparing import CHOICE, ComparingMeasure, pairs_within
from grading.measures.measure import RepeatedAnswers, Units, Words
from grading.questions import Scale, Slider
from grading.questions.graded import Instrument
from grading.stats.strengths import Duels
from grading.terms import RETRACTED_ITEM
from ordering.columnar import column
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import Floats, Ints
from ordering.output.numbers import with_interval
from ordering.output.tables import Column


class PairMeasure(ComparingMeasure):
    """This measure counts wins. “Neither” is half a win for each side, as is a text that both share."""

    words = Words(
        answer="choice",
        mark="share of wins",
        mean="share of wins",
        did="compared",
        beats="preferred to",
        agree="make the same choice",
        shown="two at a time",
        on_a_screen="Two {texts}",
        elicitation="Relative quality estimation: the better of two texts is chosen, or neither.",
    )
    style = "share"
    difference_column = Column("win_rate", "Share of wins", "share")
    unit = "pair"
    are_choices = True
    marks_each_text = False
    no_difference = "50%"
    means_title = "Share of wins"
    count_title = "Comparisons"
    difference_meaning = "The first system's share of wins against the second, a tie being half a win"
    compared_by = "their share of wins against each other"
    counting = (
        "A win counts as 1 and a tie as 0.5, once for each system that made the other text, so a control "
        "that no system made is no rival. Systems that share a text tie once for each of its judges."
    )

    @property
    def scale(self) -> Scale:
        return Slider(key=self.question.key, label=self.question.label, range=(0, 1))

    @property
    def instrument(self) -> Instrument:
        if not self.data.design and self.everyones.values.all():
            # A table without ties does not say whether judges could have called one.
            return Instrument("", "A better, B better. The answers have no ties.", "")
        return Instrument(
            "3.", "A better, neither, B better.", "Multiple-choice options." * bool(self.data.design)
        )

    def _choices(self, *, repeats: bool = False) -> Choices:
        given = self.given(repeats=repeats)
        firsts, seconds = (np.fromiter(column(column(given, "items"), side), np.intp) for side in (0, 1))
        judges = np.fromiter(column(given, "judge"), np.intp)
        values = np.fromiter(self.values_in(given), np.intp)
        choices = Choices(firsts, seconds, judges, values)
        return choices.where((firsts != RETRACTED_ITEM) & (seconds != RETRACTED_ITEM))

    @cached_property
    def everyones(self) -> Choices:
        return self._choices()

    @cached_property
    def choices(self) -> Choices:
        return self.everyones.where(self.data.counts[self.everyones.judges])

    @property
    def is_ordered_by_strength(self) -> bool:
        return any(each.value is not None for each in self.strengths)

    def notes(self) -> list[str]:
        if not len(values := self.tested(self.choices).values):
            return []
        first, neither, second = np.bincount(values + 1, minlength=3) / len(values)
        which = " without a control" * bool(self.answers_with_controls)
        if first == 1:
            in_tables = " That is as it should be in a table of winners and losers." * (not self.data.design)
            return [
                f"The first text won every comparison{which}.{in_tables} If it was also shown first, the "
                "judges may have gone by its place."
            ]
        return [
            f"Judges chose the first text in {first:.0%} of comparisons{which}, the second in {second:.0%}, "
            f"and neither in {neither:.0%}."
        ]

    def amount(self, difference: float) -> str:
        return f"a share of wins of about {(1 + difference) / 2:.0%}"

    def lead(self, first: str, second: str, difference: Estimate) -> str:
        share = with_interval(self.shown_difference(difference), "share")
        return f"Against {second}, the share of wins of {first} is {share}"

    @property
    def answerers(self) -> Ints:
        return self.choices.judges

    @property
    def answers_with_controls(self) -> int:
        return len(self.choices.values) - len(self.tested(self.choices).values)

    def marks_by(self, judges: Mask) -> Ratings:
        given = self.everyones
        return self._shares(self.tested(given.where(judges[given.judges])))

    def _shares(self, choices: Choices) -> Ratings:
        items = np.r_[choices.firsts, choices.seconds]
        wins = (1 + np.r_[-choices.values, choices.values]) / 2
        return self.mean_marks(Ratings(items, np.tile(choices.judges, 2), wins))

    @cached_property
    def duels(self) -> tuple[Duels, Floats]:
        duels = self._meetings[0]
        return duels, 2 * duels.wins - 1

    @cached_property
    def _meetings(self) -> tuple[Duels, Ints, Ints]:
        """Return every comparison of two systems, with the first one's text and the second one's."""
        data, choices, seen = self.data, self.choices, self._shares(self.choices)
        rows, firsts = data.credited(choices.firsts)
        again, seconds = data.credited(choices.seconds[rows])
        choices = choices.where(rows[again])
        # Each judge who saw a shared text stands for one tie between its systems.
        showings, makers = data.credited(seen.items)
        one, other = pairs_within(showings)
        margins = np.r_[-choices.values, np.zeros(len(one))]
        shared = seen.items[showings[one]]
        duels = Duels(
            np.r_[firsts[again], makers[one]],
            np.r_[seconds, makers[other]],
            (1 + margins) / 2,
            data.item_summaries[np.r_[choices.firsts, shared]],
            np.r_[choices.judges, seen.judges[showings[one]]],
        )
        return duels, np.r_[choices.firsts, shared], np.r_[choices.seconds, shared]

    def ratings_of(self, system: int) -> Ratings:
        duels, firsts, seconds = self._meetings
        own = np.flatnonzero((duels.firsts == system) | (duels.seconds == system))
        is_first = duels.firsts[own] == system
        wins = np.where(is_first, duels.wins[own], 1 - duels.wins[own])
        return Ratings(np.where(is_first, firsts[own], seconds[own]), duels.judges[own], wins)

    def shown_difference(self, difference: Estimate) -> Estimate:
        ends = (difference.value, difference.low, difference.high)
        value, low, high = (None if margin is None else (1 + margin) / 2 for margin in ends)
        return Estimate(value, low, high)

    def units(self, *, controls: bool = False) -> Units:
        return self.choice_units(self.choices) if controls else self._tested_units

    @cached_property
    def _tested_units(self) -> Units:
        return self.choice_units(self.tested(self.choices))

    def _by_pair_of_texts(self, judges: Mask) -> tuple[Ratings, Ints, Ints]:
        """Return the choices as if the earlier item were first, each pair's set, and each choice's side."""
        given, size = self.tested(self.everyones.where(judges[self.everyones.judges])), len(self.data.items)
        sides = np.sign(given.seconds - given.firsts)
        keys = np.minimum(given.firsts, given.seconds) * size + np.maximum(given.firsts, given.seconds)
        found, pairs = np.unique(keys, return_inverse=True)
        values = (given.values * sides).astype(np.float64)
        return Ratings(pairs, given.judges, values), self.data.item_sets[found // max(size, 1)], sides

    @cached_property
    def comparable(self) -> Units:
        """Return one choice for each judge and pair. Whoever answered a pair in two ways has chosen neither.

        A model that was asked both ways round counts only if it answered both, or it could pass by failing.
        """
        choices, sets, sides = self._by_pair_of_texts(~self.data.excluded)
        means, lean = (
            self.mean_marks(choices),
            self.mean_marks(replace(choices, values=sides.astype(np.float64))),
        )
        asked = {each.name for each in self.data.asked_models}
        was_asked = self.data.models & np.array([each.name in asked for each in self.data.people], bool)
        has_both = np.abs(lean.values) < 1
        # A table does not say how a model was asked, but shows it if most of its pairs stand both ways round.
        was_asked |= self.data.models & (np.bincount(means.judges, has_both - 0.5, len(was_asked)) > 0)
        means = means.where(~was_asked[means.judges] | has_both)
        return Units(replace(means, values=np.trunc(means.values)), sets, CHOICE)

    def side_changes(self, judge: int) -> Estimate | None:
        choices, sets, sides = self._by_pair_of_texts(np.arange(len(self.data.people)) == judge)
        both = self.matched(choices.where(sides > 0), choices.where(sides < 0), sets)
        return mean_by_set(both.first != both.second, both.sets, bounds=(0, 1)) if len(both.sets) else None

    def repeats(self) -> RepeatedAnswers:
        again = self._choices(repeats=True)
        first = self.choices.where(np.isin(self.choices.judges, again.judges))
        units = self.choice_units(first.joined(again))
        is_first = np.tile(np.arange(len(first.values) + len(again.values)) < len(first.values), 2)
        both = self.matched(units.ratings.where(is_first), units.ratings.where(~is_first), units.sets)
        return both._replace(copies=units.copies)
