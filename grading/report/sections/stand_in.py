"""Test whether a model can stand in for one of the judges, question by question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grading.measures.measure import Measure
from grading.report.rivals import AutomaticRater, item_means, rivals_on
from grading.report.structure import Finding
from grading.stats.alternative import (
    CROWDS_MARGIN,
    EXPERTS_MARGIN,
    FEWEST_ITEMS,
    FEWEST_PEOPLE,
    Contests,
    advantage_probability,
    people_beaten,
)
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import Floats, Ints
from ordering.output.numbers import printed
from ordering.output.phrases import listed, plural
from ordering.output.tables import Cell, Column, Table
from ordering.output.workbook import Sheet

STAND_IN = "stand_in"
ALL_QUESTIONS = "All its questions"
NO_NAMES = "the table does not say which person gave each answer"
UNLIKE = "answers that were imported on their own are not known to be on the people's scale"
ADVANTAGE_RECIPE = (
    "For the advantage probability, take people's answers with the status “counted”, and the model's. Leave "
    "out controls and repeated rows, and rank again or drop empty outputs, where the raw table says so for "
    "agreement. A judge's best–worst picks on one item are averaged. Keep the items that the model and two "
    "people or more answered. On a person's item, the model is at least as near if its answer is no further "
    "than theirs from the other people's mean or, for pairs and options, if no fewer of the others gave it. "
    f"Take that share for each person with {FEWEST_ITEMS} items or more, and then the mean of the shares."
)
PAIR_RECIPES = (
    "Here an item is two texts in raw/pairs.csv, with systems on both sides. Put the lower item first, and "
    "reverse the sign of each choice whose sides that swaps. Whoever gave two different choices on an item "
    "has chosen neither (0). A model that is in raw/model_replies.csv counts only on the items that it "
    "answered both ways round. No row is counted twice, as it is for agreement.",
    "The changes with the sides are the share of the items that the model answered both ways round on which "
    "its two choices then differ. A change to or from neither counts too.",
)


@dataclass(frozen=True)
class StandIn:
    """A `StandIn` is one model's test on one question.

    `contests` is None if the model's answers are not known to be on the people's scale. `obstacle` is the
    reason to give if nobody could be tested.
    """

    model: str
    question: str
    contests: Contests | None
    is_crowd: bool
    obstacle: str = UNLIKE
    mean_difference: Estimate | None = None
    side_changes: Estimate | None = None

    @cached_property
    def by_person(self) -> list[Ints]:
        return self.contests.by_person() if self.contests else []

    @property
    def people(self) -> int:
        return len(self.by_person)

    def beaten(self, margin: float) -> int | None:
        return people_beaten(self.by_person, margin) if self.people else None

    def passes(self, margin: float) -> bool:
        return 2 * (self.beaten(margin) or 0) >= self.people > 0

    @property
    def advantage(self) -> float | None:
        return advantage_probability(self.by_person) if self.people else None

    @property
    def answer(self) -> str:
        if not self.people:
            return f"It was not tested, because {self.obstacle}."
        if self.passes(CROWDS_MARGIN):
            return "It can stand in for one of these judges."
        if self.passes(EXPERTS_MARGIN) and not self.is_crowd:
            return "It can stand in for one of these judges if they are experts, but not if they are a crowd."
        return "It has not been shown to be able to stand in for one of these judges."


def stand_ins(measures: list[Measure]) -> list[StandIn]:
    """Test each model on each question that both it and the people answered, and on all those together."""
    found: dict[str, list[StandIn]] = {}
    for measure in measures:
        if len(measure.judges) and not measure.question.is_private:
            for each in (*_among_the_judges(measure), *_imported_apart(measure)):
                found.setdefault(each.model, []).append(each)
    for own in found.values():
        if (parts := [each.contests for each in own if each.contests and each.people])[1:]:
            own.append(StandIn(own[0].model, ALL_QUESTIONS, Contests.pooled(parts), own[0].is_crowd))
    return [each for own in found.values() for each in own]


def _among_the_judges(measure: Measure) -> list[StandIn]:
    data, found = measure.data, []
    models = np.flatnonzero(data.models & ~data.excluded)
    if not len(models):
        return []
    units = measure.comparable
    for model in models:
        own = units.ratings.where(units.ratings.judges == model)
        if len(own.items):
            answers = np.full(len(units.sets), np.nan)
            answers[own.items] = own.values
            tested = _tested(measure, data.people[model].label, answers)
            found.append(replace(tested, side_changes=measure.side_changes(int(model))))
    return found


def _imported_apart(measure: Measure) -> list[StandIn]:
    rivals = rivals_on(measure) if measure.question.has_number else []
    return [
        _tested(measure, rival.name, rival.by_item)
        if _is_on_the_scale(measure, rival)
        else StandIn(rival.name, measure.question.label, None, measure.data.sampled)
        for rival in rivals
        if rival.is_imported_model
    ]


def _is_on_the_scale(measure: Measure, rival: AutomaticRater) -> bool:
    scale, given = measure.scale, np.unique(rival.by_system[~np.isnan(rival.by_system)]).tolist()
    is_within = all(each >= scale.lowest and (scale.is_open or each <= scale.highest) for each in given)
    return measure.is_absolute and rival.direction == measure.direction and is_within


def _tested(measure: Measure, model: str, answers: Floats) -> StandIn:
    """Test one model's answers against the people's.

    `answers` has an entry for each unit of `measure.comparable`. For a grade, a unit is an item.
    """
    data, units, are_choices = measure.data, measure.comparable, measure.are_choices
    people = units.ratings.where(data.counts[units.ratings.judges] & data.names_judges)
    contests = Contests.of(people.items, people.judges, people.values, answers, are_choices=are_choices)
    too_few = (
        f"the test needs {FEWEST_PEOPLE} people who each judged {FEWEST_ITEMS} "
        f"{plural('text' if measure.marks_each_text else measure.unit)} that the model and another person "
        "also judged"
    )
    obstacle = too_few if data.names_judges else NO_NAMES
    tested = StandIn(model, measure.question.label, contests, data.sampled, obstacle)
    if are_choices or not measure.is_absolute:
        return tested
    differences = answers - item_means(data, measure.marks)
    reach = max(measure.span, float(np.abs(np.nan_to_num(differences)).max()))
    return replace(tested, mean_difference=mean_by_set(differences, data.item_sets, bounds=(-reach, reach)))


def stand_in_findings(found: list[StandIn], primary: Measure) -> list[Finding]:
    own = [each for each in found if each.question == primary.question.label]
    about, tested = f"a judge on “{primary.question.label}”", [each for each in own if each.people]
    if not tested:
        claim = f"It is not known whether a model can stand in for {about}."
        return [Finding(claim, _untested(own))] if own else []
    margin = CROWDS_MARGIN if primary.data.sampled else EXPERTS_MARGIN
    surely, passing = ([each.model for each in tested if each.passes(own)] for own in (CROWDS_MARGIN, margin))
    if passing:
        claim = (
            f"{listed(surely or passing)} can stand in for "
            f"{about}{', if the judges are experts' * (not surely)}."
        )
    else:
        claim = f"No model has been shown to be able to stand in for {about}."
    # The evidence is for the claim, so it is about a model that the claim names, at the margin that it met.
    margin = CROWDS_MARGIN if surely else margin
    best = max(tested, key=lambda each: (each.passes(margin), each.advantage or 0))
    detail = (
        f"By the alternative annotator test, {best.model} is at least as near to the other judges "
        f"as a judge is {printed(best.advantage or 0, 'share')} of the time, and beats "
        f"{best.beaten(margin)} of {best.people} people with a margin of {margin}."
    )
    if surely and (if_experts := [name for name in passing if name not in surely]):
        detail += f" If the judges are experts, {listed(if_experts)} can stand in too."
    return [Finding(claim, f"{detail} {_untested(own)}".strip())]


def _untested(found: list[StandIn]) -> str:
    models: dict[str, list[str]] = {}
    for each in found:
        if not each.people:
            models.setdefault(each.obstacle, []).append(each.model)
    return " ".join(
        f"{listed(names)} {'were' if names[1:] else 'was'} not tested: {obstacle}."
        for obstacle, names in models.items()
    )


def stand_in_table(found: list[StandIn]) -> Table:
    has_difference, has_sides = (
        any(getattr(each, name) for each in found) for name in ("mean_difference", "side_changes")
    )
    has_test = any(each.people for each in found)
    rows: list[list[Cell]] = [
        [
            *(each.model, each.question, each.answer, each.advantage, each.people or None),
            *map(each.beaten, (EXPERTS_MARGIN, CROWDS_MARGIN)),
            *(each.mean_difference, each.side_changes),
        ]
        for each in found
    ]
    return Table(
        STAND_IN,
        "Whether a model can stand in for a judge",
        "The alternative annotator test leaves each person out in turn, and asks for each of their answers "
        "whether they or the model is nearer to the other people." + " The advantage probability is how "
        "often the model is at least as near. It beats a person whose lead is shown to be under "
        f"{EXPERTS_MARGIN} for experts, or {CROWDS_MARGIN} for a crowd, and can stand in if it beats "
        "half of them."
        * has_test
        + " The mean difference is the model's answer less the people's mean (95% interval by set)."
        * has_difference
        + " A choice that changes when the sides are swapped counts as neither." * has_sides,
        [
            *(Column(key, key.title(), "text") for key in ("model", "question", "answer")),
            Column("advantage_probability", "Advantage probability", in_print=has_test),
            Column("people", "People tested", "count", in_print=has_test),
            Column("beaten_as_experts", "Beaten, as experts", "count", in_print=has_test),
            Column("beaten_as_crowd", "Beaten, as a crowd", "count", in_print=has_test),
            Column("mean_difference", "Mean difference", "signed", in_print=has_difference),
            Column("side_changes", "Changes with the sides", "share", in_print=has_sides),
        ],
        rows,
    )


def recipes(raw: Sequence[Sheet]) -> list[str]:
    """Say how to work out the table's figures from these raw tables, if there are any."""
    has_sides = any("first_item" in sheet.columns for sheet in raw)
    return [ADVANTAGE_RECIPE, *PAIR_RECIPES * has_sides] if raw else []
