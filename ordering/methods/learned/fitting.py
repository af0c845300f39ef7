"""Fitting the model by penalised maximum likelihood.

A feature has one weight for summaries with sources, and one for bare sentences, whose wording has to say it
all. Extracts follow their sources more closely than abstracts do, so a feature of pairs has a third weight,
which is added to the first in proportion to the share of verbatim sentences.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordering.corpus import DocumentSet
from ordering.methods.base import Model, Parameters
from ordering.methods.learned.features import gather_evidence
from ordering.methods.learned.model import choices, is_of_pairs
from ordering.text.analysis import SetAnalysis, SummaryAnalysis
from ordering.text.vectors import Floats, Integers

IN_EXTRACTS = "in extracts, "
WITHOUT_SOURCES = "without sources, "

# Ridge penalties, on features scaled to unit variance among the candidates of a step.
SENTENCE_PENALTY = 300.0
PAIR_PENALTY = 150.0
EXTRACT_PENALTY = 300.0


@dataclass(frozen=True)
class Example:
    """One reference. Each of its steps is [candidate, feature], and the first candidate was chosen."""

    names: list[str]
    steps: list[NDArray[np.float32]]
    verbatim: float


class Examples(NamedTuple):
    with_sources: Example | None
    without_sources: Example


def weights_for(model: Model, summary: SummaryAnalysis) -> Model:
    """The weight of each feature for this summary."""
    names = [name for name in model if not name.startswith((IN_EXTRACTS, WITHOUT_SOURCES))]
    if not _has_sources(summary):
        return {name: model[WITHOUT_SOURCES + name] for name in names}
    verbatim = summary.alignment.verbatim.mean()
    return {name: model[name] + verbatim * model.get(IN_EXTRACTS + name, 0) for name in names}


def _has_sources(summary: SummaryAnalysis) -> bool:
    return bool((summary.alignment.source >= 0).any())


def examples(summary: SummaryAnalysis, order: Integers, parameters: Parameters) -> Examples:
    bare = SetAnalysis(DocumentSet(summary.sources.id), summary.language).analyse(summary.sentences)
    return Examples(_example(summary, order) if _has_sources(summary) else None, _example(bare, order))


def _example(summary: SummaryAnalysis, order: Integers) -> Example:
    evidence = gather_evidence(summary)
    return Example(evidence.names(), choices(evidence, order.tolist()), summary.alignment.verbatim.mean())


def fit(examples: Sequence[Examples], parameters: Parameters) -> Model:
    bare = [each.without_sources for each in examples]
    shared, in_extracts = _fit_weights([each.with_sources for each in examples if each.with_sources] or bare)
    by_prefix = {"": shared, IN_EXTRACTS: in_extracts, WITHOUT_SOURCES: _fit_weights(bare)[0]}
    return {
        prefix + name: weight
        for prefix, weights in by_prefix.items()
        for name, weight in zip(bare[0].names, weights, strict=True)
        if prefix != IN_EXTRACTS or is_of_pairs(name)
    }


def _fit_weights(examples: Sequence[Example]) -> Floats:
    """Two rows: the shared weights, and those added in extracts."""
    from scipy.optimize import minimize

    steps = [step for example in examples for step in example.steps]
    sizes = np.array([len(step) for step in steps])
    chosen = sizes.cumsum() - sizes
    rows = np.concatenate([step - step.mean(axis=0, dtype=float) for step in steps])
    verbatim = np.repeat([example.verbatim for example in examples for _ in example.steps], sizes)
    # With these units the penalty is half the sum of squares, and the problem is well conditioned.
    spread = np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows))
    penalties = [
        (PAIR_PENALTY, EXTRACT_PENALTY) if is_of_pairs(name) else (SENTENCE_PENALTY, np.inf)
        for name in examples[0].names
    ]
    units = np.where(spread > 1e-6, 1 / (spread + 1e-3), 0) / np.sqrt(penalties).T

    def loss(point: Floats) -> tuple[float, Floats]:
        shared, extra = point.reshape(units.shape) * units
        scores = rows @ shared + verbatim * (rows @ extra)
        totals = np.logaddexp.reduceat(scores, chosen)
        surplus = np.exp(scores - np.repeat(totals, sizes))
        surplus[chosen] -= 1
        gradient = np.stack([surplus @ rows, (surplus * verbatim) @ rows]) * units
        return (totals - scores[chosen]).sum() + point @ point / 2, gradient.ravel() + point

    options = {"ftol": 0, "gtol": 1e-4, "maxcor": 30}
    best = minimize(loss, np.zeros(units.size), jac=True, method="L-BFGS-B", options=options).x
    return np.asarray(best.reshape(units.shape) * units)
