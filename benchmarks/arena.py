"""Measure a report on an arena's choices, and time its strengths with intervals beside evalica's.

Run: python -m benchmarks.arena [PYTHON]

PYTHON is an interpreter that has evalica. Without it, evalica is installed into an environment of its own.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.large_sets import HERE, costs
from benchmarks.peers import install
from benchmarks.tables import print_table
from grading.report.load.table import Meaning, data_in
from grading.report.ranking import measures_of

SYSTEMS = 100
CHOICES = (125_000, 1_000_000)
# This is a twentieth of evalica's usual number, whose indices alone would take 8 GB for a million choices.
RESAMPLES = 50
# The percentile method is its quickest. Its default also fits once more for every choice.
BOOTSTRAP = """import sys, time, evalica, pandas
table = pandas.read_csv(sys.argv[1])
sides = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
winners = [sides[winner] for winner in table.winner]
start = time.process_time()
found = evalica.bootstrap(
    evalica.bradley_terry, table.model_a, table.model_b, winners,
    n_resamples=int(sys.argv[2]), bootstrap_method="percentile", random_state=0,
)
print(time.process_time() - start, *found.result.scores.sort_index())"""


def write_arena(path: Path, choices: int) -> None:
    """Write choices by a tenth as many judges, some far busier than others. Nine prompts in ten come once."""
    rng = np.random.default_rng(0)
    strengths = rng.normal(0, 0.7, SYSTEMS)
    firsts = rng.integers(SYSTEMS, size=choices)
    seconds = (firsts + rng.integers(1, SYSTEMS, size=choices)) % SYSTEMS
    leads = strengths[firsts] - strengths[seconds] + rng.logistic(size=choices)
    winners = np.where(abs(leads) < 0.5, "tie", np.where(leads > 0, "model_a", "model_b"))
    judges = (rng.random(choices) ** 2 * (choices // 10)).astype(int)
    prompts = np.where(rng.random(choices) < 0.1, rng.integers(choices // 100, size=choices), range(choices))
    rows = zip(*(each.tolist() for each in (prompts, firsts, seconds, winners, judges)), strict=True)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["question_id", "model_a", "model_b", "winner", "judge"])
        writer.writerows(
            (f"{prompt:032x}", f"system-{first}", f"system-{second}", winner, f"arena_user_{judge}")
            for prompt, first, second, winner, judge in rows
        )


def strengths_beside_evalica(path: Path, python: Path) -> list[str]:
    """Time both tools from the table in memory, and find the largest difference between their strengths."""
    data = data_in(path, Meaning(), "en")
    start = time.process_time()
    ours = [each.value for each in measures_of(data)[0].strengths]
    seconds = time.process_time() - start
    printed = subprocess.check_output([python, "-c", BOOTSTRAP, path, str(RESAMPLES)])
    their_seconds, *theirs = map(float, printed.split())
    gap = np.abs(np.log(theirs) - np.log(theirs).mean() - np.array(ours)).max()
    return [f"{seconds:.2f}", f"{their_seconds:.1f}", f"{their_seconds / seconds:.1f}", f"{gap:.1e}"]


def main() -> None:
    python = Path(sys.argv[1]) if sys.argv[1:] else install("evalica") / "python"
    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder, "arena.csv"), []
        for choices in CHOICES:
            write_arena(path, choices)
            rows.append([f"{choices:,}", *costs([HERE], 1, ["agreement", path])])
        print_table("From the file to the printed report", ["Choices", "CPU time and peak memory"], rows)
        header = ["Choices", "Seriatim", "evalica", "Times as quick", "Largest difference in a strength"]
        row = [f"{CHOICES[-1]:,}", *strengths_beside_evalica(path, python)]
        print_table("CPU seconds for strengths with intervals", header, [row])


if __name__ == "__main__":
    main()
