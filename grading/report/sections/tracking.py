"""This section says how well models and automatic metrics track the people. They enter no other figure."""

from typing import NamedTuple

import numpy as np

from grading.measures.answers import others_means
from grading.measures.measure import Measure
from grading.questions.answered import SYSTEM
from grading.report import charts
from grading.report.overlap import has_partial_agreement, is_mostly_alone
from grading.report.rivals import AutomaticRater, item_means, notes_on_unasked, rivals_on, scored_rival
from grading.report.scoring import Standard
from grading.report.structure import Figure, Finding, Section
from grading.stats.correlation import correlations_within, midranks_within, rank_correlation_by_set
from ordering.intervals import Estimate
from ordering.metrics import METRICS, Floats
from ordering.output.numbers import printed, with_interval
from ordering.output.phrases import counted, listed, plural
from ordering.output.tables import Cell, Column, Table

UNLIKE = "The person's figure is from the texts with two judges or more alone, so it is not like for like."
MOST_OTHERS = 3
ONE_PERSON = "One person, against the others"


class Tracking(NamedTuple):
    name: str
    by_text: Estimate
    texts: int
    by_system: Estimate
    systems: int


def tracking_section(measures: list[Measure], standards: list[Standard]) -> Section:
    primary, data = measures[0], measures[0].data
    has_people = any(len(measure.judges) for measure in measures)
    title = "Models and metrics against people" if has_people else "Models and metrics"
    section = Section("tracking", title, notes=notes_on_unasked(data))
    rivals = rivals_on(primary)
    person = _one_person(primary) if rivals or standards else []
    if found := _tracked(primary, rivals):
        section.findings = _finding(found, person, is_unlike=is_mostly_alone(primary))
        section.tables.append(_table(primary, "automatic", "models and metrics", found, person, rivals))
    section.tables += [_other_questions(measures[1:]), _own_means(primary, rivals)]
    for standard in standards:
        metrics = [
            scored_rival(data, metric.title, _one_metric(standard, place, len(data.summaries)))
            for place, metric in enumerate(METRICS.values())
        ]
        rows = _tracked(primary, metrics)
        if any(row.by_text.value is not None for row in rows):
            section.figures.append(_scatter(primary, standard, metrics[0]))
            what = f"scores against {standard.name}"
            section.tables.append(_table(primary, standard.key, what, rows, person, metrics))
    return section


def _one_metric(standard: Standard, place: int, summaries: int) -> Floats:
    return np.array([own[:, place] for own in standard.systems]).reshape(-1, summaries)


def _system_means(measure: Measure, rival: AutomaticRater, people: Floats) -> dict[str, tuple[float, float]]:
    """Return each system's mean by the rival and by the people, over the texts that both have judged."""
    known = ~np.isnan(rival.by_system + people)
    return {
        name: (float(values[own].mean()), float(people[own].mean()))
        for name, values, own in zip(measure.data.systems, rival.by_system, known, strict=True)
        if own.any()
    }


def _tracked(measure: Measure, rivals: list[AutomaticRater]) -> list[Tracking]:
    data, rows = measure.data, []
    people = measure.direction * item_means(data, measure.marks)
    for rival in rivals:
        known = ~np.isnan(rival.by_item + people)
        known[measure.scored_by_rule] = False
        if not known.any():
            continue
        own, summaries = rival.direction * rival.by_item[known], data.item_summaries[known]
        if not measure.is_absolute:
            # A rank or a choice says only how a text stands to those beside it.
            own = midranks_within(summaries, own) - np.bincount(summaries)[summaries] / 2
        by_text = rank_correlation_by_set(own, people[known], data.item_sets[known])
        means = np.array(list(_system_means(measure, rival, people).values())).reshape(-1, 2)
        one_set = np.zeros(len(means), np.intp)
        by_system = rank_correlation_by_set(rival.direction * means[:, 0], means[:, 1], one_set)
        rows.append(Tracking(rival.name, by_text, int(known.sum()), by_system, len(means)))
    return rows


def _one_person(measure: Measure) -> list[Tracking]:
    data, (marks, others) = measure.data, others_means(measure.marks)
    if not len(others):
        return []
    rows, systems = data.credited(marks.items)
    keys, cells = np.unique(marks.judges[rows] * len(data.systems) + systems, return_inverse=True)
    judges = keys // max(len(data.systems), 1)
    own, theirs = (
        midranks_within(judges, (np.bincount(cells, each[rows]) / np.bincount(cells)).round(9))
        for each in (marks.values, others)
    )
    each = correlations_within(judges, own, theirs, len(data.people))
    by_system = Estimate(undefined="no person's means vary over three systems")
    if not np.isnan(each).all():
        by_system = Estimate(float(np.nanmean(each)))
    is_chosen = ~np.isin(marks.items, measure.scored_by_rule)
    marks, others = marks.where(is_chosen), others[is_chosen]
    by_text = rank_correlation_by_set(marks.values, others, data.item_sets[marks.items])
    return [Tracking(ONE_PERSON, by_text, len(np.unique(marks.items)), by_system, len(np.unique(systems)))]


