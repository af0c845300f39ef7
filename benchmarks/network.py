"""CHNNO's paths against the exact optimum of the same cost, and its speed against the network as printed.

python -m benchmarks.network CORPUS...
"""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.tables import print_table
from ordering.formats import read_sets
from ordering.methods.base import Setup
from ordering.methods.chnno import ChnnoParameters, themes_and_cost
from ordering.methods.folds import Picker, shipped_weights
from ordering.methods.hopfield import PathCost, settle
from ordering.methods.training import reference_orders
from ordering.metrics import kendall_tau, relative_ranks
from ordering.search import EXACT_UP_TO, best_order
from ordering.text.vectors import Integers

FEWEST_THEMES = 4  # with fewer, any search finds the optimum
MANY_THEMES = 10
NETWORKS: dict[str, dict[str, Any]] = {
    "As printed": {"dynamics": "printed"},
    "Annealed (the default)": {},
    "Annealed, from noise alone": {"lean": 0},
    "Its starting states, not evolved": {"steps": 1},
}


@dataclass(frozen=True)
class Case:
    corpus: str
    themes: list[list[int]]
    cost: PathCost
    reference: Integers
    optimum: list[int]

    def length(self, path: list[int]) -> float:
        return float(self.cost.lengths(np.array([path]))[0])

    def tau(self, path: list[int]) -> float:
        order = [sentence for theme in path for sentence in self.themes[theme]]
        return float(kendall_tau(relative_ranks(order, self.reference)))


def read_cases(paths: Sequence[Path]) -> Iterator[tuple[str, Case]]:
    """Each reference summary with 4 to 14 themes, once for each kind of distance."""
    for path in paths:
        for document_set in read_sets([path]):
            for summary, reference in reference_orders(document_set):
                model = Picker(shipped_weights("chnno")).pick(summary).model
                for distances in ("fitted", "equal"):
                    setup = Setup(ChnnoParameters(distances=distances), model, np.random.default_rng(0))
                    themes, cost = themes_and_cost(summary, setup)
                    if FEWEST_THEMES <= len(themes) <= EXACT_UP_TO:
                        optimum = best_order(None, -cost.between, -cost.first, -cost.last)
                        yield distances, Case(path.stem, themes, cost, reference, optimum)


def print_paths(cases: Sequence[Case]) -> None:
    """The networks take turns on each summary, so that a busy machine slows them alike."""
    networks = [ChnnoParameters(**values) for values in NETWORKS.values()]
    results = np.array([[_measure(case, each, seed) for each in networks] for seed, case in enumerate(cases)])
    is_large = np.array([len(case.themes) >= MANY_THEMES for case in cases])
    rows = [
        [
            name,
            f"{np.mean(excess < 1e-9):.1%}",
            f"{np.mean(excess[is_large] < 1e-9):.1%}" if is_large.any() else "–",
            f"{excess.mean():.2%}",
            f"{valid.mean():.0%}",
            f"{seconds.mean() * 1000:.2f}",
            f"{results[:, 0, 2].mean() / seconds.mean():.1f}×",
        ]
        for name, (excess, valid, seconds) in zip(NETWORKS, results.transpose(1, 2, 0), strict=True)
    ]
    large = f"On the {is_large.sum()} with {MANY_THEMES}+ themes"
    header = ["Network", "Optimal", large, "Mean excess", "Valid restarts", "CPU ms", "Speed"]
    print_table(f"Paths for {len(cases)} summaries", header, rows)


def _measure(case: Case, parameters: ChnnoParameters, seed: int) -> tuple[float, float, float]:
    started = time.process_time()
    settled = settle(case.cost, parameters, np.random.default_rng(seed))
    seconds = time.process_time() - started
    return settled.length / case.length(case.optimum) - 1, settled.valid_share, seconds


def print_quality(by_distances: dict[str, list[Case]]) -> None:
    corpora = list(dict.fromkeys(case.corpus for case in by_distances["fitted"]))
    rows = []
    for distances, cases in by_distances.items():
        found = [
            settle(case.cost, ChnnoParameters(), np.random.default_rng(seed)).path
            for seed, case in enumerate(cases)
        ]
        for name, paths in (("network", found), ("exact optimum", [case.optimum for case in cases])):
            taus = np.array([case.tau(path) for case, path in zip(cases, paths, strict=True)])
            means = [f"{taus[[case.corpus == corpus for case in cases]].mean():.3f}" for corpus in corpora]
            rows.append([f"{distances}, {name}", *means])
    print_table("Mean Kendall's τ on the same summaries", ["Weights and path", *corpora], rows)


def main(paths: Sequence[Path]) -> None:
    by_distances: dict[str, list[Case]] = {"fitted": [], "equal": []}
    for distances, case in read_cases(paths):
        by_distances[distances].append(case)
    with threadpool_limits(1):
        print_paths(by_distances["fitted"])
        print_quality(by_distances)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
