"""Gather what models and metrics make of a study's texts, to set it against what people make of them."""

from dataclasses import dataclass, replace

import numpy as np

from grading.measures.answers import Ratings
from grading.measures.data import Scorer, StudyData
from grading.measures.measure import Measure
from grading.questions import Question
from grading.stats.agreement import ratio
from ordering.metrics import Floats
from ordering.output.phrases import listed


@dataclass(frozen=True, slots=True)
class AutomaticRater:
    """An `AutomaticRater` holds a model's or a metric's scores, with NaN for a text that it did not score."""

    name: str
    # The sign by which its values are multiplied, so that higher is better.
    direction: int
    by_item: Floats
    # For each system (a row) and item. Systems that share a text each keep their own score.
    by_system: Floats
    # It is a model whose answers to this very question were imported on their own.
    is_imported_model: bool = False


def item_means(data: StudyData, marks: Ratings) -> Floats:
    size = len(data.items)
    return ratio(np.bincount(marks.items, marks.values, size), np.bincount(marks.items, minlength=size))


def scored_rival(data: StudyData, name: str, scores: Floats, direction: int = 1) -> AutomaticRater:
    """Make a rater from each system's score on each summary. A shared text gets the mean of its scores."""
    by_system = np.where(data.credits, scores[:, data.item_summaries], np.nan)
    by_item = ratio(np.nansum(by_system, axis=0), np.sum(~np.isnan(by_system), axis=0))
    return AutomaticRater(name, direction, by_item, by_system)


def rivals_on(measure: Measure) -> list[AutomaticRater]:
    """List the models that answered this question, however their answers came, and the metrics.

    A model whose only question the study did not ask is a metric like any other, under a name that says so.
    """
    data, rivals = measure.data, []
    for number in np.flatnonzero(data.models & ~data.excluded):
        means = item_means(data, measure.marks_by(np.arange(len(data.people)) == number))
        by_system = np.where(data.credits, means, np.nan)
        rivals.append(AutomaticRater(data.people[number].label, measure.direction, means, by_system))
    names = {rival.name for rival in rivals}
    for scorer in data.scorers:
        name, asked = scorer.name + ", imported apart" * (scorer.name in names), _question_of(scorer, data)
        if asked == measure.question:
            better = scorer.better or asked.better
        elif not asked and not _is_one_of_several(scorer, data):
            name, better = name + f" on “{scorer.question}”" * bool(scorer.question), scorer.better
        else:
            continue
        rival = scored_rival(data, name, scorer.values, -1 if better == "lower" else 1)
        rivals.append(replace(rival, is_imported_model=bool(asked)))
    return [rival for rival in rivals if not np.isnan(rival.by_item).all()]


def notes_on_unasked(data: StudyData) -> list[str]:
    """Name the models' questions that have nothing here to be set against."""
    unasked: dict[str, list[str]] = {}
    for scorer in data.scorers:
        if not _question_of(scorer, data) and _is_one_of_several(scorer, data):
            unasked.setdefault(scorer.name, []).append(f"“{scorer.question}”")
    return [
        f"The answers of {name} on {listed(questions)} are not used, since people were not asked that here."
        for name, questions in unasked.items()
    ]


def _question_of(scorer: Scorer, data: StudyData) -> Question | None:
    """Find the question that a model answered: by its key, or else by its key or label in any case."""
    name = scorer.question.casefold()
    alike = (each for each in data.questions.values() if name in (each.key.casefold(), each.label.casefold()))
    return data.questions.get(scorer.question) or next(alike, None) if name else None


def _is_one_of_several(scorer: Scorer, data: StudyData) -> bool:
    return bool(scorer.question) and sum(each.name == scorer.name for each in data.scorers) > 1