def _finding(rivals: list[Tracking], person: list[Tracking], *, is_unlike: bool) -> list[Finding]:
    defined = [row for row in rivals if row.by_text.value is not None]
    if not defined:
        return []
    best = max(defined, key=lambda row: abs(row.by_text.value or 0))
    # What prints the same is a tie, or the reader could not see why one is called the strongest.
    figures, figure = (
        {row.name: printed(row.by_text.value or 0) for row in defined},
        printed(best.by_text.value or 0),
    )
    top = [name for name, own in figures.items() if own == figure]
    others = [f"{own} for {name}" for name, own in figures.items() if own != figure]
    claim = (
        f"{listed(top)} {'each have' if top[1:] else 'has'} a correlation of {figure} with the people's "
        "judgements"
    )
    as_strong = sum(own.lstrip("−") == figure.lstrip("−") for own in figures.values())
    if as_strong < len(defined):
        most = "furthest from 0" if figure.startswith("−") else "strongest"
        claim += f", {'jointly ' * (as_strong > 1)}the {most} of {len(defined)}"
    detail = (
        f"Over {counted(best.texts, 'text')}, Spearman's ρ{f' for {best.name}' * bool(defined[1:])} is "
        f"{with_interval(best.by_text)}."
    )
    detail += f" It is {listed(others)}." * (0 < len(others) <= MOST_OTHERS)
    detail += "".join(
        f" For one person against the others it is {with_interval(row.by_text)}." for row in person
    )
    return [Finding(f"{claim}.", detail + f" {UNLIKE}" * (is_unlike and bool(person)))]


def _table(
    measure: Measure,
    key: str,
    what: str,
    rows: list[Tracking],
    person: list[Tracking],
    rivals: list[AutomaticRater],
) -> Table:
    text, lower = measure.data.text_noun, [rival.name for rival in rivals if rival.direction < 0]
    explanation = (
        f"Spearman's correlation with the people's {measure.words.mean} on {measure.question.label}: over "
        f"single {plural(text)} (95% interval by set), and over the systems' means. It is positive where a "
        f"{'better' if lower else 'higher'} score goes with a better text."
    )
    explanation += " Empty texts count only in the systems' means." * bool(measure.scored_by_rule)
    if lower:
        explanation += f" Lower is better for {listed(lower, most=len(lower))}."
    if person and has_partial_agreement(measure):
        explanation += f" {UNLIKE}"
    elif person:
        explanation += " A person is set against one judge fewer, which makes that row a little low."
    cells: list[list[Cell]] = [[*row] for row in (*rows, *person)]
    return Table(f"tracking_{key}", f"How well {what} track the people", explanation, _columns(text), cells)


def _other_questions(measures: list[Measure]) -> Table:
    rows: list[list[Cell]] = []
    for measure in measures:
        if found := _tracked(measure, rivals_on(measure)):
            rows += [[measure.question.label, *row] for row in (*found, *_one_person(measure))]
    text = measures[0].data.text_noun if measures else "text"
    return Table(
        "tracking_other_questions",
        "How well models and metrics track the people on the other questions",
        "Spearman's correlation with the people's answers to each question: of a model's answers "
        "to the same question, and of each metric. It is positive where they agree on what is better.",
        [Column("question", "Question", "text"), *_columns(text)],
        rows,
    )


def _columns(text: str) -> list[Column]:
    return [
        Column("metric", "Metric", "text"),
        Column("by_ordering", f"By {text}"),
        Column("orderings", plural(text).title(), "count"),
        Column("by_system", "By system"),
        Column("systems", "Systems", "count"),
    ]


def _own_means(measure: Measure, rivals: list[AutomaticRater]) -> Table:
    means = [_system_means(measure, rival, rival.by_item) for rival in rivals]
    rows: list[list[Cell]] = [
        [name, *(own[name][0] if name in own else None for own in means)]
        for name in measure.data.systems
        if any(name in own for own in means)
    ]
    lower = [rival.name for rival in rivals if rival.direction < 0]
    return Table(
        "automatic_means",
        "What models and metrics make of each system",
        f"Means over the system's texts in this study. A model's is over its answers on "
        f"{measure.question.label}, unless its name says otherwise."
        + " Each text has one value, so ties between systems that share a text are not counted."
        * (not measure.is_absolute and bool((measure.data.maker_counts > 1).any()))
        + f" Lower is better for {listed(lower, most=len(lower))}." * bool(lower),
        [SYSTEM, *(Column(f"mean_{rival.name}", rival.name, "fine") for rival in rivals)],
        rows,
    )


def _scatter(measure: Measure, standard: Standard, taus: AutomaticRater) -> Figure:
    people = item_means(measure.data, measure.marks)
    points = np.column_stack([taus.by_item, people])[~np.isnan(taus.by_item + people)]
    return Figure(
        f"tau_and_grade_{standard.key}",
        f"{measure.words.mark.capitalize()} and τ against {standard.name}",
        f"Large dots are the systems' means over {counted(len(points), 'ordering')}; small ones are single "
        f"orderings{f', {charts.MOST_DOTS} of them' * (len(points) > charts.MOST_DOTS)}.",
        charts.scatter(points, _system_means(measure, taus, people), measure.scale, "Kendall's τ"),
    )
