"""Fit the support vector machine that `agl` and `svm` share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from ordering.methods.base import Model, Parameters
from ordering.text.vectors import Floats


class SvmParameters(Parameters):
    training_only = frozenset({"c"})

    c: float = Field(
        default=0.1,
        gt=0,
        le=1000,
        title="C",
        description="The SVM's cost of a training error. It acts only when the method is trained.",
    )


class PairExamples(NamedTuple):
    """`PairExamples` are rows of features, of pairs in a reference's order and of the same pairs reversed."""

    right: Floats
    wrong: Floats


def fit_svm(examples: Sequence[PairExamples], names: Sequence[str], c: float) -> Model:
    """Fit a coefficient for each named column. The bias is one of them: a column of ones.

    The loss is the squared hinge. Under the plain hinge, the three-valued chronology criterion puts nearly
    every pair exactly on a margin, and all other criteria get a weight of 0.
    """
    from sklearn.svm import LinearSVC

    right, wrong = (np.concatenate(rows) for rows in zip(*examples, strict=True))
    machine = LinearSVC(C=c, fit_intercept=False, dual=False, tol=1e-8)
    machine.fit(np.concatenate([right, wrong]), np.repeat([1, -1], len(right)))
    return dict(zip(names, machine.coef_[0], strict=True))
