"""Score orders against references, for summaries of mixed lengths at once.

Identical sentences can change places unseen, so pass the orders of such a summary through `canonical` first.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import METRICS, Floats, Metric, relative_ranks

Order = Sequence[int]
OrderPair = tuple[Order, Order]
Metrics = Mapping[str, Metric]


def pair_scores(pairs: Sequence[OrderPair], metrics: Metrics = METRICS) -> Floats:
    """Return a row for each order and its reference, and a column for each metric. One sentence gives NaN."""
    scores = np.full((len(pairs), len(metrics)), np.nan)
    sizes = np.array([len(order) for order, _ in pairs])
    for size in np.unique(sizes[sizes > 1]):
        rows = np.flatnonzero(sizes == size)
        both = np.array([pairs[row] for row in rows.tolist()])
        ranks = relative_ranks(both[:, 0], both[:, 1])
        scores[rows] = np.column_stack([metric.function(ranks) for metric in metrics.values()])
    return scores


def mean_scores(groups: Sequence[Sequence[OrderPair]], metrics: Metrics = METRICS) -> Floats:
    """Return the mean of `pair_scores` over each group, or NaN for an empty group."""
    sizes = np.array([len(group) for group in groups], np.intp)
    means = np.full((len(groups), len(metrics)), np.nan)
    scores, filled = pair_scores([pair for group in groups for pair in group], metrics), sizes > 0
    means[filled] = np.add.reduceat(scores, (sizes.cumsum() - sizes)[filled]) / sizes[filled, np.newaxis]
    return means


def against(
    orders: Sequence[Order | None], references: Sequence[Sequence[Order]], metrics: Metrics = METRICS
) -> Floats:
    """Return each order's mean scores against its own references, or NaN where either is missing."""
    groups = [
        [(order, reference) for reference in own] if order else []
        for order, own in zip(orders, references, strict=True)
    ]
    return mean_scores(groups, metrics)


def means_by_set(scores: ArrayLike, sets: ArrayLike, metrics: Metrics = METRICS) -> list[Estimate]:
    """Return the mean of each metric's column of scores, with its interval by set."""
    columns = np.reshape(scores, (-1, len(metrics))).T
    return [
        mean_by_set(column, sets, bounds=metric.bounds)
        for column, metric in zip(columns, metrics.values(), strict=True)
    ]
