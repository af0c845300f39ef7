"""The statistics' CPU time beside their peers', on the same seeded data. Both sides must get the same answer.

Run: python -m benchmarks.statistics
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import combinations

import krippendorff
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.tables import print_table
from grading.stats.agreement import Counts, agreement_by_set, coincidences, krippendorff_alpha, level_counts
from grading.stats.jackknife import coefficient
from ordering.metrics import Floats, Ints, kendall_tau, relative_ranks

LEVELS, GRADES_PER_ITEM = 4, 3
rng = np.random.default_rng(0)


def side_by_side(
    task: str, peer: Callable[[], ArrayLike], ours: Callable[[], ArrayLike], target: int
) -> list[str]:
    """The best of five turns each."""
    np.testing.assert_allclose(np.asarray(ours()), np.asarray(peer()), atol=1e-9)
    theirs, own = np.min([[seconds(peer), seconds(ours)] for _ in range(5)], axis=0)
    return [task, f"{1000 * theirs:.1f}", f"{1000 * own:.1f}", f"{theirs / own:.1f}×", f"{target}×"]


def seconds(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def graded(item_count: int) -> tuple[Ints, Ints]:
    items = np.repeat(np.arange(item_count), GRADES_PER_ITEM)
    opinions = rng.normal(rng.normal(1.5, 0.8, item_count)[items], 0.6)
    return items, np.clip(opinions.round(), 0, LEVELS - 1).astype(np.intp)


def peer_alpha(counts: Counts) -> float:
    return float(krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal"))


def alpha() -> list[list[str]]:
    """The peer is always handed its counts. In the second row, ours must first count them from rows."""
    items, levels = graded(100_000)

    def count() -> Counts:
        return level_counts(items, levels, item_count=100_000, level_count=LEVELS)

    counts = np.ascontiguousarray(count())
    tasks = {"from the same counts": lambda: counts, "counting included": count}
    return [
        side_by_side(
            f"Ordinal α of 100,000 items, {name}; `krippendorff` from counts",
            lambda: peer_alpha(counts),
            partial(own_alpha, source),
            target=10,
        )
        for name, source in tasks.items()
    ]


def own_alpha(counts: Callable[[], Counts]) -> Floats:
    return krippendorff_alpha(coincidences(counts()), "ordinal")


def alpha_interval() -> list[str]:
    """Ours finds six more coefficients, and their intervals, on the way."""
    items, levels = graded(10_000)
    counts = level_counts(items, levels, item_count=10_000, level_count=LEVELS)
    sets = np.arange(10_000) // 10

    def loop() -> list[float]:
        values = [peer_alpha(counts), *(peer_alpha(counts[sets != left_out]) for left_out in range(1000))]
        found = coefficient(np.array(values), np.bincount(sets), "")
        return [found.low or 0, found.high or 0]

    def ours() -> list[float]:
        found = agreement_by_set(counts, sets)["krippendorff_alpha_ordinal"]
        return [found.low or 0, found.high or 0]

    return side_by_side(
        "Its interval, 10,000 items in 1,000 sets; a loop over `krippendorff`", loop, ours, target=25
    )


def plain_tau(order: list[int], reference: list[int]) -> float:
    place = {sentence: number for number, sentence in enumerate(reference)}
    wrong = sum(first > second for first, second in combinations([place[sentence] for sentence in order], 2))
    return 1 - 4 * wrong / (len(order) * (len(order) - 1))


def tau() -> list[str]:
    orders, references = rng.random((2, 100_000, 12)).argsort()
    pairs = list(zip(orders.tolist(), references.tolist(), strict=True))
    return side_by_side(
        "τ of 100,000 pairs of 12 sentences; plain Python",
        lambda: [plain_tau(*pair) for pair in pairs],
        lambda: kendall_tau(relative_ranks(orders, references)),
        target=25,
    )


def main() -> None:
    header = ["Task; peer", "Peer, ms", "Seriatim, ms", "Ratio", "Target"]
    print_table("Statistics, in CPU time", header, [*alpha(), alpha_interval(), tau()])


if __name__ == "__main__":
    main()
