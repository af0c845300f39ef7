"""This section scores the systems' orderings against the references."""

import math
from itertools import combinations

import numpy as np

from grading.measures.data import StudyData
from grading.questions.answered import SYSTEM
from grading.report import charts
from grading.report.scoring import Standard
from grading.report.sections.coverage import coverage_table, coverage_warnings
from grading.report.sections.emphasis import emphasised_scores
from grading.report.structure import Figure, Finding, Section
from ordering import significance
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import CONTINUITY_ALPHA, CONTINUITY_K, METRICS, Floats
from ordering.output.numbers import printed, with_interval
from ordering.output.phrases import listed
from ordering.output.tables import Cell, Column, Table
from ordering.scoring import means_by_set
from ordering.significance import FEWEST_SETS, SIGNIFICANCE, Lead

CONTINUITY_SETTINGS = f"k = min({CONTINUITY_K}, N) and α = {CONTINUITY_ALPHA}"


Leads = dict[tuple[str, str], Lead]


def orderings_section(data: StudyData, standards: list[Standard]) -> Section:
    section = Section("orderings", "Orderings against references")
    for standard in standards:
        if ranked := _ranked(data, standard):
            _add_scores(section, data, standard, ranked)
    if data.summaries_with("orders"):
        section.tables.append(coverage_table(data))
        section.warnings = coverage_warnings(data)
        if not standards:
            section.notes.append("There are no references yet, so the orderings cannot be scored.")
    return section


def mean_tau(data: StudyData, scores: Floats) -> Estimate:
    return mean_by_set(scores[:, 0], data.summary_sets)


def _ranked(data: StudyData, standard: Standard) -> dict[str, Floats]:
    systems = zip(data.systems, standard.systems, strict=True)
    scored = [(name, scores) for name, scores in systems if not np.isnan(scores).all()]
    return dict(sorted(scored, key=lambda pair: -np.nanmean(pair[1][:, 0])))


def _add_scores(section: Section, data: StudyData, standard: Standard, ranked: dict[str, Floats]) -> None:
    rows: list[list[Cell]] = []
    taus: list[charts.Row] = []
    for name, scores in [
        *ranked.items(),
        (standard.human_name, standard.human),
        ("Random order", standard.random),
    ]:
        means = means_by_set(scores, data.summary_sets)
        if scores is standard.random:  # An expectation, not a sample.
            means = [Estimate(mean.value) for mean in means]
        if summaries := int((~np.isnan(scores[:, 0])).sum()):
            rows.append([name, *means, summaries])
            taus.append(charts.Row(name, means[0], len(taus) >= len(ranked)))
    lowest = min(0, *(row.estimate.low or row.estimate.value or 0 for row in taus))
    section.figures.append(
        Figure(
            f"tau_{standard.key}",
            f"τ against {standard.name}",
            f"Means{' with 95% intervals' * any(row.estimate.low is not None for row in taus)}. "
            "1 is the same order, 0 is no better than chance.",
            charts.intervals(taus, (math.floor(lowest * 4) / 4, 1), f"Kendall's τ against {standard.name}"),
        )
    )
    by_summary = {name: scores[:, 0] for name, scores in ranked.items()}
    leads = _leads(data, by_summary)
    table = emphasised_scores(_scores_table(standard, rows, data.key_to(ranked)), ranked, leads)
    section.tables += [table, _leads_table(standard, by_summary, leads, "")]
    if filled := _with_failures_as_random(data, standard, ranked):
        section.tables.append(_leads_table(standard, filled, _leads(data, filled), "failures_as_random"))
    section.findings.append(_finding(data, standard, taus[: len(ranked)], leads))


def _with_failures_as_random(
    data: StudyData, standard: Standard, ranked: dict[str, Floats]
) -> dict[str, Floats]:
    """Return each system's τ by summary, with a failure scored as random, or nothing if none failed."""
    failed = {
        name: np.array([summary.orders.get(system, []) is None for summary in data.summaries])
        for system, name in enumerate(data.systems)
    }
    if not any(failed[name].any() for name in ranked):
        return {}
    return {
        name: np.where(failed[name], standard.random[:, 0], scores[:, 0]) for name, scores in ranked.items()
    }


def _leads(data: StudyData, taus: dict[str, Floats]) -> Leads:
    return significance.leads(taus, list(combinations(taus, 2)), data.summary_sets)


