"""The systems' orderings against the references."""

import math
from itertools import combinations

import numpy as np

from grading.report import charts
from grading.report.data import StudyData
from grading.report.numbers import printed, with_interval
from grading.report.scoring import Standard
from grading.report.sections.grades import SYSTEM
from grading.report.structure import Cell, Column, Figure, Finding, Section, Table
from grading.stats.comparisons import SIGNIFICANCE, effect_size, holm, p_by_set
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import CONTINUITY_ALPHA, CONTINUITY_K, METRICS, Floats
from ordering.phrases import counted, listed

CONTINUITY_SETTINGS = f"k = min({CONTINUITY_K}, N) and α = {CONTINUITY_ALPHA}"
# How often a very good system gets each next sentence right. More whole matches than that gives are suspect.
BELIEVABLE_STEP = 0.75


def orderings_section(data: StudyData, standards: list[Standard]) -> Section:
    section = Section("orderings", "Orderings against references")
    for standard in standards:
        ranked = _ranked(data, standard)
        if not ranked:
            continue
        rows = [*ranked.items(), (standard.human_name, standard.human), ("Random order", standard.random)]
        rows = [(name, scores) for name, scores in rows if not np.isnan(scores).all()]
        table, differences = _scores(data, standard, rows), _differences(data, standard, ranked)
        taus = [
            charts.Row(name, mean_tau(data, scores), number >= len(ranked))
            for number, (name, scores) in enumerate(rows)
        ]
        lowest = min(0, *(row.estimate.low or row.estimate.value or 0 for row in taus))
        drawing = charts.intervals(taus, (math.floor(lowest * 4) / 4, 1), "Kendall's τ")
        explanation = "Means with 95% intervals. 1 is the same order, 0 is no better than chance."
        section.figures.append(
            Figure(f"tau_{standard.key}", f"τ against {standard.name}", explanation, drawing)
        )
        section.tables += [table, differences]
        section.findings.append(_finding(data, standard, taus[0], differences))
    if any(summary.orders for summary in data.summaries):
        section.tables.append(_coverage(data))
        section.warnings = _warnings(data)
        if not standards:
            section.notes.append(
                "There are no references yet, so the orderings cannot be scored against any."
            )
    return section


def mean_tau(data: StudyData, scores: Floats) -> Estimate:
    return mean_by_set(scores[:, 0], data.summary_sets)


def _ranked(data: StudyData, standard: Standard) -> dict[str, Floats]:
    scored = [
        pair for pair in zip(data.systems, standard.systems, strict=True) if not np.isnan(pair[1]).all()
    ]
    return dict(sorted(scored, key=lambda pair: -np.nanmean(pair[1][:, 0])))


def _scores(data: StudyData, standard: Standard, rows: list[tuple[str, Floats]]) -> Table:
    cells: list[list[Cell]] = []
    for name, scores in rows:
        means = [
            mean_by_set(column, data.summary_sets, bounds=metric.bounds)
            for column, metric in zip(scores.T, METRICS.values(), strict=True)
        ]
        if scores is standard.random:  # An expectation, not a sample.
            means = [Estimate(mean.value) for mean in means]
        cells.append([name, *means, int((~np.isnan(scores[:, 0])).sum())])
    return Table(
        f"against_{standard.key}",
        f"Scores against {standard.name}",
        "Means over summaries and their references, with 95% intervals by set; 1 is the same order. τ counts pairs "
        f"in the right order, ρ how far sentences are displaced, continuity ({CONTINUITY_SETTINGS}) the runs kept "
        "together; the rest are shares of summaries or sentences that match.",
        [
            SYSTEM,
            *(Column(name, metric.title) for name, metric in METRICS.items()),
            Column("summaries", "Summaries", "count"),
        ],
        cells,
    )


