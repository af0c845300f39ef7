"""This section compares the annotators with each other. A summary's author is not one of them."""

from itertools import combinations

import numpy as np

from grading.measures.data import StudyData
from grading.report.sections.orderings import CONTINUITY_SETTINGS
from grading.report.structure import Finding, Section
from grading.stats.consensus import kemeny, kendall_w
from ordering.intervals import mean_by_set
from ordering.metrics import METRICS, Floats, Ints
from ordering.output.numbers import with_interval
from ordering.output.phrases import counted
from ordering.output.tables import Cell, Column, Table
from ordering.scoring import pair_scores

COMPARED_METRICS = ("tau", "rho", "continuity")


def annotators_section(data: StudyData) -> Section:
    section = Section("annotators", "Agreement between annotators")
    references = [data.references_of(summary) for summary in data.summaries] if data.annotated else []
    shared = {number: orders for number, orders in enumerate(references) if len(orders) > 1}
    if not shared:
        return section
    pairs = [list(combinations(orders, 2)) for orders in shared.values()]
    scores = pair_scores([pair for own in pairs for pair in own])
    owners = np.repeat(np.arange(len(shared)), [len(own) for own in pairs])
    means = np.column_stack([np.bincount(owners, column) / np.bincount(owners) for column in scores.T])
    concordances = np.array([kendall_w(np.argsort(orders).astype(np.float64)) for orders in shared.values()])
    sets = data.summary_sets[list(shared)]
    rows = [
        [metric.title, *_spread(means[:, column], scores[:, column], sets, metric.bounds)]
        for column, (name, metric) in enumerate(METRICS.items())
        if name in COMPARED_METRICS
    ]
    rows.append(["Kendall's W", *_spread(concordances, concordances, sets, (0, 1))])
    section.tables = [
        _agreement_table(rows, len(shared)),
        _consensus(data, list(shared), means[:, 0], concordances),
    ]
    detail = (
        f"Between two annotators, Kendall's τ is {with_interval(mean_by_set(means[:, 0], sets))}, over "
        f"{counted(len(shared), 'summary')}. That is the level at which a system orders as a person does."
    )
    level = "closely" if means[:, 0].mean() >= 0.7 else "in part" if means[:, 0].mean() >= 0.3 else "little"
    section.findings = [Finding(f"The annotators agree {level} on the order.", detail)]
    return section


def _spread(means: Floats, values: Floats, sets: Ints, bounds: tuple[float, float]) -> list[Cell]:
    deviation = float(values.std(ddof=1)) if len(values) > 1 else None
    return [
        mean_by_set(means, sets, bounds=bounds),
        deviation,
        float(values.min()),
        float(values.max()),
        len(values),
    ]


def _agreement_table(rows: list[list[Cell]], summaries: int) -> Table:
    return Table(
        "annotator_agreement",
        "Annotators against each other",
        f"The mean is over {counted(summaries, 'summary')}, with its 95% interval by set. The other columns "
        "are over pairs of annotators, or for Kendall's W (0 for no concordance, 1 for one order) over "
        f"summaries. Continuity has {CONTINUITY_SETTINGS}.",
        [
            Column("metric", "Metric", "text"),
            Column("mean", "Mean"),
            Column("sd", "Standard deviation"),
            Column("min", "Minimum"),
            Column("max", "Maximum"),
            Column("n", "n", "count"),
        ],
        rows,
    )


def _consensus(data: StudyData, numbers: list[int], taus: Floats, concordances: Floats) -> Table:
    rows: list[list[Cell]] = []
    for place in np.argsort(taus.round(9), kind="stable"):
        summary = data.summaries[numbers[place]]
        orders = data.references_of(summary)
        found = kemeny(np.array(orders))
        written = [" ".join(map(str, order or [])) for order in (found.order, found.rival)]
        search = "exact" if found.exact else "approximate"
        rows.append(
            [
                summary.name,
                len(orders),
                float(taus[place]),
                float(concordances[place]),
                *written,
                found.distance,
                search,
            ]
        )
    return Table(
        "consensus",
        "The consensus on each summary",
        "The Kemeny order: the one that is the fewest swaps of neighbours away from all the annotators' "
        "orders. Where several tie, the most different one stands beside it. Sentences count from 0; least "
        "agreement first.",
        [
            Column("summary", "Summary", "text"),
            Column("annotators", "Annotators", "count"),
            Column("tau", "Mean τ"),
            Column("w", "W"),
            Column("consensus", "Consensus", "text"),
            Column("tied_with", "Tied with", "text"),
            Column("swaps", "Swaps", "count"),
            Column("search", "Search", "text"),
        ],
        rows,
        is_detail=True,
    )
