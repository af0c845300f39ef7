"""This section says how each system was judged, and which systems are better."""

from collections.abc import Sequence

import numpy as np

from grading.measures.answers import bands_of
from grading.measures.data import ALL_ITEMS
from grading.measures.measure import Measure
from grading.questions.answered import SYSTEM
from grading.questions.ready import acceptable_value
from grading.report import charts
from grading.report.behind.traits import at_level, level_or_better
from grading.report.ranking import Ranking
from grading.report.sections.comparisons import comparisons_table, fairness_warnings
from grading.report.sections.verdict import findings, intervals_hold
from grading.report.structure import Figure, Section
from grading.stats.contrasts import Scores
from ordering.output.phrases import plural
from ordering.output.tables import Cell, Column, FigureLink, Table

ADDED_TIES = (
    "Some systems never lost to the rest, so one tie was added between each two that met, to keep the "
    "strengths finite."
)
# The keys of a table's own columns, which a question must not take from them.
OWN_KEYS = {
    "system",
    "summaries",
    "grades",
    "strength",
    "judge",
    "other_judge",
    "overlap",
    "coefficient",
    "meaning",
    "acceptable_or_better",
}


def question_column(measure: Measure) -> Column:
    key = measure.question.key
    return Column(f"question_{key}" if key in OWN_KEYS else key, measure.question.label)


def systems_section(measures: list[Measure], ranking: Ranking) -> Section:
    primary = measures[0]
    section = Section(
        "grades", "Systems compared", findings(primary, ranking), fairness_warnings(primary, ranking)
    )
    groups = [_groups(measure, ranking) for measure in measures]
    if not groups[0]:
        return section
    section.tables = [_means(measures, groups), comparisons_table(primary, ranking)]
    section.figures = [_means_figure(primary, groups[0], ranking)]
    section.notes = primary.notes()
    if primary.is_absolute:
        table, figure = _distribution(primary, groups[0])
        section.tables.append(table)
        section.figures.insert(0 if primary.scale.is_worded else 1, figure)
    else:
        section.tables.append(_controls(primary))
    if any(strength.value is not None for strength in primary.strengths):
        section.figures.insert(0 if ranking.by_strength else 1, _strengths_figure(primary, ranking))
    return section


def _groups(measure: Measure, ranking: Ranking) -> dict[str, Scores]:
    """Return each system's marks, best first, and then the controls' if texts were graded alone."""
    data = measure.data
    groups = {name: measure.scores(data.systems.index(name)) for name in ranking.means}
    if measure.is_absolute:
        if not data.systems and len((marks := measure.marks).items):
            groups[ALL_ITEMS] = measure.scored(marks)
        groups |= {data.control_name(name): each for name, each in measure.controls().items()}
    return groups


def _means(measures: list[Measure], groups: list[dict[str, Scores]]) -> Table:
    primary, extra = measures[0], _beside_the_mean(measures[0], groups[0])
    columns = [question_column(measure)._replace(style=measure.style) for measure in measures]
    columns[1:1] = list(extra)
    rows: list[list[Cell]] = []
    for place, (name, scores) in enumerate(groups[0].items()):
        nothing = Scores.of(scores.summaries[:0], scores.judges[:0], scores.values[:0])
        means: list[Cell] = [
            each.mean(own.get(name, nothing)) for each, own in zip(measures, groups, strict=True)
        ]
        means[1:1] = [cells[place] for cells in extra.values()]
        rows.append([name, *means, len(scores.marked), len(scores.values)])
    lower = [each.question.label for each in measures if each.scale.better == "lower"]
    summaries = plural(primary.data.summary_noun)
    explanation = f"Means over {summaries}, with {intervals_hold(primary)}."
    if lower:
        explanation += f" Lower is better{'' if len(lower) == len(measures) else ' for ' + ', '.join(lower)}."
    if primary.has_intervals and any(
        each.scale.is_open and not own.values.any()
        for each, found in zip(measures, groups, strict=True)
        for own in found.values()
    ):
        explanation += " Where no error was marked, the interval allows for other sets' having many."
    if primary.strengths:
        explanation += " Strength is Bradley and Terry's, in log-odds, with 0 for the average system."
        explanation += f" {ADDED_TIES}" * primary.has_added_ties
    explanation += primary.data.key_to(groups[0])
    counts = [Column("summaries", summaries.title(), "count"), Column("grades", primary.count_title, "count")]
    links = [_mean_links(measures, name) for name in groups[0]]
    return Table("means", primary.means_title, explanation, [SYSTEM, *columns, *counts], rows, links=links)


