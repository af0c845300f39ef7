"""Measure how close orders are to references, for many orders at once.

Each metric takes `ranks`, an array of shape (..., N) from `relative_ranks`: where each sentence of an order
stands in the reference. Metrics compare those positions, never the sentences' ids. N is at least 2.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]

CONTINUITY_K = 4
CONTINUITY_ALPHA = 0.001


def relative_ranks(orders: ArrayLike, references: ArrayLike) -> Ints:
    """Return the reference's place for the sentence at each place of each order. Leading axes broadcast."""
    orders, references = np.asarray(orders), np.asarray(references)
    size = references.shape[-1]
    row_starts = np.arange(0, references.size, size).reshape(*references.shape[:-1], 1)
    places = np.empty(references.size, np.min_scalar_type(-size))
    places[references + row_starts] = np.arange(size, dtype=places.dtype)
    ranks: Ints = places.take(orders + row_starts)
    return ranks


def inversions(ranks: Ints) -> Ints:
    """Count the pairs that stand the wrong way round. So many swaps of neighbours give the reference."""
    by_place = np.ascontiguousarray(np.moveaxis(ranks, -1, 0))
    count = np.zeros(ranks.shape[:-1], np.intp)
    for place in range(1, len(by_place)):
        count += (by_place[:place] > by_place[place]).sum(axis=0, dtype=ranks.dtype)
    return count


def kendall_tau(ranks: Ints) -> Floats:
    """Return Kendall's τ, which is 1 - 4 x inversions / (N (N - 1))."""
    size = ranks.shape[-1]
    return np.asarray(1 - 4 * inversions(ranks) / (size * (size - 1)))


def spearman_rho(ranks: Ints) -> Floats:
    """Return Spearman's ρ, which is 1 - 6 x the sum of squared displacements / (N (N² - 1))."""
    size = ranks.shape[-1]
    return np.asarray(1 - 6 * ((ranks - np.arange(size)) ** 2).sum(axis=-1) / (size * (size**2 - 1)))


def continuity_precisions(ranks: Ints) -> Floats:
    """Return the share of runs of n sentences that the reference has too.

    The last axis of the result has n = 2 to min(4, N).
    """
    unbroken = np.diff(ranks) == 1
    precisions = []
    for _ in range(min(CONTINUITY_K, ranks.shape[-1]) - 1):
        precisions.append(unbroken.mean(axis=-1))
        unbroken = unbroken[..., 1:] & unbroken[..., :-1]
    return np.stack(precisions, axis=-1)


def average_continuity(ranks: Ints) -> Floats:
    """Return the geometric mean of (precision + α), capped at 1 (Yue et al. 2017, equation 10)."""
    logs = np.log(continuity_precisions(ranks) + CONTINUITY_ALPHA)
    return np.asarray(np.minimum(np.exp(logs.mean(axis=-1)), 1))


def position_accuracy(ranks: Ints) -> Floats:
    """Return the share of sentences that stand where the reference has them."""
    return np.asarray((ranks == np.arange(ranks.shape[-1])).mean(axis=-1))


def exact_match(ranks: Ints) -> Floats:
    return np.asarray(position_accuracy(ranks) == 1, np.float64)


def rouge_s(ranks: Ints) -> Floats:
    """Return the share of pairs of sentences that stand in the reference's order."""
    return (1 + kendall_tau(ranks)) / 2


def first_match(ranks: Ints) -> Floats:
    return np.asarray(ranks[..., 0] == 0, np.float64)


def last_match(ranks: Ints) -> Floats:
    return np.asarray(ranks[..., -1] == ranks.shape[-1] - 1, np.float64)


def lcs_ratio(ranks: Ints) -> Floats:
    """Return the share of sentences in the longest common subsequence: those that need not move."""
    by_place = np.ascontiguousarray(np.moveaxis(ranks, -1, 0))
    longest_ending_at = np.ones(by_place.shape, np.int32)
    for place in range(1, len(by_place)):
        longest_ending_at[place] += (longest_ending_at[:place] * (by_place[:place] < by_place[place])).max(0)
    return np.asarray(longest_ending_at.max(axis=0) / len(by_place))


@dataclass(frozen=True, slots=True)
class Metric:
    title: str
    function: Callable[[Ints], Floats]
    bounds: tuple[float, float] = (0, 1)


METRICS = {
    "tau": Metric("Kendall's τ", kendall_tau, (-1, 1)),
    "rho": Metric("Spearman's ρ", spearman_rho, (-1, 1)),
    "continuity": Metric("Average continuity", average_continuity),
    "exact": Metric("Exact match", exact_match),
    "position": Metric("Position accuracy", position_accuracy),
    "lcs": Metric("Longest common subsequence", lcs_ratio),
}


def canonical(orders: ArrayLike, texts: Sequence[str]) -> Ints:
    """Return the orders with identical sentences in rising order of index, so that a swap is no change."""
    orders = np.array(orders, np.intp)
    first_with: dict[str, int] = {}
    labels = np.array([first_with.setdefault(text, index) for index, text in enumerate(texts)])
    if len(first_with) < len(texts):
        places = np.argsort(labels[orders], axis=-1, kind="stable")
        np.put_along_axis(orders, places, np.argsort(labels, kind="stable"), axis=-1)
    return orders
