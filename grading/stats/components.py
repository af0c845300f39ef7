"""Estimate where the variance of a difference between two systems comes from, by the method of moments.

Half the mean squared distance between two margins is the variance of whatever they do not share. So the
margins of one summary measure tastes and noise, and the margins of one judge measure all but tastes.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from grading.stats.power import Deviations
from ordering.metrics import Floats, Ints
from ordering.significance import FEWEST_SETS


class Margins(NamedTuple):
    """`Margins` holds one system's marks less another's, with the summary and the judge of each."""

    summaries: Ints
    judges: Ints
    values: Floats


def deviations_of(pairs: Iterable[Margins], summary_sets: Ints) -> Deviations | None:
    """Estimate the deviations from the margins of all pairs of systems together.

    Return None unless judges met in six sets, and some judges worked in several.
    """
    totals, sets_met_in = np.zeros((4, 2)), set()
    for margins in pairs:
        if len(margins.values):
            totals += _distances_by_relation(margins, summary_sets)
            sets_met_in |= set(summary_sets[np.flatnonzero(np.bincount(margins.summaries) > 1)].tolist())
    squares, counts = totals.T
    if len(sets_met_in) < FEWEST_SETS or not counts[:3].all() or squares[0] < 1e-9:
        return None
    # Each margin holds two systems' variance, and a distance holds two margins'.
    unrelated, same_summary, same_judge, same_set = squares / np.maximum(counts, 1) / 4
    of_judges = min(same_summary, unrelated)
    taste, of_texts = np.clip(unrelated - same_judge, 0, of_judges), unrelated - of_judges
    # With one summary to a set the two cannot be told apart, and the cautious reading is taken.
    by_set = np.clip(unrelated - same_set, 0, of_texts) if counts[3] else of_texts
    variances = by_set, of_texts - by_set, taste, of_judges - taste
    return Deviations(*(math.sqrt(each) for each in variances))


def _distances_by_relation(margins: Margins, summary_sets: Ints) -> Floats:
    """Sum the distances of margins that share nothing, only a summary, only a judge, and only a set."""
    summaries, judges, values = margins
    sets, width = summary_sets[summaries], judges.max() + 1
    everything, in_set, in_summary, of_judge, of_judge_in_set, of_judge_in_summary = (
        _distances_within(groups, values)
        for groups in (sets * 0, sets, summaries, judges, sets * width + judges, summaries * width + judges)
    )
    same_summary, same_judge = in_summary - of_judge_in_summary, of_judge - of_judge_in_set
    return np.array(
        [everything - in_set - same_judge, same_summary, same_judge, in_set - of_judge_in_set - same_summary]
    )


def _distances_within(groups: Ints, values: Floats) -> Floats:
    """Return the sum of the squared distances between each two values of one group, and their number."""
    places = np.unique(groups, return_inverse=True)[1]
    sizes, sums, squares = (np.bincount(places, each) for each in (None, values, values**2))
    return np.array([(sizes * squares - sums**2).sum(), (sizes * (sizes - 1)).sum() / 2])
