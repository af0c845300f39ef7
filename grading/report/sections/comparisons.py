"""Compare each system with each other one."""

import numpy as np

from grading.measures.measure import Measure
from grading.questions.answered import SYSTEM
from grading.report.behind.traits import OUTCOMES
from grading.report.overlap import heavy_judge_warnings
from grading.report.ranking import ComparedSystems, Ranking
from grading.report.sections.verdict import (
    intervals_hold,
    never_met,
    seems_to_differ,
    these_judges,
    why_apart,
)
from grading.stats.comparisons import Panel
from ordering.output.phrases import counted, listed, plural
from ordering.output.tables import Cell, Column, FigureLink, Table
from ordering.significance import FEWEST_SETS, effect_size

# With more of their marks than this from different people, a difference may be one between judges.
MOST_OTHER_JUDGES = 0.5


def comparisons_table(measure: Measure, ranking: Ranking) -> Table:
    sentences = [f"{measure.difference_meaning}, with {intervals_hold(measure)}."]
    if ranking.tested and measure.panel == Panel.FIXED:
        sentences.append(f"The column “p” tests it for {these_judges(measure)}.")
        if any(pair.p_values[Panel.SAMPLED] is not None for pair in ranking.pairs):
            sentences.append("“p, other judges” tests whether other judges would find it too.")
    elif ranking.tested:
        sentences.append("The test also allows for other sets and judges.")
    sentences += ["Each p is after Holm's correction."] * (len(ranking.tested) > 1)
    sentences.append(f"Wins, ties and losses count {plural(measure.data.summary_noun)}.")
    if any(map(seems_to_differ, ranking.pairs)):
        sentences.append(why_apart(measure, ranking))
    if measure.has_intervals and any(pair.contrast.sets < FEWEST_SETS for pair in ranking.pairs):
        sentences.append(f"From fewer than {FEWEST_SETS} sets, an interval is only a rough guide.")
    return Table(
        "comparisons",
        f"{measure.question.label}: which system is better",
        " ".join(sentences),
        _columns(measure),
        [_row(measure, pair) for pair in ranking.pairs],
        links=[_links(measure, pair) for pair in ranking.pairs],
    )


def other_comparisons(measures: list[Measure], rankings: list[Ranking]) -> Table:
    others = zip(measures[1:], rankings[1:], strict=True)
    pairs = [(measure, pair) for measure, ranking in others for pair in ranking.pairs]
    return Table(
        "other_comparisons",
        "Comparisons on the other questions",
        "Exploratory: the same tests, with Holm's correction within each question but not across questions. "
        "The intervals (95%) are not corrected, so one can show a difference where p does not.",
        [Column("question", "Question", "text"), *_columns(measures[0])],
        [[measure.question.label, *_row(measure, pair)] for measure, pair in pairs],
        is_detail=True,
        links=[_links(measure, pair) for measure, pair in pairs],
    )


def _links(measure: Measure, pair: ComparedSystems) -> dict[str, FigureLink]:
    key = measure.question.key
    both = FigureLink(pair.first, key, against=pair.second)
    links = {"system": FigureLink(pair.first, key), "against": FigureLink(pair.second, key)}
    outcomes = {outcome.lower(): both._replace(only=outcome) for outcome in OUTCOMES}
    return links | outcomes | {measure.difference_column.key: both}


def _columns(measure: Measure) -> list[Column]:
    return [
        SYSTEM,
        Column("against", "Against", "text"),
        Column("verdict", "Verdict", "text"),
        measure.difference_column,
        Column("p", "p", "p"),
        Column("p_these_judges", "p, these judges", "p", in_print=False),
        Column("p_other_judges", "p, other judges", "p", in_print=measure.panel == Panel.FIXED),
        Column("effect_size", "Effect size d"),
        *(Column(outcome, outcome.title(), "count") for outcome in ("wins", "ties", "losses", "sets")),
    ]


def _row(measure: Measure, pair: ComparedSystems) -> list[Cell]:
    values = pair.contrast.values
    outcomes = np.bincount(1 - measure.direction * np.sign(values.round(9)).astype(int), minlength=3).tolist()
    return [
        pair.first,
        pair.second,
        pair.verdict,
        measure.shown_difference(pair.difference.estimate),
        pair.p,
        pair.p_values[Panel.FIXED],
        pair.p_values[Panel.SAMPLED],
        effect_size(values),
        *outcomes,
        pair.contrast.sets,
    ]


def fairness_warnings(measure: Measure, ranking: Ranking) -> list[str]:
    """Warn wherever systems were not judged alike, as when one joined late or had other judges."""
    warnings = [late] if (late := late_systems(measure)) else []
    warnings += [f"The systems cannot be put in one order. {never_met(ranking)}"] if ranking.groups else []
    apart = [pair for pair in ranking.tested if pair.contrast.other_judges > MOST_OTHER_JUDGES]
    if apart and measure.panel == Panel.FIXED and measure.data.names_judges:
        warnings.append(
            f"In {counted(len(apart), 'pair')} of systems, such as {apart[0].first} and {apart[0].second}, "
            "the two were mostly judged by different people. A difference there may be one between lenient "
            "and strict judges: go by the p for other judges."
        )
    return warnings + (heavy_judge_warnings(measure) if ranking.tested else [])


def late_systems(measure: Measure) -> str:
    """Say in a sentence which systems were judged apart from their rivals, if there are any."""
    data = measure.data
    late = [item for item in data.items_with("late") if item.systems]
    if not late:
        return ""
    names = sorted({data.systems[system] for item in late for system in item.systems})
    where = counted(len({item.summary for item in late}), data.summary_noun)
    return (
        f"{listed(names)} joined late, and for {where} {'were' if names[1:] else 'was'} shown to judges "
        "apart from the earlier systems."
    )
