"""Scores of orders against references, for summaries of mixed lengths at once."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from grading.report.data import Order, StudyData
from ordering.metrics import METRICS, Floats, Ints, relative_ranks

SEED = 0
RANDOM_ORDERS = 1000

OrderPair = tuple[Order, Order]


def pair_scores(pairs: Sequence[OrderPair]) -> Floats:
    """A row for each pair of order and reference, with a column for each of `METRICS`."""
    scores = np.empty((len(pairs), len(METRICS)))
    sizes = np.array([len(order) for order, _ in pairs])
    for size in np.unique(sizes):
        rows = np.flatnonzero(sizes == size)
        both = np.array([pairs[row] for row in rows.tolist()])
        scores[rows] = _all_metrics(relative_ranks(both[:, 0], both[:, 1]))
    return scores


def mean_scores(groups: Sequence[Sequence[OrderPair]]) -> Floats:
    """The mean of `pair_scores` over each group: NaN for an empty one."""
    sizes = np.array([len(group) for group in groups], np.intp)
    means = np.full((len(groups), len(METRICS)), np.nan)
    scores, filled = pair_scores([pair for group in groups for pair in group]), sizes > 0
    means[filled] = np.add.reduceat(scores, (sizes.cumsum() - sizes)[filled]) / sizes[filled, np.newaxis]
    return means


@functools.cache
def random_scores(size: int) -> Floats:
    """What a random order scores on average. Each draw comes with its reverse, which makes τ and ρ just 0."""
    draws = np.random.default_rng(SEED).random((RANDOM_ORDERS // 2, size)).argsort(axis=1)
    return np.asarray(_all_metrics(np.concatenate([draws, draws[:, ::-1]])).mean(axis=0).round(12))


def _all_metrics(ranks: Ints) -> Floats:
    return np.column_stack([metric.function(ranks) for metric in METRICS.values()])


@dataclass(frozen=True, slots=True)
class Standard:
    """One kind of reference, and the scores against it: a row for each summary, NaN where there is none."""

    key: str
    name: str
    references: list[list[Order]]
    systems: list[Floats]
    human_name: str
    human: Floats
    random: Floats


def standards(data: StudyData) -> list[Standard]:
    """The annotators and the authors, where there are any. No ordering is scored against itself."""
    annotators = [data.references_of(summary) for summary in data.summaries]
    authors = [[summary.author] if summary.author else [] for summary in data.summaries]
    among = [list(combinations(orders, 2)) for orders in annotators]
    against_author = [
        [(order, author) for order in orders for author in own]
        for orders, own in zip(annotators, authors, strict=True)
    ]
    kinds = [
        ("annotators", "the annotators", annotators, "Another annotator", among),
        ("author", "the authors", authors, "Annotators", against_author),
    ]
    return [_standard(data, *kind) for kind in kinds if any(kind[2])]


def _standard(
    data: StudyData,
    key: str,
    name: str,
    references: list[list[Order]],
    human_name: str,
    human: list[list[OrderPair]],
) -> Standard:
    random = np.full((len(references), len(METRICS)), np.nan)
    for number, summary in enumerate(data.summaries):
        if references[number]:
            random[number] = random_scores(summary.size)
    systems = [
        against([summary.orders.get(system) for summary in data.summaries], references)
        for system in range(len(data.systems))
    ]
    return Standard(key, name, references, systems, human_name, mean_scores(human), random)


def against(orders: Sequence[Order | None], references: Sequence[Sequence[Order]]) -> Floats:
    """Each order's mean scores against its own references."""
    return mean_scores(
        [
            [(order, reference) for reference in own] if order else []
            for order, own in zip(orders, references, strict=True)
        ]
    )
