"""Make figures of judges' picks of the best and the worst of a few texts."""

from functools import cached_property

import numpy as np

from grading.kinds.best_worst import MARK_NAMES
from grading.kinds.rank.measure import RankMeasure, Ranks
from grading.measures.answers import Mask, Ratings
from grading.measures.measure import RepeatedAnswers, Units, Words
from grading.questions import Levels, Scale, Slider
from grading.terms import RETRACTED_ITEM, Judgement
from ordering.metrics import Ints

PICK = Levels(key="pick", label="Pick", levels=tuple(MARK_NAMES.values()), values=tuple(MARK_NAMES))


class BestWorstMeasure(RankMeasure):
    """This measure treats a selection as a ranking whose middle places tie, with the marks 1, 0 and -1.

    A control takes a pick away from the systems, so a screen that shows one says nothing about the systems.
    """

    words = Words(
        answer="selection",
        mark="score",
        mean="mean score",
        did="picked the best and the worst of",
        beats="preferred to",
        agree="say the same of a text",
        shown="in small groups",
        on_a_screen="A small group of {texts}",
        elicitation="Relative quality estimation: the best and the worst of a group of texts are picked.",
    )
    known_as = "best–worst scaling", "kiritchenko2017"
    means_title = "Best–worst scores"
    count_title = "Showings"
    counting = "The best text counts as 1 and the worst as −1. A group with a control counts for no system."
    difference_meaning = "The first system's best–worst score less the second's, on the screens with both"
    compared_by = "paired differences in best–worst score on the screens that showed both"

    @property
    def scale(self) -> Scale:
        return Slider(key=self.question.key, label=self.question.label, range=(-1, 1))

    @property
    def instrument(self) -> str:
        return "Judges picked the best and the worst of a group of texts, and both picks were recorded."

    def given(self, *, repeats: bool = False) -> list[Judgement]:
        return [each for each in super().given(repeats=repeats) if RETRACTED_ITEM not in each.items]

    def _without_controls(self, picks: Ranks) -> Ranks:
        return picks.where(~np.isin(picks.screens, picks.screens[~self.data.under_test[picks.items]]))

    @cached_property
    def _by_system(self) -> tuple[Ranks, Ints]:
        picks = self._without_controls(self.counted)
        rows, systems = self.data.credited(picks.items)
        return picks.where(rows), systems

    def scoring(self) -> list[str]:
        sizes = sorted(set(np.bincount(self._without_controls(self.counted).screens).tolist()) - {0})
        if not sizes:
            return []
        size = f"{sizes[0]} to {sizes[-1]}" if sizes[1:] else sizes[0]
        return [
            f"A group had {size} "
            f"{self.data.text_noun}s{', unless it had a control' * bool(self.controls())}. A "
            "best–worst score is the share of a text's showings in which it was picked as best, "
            "less the share in which it was picked as worst, and a system's is the mean of its "
            "texts'. For the strengths, the best text beats the others, these beat the worst, and "
            "those in between tie."
            + " Groups with a control count only for the controls."
            * bool(self.controls())
        ]

    def notes(self) -> list[str]:
        unequal = "Not every group had every system, and a score hangs on the rivals. Go by the strengths."
        return self.scoring() + [unequal] * self.is_ordered_by_strength

    def marks_by(self, judges: Mask) -> Ratings:
        picks = self._without_controls(self.everyones.where(judges[self.everyones.judges]))
        return self.mean_marks(Ratings(picks.items, picks.judges, picks.values))

    def _in_groups(self, picks: Ranks) -> tuple[Ratings, Ints]:
        """Make a unit of each text in each group, since a pick hangs on the rivals. Return their sets too."""
        screens = np.split(picks.items, np.flatnonzero(np.diff(picks.screens)) + 1)
        keys = [(item, frozenset(shown)) for shown in map(np.ndarray.tolist, screens) for item in shown]
        places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        units = np.array([places[key] for key in keys], np.intp)
        return Ratings(units, picks.judges, picks.values), self.data.item_sets[[item for item, _ in places]]

    def units(self, *, controls: bool = False) -> Units:
        picks = self.counted if controls else self._without_controls(self.counted)
        return Units(*self._in_groups(picks), PICK).once_for_each_judge()

    def raw_units(self) -> Units | None:
        return None

    def repeats(self) -> RepeatedAnswers:
        first, again = self.counted, self._ranks(repeats=True)
        # The two count their screens apart, so those of the repeats are set below 0.
        again = Ranks(-1 - again.screens, again.items, again.judges, again.values)
        both, sets = self._in_groups(first.joined(again))
        size = len(first.items)
        return self.matched(both.where(slice(size)), both.where(slice(size, None)), sets)
