"""What a study's orderings are scored against: annotators, authors and chance."""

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
    """What a random order scores on average. Each draw comes with its reverse, which makes τ and ρ just 0."""
    draws = np.random.default_rng(SEED).random((RANDOM_ORDERS // 2, size)).argsort(axis=1)
    ranks = np.concatenate([draws, draws[:, ::-1]])
    return np.array([metric.function(ranks).mean() for metric in METRICS.values()]).round(12)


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
