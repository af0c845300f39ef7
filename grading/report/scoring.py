"""Score a study's orderings against annotators, authors and chance."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from grading.measures.data import Order, StudyData
from ordering.metrics import METRICS, Floats
from ordering.scoring import OrderPair, against, mean_scores

SEED = 0
RANDOM_ORDERS = 1000


@functools.cache
def random_scores(size: int) -> Floats:
    """Return what a random order scores on average.

    Each draw comes with its reverse, which makes τ and ρ exactly 0.
    """
    draws = np.random.default_rng(SEED).random((RANDOM_ORDERS // 2, size)).argsort(axis=1)
    ranks = np.concatenate([draws, draws[:, ::-1]])
    return np.array([metric.function(ranks).mean() for metric in METRICS.values()]).round(12)


@dataclass(frozen=True, slots=True)
class Standard:
    """A `Standard` is one kind of reference, with the scores against it.

    Each array of scores has a row for each summary, with NaN where there is no score.
    """

    key: str
    name: str
    references: list[list[Order]]
    systems: list[Floats]
    human_name: str
    human: Floats
    random: Floats


def standards(data: StudyData) -> list[Standard]:
    """Score against the annotators and the authors, if there are any. No order is scored against itself."""
    if not data.annotated and not data.summaries_with("author"):
        return []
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
    human: Sequence[Sequence[OrderPair]],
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
