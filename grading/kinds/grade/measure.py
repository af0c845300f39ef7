"""Make figures of the grades that judges gave each text on its own."""

from functools import cached_property

import numpy as np

from grading.measures.answers import Mask, Ratings
from grading.measures.data import StudyData
from grading.measures.measure import Measure, RepeatedAnswers, Units, Words
from grading.questions import Graded, Question, Scale, Slider
from grading.questions.graded import Instrument, Measurement
from grading.stats.contrasts import Contrast, Scores, contrast
from grading.stats.strengths import groups_in
from ordering.columnar import column
from ordering.metrics import Ints


class GradeMeasure(Measure):
    words = Words(
        answer="grade",
        mark="grade",
        mean="mean grade",
        did="graded",
        beats="graded better than",
        agree="give the very same grade",
        shown="one at a time",
        on_a_screen="One {text}",
        elicitation="Direct quality estimation.",
    )
    is_absolute = True

    def __init__(self, data: StudyData, question: Question) -> None:
        assert isinstance(question, Graded)
        super().__init__(data, question)
        self.graded, self._codes = question, dict[str, int]()
        if not isinstance(question, Scale):
            self.words = self.words._replace(
                answer="judgement",
                mark="score",
                mean="mean score",
                did="assessed",
                beats="scored better than",
                agree="give the very same score",
                elicitation=question.elicitation,
            )

    @cached_property
    def scale(self) -> Scale:
        """Return the scale of the marks. An open scale is sized by the answers that count, and no others."""
        if not self.question.has_number:
            return Slider(key=self.question.key, label=self.question.label, range=(0, 1))
        return self.graded.scale_for(map(float, self.counted.values))

    @property
    def measurement(self) -> Measurement:
        return self.scale.measurement

    @property
    def instrument(self) -> Instrument | str:
        is_from_here = self.data.design is not None
        task = f"Judges {self.graded.how_answered}. Each answer was recorded in full."
        return self.graded.instrument(is_from_here=is_from_here) or task

    def _ratings(self, *, repeats: bool = False) -> Ratings:
        given = self.given(repeats=repeats)
        number = self.graded.number if self.question.has_number else self._code
        return Ratings(
            np.fromiter(column(column(given, "items"), 0), np.intp),
            np.fromiter(column(given, "judge"), np.intp),
            np.fromiter(map(number, self.values_in(given)), np.float64),
        )

    def _code(self, value: object) -> float:
        """Give an answer that is no number a code, which says only which answers are alike."""
        return self._codes.setdefault(repr(value), len(self._codes))

    @cached_property
    def everyones(self) -> Ratings:
        return self._ratings()

    @cached_property
    def counted(self) -> Ratings:
        """Return the grades that count, with those of controls."""
        return self.everyones.where(self.data.counts[self.everyones.judges])

    @property
    def answerers(self) -> Ints:
        return self.counted.judges

    @property
    def answers_with_controls(self) -> int:
        return len(self.counted.items) - len(self.marks.items)

    def marks_by(self, judges: Mask) -> Ratings:
        given = self.everyones
        return given.where(judges[given.judges] & self.data.under_test[given.items])

    def ratings_of(self, system: int) -> Ratings:
        return self.counted.where(self.data.credits[system][self.counted.items])

    @cached_property
    def _by_system(self) -> list[Scores]:
        return [self.scored(self.ratings_of(system)) for system in range(len(self.data.systems))]

    @cached_property
    def groups(self) -> list[list[int]]:
        """Group the systems that share summaries. Return nothing for one group, or if no two share any."""
        judged = np.zeros((len(self.data.systems), len(self.data.summaries)), np.float32)
        for row, scores in zip(judged, self._by_system, strict=True):
            row[scores.marked] = 1
        found = groups_in((judged @ judged.T).astype(np.float64), "weak") if judged.any() else []
        return found if 1 < len(found) < sum(map(len, found)) else []

    def scores(self, system: int) -> Scores:
        return self._by_system[system]

    def contrast(self, first: int, second: int) -> Contrast | None:
        # Rounding an opinion to a step adds a twelfth of its square to the variance.
        step = self.scale.step
        return contrast(self.scores(first), self.scores(second), self.data.summary_sets, step**2 / 12)

    @cached_property
    def scored_by_rule(self) -> list[int]:
        given = self.given() if self.graded.on_empty_outputs else ()
        return [
            each.items[0] for each in given if self.graded.is_for_empty_output(each.values[self.question.key])
        ]

    def _judged(self, ratings: Ratings) -> Ratings:
        return ratings.where(~np.isin(ratings.items, self.scored_by_rule)) if self.scored_by_rule else ratings

    @cached_property
    def comparable(self) -> Units:
        return Units(self._judged(self.marks_by(~self.data.excluded)), self.data.item_sets, self.scale)

    def units(self, *, controls: bool = False) -> Units:
        return Units(self._judged(self.counted if controls else self.marks), self.data.item_sets, self.scale)

    def repeats(self) -> RepeatedAnswers:
        return self.matched(self._judged(self.counted), self._ratings(repeats=True), self.data.item_sets)

    def control_ratings(self) -> dict[str, Ratings]:
        return {name: self.counted.where(own[self.counted.items]) for name, own in self.data.controls.items()}
