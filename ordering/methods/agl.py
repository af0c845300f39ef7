"""Order bottom-up, by joining the two segments that belong together most (Bollegala et al. 2006)."""

import math
from collections.abc import Sequence

import numpy as np

from ordering.methods import criteria
from ordering.methods.base import Method, Model, Result, Setup, Training, coefficients
from ordering.methods.linear_svm import PairExamples, SvmParameters, fit_svm
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats, Integers

# The kernel (1 + x·y)² is the dot product of these 15 products, so a linear SVM on them is the same machine.
FACTORS = ("1", "chronology", "topic", "precedence", "succession")
LEFT, RIGHT = np.triu_indices(len(FACTORS))
NAMES = [f"{FACTORS[left]} * {FACTORS[right]}" for left, right in zip(LEFT, RIGHT, strict=True)]

# A reference of n sentences has n³/6 pairs of runs. These bound them for very long ones.
LONGEST_TRAINING_RUN = 20
MOST_CUTS = 30  # of one reference, evenly spread


def _products(*values: Floats) -> Floats:
    factors = np.stack(np.broadcast_arrays(1.0, *values), axis=-1)
    return np.asarray(factors[..., LEFT] * factors[..., RIGHT] * np.where(LEFT == RIGHT, 1, np.sqrt(2)))


class _MeanBestMatch:
    """A `_MeanBestMatch` keeps one criterion's value for each pair of segments, as they are joined.

    value[A, B] is the mean over b in segment B of the largest matrix[a, b] over a in segment A.
    """

    def __init__(self, matrix: Floats) -> None:
        self.value = matrix.copy()
        self._best = matrix.copy()  # [A, b]

    def join(self, kept: int, absorbed: int, segment_of: Integers) -> None:
        """Update the values after a join. `segment_of` must already show the two segments as one."""
        self._best[kept] = np.maximum(self._best[kept], self._best[absorbed])
        sizes = np.bincount(segment_of, minlength=len(segment_of))
        self.value[:, kept] = self._best[:, segment_of == kept].mean(axis=1)
        self.value[kept] = np.bincount(segment_of, self._best[kept], len(sizes)) / np.maximum(sizes, 1)


def order(summary: SummaryAnalysis, setup: Setup[SvmParameters]) -> Result:
    """Join the two segments with the widest SVM margin until one segment is left.

    The paper's strength, P(+1), rises with the margin, so the widest margin is the strongest.
    """
    size, weights = len(summary), coefficients(setup.model, NAMES)
    chronology = criteria.chronology(summary)
    topic, precedence = _MeanBestMatch(summary.similarity), _MeanBestMatch(criteria.precedence(summary))
    succession = _MeanBestMatch(criteria.succession(summary).T)
    # A segment is known by its first sentence.
    segments = {sentence: [sentence] for sentence in range(size)}
    segment_of, last_of = np.arange(size), np.arange(size)

    def margins(a: int | Integers, b: int | Integers) -> Floats:
        values = chronology[last_of[a], b], topic.value[a, b], precedence.value[a, b], succession.value[b, a]
        return np.where(a == b, -np.inf, (_products(*values) @ weights).round(9))

    strength = np.stack([margins(a, np.arange(size)) for a in range(size)])
    while len(segments) > 1:
        kept, absorbed = divmod(int(strength.argmax()), size)
        segments[kept] += segments.pop(absorbed)
        segment_of[segments[kept]], last_of[kept] = kept, last_of[absorbed]
        for criterion in (topic, precedence, succession):
            criterion.join(kept, absorbed, segment_of)
        others = np.array(list(segments))
        strength[absorbed] = strength[:, absorbed] = -np.inf
        strength[kept, others], strength[others, kept] = margins(kept, others), margins(others, kept)
    return Result(segments.popitem()[1])


def examples(summary: SummaryAnalysis, order: Integers, parameters: SvmParameters) -> PairExamples:
    """Make examples at cuts in the reference, of each run that ends there with each that starts there."""
    chronology = criteria.chronology(summary)
    matrices = summary.similarity, criteria.precedence(summary), criteria.succession(summary)
    right, wrong = [], []
    for cut in range(1, len(order), math.ceil((len(order) - 1) / MOST_CUTS)):
        # Both lists lead away from the cut, so each run is a prefix.
        a, b = order[:cut][::-1][:LONGEST_TRAINING_RUN], order[cut:][:LONGEST_TRAINING_RUN]
        right.append(_products(chronology[a[0], b[0]], *_run_criteria(matrices, a, b)))
        wrong.append(_products(chronology[np.ix_(b, a)], *_run_criteria(matrices, b, a)))
    return PairExamples(
        *(np.concatenate([rows.reshape(-1, len(NAMES)) for rows in s]) for s in (right, wrong))
    )


def _run_criteria(matrices: Sequence[Floats], first: Integers, second: Integers) -> list[Floats]:
    """Return topic, precedence and succession for each prefix of `first` before each prefix of `second`."""
    topic, precedence, succession = (matrix[np.ix_(first, second)] for matrix in matrices)
    return [_mean_best(topic), _mean_best(precedence), _mean_best(succession.T).T]


def _mean_best(matrix: Floats) -> Floats:
    return np.maximum.accumulate(matrix, axis=0).cumsum(axis=1) / np.arange(1, matrix.shape[1] + 1)


def fit(examples: Sequence[PairExamples], parameters: SvmParameters) -> Model:
    return fit_svm(examples, NAMES, parameters.c)


METHOD = Method(
    title="Bottom-up",
    description="Joins the two segments that an SVM finds closest, until one is left (Bollegala 2006).",
    order=order,
    parameters=SvmParameters,
    training=Training(examples, fit),
)
