"""Write kernels out as features, so that a linear SVM on those features is the kernel machine.

That keeps a model to a few named numbers, and training linear in the number of pairs.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from ordering.text.vectors import Floats

Kernel = Literal["linear", "polynomial", "rbf"]

# The polynomial kernel is (1 + γ x·y)³. The RBF kernel, exp(−γ |x − y|²), is a power series, which is cut
# where its error for criteria between 0 and 1 is under 0.001. γ is 1 / the number of criteria, as in LIBSVM.
DEGREES = {"polynomial": 3, "rbf": 4}


def feature_names(criteria: Sequence[str], kernel: Kernel) -> list[str]:
    if kernel == "linear":
        return ["bias", *criteria]
    products = _products(len(criteria), kernel)
    return ["bias", *(f"{kernel}: {' * '.join(criteria[i] for i in each) or 1}" for each in products)]


def kernel_features(values: Floats, kernel: Kernel) -> Floats:
    """Return a bias, then features whose dot product is the kernel. The criteria are on the last axis."""
    bias, count = np.ones((*values.shape[:-1], 1)), values.shape[-1]
    if kernel == "linear":
        return np.concatenate([bias, values], axis=-1)
    gamma, envelope = 1 / count, bias
    if kernel == "rbf":
        values = values - 0.5  # Distances stay the same, and the series converges sooner.
        envelope = np.exp(-gamma * (values**2).sum(axis=-1, keepdims=True))
    features = []
    for product in _products(count, kernel):
        degree = len(product)
        scale = 2**degree if kernel == "rbf" else math.perm(DEGREES[kernel], degree)
        weight = scale * gamma**degree / math.prod(map(math.factorial, Counter(product).values()))
        features.append(math.sqrt(weight) * values[..., list(product)].prod(axis=-1))
    return np.concatenate([bias, envelope * np.stack(features, axis=-1)], axis=-1)


def _products(count: int, kernel: Kernel) -> list[tuple[int, ...]]:
    degrees = range(DEGREES[kernel] + 1)
    return [each for degree in degrees for each in combinations_with_replacement(range(count), degree)]
