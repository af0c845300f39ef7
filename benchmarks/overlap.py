"""What is saved by giving most summaries one judge, and how often the report then misleads.

Run: python -m benchmarks.overlap saving TABLE | errors | coverage | power

TABLE is SummEval's grades, with the columns set, system, judge and one for each question.
"""

import csv
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import seriatim
from benchmarks.simulation import LARGE, TASTES, covers, leading_by
from benchmarks.tables import print_table
from grading.design.overlap import PanelSplit
from grading.measures.answers import Mask
from grading.stats.agreement import agreement_by_set, level_counts
from grading.stats.comparisons import Panel, mean_estimate
from grading.stats.contrasts import contrast
from grading.stats.power import detectable_difference
from ordering.intervals import Estimate
from ordering.metrics import Floats
from ordering.significance import holm
from tests.grading.stats.simulated import Design, rejects
from tests.grading.stats.spread_judges import compared, dealt, everyones_marks, scores_in

QUESTIONS = ["coherence", "consistency", "fluency", "relevance"]
EXPERTS = ["e0", "e1", "e2"]
RESAMPLES = 60
FULL_SETS = 20
SPREAD_SETS = (20, 30, 40)
# The panel's size, and the share of the sets that get it.
SPREADS = ((2, 0.2), (3, 0.2))
TARGET, MOST_FALSE, LEAST_COVERAGE = 1.7, 0.06, 0.93
STUDIES = 4000
SET_COUNTS = (10, 50)
OVERLAP = 0.2
DESIGNS = {
    "2 fixed judges": Design(0, 2, 0, each=2),
    "3 fixed judges": Design(0, 3, 0),
    "5 fixed judges, panels of 2": Design(0, 5, 0, each=2),
    "3 sampled judges": Design(0, 3, 0, sampled=True),
    "6 judges, panels of 2": Design(0, 6, 0, each=2),
    "9 judges": Design(0, 9, 0),
    "30 judges": Design(0, 30, 0),
}
OTHERS = {
    "five systems, 3 fixed judges": Design(0, 3, 0, systems=5),
    "five systems, 9 judges": Design(0, 9, 0, systems=5),
    "ranks of four, 9 judges": Design(0, 9, 0, systems=4, task="rank"),
    "pairs, 3 fixed judges": Design(0, 3, 0, task="pair"),
    "pairs, 9 judges": Design(0, 9, 0, task="pair"),
}

Grades = dict[tuple[str, str], list[dict[str, str]]]


def reported(grades: Grades, sets: list[str], who: Mask) -> Iterator[tuple[str, str, str, Estimate]]:
    """Give the real report's difference for each question and pair of systems."""
    rows = [
        row | {"set": f"draw{number}"}
        for number, judge in zip(*np.nonzero(who), strict=True)
        for row in grades[sets[number], EXPERTS[judge]]
    ]
    tables = {
        table.key: table for table in seriatim.agreement(rows, (1, 5), questions=QUESTIONS).report.tables
    }
    for table in (tables["comparisons"], tables["other_comparisons"]):
        for cells in table.rows:
            row: dict[str, Any] = dict(zip((column.key for column in table.columns), cells, strict=True))
            yield row.get("question", QUESTIONS[0]).lower(), row["system"], row["against"], row["difference"]


def resampled(grades: Grades, sets: int, panel: int, overlap: float) -> tuple[Floats, float]:
    """Give the intervals' mean width on each question, and how often they cover the whole table's value."""
    keys, means = sorted({key for key, _ in grades}), defaultdict[tuple[str, str], float](float)
    for rows in grades.values():
        for row, question in ((row, question) for row in rows for question in QUESTIONS):
            means[question, row["system"]] += float(row[question]) / len(grades)
    widths, covered = defaultdict(list), []
    for seed in range(RESAMPLES):
        # Every design draws the same first sets, which steadies the ratios between them.
        chance = random.Random(seed)
        drawn = chance.choices(keys, k=sets)
        who = dealt(sets, len(EXPERTS), panel, overlap, chance)[:, chance.sample(range(3), 3)]
        for question, first, second, found in reported(grades, drawn, who):
            widths[question].append((found.high or 0) - (found.low or 0))
            covered.append(covers(found, means[question, first] - means[question, second]))
    return np.array([np.mean(widths[question]) for question in QUESTIONS]), float(np.mean(covered))


def saving(path: str) -> bool:
    grades: Grades = defaultdict(list)
    with Path(path).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["judge"] in EXPERTS:
                grades[row["set"], row["judge"]].append(row)
    wanted, coverage = resampled(grades, FULL_SETS, 3, 1)
    rows, means = [["3 judges on every set", *["1"] * 5, f"{coverage:.1%}"]], []
    for panel, overlap in SPREADS:
        widths, coverages = zip(
            *(resampled(grades, sets, panel, overlap) for sets in SPREAD_SETS), strict=True
        )
        costs = np.log([PanelSplit.of(sets, panel, overlap).places for sets in SPREAD_SETS])
        needed = [
            np.interp(-np.log(width), -np.log(own), costs, left=np.nan, right=np.nan)
            for width, own in zip(wanted, np.transpose(widths), strict=True)
        ]
        ratios = 3 * FULL_SETS / np.exp(needed)
        means.append(ratios.mean())
        figures = [f"{ratio:.2f}" for ratio in (*ratios, ratios.mean())]
        rows.append([f"judges = {panel}, overlap = {overlap}", *figures, f"{np.mean(coverages):.1%}"])
    print_table(
        "Times fewer judgements for the same interval", ["Design", *QUESTIONS, "Mean", "Coverage"], rows
    )
    return bool(means[0] >= TARGET)


