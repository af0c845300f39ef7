"""A measure tells the report all that it needs to know of one question's answers, whatever the task."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

import numpy as np

from grading.measures.answers import Mask, Ratings
from grading.measures.data import StudyData
from grading.questions import Question, Scale
from grading.questions.graded import Instrument, Measurement
from grading.stats.comparisons import Panel, mean_estimate
from grading.stats.components import Margins
from grading.stats.contrasts import Contrast, Scores, contrast
from grading.terms import Judgement
from ordering.columnar import column, filtered
from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints
from ordering.output.numbers import printed, with_interval
from ordering.output.phrases import plural
from ordering.output.tables import Column, Style

NO_ANSWERS = Estimate(undefined="no answers yet")


class Words(NamedTuple):
    """`Words` holds the phrases with which the report's sentences speak of a kind of task."""

    answer: str
    mark: str
    mean: str
    did: str
    beats: str
    agree: str
    # How texts stood on a screen, as Methods and the datasheet say it.
    shown: str
    on_a_screen: str
    elicitation: str


@dataclass(frozen=True, slots=True)
class Units:
    """`Units` holds the ratings of the things that two judges can agree on, and the set of each thing.

    Each thing appears `copies` times, as a pair does once each way round.
    """

    ratings: Ratings
    sets: Ints
    scale: Scale
    copies: int = 1

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.ratings.items, minlength=len(self.sets))

    def once_for_each_judge(self) -> "Units":
        """Keep a judge's first answer on each unit, since nobody's agreement with themself counts here."""
        keys = self.ratings.items * (self.ratings.judges.max(initial=0) + 1) + self.ratings.judges
        return replace(self, ratings=self.ratings.where(np.sort(np.unique(keys, return_index=True)[1])))

    @property
    def shared(self) -> int:
        """Count the units that have two answers or more."""
        return int((self.sizes > 1).sum()) // self.copies


class RepeatedAnswers(NamedTuple):
    """`RepeatedAnswers` holds what judges said at a first showing, and at a hidden second one."""

    sets: Ints
    judges: Ints
    first: Floats
    second: Floats
    copies: int = 1


