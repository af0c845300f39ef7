"""Compute CHNNO's directed distance, which the paper leaves undefined, from its three factors.

Majority order, time and topical relevance first give each theme a place in the text. A step from one theme to
another is then long if it goes far or backwards, and short if the two are alike or follow on in a document.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordering.methods.base import Model, coefficients
from ordering.methods.criteria import chronology, precedence
from ordering.methods.hopfield import PathCost
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats, Integers

# Extracts follow their documents far more closely than abstracts do, so each kind has its own weights.
KINDS = ("extract", "abstract")
PLACE_FACTORS = ("majority", "background", "published", "same_document", "reported", "central", "lead")
PLACE_WEIGHTS = [f"{factor}.{kind}" for factor in PLACE_FACTORS for kind in KINDS]
STEP_WEIGHTS = ["gap", "backwards", "unlike", *(f"not_next.{kind}" for kind in KINDS)]
EQUAL_WEIGHTS = dict.fromkeys([*PLACE_WEIGHTS, *STEP_WEIGHTS], 1.0)


@dataclass(frozen=True)
class DistanceEvidence:
    """`DistanceEvidence` holds the factors of the distance between sentences or themes, at [a, b, factor]."""

    before: Floats  # that a belongs before b, from -1 to 1, by PLACE_WEIGHTS
    apart: Floats  # that b does not follow on from a, from 0 to 1, by the last of STEP_WEIGHTS

    def in_order(self, order: Integers) -> "DistanceEvidence":
        return DistanceEvidence(self.before[np.ix_(order, order)], self.apart[np.ix_(order, order)])

    def by_theme(self, themes: list[list[int]]) -> "DistanceEvidence":
        """Average the evidence over the sentences of each two themes."""
        shares = np.zeros((len(themes), len(self.before)))
        for row, theme in enumerate(themes):
            shares[row, theme] = 1 / len(theme)
        before, apart = (shares @ np.moveaxis(part, -1, 0) @ shares.T for part in (self.before, self.apart))
        return DistanceEvidence(np.moveaxis(before, 0, -1), np.moveaxis(apart, 0, -1))


def gather_evidence(summary: SummaryAnalysis) -> DistanceEvidence:
    verbatim = summary.alignment.verbatim.mean()
    kinds = (verbatim, 1 - verbatim)
    same_document = summary.alignment.document[:, None] == summary.alignment.document
    earlier, background = 2 * chronology(summary) - 1, precedence(summary)
    coverage, position = _coverage(summary)
    similarity = summary.source_similarity
    factors = {
        "majority": _weighted_majority(coverage, position),
        "background": background - background.T,
        "published": earlier * ~same_document,
        "same_document": earlier * same_document,
        "reported": _lead_of(np.maximum.accumulate(coverage, axis=1).sum(axis=1)),
        "central": _lead_of(similarity.sum(axis=1)),
        "lead": _lead_of(similarity[:, summary.sources.position_of == 0].sum(axis=1)),
    }
    later_in_document = (factors["same_document"] > 0).astype(float)
    not_next = 1 - later_in_document * (later_in_document @ later_in_document == 0)
    return DistanceEvidence(
        before=np.stack([factors[name] * share for name in PLACE_FACTORS for share in kinds], axis=-1),
        apart=np.stack([1 - summary.similarity, *(not_next * share for share in kinds)], axis=-1),
    )


def _coverage(summary: SummaryAnalysis) -> tuple[Floats, Floats]:
    """Return how fully (0 to 1) each document reports each sentence, and where, at [sentence, document]."""
    best, position = np.zeros((2, len(summary), len(summary.sources.documents)))
    for document, (start, end) in enumerate(itertools.pairwise(summary.sources.starts)):
        if end > start:
            within = summary.source_similarity[:, start:end]
            best[:, document], position[:, document] = within.max(axis=1), within.argmax(axis=1)
    return (best / best.max(axis=1, keepdims=True, initial=1e-9)) ** 2, position


def _weighted_majority(coverage: Floats, position: Floats) -> Floats:
    """Let each document vote on two sentences' order, as far as it reports both. Half a vote abstains."""
    margin = np.zeros((len(coverage), len(coverage)))
    for share, place in zip(coverage.T, position.T, strict=True):
        margin += share[:, None] * share * np.sign(place - place[:, None])
    return np.asarray(margin / (coverage @ coverage.T + 0.5))


def _lead_of(scores: Floats) -> Floats:
    return np.asarray((scores[:, None] - scores) / scores.max(initial=1e-9))


def _step_factors(evidence: DistanceEvidence, model: Model) -> tuple[Floats, Floats]:
    """Return each theme's expected place, and the factors of STEP_WEIGHTS for each step at [a, b, factor]."""
    is_before = (1 + np.tanh(evidence.before @ coefficients(model, PLACE_WEIGHTS) / 2)) / 2
    places = is_before.sum(axis=0) / np.sqrt(len(is_before))
    return places, np.dstack([np.abs(places - places[:, None]), is_before.T, evidence.apart])


def path_cost(evidence: DistanceEvidence, model: Model, overall_weight: float) -> PathCost:
    """Return the distances, scaled to run from 0 to 1. To start late or to end early costs as a gap does."""
    places, factors = _step_factors(evidence, model)
    weights = coefficients(model, STEP_WEIGHTS)
    weights[0] *= overall_weight
    between = factors @ weights
    is_step = ~np.eye(len(places), dtype=bool)
    between = np.where(is_step, between - between.min(where=is_step, initial=np.inf), 0)
    first, last = (ends - ends.min() for ends in (weights[0] * places, -weights[0] * places))
    scale = max(between.max(), first.max(), 1e-9)
    return PathCost(between / scale, first / scale, last / scale)


def fit_distances(references: Sequence[DistanceEvidence]) -> Model:
    """Fit two logistic regressions to people's orders: which sentence comes first, then which comes next."""
    pairs = [evidence.before[np.triu_indices(len(evidence.before), 1)] for evidence in references]
    both_ways = [np.concatenate([rows, -rows]) for rows in pairs]
    model = _regress(PLACE_WEIGHTS, both_ways, [np.repeat([1, 0], len(rows)) for rows in pairs])
    is_step = [~np.eye(len(evidence.before), dtype=bool) for evidence in references]
    steps = [_step_factors(evidence, model)[1][at] for evidence, at in zip(references, is_step, strict=True)]
    not_taken = [1 - np.eye(len(at), k=1)[at] for at in is_step]
    return model | _regress(STEP_WEIGHTS, steps, not_taken)


def _regress(names: list[str], rows: Sequence[Floats], labels: Sequence[Floats | Integers]) -> Model:
    from sklearn.linear_model import LogisticRegression

    # A reference counts the same however long it is.
    weights = np.concatenate([np.full(len(part), 10 / len(part)) for part in rows])
    regression = LogisticRegression(tol=1e-8, solver="newton-cholesky")
    regression.fit(np.concatenate(rows), np.concatenate(labels), weights)
    return dict(zip(names, regression.coef_[0].tolist(), strict=True))