def seats(design: Design, rng: np.random.Generator) -> Mask:
    return dealt(design.sets, design.judges, design.each, OVERLAP, random.Random(int(rng.integers(2**31))))


def as_it_falls(design: Design) -> Design:
    """Leave out the judges for whom a small study has no work, since a report knows nothing of them."""
    return replace(design, judges=int(seats(design, np.random.default_rng(0)).any(axis=0).sum()))


def false_positives(design: Design, rng: np.random.Generator) -> Iterator[list[float]]:
    design = as_it_falls(design)
    for _ in range(STUDIES):
        pairs = compared(design, seats(design, rng), everyones_marks(design, rng))
        yield [any(map(rejects, holm([pair.p for pair in pairs])))]


def alpha_of(who: Mask, grades: Floats) -> Estimate:
    sets, _, systems = grades.shape
    items = np.broadcast_to(np.arange(sets * systems).reshape(sets, 1, systems), grades.shape)
    levels = grades[who].ravel().astype(np.intp) - 1
    counts = level_counts(items[who].ravel(), levels, item_count=sets * systems, level_count=4)
    return agreement_by_set(counts, np.repeat(np.arange(sets), systems))["krippendorff_alpha_ordinal"]


def coverage(design: Design, rng: np.random.Generator) -> Iterator[list[float]]:
    """A fixed panel's true values are its own, and so is every panel's α."""
    design = replace(as_it_falls(design), lead=0.5, systems=4)
    population, large = design.true_means(), replace(design, sets=LARGE // 4)
    for _ in range(STUDIES // 100):
        leanings = design.leanings(rng)
        own = everyones_marks(large, rng, leanings)
        alpha = alpha_of(dealt(large.sets, design.judges, design.each, 1, random.Random(0)), own).value or 0
        is_fixed = design.panel == Panel.FIXED
        means = own.mean(axis=(0, 1)) if is_fixed else population
        for _ in range(50):
            who, by_these = seats(design, rng), everyones_marks(design, rng, leanings)
            grades = by_these if is_fixed else everyones_marks(design, rng)
            mean = contrast(scores_in(who, grades[..., 0]), None, np.arange(design.sets))
            assert mean
            yield [
                covers(mean_estimate(mean, design.panel, (1, 4)), means[0]),
                covers(compared(design, who, grades[..., :2])[0].estimate, means[0] - means[1]),
                covers(alpha_of(who, by_these), alpha),
            ]


def power(design: Design, rng: np.random.Generator) -> Iterator[list[float]]:
    """Try the difference that the Design page promises to find."""
    design = as_it_falls(design)
    promised = detectable_difference(
        sets=design.sets,
        summaries_per_set=1,
        judges_per_summary=PanelSplit.of(design.sets, design.each, OVERLAP).effective_judges,
        systems=2,
        judges=design.judges,
        sampled=design.sampled,
    )
    design = leading_by(design, promised or 0)
    for _ in range(STUDIES // 4):
        yield [rejects(compared(design, seats(design, rng), everyones_marks(design, rng))[0].p)]


Experiment = Callable[[Design, np.random.Generator], Iterator[list[float]]]


def simulated(
    experiment: Experiment, designs: dict[str, Design], tastes: list[str], figures: list[str]
) -> Floats:
    found = {
        f"{name}, {taste} tastes": np.concatenate(
            [
                np.nanmean(list(experiment(each, np.random.default_rng(1))), axis=0)
                for each in (replace(design, taste=TASTES[taste], sets=sets) for sets in SET_COUNTS)
            ]
        )
        for name, design in designs.items()
        for taste in tastes
    }
    header = ["Design", *(f"{sets} sets: {figure}" for sets in SET_COUNTS for figure in figures)]
    rows = [[name, *(f"{rate:.1%}" for rate in rates)] for name, rates in found.items()]
    print_table(f"With an overlap of {OVERLAP}", header, rows)
    return np.array(list(found.values()))


def errors() -> bool:
    plain = simulated(false_positives, DESIGNS, list(TASTES), ["false verdicts"])
    others = simulated(false_positives, OTHERS, ["strong"], ["false verdicts"])
    return bool(max(plain.max(), others.max()) <= MOST_FALSE)


PARTS: dict[str, Callable[..., bool]] = {
    "saving": saving,
    "errors": errors,
    "coverage": lambda: bool(
        simulated(coverage, DESIGNS, ["mild", "strong"], ["mean", "difference", "α"]).min() >= LEAST_COVERAGE
    ),
    "power": lambda: bool(simulated(power, DESIGNS, ["mild"], ["power"]).size),
}


def main() -> None:
    if not sys.argv[1:] or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with threadpool_limits(1):
        if not PARTS[sys.argv[1]](*sys.argv[2:]):
            sys.exit("The target was missed.")


if __name__ == "__main__":
    main()