class Measure(ABC):
    """A `Measure` turns one question's answers into marks. Each kind of judging has a subclass.

    A mark is a number that a judge gives a text: its grade, its rank, or its share of wins.
    """

    words: Words
    style: ClassVar[Style] = "number"
    difference_column: ClassVar[Column] = Column("difference", "Difference", "signed")
    # Whether a mark means the same whatever else was on its screen.
    is_absolute: ClassVar[bool] = False
    # What two judges agree or disagree about.
    unit: ClassVar[str] = "item"
    # Whether each unit is one text, whose marks can be set side by side.
    marks_each_text: ClassVar[bool] = True
    no_difference: ClassVar[str] = "0"
    # The design's name in the literature, with the key of its paper in references.bib.
    known_as: ClassVar[tuple[str, str] | None] = None
    # How a text's answers become its marks, where they are not the same.
    counting: ClassVar[str] = ""

    def __init__(self, data: StudyData, question: Question) -> None:
        self.data, self.question = data, question

    @property
    @abstractmethod
    def scale(self) -> Scale:
        """Return the scale of the marks."""

    @property
    @abstractmethod
    def answerers(self) -> Ints:
        """Return the judge of each answer that counts."""

    @property
    @abstractmethod
    def answers_with_controls(self) -> int:
        """Count the answers that count and had a control on their screen."""

    @abstractmethod
    def marks_by(self, judges: Mask) -> Ratings:
        """Return the marks that these judges gave the items under test."""

    @abstractmethod
    def ratings_of(self, system: int) -> Ratings:
        """Return the marks that count for a system, each with its text."""

    @abstractmethod
    def contrast(self, first: int, second: int) -> Contrast | None:
        """Return one system's marks less another's."""

    @abstractmethod
    def units(self, *, controls: bool = False) -> Units: ...

    @abstractmethod
    def repeats(self) -> RepeatedAnswers: ...

    @abstractmethod
    def control_ratings(self) -> dict[str, Ratings]:
        """Return the marks of each kind of control, by its name."""

    def scored(self, marks: Ratings) -> Scores:
        return Scores.of(self.data.item_summaries[marks.items], marks.judges, marks.values)

    def scores(self, system: int) -> Scores:
        return self.scored(self.ratings_of(system))

    def controls(self) -> dict[str, Scores]:
        """Return the marks of each kind of control that has any, by its name."""
        return {
            name: self.scored(marks) for name, marks in self.control_ratings().items() if len(marks.items)
        }

    @cached_property
    def comparable(self) -> Units:
        """Return the answers of people and models alike, with one from each judge on each unit."""
        return Units(
            self.marks_by(~self.data.excluded), self.data.item_sets, self.scale
        ).once_for_each_judge()

    @cached_property
    def scored_by_rule(self) -> list[int]:
        """List the empty outputs whose mark no judge chose, and which therefore cannot show agreement."""
        return []

    @cached_property
    def has_intervals(self) -> bool:
        """Tell whether the answers span several sets, by which intervals are found."""
        sets = self.data.item_sets[self.marks.items]
        return bool(len(sets) and sets.min() < sets.max())

    @property
    def are_choices(self) -> bool:
        """Tell whether two `comparable` answers are only alike or unlike, and not nearer or further."""
        return not self.question.has_number

    def side_changes(self, judge: int) -> Estimate | None:
        """Return how often a judge answered otherwise when the sides were swapped, if they ever were."""
        return None

    def margins(self, first: int, second: int) -> Margins:
        """Return one system's mark less another's, wherever one judge marked both on a summary."""
        sides, width = (self.scores(first), self.scores(second)), len(self.data.people)
        keys = [side.summaries * width + side.judges for side in sides]
        both, mine, theirs = np.intersect1d(keys[0], keys[1], return_indices=True)
        return Margins(both // width, both % width, sides[0].values[mine] - sides[1].values[theirs])

    def shown_difference(self, difference: Estimate) -> Estimate:
        """Return the difference between two systems as `difference_column` shows it."""
        return difference

    @property
    def measurement(self) -> Measurement:
        """Return the form of Krippendorff's α that the report leads with."""
        return "ordinal"

    def raw_units(self) -> Units | None:
        """Return the units on which raw agreement is counted, where they are not the usual ones."""
        return None

    @property
    def strengths(self) -> list[Estimate]:
        """Return each system's strength, or nothing unless texts were compared."""
        return []

    @property
    def groups(self) -> list[list[int]]:
        """Group the systems that met each other or a common rival. Return nothing if there is one group."""
        return []

    @property
    def has_added_ties(self) -> bool:
        """Tell whether the strengths would be infinite without a tie between each two systems that met."""
        return False

    @property
    def is_ordered_by_strength(self) -> bool:
        """Tell whether systems are ranked by strength, because a mean hangs on the rivals that it met."""
        return False

    @property
    @abstractmethod
    def instrument(self) -> Instrument | str:
        """Return what judges picked an answer from, or else say what they did and what was recorded."""

    def scoring(self) -> list[str]:
        """Say for Methods how answers become marks, where that is not plain."""
        return []

    def notes(self) -> list[str]:
        """Say what a reader must know about the systems' marks."""
        return []

    @property
    def means_title(self) -> str:
        return plural(self.words.mean).capitalize()

    @property
    def count_title(self) -> str:
        return plural(self.words.answer).title()

    @property
    def difference_meaning(self) -> str:
        return f"The first system's {self.words.mean} less the second's, where both were judged"

    @property
    def compared_by(self) -> str:
        return f"paired differences in {self.words.mean}"

    def amount(self, difference: float) -> str:
        """Put the size of a difference between two systems in words."""
        return f"a difference in {self.words.mean} of about {printed(difference)}"

    def lead(self, first: str, second: str, difference: Estimate) -> str:
        """Say by how much the first system is ahead of the second."""
        ends = difference.value, difference.high, difference.low
        if self.direction < 0 and None not in ends:
            value, low, high = (-(end or 0) for end in ends)
            difference = Estimate(value, low, high)
        return f"{first} leads {second} by {with_interval(difference)}"

    def given(self, *, repeats: bool = False) -> Sequence[Judgement]:
        """List everyone's answers to this question, at first showings or else at hidden second ones."""
        key, judgements = self.question.key, self.data.judgements
        both = zip(column(judgements, "repeat"), column(judgements, "values"), strict=True)
        return filtered(judgements, [repeat == repeats and key in values for repeat, values in both])

    def values_in(self, given: Sequence[Judgement]) -> Iterator[Any]:
        """Yield each judgement's value for this question."""
        return map(itemgetter(self.question.key), column(given, "values"))

    @cached_property
    def marks(self) -> Ratings:
        return self.marks_by(self.data.counts)

    @cached_property
    def judges(self) -> Ints:
        return np.flatnonzero(np.bincount(self.answerers))

    @cached_property
    def panel(self) -> Panel:
        return (
            Panel.of(len(self.judges), sampled=self.data.sampled) if self.data.names_judges else Panel.FIXED
        )

    @property
    def direction(self) -> int:
        """Return the sign by which to multiply a mark, so that higher is better."""
        return self.scale.direction

    @property
    def span(self) -> float:
        return self.scale.span

    def mean(self, scores: Scores, bounds: tuple[float, float] | None = None) -> Estimate:
        found = contrast(scores, None, self.data.summary_sets)
        bounds = bounds or (self.scale.lowest, self.scale.highest)
        return mean_estimate(found, self.panel, bounds) if found else NO_ANSWERS

    def matched(self, first: Ratings, second: Ratings, sets: Ints) -> RepeatedAnswers:
        """Pair the answers in `first` and `second` that one judge gave on one unit."""
        keys = [each.items * len(self.data.people) + each.judges for each in (first, second)]
        _, mine, again = np.intersect1d(keys[0], keys[1], return_indices=True)
        return RepeatedAnswers(
            sets[first.items[mine]], first.judges[mine], first.values[mine], second.values[again]
        )
