"""Compare each judge with the other judges, and with their own repeated answers."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grading.measures.answers import others_means
from grading.measures.measure import Measure
from grading.report import charts
from grading.report.coefficients import headline_alpha
from grading.report.sections.systems import question_column
from grading.report.structure import Figure
from grading.stats import agreement
from grading.stats.correlation import correlations_within
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import Floats, Ints
from ordering.output.phrases import listed, plural
from ordering.output.tables import Cell, Column, Table

MOST_PAIRED_JUDGES = 100
MOST_MAPPED_JUDGES = 12
FEWEST_MAPPED_ITEMS = 5


@dataclass(frozen=True, slots=True)
class JudgePairs:
    """`JudgePairs` has the busiest judges in order, with each pair's overlap and κ on each question."""

    names: list[str]
    left_out: int
    overlaps: Floats
    kappas: list[Floats]
    # What the overlaps count.
    things: str


def judge_pairs(measures: list[Measure]) -> JudgePairs:
    people, all_units = measures[0].data.people, [measure.units() for measure in measures]
    loads = np.bincount(all_units[0].ratings.judges, minlength=len(people))
    judges = sorted(np.flatnonzero(loads), key=lambda judge: (-loads[judge], people[judge].name))
    chosen = judges[:MOST_PAIRED_JUDGES]
    places = np.full(len(people), -1)
    places[chosen] = np.arange(len(chosen))
    found = []
    for units in all_units:
        own = units.ratings.where(places[units.ratings.judges] >= 0)
        found.append(agreement.pair_kappas(own.items, places[own.judges], own.values, len(chosen)))
    overlaps = found[0][0] * (1 - np.eye(len(chosen))) / all_units[0].copies
    names = [people[judge].label for judge in chosen]
    things = plural("text" if measures[0].marks_each_text else measures[0].unit)
    return JudgePairs(names, len(judges) - len(chosen), overlaps, [kappas for _, kappas in found], things)


def pairs_table(measures: list[Measure], pairs: JudgePairs) -> Table:
    things = pairs.things
    firsts, seconds = np.nonzero(np.triu(pairs.overlaps))
    kappas = np.column_stack([kappa[firsts, seconds] for kappa in pairs.kappas]).tolist()
    undefined = Estimate(undefined="both gave one and the same answer throughout, or neither answered")
    return Table(
        "judge_pairs",
        "Each pair of judges",
        f"Cohen's κ with quadratic weights, on the {things} under test that both judged."
        + f" It covers the {MOST_PAIRED_JUDGES} busiest judges." * bool(pairs.left_out),
        [
            Column("judge", "Judge", "text"),
            Column("other_judge", "Other judge", "text"),
            *map(question_column, measures),
            Column("overlap", f"{things.capitalize()} in common", "count"),
        ],
        [
            [
                pairs.names[first],
                pairs.names[second],
                *(undefined if math.isnan(kappa) else Estimate(kappa) for kappa in row),
                int(pairs.overlaps[first, second]),
            ]
            for first, second, row in zip(firsts, seconds, kappas, strict=True)
        ],
        is_detail=True,
    )


def map_figures(pairs: JudgePairs) -> list[Figure]:
    shown = slice(MOST_MAPPED_JUDGES)
    kappas = np.where(pairs.overlaps >= FEWEST_MAPPED_ITEMS, pairs.kappas[0], np.nan)[shown, shown]
    if np.isnan(kappas).all():
        return []
    explanation = (
        f"Cohen's weighted κ for each two judges who share {FEWEST_MAPPED_ITEMS} {pairs.things} or more. "
        "A pale or brown row is a judge who disagrees with the rest."
    )
    if len(pairs.names) > MOST_MAPPED_JUDGES:
        explanation += f" These are the {MOST_MAPPED_JUDGES} busiest."
    drawing = charts.agreement_map(pairs.names[shown], kappas)
    return [Figure("judge_map", "Judge by judge", explanation, drawing)]


def repeats_table(measures: list[Measure]) -> Table:
    rows: list[list[Cell]] = []
    for measure in measures:
        sets, _, first, second, copies = measure.repeats()
        if len(sets):
            alpha = agreement.alphas_by_set(np.tile(np.arange(len(sets)), 2), np.r_[first, second], sets)
            same = mean_by_set(first == second, sets, bounds=(0, 1))
            rows.append([measure.question.label, alpha[headline_alpha(measure)], same, len(sets) // copies])
    return Table(
        "repeats",
        "Judges against themselves",
        "Some texts were shown twice without notice, and a judge's second answer is set against their "
        "first. α is of the same kind as between judges. Intervals (95%) are by set.",
        [
            Column("question", "Question", "text"),
            Column("alpha", "Krippendorff's α"),
            Column("same", "Same answer again", "share"),
            Column("repeats", "Repeats", "count"),
        ],
        rows,
    )


def judges_table(measure: Measure) -> Table:
    people, units, repeats = measure.data.people, measure.units(), measure.repeats()
    ratings, size, is_graded = units.ratings, len(people), measure.is_absolute
    shared, others = others_means(ratings)
    loads = np.bincount(ratings.judges if is_graded else measure.answerers, minlength=size)
    repeated = np.bincount(repeats.judges, minlength=size) // repeats.copies
    tracking = correlations_within(shared.judges, shared.values, others, size).tolist()
    figures: dict[Column, list[float | None]] = {
        Column("mean", measure.words.mean.capitalize()): _means(ratings.judges, ratings.values, size),
        Column("leniency", "Leniency", "signed"): _means(
            shared.judges, measure.direction * (shared.values - others), size
        ),
    } if is_graded else {}  # fmt: skip
    figures[Column("correlation", "With the others")] = [None if math.isnan(r) else r for r in tracking]
    same = Column("same", "Same answer again", "share", in_print=bool(repeated.any()))
    figures[same] = _means(repeats.judges, repeats.first == repeats.second, size)
    aside = ["controls"] * bool(measure.answers_with_controls) + ["empty texts"] * bool(
        measure.scored_by_rule
    )
    which = "The table leaves" if is_graded else "It leaves"
    if is_graded and repeated.any():
        which = "Except in the repeats, the table leaves"
    left_out = f" {which} out {listed(aside)}." * bool(aside)
    return Table(
        "judges",
        "Each judge",
        "Leniency is how much better than the other judges they find the same texts. " * is_graded
        + "“With the others” is the correlation of their answers with the mean of the others'."
        + left_out,
        [
            Column("judge", "Judge", "text"),
            Column("grades", plural(measure.words.answer).title(), "count"),
            *figures,
            Column("repeats", "Repeats", "count", in_print=same.in_print),
        ],
        [
            [
                people[judge].label,
                int(loads[judge]),
                *(own[judge] for own in figures.values()),
                int(repeated[judge]),
            ]
            for judge in sorted(np.flatnonzero(loads), key=lambda judge: people[judge].name)
        ],
        is_detail=True,
    )


def _means(judges: Ints, values: ArrayLike, size: int) -> list[float | None]:
    totals, counts = np.bincount(judges, values, size), np.bincount(judges, minlength=size)
    return [float(total / count) if count else None for total, count in zip(totals, counts, strict=True)]