def _mean_links(measures: list[Measure], name: str) -> dict[str, FigureLink]:
    """Link a row of means to its texts. A strength has no link, since it rests on all systems' texts."""
    primary = measures[0]
    whole = FigureLink(name, primary.question.key)
    links = dict.fromkeys(("system", "summaries", "grades"), whole)
    if (least := acceptable_value(primary.scale)) is not None:
        links["acceptable_or_better"] = whole._replace(only=level_or_better(primary.scale, least).title)
    return links | {question_column(each).key: FigureLink(name, each.question.key) for each in measures}


def _beside_the_mean(measure: Measure, groups: dict[str, Scores]) -> dict[Column, Sequence[Cell]]:
    if measure.strengths:
        strengths = dict(zip(measure.data.systems, measure.strengths, strict=True))
        return {Column("strength", "Strength", "signed"): [strengths[name] for name in groups]}
    if (least := acceptable_value(measure.scale)) is None:
        return {}
    reached = [
        Scores.of(each.summaries, each.judges, np.heaviside(measure.direction * (each.values - least), 1))
        for each in groups.values()
    ]
    column = Column("acceptable_or_better", f"{measure.scale.in_words(least)} or better", "share")
    return {column: [measure.mean(each, (0, 1)) for each in reached]}


def _means_figure(measure: Measure, groups: dict[str, Scores], ranking: Ranking) -> Figure:
    scale = measure.scale
    rows = [charts.Row(name, measure.mean(each), name not in ranking.means) for name, each in groups.items()]
    ends = [row.estimate.high or row.estimate.value or 0 for row in rows]
    highest = np.ceil(max(*ends, scale.step) / scale.step) * scale.step if scale.is_open else scale.highest
    axis = measure.words.mean.capitalize() + " (lower is better)" * (scale.better == "lower")
    return Figure(
        "grade_means",
        f"{scale.label}: {measure.words.mean}",
        f"With {intervals_hold(measure)}."
        + " Two intervals may overlap although the systems differ." * measure.has_intervals,
        charts.intervals(rows, (scale.lowest, highest), axis, measure.style),
    )


def _strengths_figure(measure: Measure, ranking: Ranking) -> Figure:
    strengths = dict(zip(measure.data.systems, measure.strengths, strict=True))
    rows = [charts.Row(name, strengths[name]) for name in ranking.means]
    ends = [abs(end or 0) for _, each, _ in rows for end in (each.value, each.low, each.high)]
    reach = max(np.ceil(2 * max(ends)) / 2, 0.5)
    return Figure(
        "strengths",
        f"{measure.question.label}: strength",
        f"Bradley–Terry strengths, with {intervals_hold(measure)}. A lead of 1 wins 73% of comparisons.",
        charts.intervals(rows, (-reach, reach), "Strength (log-odds)", "signed"),
    )


def _distribution(measure: Measure, groups: dict[str, Scores]) -> tuple[Table, Figure]:
    scale, names = measure.scale, list(measure.scale.bands.values())
    counts = np.array(
        [np.bincount(bands_of(each.values, scale), minlength=len(names)) for each in groups.values()]
    )
    numbers = scale.categories or range(1, len(names) + 1)
    levels = [Column(f"level_{number:g}", name, "count") for number, name in zip(numbers, names, strict=True)]
    mark, marks = measure.words.mark, plural(measure.words.mark)
    where = "at each level" if scale.categories else f"in each band (a {mark} on an edge is in the higher)"
    only = {column.key: at_level(column.title).title for column in levels} | {"system": "", "grades": ""}
    table = Table(
        "distribution",
        f"{scale.label}: counts",
        f"How many {marks} each system got {where}.",
        [SYSTEM, *levels, Column("grades", marks.title(), "count")],
        [[name, *row, sum(row)] for name, row in zip(groups, counts.tolist(), strict=True)],
        links=[
            {key: FigureLink(name, measure.question.key, title) for key, title in only.items()}
            for name in groups
        ],
    )
    figure = Figure(
        "grade_distribution",
        f"{scale.label}: distribution",
        f"The share of each system's {marks} at each level, worst on the left.",
        charts.stacked_bars(list(groups), counts[:, :: measure.direction], names[:: measure.direction]),
    )
    return table, figure


def _controls(measure: Measure) -> Table:
    controls = measure.controls()
    links = [FigureLink(measure.data.control_name(name), measure.question.key) for name in controls]
    return Table(
        "controls",
        "The controls",
        f"Each control's share of wins against the systems' texts, with {intervals_hold(measure)}. "
        "A shuffled text should seldom win, unless its sentences are better than its rivals'.",
        [
            Column("control", "Control", "text"),
            Column("wins", "Share of wins", "share"),
            Column("comparisons", "Comparisons", "count"),
        ],
        [[name, measure.mean(each, (0, 1)), len(each.values)] for name, each in controls.items()],
        links=[dict.fromkeys(("control", "wins", "comparisons"), link) for link in links],
    )
