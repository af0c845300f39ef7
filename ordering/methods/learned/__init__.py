"""Our own method draws many orders from a model of writers, and gives the one that agrees most with them."""

import numpy as np
from pydantic import Field

from ordering.methods.base import Method, Parameters, Result, Setup, Training
from ordering.methods.criteria import chronology
from ordering.methods.learned.features import gather_evidence
from ordering.methods.learned.fitting import Gather, examples, fit, weights_for
from ordering.methods.learned.model import sample_orders
from ordering.methods.learned.numbering import Numbering
from ordering.search import best_order
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats, Integers

CHRONOLOGY_VOTE = 0.25
STATED_VOTE = 1e6  # more than a move can gain otherwise


class LearnedParameters(Parameters):
    continuity: float = Field(
        default=0.5,
        ge=0,
        le=100,
        title="Continuity",
        description="How much the right neighbours count. At 0, only the expected Kendall's τ does.",
    )


def order(
    summary: SummaryAnalysis, setup: Setup[LearnedParameters], gather: Gather = gather_evidence
) -> Result:
    numbering = Numbering(summary)
    summary, size, stated = numbering.unlabelled, len(summary), numbering.before
    evidence, weights = gather(summary, setup.probe_fold), weights_for(setup.model, summary, setup.probe_fold)
    count = int(np.clip(30_000 // size, 50, 3000))
    before, adjacent = _shares(sample_orders(evidence, weights, count, setup.random, stated))
    # Drafts that stray from chronology once tend to stray further, which many writers of extracts do not.
    votes = before + CHRONOLOGY_VOTE * summary.alignment.verbatim.mean() * chronology(summary)
    votes += STATED_VOTE * stated
    # Pairs outnumber neighbours more as a text grows. In a short one, τ alone keeps most neighbours together.
    best = best_order(votes, adjacent * setup.parameters.continuity * max(size - 5, 0.5))
    best = numbering.kept_together(best, votes)
    agreement = before[np.ix_(best, best)][np.triu_indices(size, 1)].mean()
    return Result(best, {"expected_tau": round(float(2 * agreement - 1), 3)})


def _shares(orders: Integers) -> tuple[Floats, Floats]:
    """Return the shares of the orders that have a anywhere before b, and a just before b, at [a, b]."""
    count, size = orders.shape
    places = orders.argsort(axis=1)
    before = np.stack([(places[:, [sentence]] < places).mean(axis=0) for sentence in range(size)])
    neighbours = np.bincount((orders[:, :-1] * size + orders[:, 1:]).ravel(), minlength=size**2)
    return before, neighbours.reshape(size, size) / count


METHOD: Method[LearnedParameters] = Method(
    title="Learned",
    description="A model of how people pick each next sentence, from its wording and from the sources.",
    order=order,
    parameters=LearnedParameters,
    training=Training(examples, fit),
    needs_sources=False,
    probes="probe of phrases",
    version="3",
    earlier_versions=("1", "2"),
)
