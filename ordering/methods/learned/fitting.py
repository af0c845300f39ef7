"""Fit the model by penalised maximum likelihood.

A feature has one weight for summaries with sources, and one for bare sentences, whose wording has to say it
all. To each of these a second weight is added, in proportion to a share. With sources, that is the share of
verbatim sentences, since extracts follow their sources more closely than abstracts do. Without them, it is
how unlike news the text reads.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ordering.corpus import DocumentSet
from ordering.methods.base import Model, Parameters
from ordering.methods.learned.features import gather_evidence
from ordering.methods.learned.model import Evidence, choices, is_of_pairs
from ordering.methods.learned.phrases import phrasing
from ordering.methods.seen import probe_fold
from ordering.text.analysis import SetAnalysis, SummaryAnalysis
from ordering.text.vectors import Floats, Integers

Gather: TypeAlias = Callable[[SummaryAnalysis, int], Evidence]  # given the fold of the probes

# The prefixes of the names of a feature's first and second weights.
WITH_SOURCES = "", "in extracts, "
WITHOUT_SOURCES = "without sources, ", "outside news, "

# Ridge penalties on the first and second weights, for features of unit variance among a step's candidates.
SENTENCE_PENALTIES = 300.0, 300.0
PAIR_PENALTIES = 150.0, 300.0
PROBE_PENALTIES = 20.0, 50.0


@dataclass(frozen=True)
class Example:
    """An `Example` holds one reference's choices: each step's candidates in turn, the chosen one first."""

    names: list[str]
    rows: NDArray[np.float32]  # [candidate, feature], less the mean of the step
    sizes: list[int]  # of the steps
    share: float


class Examples(NamedTuple):
    with_sources: Example | None
    without_sources: Example


def weights_for(model: Model, summary: SummaryAnalysis, fold: int) -> Model:
    """Return the weight of each feature for this summary."""
    first, second = WITH_SOURCES if _has_sources(summary) else WITHOUT_SOURCES
    names = [name for name in model if not name.startswith((WITH_SOURCES[1], *WITHOUT_SOURCES))]
    share = _share(summary, fold)
    return {name: model.get(first + name, 0) + share * model.get(second + name, 0) for name in names}


def _has_sources(summary: SummaryAnalysis) -> bool:
    return bool((summary.alignment.source >= 0).any())


def _share(summary: SummaryAnalysis, fold: int) -> float:
    if _has_sources(summary):
        return float(summary.alignment.verbatim.mean())
    return phrasing(summary, fold).outside_news


def examples(
    summary: SummaryAnalysis, order: Integers, parameters: Parameters, gather: Gather = gather_evidence
) -> Examples:
    fold = probe_fold(summary)

    def example(analysis: SummaryAnalysis) -> Example:
        evidence = gather(analysis, fold)
        steps = choices(evidence, order.tolist())
        rows = np.concatenate([step - step.mean(axis=0, dtype=float) for step in steps], dtype=np.float32)
        names = list(map(sys.intern, evidence.names()))
        return Example(names, rows, list(map(len, steps)), _share(analysis, fold))

    bare = SetAnalysis(DocumentSet(summary.sources.id), summary.language).analyse(summary.sentences)
    return Examples(example(summary) if _has_sources(summary) else None, example(bare))


def fit(examples: Sequence[Examples], parameters: Parameters) -> Model:
    bare = [each.without_sources for each in examples]
    sourced = [each.with_sources for each in examples if each.with_sources]
    with_sources = _fit_weights(sourced or [replace(each, share=0) for each in bare], in_extracts=True)
    return {
        prefix + name: weight
        for prefix, weights in zip(
            (*WITH_SOURCES, *WITHOUT_SOURCES), (*with_sources, *_fit_weights(bare)), strict=True
        )
        for name, weight in zip(bare[0].names, weights, strict=True)
        if prefix != WITH_SOURCES[1] or _differs_in_extracts(name)
    }


def _is_probe(name: str) -> bool:
    return ": probe of " in name


def _differs_in_extracts(name: str) -> bool:
    return is_of_pairs(name) or _is_probe(name)


def _penalties(name: str, in_extracts: bool) -> tuple[float, float]:
    kind = PROBE_PENALTIES if _is_probe(name) else PAIR_PENALTIES if is_of_pairs(name) else SENTENCE_PENALTIES
    return (kind[0], np.inf) if in_extracts and not _differs_in_extracts(name) else kind


def _fit_weights(examples: Sequence[Example], *, in_extracts: bool = False) -> Floats:
    """Fit the features' first and second weights, and return them as two rows."""
    from scipy.optimize import minimize

    sizes = np.concatenate([example.sizes for example in examples])
    chosen = sizes.cumsum() - sizes
    share = np.concatenate([np.full(len(example.rows), example.share) for example in examples])
    spread = np.sqrt(sum(np.square(each.rows, dtype=float).sum(axis=0) for each in examples) / len(share))
    varies = spread > 1e-6  # without sources, half of the features do not
    rows = np.concatenate([example.rows[:, varies] for example in examples], dtype=float)
    # With these units the penalty is half the sum of squares, and the problem is well conditioned.
    penalties = np.array([_penalties(name, in_extracts) for name in examples[0].names])
    units = 1 / (spread[varies] + 1e-3) / np.sqrt(penalties[varies]).T

    def loss(point: Floats) -> tuple[float, Floats]:
        first, second = point.reshape(units.shape) * units
        scores = rows @ first + share * (rows @ second)
        totals = np.logaddexp.reduceat(scores, chosen)
        surplus = np.exp(scores - np.repeat(totals, sizes))
        surplus[chosen] -= 1
        gradient = np.stack([surplus @ rows, (surplus * share) @ rows]) * units
        return (totals - scores[chosen]).sum() + point @ point / 2, gradient.ravel() + point

    weights = np.zeros(penalties.T.shape)
    if varies.any():
        options = {"ftol": 1e-9, "gtol": 1e-4, "maxcor": 30}
        best = minimize(loss, np.zeros(units.size), jac=True, method="L-BFGS-B", options=options).x
        weights[:, varies] = best.reshape(units.shape) * units
    return weights
