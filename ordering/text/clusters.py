"""Group sentences by their similarity."""

from typing import Literal

import numpy as np

from ordering.text.vectors import Floats


def clusters(similarity: Floats, threshold: float, link: Literal["single", "average"]) -> list[list[int]]:
    """Return agglomerative clusters of indices, joined down to the threshold and listed by first member."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(similarity) < 2:
        return [[index] for index in range(len(similarity))]
    tree = linkage(np.maximum(1 - squareform(similarity, checks=False), 0), link)
    members: dict[int, list[int]] = {}
    for index, label in enumerate(fcluster(tree, 1 - threshold + 1e-9, "distance")):
        members.setdefault(label, []).append(index)
    return list(members.values())
