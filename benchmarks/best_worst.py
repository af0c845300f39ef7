"""How often the report's verdict on best–worst scaling is wrong, and whether the draft's power holds.

Run: python -m benchmarks.best_worst
"""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np

from benchmarks.simulation import TASTES
from benchmarks.tables import print_table
from grading.kinds.base import StudySize
from grading.kinds.best_worst import BestWorst, groups_of
from grading.measures.data import JudgedItem, JudgedSummary, Person, StudyData
from grading.measures.measure import Measure
from grading.questions.ready import COMPARISON
from grading.report.ranking import measures_of
from grading.stats.comparisons import compare
from grading.terms import Judgement
from ordering.significance import holm
from tests.grading.stats.simulated import Design, rejects

STUDIES = 1000
DESIGNS = [
    Design(sets, judges, TASTES["strong"], systems, task="rank")
    for systems, judges, sets in ((2, 9, 10), (4, 3, 10), (4, 9, 10), (4, 9, 30), (5, 30, 30), (7, 9, 10))
]


def measured(design: Design, rng: np.random.Generator) -> Measure:
    """A judge holds one opinion of a text in all its groups, so their screens are as dependent as can be."""
    (who, merits), size, judgements = design.study(rng), design.systems, []
    for number in range(design.sets):
        for judge, own in zip(who[number, :, 0].tolist(), merits[number].tolist(), strict=True):
            for group in groups_of(size, number):
                worst, *_, best = sorted(group, key=own.__getitem__)
                marks = {COMPARISON.key: [(each == best) - (each == worst) for each in group]}
                judgements.append(Judgement(judge, [number * size + each for each in group], marks))
    data = StudyData(
        name="",
        task=BestWorst.name,
        questions={COMPARISON.key: COMPARISON},
        summaries=[JudgedSummary(str(number), "") for number in range(design.sets)],
        systems=list(map(str, range(size))),
        items=[JudgedItem(number, [system]) for number in range(design.sets) for system in range(size)],
        people=[Person(str(judge)) for judge in range(design.judges)],
        judgements=judgements,
        tally=Counter(),
    )
    return measures_of(data)[0]


def verdicts(measure: Measure) -> list[bool]:
    """Tell for each pair of systems whether it is found to differ, after Holm's correction."""
    pairs = (measure.contrast(*pair) for pair in combinations(range(len(measure.data.systems)), 2))
    p_values = [compare(pair, measure.panel, measure.span).p if pair else None for pair in pairs]
    return [*map(rejects, holm(p_values))]


def power(design: Design, rng: np.random.Generator) -> float:
    """Give the share of studies that find the draft's difference between the first two systems."""
    size = StudySize(design.sets, 1, design.each, design.systems, design.judges, sampled=False)
    promised = float((BestWorst().detectable(COMPARISON, size, design.systems) or "").split()[0])
    leads, large = np.linspace(0, 3, 7), replace(design, sets=2000, judges=2000, taste=TASTES["mild"])
    margins = [measured(replace(large, lead=lead), rng).margins(0, 1).values.mean() for lead in leads]
    design = replace(design, lead=float(np.interp(promised, margins, leads)), taste=TASTES["mild"])
    return fmean(verdicts(measured(design, rng))[0] for _ in range(STUDIES // 4))


def main() -> None:
    rng, rows = np.random.default_rng(0), []
    for design in DESIGNS:
        wrong = fmean(any(verdicts(measured(design, rng))) for _ in range(STUDIES))
        name = f"{design.systems} systems, {design.judges} judges, {design.sets} sets"
        rows.append([name, f"{wrong:.1%}", f"{power(design, rng):.0%}"])
    print_table("Best–worst scaling", ["Design", "False verdicts", "Power for the draft's figure"], rows)


if __name__ == "__main__":
    main()