def _scores_table(standard: Standard, rows: list[list[Cell]], key: str) -> Table:
    metrics = [Column(name, metric.title) for name, metric in METRICS.items()]
    return Table(
        f"against_{standard.key}",
        f"Scores against {standard.name}",
        "Means over summaries and their references, with 95% intervals by set; 1 is the same order. τ "
        "counts pairs in the right order, ρ how far sentences are displaced, continuity "
        f"({CONTINUITY_SETTINGS}) the runs kept together; the rest are shares of summaries or sentences "
        f"that match.{key}",
        [SYSTEM, *metrics, Column("summaries", "Summaries", "count")],
        rows,
    )


def _leads_table(standard: Standard, taus: dict[str, Floats], leads: Leads, variant: str) -> Table:
    scope = "A failure counts as a random order" if variant else "On the summaries that both systems ordered"
    return Table(
        f"{variant or 'differences'}_{standard.key}",
        f"Differences in τ against {standard.name}{', with failures counted' if variant else ''}",
        f"{scope}. Intervals (95%) and p-values (sign-flip) are by set, for these references; p is after "
        "Holm's correction, and with too few sets there are none. The intervals are not corrected, so one "
        "can leave out 0 where p is above 0.05.",
        [
            SYSTEM,
            Column("against", "Against", "text"),
            Column("difference", "Difference", "signed"),
            Column("p", "p", "p"),
            Column("effect_size", "Effect size d"),
            Column("summaries", "Summaries", "count"),
        ],
        [
            [first, second, lead.difference, lead.p, _effect_size(taus[first] - taus[second]), lead.summaries]
            for (first, second), lead in leads.items()
        ],
        is_detail=True,
    )


def _effect_size(differences: Floats) -> Estimate:
    return significance.effect_size(differences[~np.isnan(differences)])


def _finding(data: StudyData, standard: Standard, taus: list[charts.Row], leads: Leads) -> Finding:
    best = taus[0]
    top = [
        row.name
        for row in taus
        if math.isclose(row.estimate.value or 0, best.estimate.value or 0, abs_tol=1e-9)
    ]
    own = {second: lead for (first, second), lead in leads.items() if first == best.name}
    beaten = [
        name
        for name, lead in own.items()
        if lead.p is not None and lead.p < SIGNIFICANCE and (lead.difference.value or 0) > 0
    ]
    unsettled = [name for name in own if name not in beaten]
    detail = f"Kendall's τ for {best.name} is {with_interval(best.estimate)}, where a random order gets 0"
    if (human := mean_tau(data, standard.human).value) is not None:
        detail += f" and an annotator {printed(human)}"
    if same := _with_the_same_orders(data, best.name):
        detail += f". {listed([best.name, *same])} gave the very same orders"
    if own and all(lead.p is None for lead in own.values()):
        claim = f"There is too little data to say which system is closest to {standard.name}' orders."
        return Finding(claim, f"{detail}. A verdict needs references in {FEWEST_SETS} document sets.")
    # The exact test's least p-value is that of every set going one way.
    sets, tested = len(np.unique(data.summary_sets[~np.isnan(standard.random[:, 0])])), len(leads)
    if own and tested * 2.0 ** (1 - sets) >= SIGNIFICANCE:
        return Finding(
            f"{listed(top)} {'share' if top[1:] else 'has'} the highest τ against {standard.name}"
            + (", but that may be chance." if len(top) < len(taus) else "."),
            f"{detail}. With {sets} sets, the exact test cannot show a difference among {tested} pairs.",
        )
    if unsettled := [name for name in unsettled if name not in same]:
        detail += f". Its difference from {listed(unsettled)} may be chance"
    if beaten:
        claim = (
            f"{listed([best.name, *same])} {'are' if same else 'is'} closer to {standard.name}' orders "
            f"than {listed(beaten)}."
        )
    elif own:
        claim = f"No system is clearly closest to {standard.name}' orders."
    else:
        claim = f"{best.name} has been scored against {standard.name}' orders."
    return Finding(claim, f"{detail}.")


def _with_the_same_orders(data: StudyData, name: str) -> list[str]:
    orders = {
        each: [summary.orders.get(place) for summary in data.summaries]
        for place, each in enumerate(data.systems)
    }
    return [each for each in data.systems if each != name and orders[each] == orders[name]]
