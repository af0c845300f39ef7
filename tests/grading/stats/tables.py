"""Ratings written as a matrix of items by judges, with None for a gap."""

import numpy as np

from grading.stats.agreement import agreement_by_set, level_counts
from grading.stats.correlation import intraclass_by_set


def long_form(matrix, scale):
    cells = [
        (item, judge, scale.index(value))
        for item, row in enumerate(matrix)
        for judge, value in enumerate(row)
        if value is not None
    ]
    return np.array(cells, np.intp).reshape(-1, 3).T


def counts_of(matrix, scale):
    items, _, levels = long_form(matrix, scale)
    return level_counts(items, levels, item_count=len(matrix), level_count=len(scale))


def coefficients_of(matrix, scale, sets=None):
    sets = np.arange(len(matrix)) if sets is None else np.array(sets)
    return agreement_by_set(counts_of(matrix, scale), sets) | intraclass_by_set(
        *long_form(matrix, scale), sets
    )
