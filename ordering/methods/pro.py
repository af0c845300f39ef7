"""Order chronologically, and improve that by the precedence relation (Okazaki, Matsuo and Ishizuka 2004)."""

import numpy as np
from pydantic import Field

from ordering.methods.base import Method, Parameters, Result, Setup
from ordering.methods.criteria import chronological_order
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats, cosines, pooled, unit_rows


class PrecedenceParameters(Parameters):
    topic_distance: float = Field(
        default=0.3,
        ge=0,
        le=1,
        title="Topic distance",
        description="Documents that are closer than this (1 − cosine) share a topic.",
    )


def order(summary: SummaryAnalysis, setup: Setup[PrecedenceParameters]) -> Result:
    topic_of = _topics(summary, setup.parameters.topic_distance)
    topics: dict[int, list[int]] = {}
    for sentence in chronological_order(summary, setup.random):
        topics.setdefault(topic_of[sentence], []).append(sentence)
    background = _Background(summary)
    groups = [background.put_first(sentences) for sentences in topics.values()]
    return Result([sentence for group in groups for sentence in group], groups={"topics": groups})


def _topics(summary: SummaryAnalysis, distance: float) -> list[int]:
    """Return the single-link cluster of each sentence's document. Sentences with no document share one."""
    from scipy.sparse import csr_array, vstack
    from scipy.sparse.csgraph import connected_components

    # Plain counts: under TF-IDF hardly any two articles are this close, and the method would equal CO.
    vectors = unit_rows(summary.sources.space.counts(summary.sources.document_terms))
    # Some rows at a time: the cosines of 5,000 documents with each other would take 600 MB.
    blocks = (vectors[start : start + 250] for start in range(0, max(vectors.shape[0], 1), 250))
    close = vstack([csr_array(1 - cosines(block, vectors) < distance) for block in blocks])
    _, clusters = connected_components(close, directed=False)
    return [int(cluster) for cluster in np.append(clusters, np.int32(-1))[summary.alignment.document]]


class _Background:
    """A `_Background` knows which sentences supply what comes before each sentence in its document."""

    def __init__(self, summary: SummaryAnalysis) -> None:
        sources, alignment = summary.sources, summary.alignment
        before = (sources.document_of == alignment.document[:, None]) & (
            np.arange(len(sources.sentences)) < alignment.source[:, None]
        )
        self.is_lead = ~before.any(axis=1)
        self.supplied = cosines(pooled(sources.vectors, before), summary.vectors)
        self.similarity = summary.similarity

    def put_first(self, sentences: list[int]) -> list[int]:
        """Return the sentences in the given order, but each after those that supply its background."""
        placed: list[int] = []
        left = list(sentences)
        while left:
            path = _cheapest_path(1 - self.supplied[np.ix_(left, left)], self._cost_to(placed)[left])
            placed += [left[step] for step in reversed(path)]
            left = [sentence for step, sentence in enumerate(left) if step not in path]
        return placed

    def _cost_to(self, placed: list[int]) -> Floats:
        """Return 1 − the cosine of each background with the placed sentences, pooled. A lead costs 0."""
        length = np.sqrt(self.similarity[np.ix_(placed, placed)].sum()) or 1
        return np.where(self.is_lead, 0, 1 - self.supplied[:, placed].sum(axis=1) / length)


def _cheapest_path(steps: Floats, exits: Floats) -> list[int]:
    """Find the cheapest path from node 0 to an exit (Dijkstra). On a tie, the exit reached first wins."""
    cost, previous = steps[0].copy(), np.zeros(len(steps), dtype=int)
    is_open = np.arange(len(steps)) > 0
    end, least = 0, exits[0]
    while (reachable := np.flatnonzero(is_open & (cost < least))).size:
        node = int(reachable[cost[reachable].argmin()])
        is_open[node] = False
        if cost[node] + exits[node] < least - 1e-9:
            end, least = node, cost[node] + exits[node]
        closer = is_open & (cost[node] + steps[node] < cost)
        cost[closer], previous[closer] = cost[node] + steps[node, closer], node
    backwards = [end]
    while backwards[-1]:
        backwards.append(int(previous[backwards[-1]]))
    return backwards[::-1]


METHOD = Method(
    title="Precedence relation",
    description="Chronological within each topic, but a sentence's background comes first (Okazaki 2004).",
    order=order,
    parameters=PrecedenceParameters,
)
