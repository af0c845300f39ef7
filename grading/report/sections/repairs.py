"""This section says how much judges had to move to mend each system's orderings."""

import numpy as np

from grading.measures.data import StudyData
from grading.questions.answered import SYSTEM
from grading.report.structure import Section
from ordering.intervals import mean_by_set
from ordering.metrics import METRICS
from ordering.output.tables import Cell, Column, Table
from ordering.scoring import pair_scores


def repairs_section(data: StudyData) -> Section:
    section = Section("repairs", "Repairs")
    repairs = [repair for repair in data.repairs if not data.people[repair.judge].excluded]
    if not repairs:
        return section
    items = np.array([repair.item for repair in repairs], np.intp)
    pairs = [(data.items[repair.item].order, repair.order) for repair in repairs]
    scores = dict(zip(METRICS, pair_scores(pairs).T, strict=True))
    sizes = np.array([len(repair.order) for repair in repairs])
    moved = sizes * (1 - scores["lcs"])
    rows: list[list[Cell]] = []
    repaired = [
        (name, made[items])
        for name, made in zip(data.systems, data.credits, strict=True)
        if made[items].any()
    ]
    for name, own in sorted(repaired, key=lambda pair: moved[pair[1]].mean()):
        sets = data.item_sets[items[own]]
        rows.append(
            [
                name,
                mean_by_set(moved[own], sets, bounds=(0, sizes[own].max() - 1)),
                mean_by_set(scores["tau"][own], sets),
                mean_by_set(scores["exact"][own], sets, bounds=(0, 1)),
                int(own.sum()),
            ]
        )
    columns = [
        SYSTEM,
        Column("moved", "Sentences moved"),
        Column("tau", "τ to the repair"),
        Column("unchanged", "Left unchanged", "share"),
        Column("repairs", "Repairs", "count"),
    ]
    explanation = (
        "After grading a summary, a judge dragged one of its orderings into shape. The fewer sentences had "
        "to move, the better the ordering was. Intervals (95%) are by set."
    )
    section.tables = [
        Table("repair_distance", "Each system's distance to its repairs", explanation, columns, rows)
    ]
    return section