def _differences(data: StudyData, standard: Standard, ranked: dict[str, Floats]) -> Table:
    taus = {name: scores[:, 0] for name, scores in ranked.items()}
    failed = {
        name: np.array([summary.orders.get(system, True) is None for summary in data.summaries])
        for system, name in enumerate(data.systems)
    }
    pairs = [pair for pair in combinations(taus, 2) if not np.isnan(taus[pair[0]] - taus[pair[1]]).all()]
    columns = [SYSTEM, Column("against", "Against", "text")]
    rows: list[list[Cell]] = [list(pair) for pair in pairs]
    variants = {("", ""): taus}
    if any(failed[name].any() for name in taus):
        filled = {name: np.where(failed[name], standard.random[:, 0], taus[name]) for name in taus}
        variants["_failures_random", ", failures as random"] = filled
    for (suffix, title), values in variants.items():
        columns += [
            Column(f"difference{suffix}", f"Difference in τ{title}", "signed"),
            Column(f"p{suffix}", "p", "p"),
            Column(f"effect_size{suffix}", "Effect size d"),
            Column(f"summaries{suffix}", "Summaries", "count"),
        ]
        for row, cells in zip(rows, _tested(data, [values[a] - values[b] for a, b in pairs]), strict=True):
            row += cells
    explanation = (
        "On the summaries that both systems ordered, with 95% intervals. The p-values are by set, for these "
        "references, after Holm's correction; with too few sets there are none."
    )
    return Table(
        f"differences_{standard.key}", f"Differences against {standard.name}", explanation, columns, rows
    )


def _tested(data: StudyData, differences: list[Floats]) -> list[list[Cell]]:
    shared = [(values[~np.isnan(values)], data.summary_sets[~np.isnan(values)]) for values in differences]
    return [
        [mean_by_set(values, sets, bounds=(-2, 2)), p, effect_size(values), len(values)]
        for (values, sets), p in zip(shared, holm([p_by_set(*pair) for pair in shared]), strict=True)
    ]


def _finding(data: StudyData, standard: Standard, best: charts.Row, differences: Table) -> Finding:
    own = [(str(row[1]), row[2], row[3]) for row in differences.rows if row[0] == best.name]
    beaten = [
        name
        for name, lead, p in own
        if isinstance(p, float) and p < SIGNIFICANCE and isinstance(lead, Estimate) and (lead.value or 0) > 0
    ]
    detail = f"Its Kendall's τ is {with_interval(best.estimate)}, where a random order gets 0"
    if (human := mean_tau(data, standard.human).value) is not None:
        detail += f" and an annotator {printed(human)}"
    if beaten:
        detail += f". Its lead over {listed(beaten)} is more than chance"
    if unsettled := [name for name, _, _ in own if name not in beaten]:
        detail += f". Its lead over {listed(unsettled)} may be chance"
    return Finding(f"{best.name} comes closest to {standard.name}' orders.", f"{detail}.")


def _coverage(data: StudyData) -> Table:
    summaries = [summary for summary in data.summaries if summary.size]
    rows: list[list[Cell]] = []
    for system, name in enumerate(data.systems):
        tried = [summary for summary in summaries if system in summary.orders]
        ordered = sum(summary.orders[system] is not None for summary in tried)
        stored = sum(summary.orders[system] == summary.stored for summary in tried)
        rows.append(
            [
                name,
                ordered / len(summaries),
                ordered,
                len(tried) - ordered,
                len(summaries) - len(tried),
                stored,
            ]
        )
    return Table(
        "coverage",
        "Coverage",
        f"What each system made of the {counted(len(summaries), 'summary')} with sentences to order.",
        [
            SYSTEM,
            Column("coverage", "Coverage", "share"),
            Column("ordered", "Ordered", "count"),
            Column("failed", "Failed", "count"),
            Column("not_run", "Not run", "count"),
            Column("same_as_stored", "Same as the stored order", "count"),
        ],
        rows,
    )


def _warnings(data: StudyData) -> list[str]:
    warnings, partial = [], []
    total = sum(summary.size > 0 for summary in data.summaries)
    for system, name in enumerate(data.systems):
        ordered = [summary for summary in data.summaries if summary.orders.get(system)]
        matches = sum(summary.orders[system] == summary.stored for summary in ordered)
        chances = BELIEVABLE_STEP ** np.array([summary.size - 1 for summary in ordered])
        if matches > 1 and matches > chances.sum() + 3 * math.sqrt((chances * (1 - chances)).sum()):
            warnings.append(
                f"{name} gives the stored order for {matches:,} of {counted(len(ordered), 'summary')}, which is "
                "suspiciously often. If it saw the sentences in that order, its scores mean nothing: give it the "
                "shuffled summaries."
            )
        if len(ordered) < total:
            partial.append(f"{name} ({len(ordered):,})")
    if partial:
        warnings.append(
            f"Not every system ordered all {counted(total, 'summary')}: {listed(partial)}. Their means are over "
            "different summaries, so go by the paired differences."
        )
    return warnings
