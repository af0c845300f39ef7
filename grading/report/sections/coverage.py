"""Report which summaries each system ordered, and whether it may have seen the stored order."""

import math

import numpy as np

from grading.measures.data import StudyData
from grading.questions.answered import SYSTEM
from ordering.output.phrases import counted, listed
from ordering.output.tables import Cell, Column, Table

# How often a very good system gets each next sentence right. More whole matches than that gives are suspect.
BELIEVABLE_STEP = 0.75


def _orderers(data: StudyData) -> list[tuple[int, str]]:
    """List the systems that ordered any summary, or tried to. The others write texts of their own."""
    tried = {system for summary in data.summaries_with("orders") for system in summary.orders}
    return [(system, name) for system, name in enumerate(data.systems) if system in tried]


def coverage_table(data: StudyData) -> Table:
    summaries = [summary for summary in data.summaries if summary.size]
    rows: list[list[Cell]] = []
    for system, name in _orderers(data):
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


def coverage_warnings(data: StudyData) -> list[str]:
    warnings, partial = [], []
    total = sum(summary.size > 0 for summary in data.summaries)
    for system, name in _orderers(data):
        ordered = [summary for summary in data.summaries if summary.orders.get(system)]
        matches = sum(summary.orders[system] == summary.stored for summary in ordered)
        chances = BELIEVABLE_STEP ** np.array([summary.size - 1 for summary in ordered])
        believable = max(1, chances.sum() + 3 * math.sqrt((chances * (1 - chances)).sum()))
        # A built-in method does not use the stored order, but made it if the summary was fused.
        if matches > believable and name not in data.built_in:
            warnings.append(
                f"{name} gives the stored order for {matches:,} of {counted(len(ordered), 'summary')}, "
                "which is suspiciously often. If it saw the sentences in that order, its scores mean "
                "nothing: give it the shuffled summaries."
            )
        if len(ordered) < total:
            partial.append(f"{name} ({len(ordered):,})")
    if partial:
        warnings.append(
            f"Not every system ordered all {counted(total, 'summary')}: {listed(partial)}. Their means are "
            "over different summaries, so go by the paired differences."
        )
    return warnings
