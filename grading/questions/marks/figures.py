"""Tabulate which errors each system makes, and how far the judges agree on where they are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from grading.questions.answered import SYSTEM, Answered, OwnFigures
from grading.questions.marks.traits import NO_ERRORS, marks_of, score_from
from grading.stats.agreement import ratio
from grading.stats.jackknife import coefficient, sums_leaving_out
from grading.stats.nominal import alpha_by_set, terms_of
from ordering.intervals import Estimate
from ordering.metrics import Floats
from ordering.output.numbers import with_interval
from ordering.output.tables import Cell, Column, FigureLink, Table
from ordering.text.words import UNSPACED

LETTERS = rf"(?:(?![{UNSPACED}])[\p{{L}}\p{{N}}\p{{M}}])+"
# As on the judges' page, “it's” and “3.5” are one word each, as is each character of a script without spaces.
WORD = regex.compile(rf"(?=[{UNSPACED}])\X|{LETTERS}(?:(?:['’]|[.,](?=\d)){LETTERS})*|(?=\S)\X")
NO_TEXTS = Estimate(undefined="some of the marked texts are not on record")


@dataclass(frozen=True)
class Marking:
    """A `Marking` makes the figures of one question that is answered with marks.

    `weights` has the weight of each category and severity, in the question's order.
    """

    key: str
    label: str
    weights: Mapping[tuple[str, str], float]
    answered: Answered
    is_empty: Callable[[Any], bool]

    def figures(self) -> OwnFigures:
        has_words = [not self.is_empty(each) for each in self.answered.values]
        shared = np.flatnonzero(np.bincount(self.answered.items[has_words]) > 1)
        alpha, both = self._agreement_on_words(shared.tolist())
        on_words = Table(
            "agreement_on_words",
            f"{self.label}: agreement on which words are marked",
            "Each word or sign of a text with two judges or more is marked or not, whatever the "
            "category. In a script without spaces, each character is a word. “Marked by both” is "
            "the chance that a word which one judge marked is marked by another. Intervals (95%) "
            "are by set, for these judges." + " Empty texts are left out." * (not all(has_words)),
            [
                Column("alpha", "Nominal α"),
                Column("both", "Marked by both", "share"),
                Column("items", "Texts", "count"),
            ],
            [[alpha, both, len(shared)]] if len(shared) else [],
        )
        return OwnFigures(
            [self._by_category(), self._counts()],
            [on_words],
            {"words_alpha_nominal": alpha, "words_marked_by_both": both},
            f"Krippendorff's nominal α on which words were marked was {with_interval(alpha)}"
            * (alpha.value is not None),
        )

    def _by_category(self) -> Table:
        answered = self.answered
        points: dict[str, Floats] = {category: np.zeros(len(answered.values)) for category, _ in self.weights}
        for place, marks in enumerate(answered.values):
            for mark in marks:
                points[mark["category"]][place] += self.weights[mark["category"], mark["severity"]]
        is_clean = np.array([not marks for marks in answered.values], np.float64)
        rows: list[list[Cell]] = [
            [
                name,
                *(answered.mean(own, each).value for each in points.values()),
                answered.mean(own, is_clean),
            ]
            for name, own in answered.systems.items()
        ]
        only = {f"category_{number}": score_from(name).title for number, name in enumerate(points, 1)}
        only |= {"system": "", "no_errors": NO_ERRORS.title}
        return Table(
            "error_categories",
            f"{self.label}: score by category",
            "The mean weight of the marks in each category, for one text and one judge. A system's "
            f"categories add up to its score. The last column is a mean over {answered.basis}.",
            [
                SYSTEM,
                *(Column(f"category_{number}", name) for number, name in enumerate(points, 1)),
                Column("no_errors", "Answers with no mark", "share"),
            ],
            rows,
            links=[
                {column: FigureLink(name, self.key, title) for column, title in only.items()}
                for name in answered.systems
            ],
        )

    def _counts(self) -> Table:
        rows: list[list[Cell]] = []
        links = []
        for name, own in self.answered.systems.items():
            marks = (mark for place in np.flatnonzero(own).tolist() for mark in self.answered.values[place])
            counts = Counter[tuple[str, str]]((mark["category"], mark["severity"]) for mark in marks)
            for kind in filter(counts.get, self.weights):
                rows.append([name, *kind, counts[kind], int(own.sum())])
                whole = FigureLink(name, self.key)
                links.append({"system": whole, "marks": whole._replace(only=marks_of(*kind).title)})
        return Table(
            "error_counts",
            f"{self.label}: marks by category and severity",
            "How many marks of each kind each system's texts got. The last column counts all the "
            "answers about that system.",
            [
                SYSTEM,
                *(Column(name, name.title(), "text") for name in ("category", "severity")),
                Column("marks", "Marks", "count"),
                Column("answers", "All its answers", "count"),
            ],
            rows,
            is_detail=True,
            links=links,
        )

    def _agreement_on_words(self, items: list[int]) -> tuple[Estimate, Estimate]:
        answered, answers = self.answered, defaultdict(list)
        for item, marks in zip(answered.items.tolist(), answered.values, strict=True):
            answers[item].append(marks)
        if any(
            mark["end"] and not answered.texts[item]
            for item in items
            for each in answers[item]
            for mark in each
        ):
            return NO_TEXTS, NO_TEXTS
        terms = np.array([_word_terms(answered.texts[item], answers[item]) for item in items]).reshape(-1, 3)
        sets = answered.item_sets[items]
        disagreement, _, marked = sums_leaving_out(terms, sets).T
        both = coefficient(
            1 - ratio(disagreement / 2, marked),
            np.bincount(sets),
            "no word is marked on a text with two judges",
            lowest=0,
        )
        return alpha_by_set(terms, sets), both


def _word_terms(text: str, answers: Sequence[Sequence[Any]]) -> Floats:
    """Add up the terms of nominal α over a text's words, each of which a judge leaves or marks."""
    starts, ends = np.array([word.span() for word in WORD.finditer(text)], np.intp).reshape(-1, 2).T
    is_marked = np.zeros((len(answers), len(starts)), bool)
    for own, marks in zip(is_marked, answers, strict=True):
        for mark in marks:
            own |= (starts < (mark["end"] or 0)) & (ends > (mark["start"] or 0))
    marked = is_marked.sum(axis=0)
    return np.asarray(terms_of(np.column_stack([len(answers) - marked, marked])).sum(axis=0))
