"""Comparing all pairs at once gives what comparing them one by one gives."""

from dataclasses import astuple
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from ordering import sign_flips
from ordering.intervals import Estimate, mean_by_set
from ordering.significance import FEWEST_SETS, holm, leads


def p_of(totals):
    """Try every way of flipping the signs, or take SciPy's t test where there are too many."""
    totals = totals[np.abs(totals) > 1e-9]
    if abs(totals.sum()) <= 1e-9:
        return 1
    if len(totals) > sign_flips.MOST_SETS_FOR_EXACT_TEST:
        p = stats.ttest_1samp(totals, 0).pvalue if np.ptp(totals) > 1e-9 else 0
        return max(p, 2.0 ** (1 - len(totals)))
    sums = np.zeros(1)
    for total in totals:
        sums = np.concatenate([sums + total, sums - total])
    return np.mean(np.abs(sums) >= abs(totals.sum()) - 1e-9)


def lead_of(values, sets, weights):
    shared = ~np.isnan(values)
    totals = np.array([np.sum((values * weights)[shared & (sets == each)]) for each in set(sets[shared])])
    mean = mean_by_set(values, sets, bounds=(-2, 2), weights=weights) if values[shared].any() else Estimate(0)
    return mean, p_of(totals) if len(totals) >= FEWEST_SETS else None, shared.sum()


def scores_of(draw, texts, gaps):
    """Make systems with ties, without ties, a copy, a steady lead, and one that ordered nothing."""
    scores = {f"coarse {n}": draw.integers(-7 + n, 7, texts) / 7 for n in range(4)}
    scores |= {f"fine {n}": draw.uniform(-1 + n / 4, 0.9, texts) for n in range(4)}
    for values in scores.values():
        values[draw.random(texts) < gaps] = np.nan
    return scores | {
        "copy": scores["fine 0"],
        "ahead": scores["fine 0"] + 0.1,
        "idle": np.full(texts, np.nan),
    }


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("texts_per_set", [1, 3])
@pytest.mark.parametrize("set_count", [1, 2, 5, 6, 7, 13, 16, 25, 36, 300])
def test_the_figures_are_those_of_one_pair_at_a_time(set_count, texts_per_set, gaps, monkeypatch):
    monkeypatch.setattr(sign_flips, "CELLS_AT_ONCE", 500)
    monkeypatch.setattr(sign_flips, "MOST_SETS_FOR_EXACT_TEST", 16)
    draw = np.random.default_rng(set_count)
    sets = np.tile(np.arange(set_count), texts_per_set)
    scores, weights = scores_of(draw, len(sets), gaps), draw.integers(1, 9, len(sets)).astype(float)
    found = leads(scores, list(combinations(scores, 2)), sets, weights=weights)
    differences = {(one, other): scores[one] - scores[other] for one, other in combinations(scores, 2)}
    expected = {
        pair: lead_of(each, sets, weights) for pair, each in differences.items() if not np.isnan(each).all()
    }
    assert list(found) == list(expected)
    for (pair, (difference, _, texts)), p in zip(
        expected.items(), holm([each[1] for each in expected.values()]), strict=True
    ):
        assert astuple(found[pair].difference) == pytest.approx(astuple(difference), abs=1e-12)
        assert found[pair].p == (None if p is None else pytest.approx(p, rel=1e-9, abs=0))
        assert found[pair].summaries == texts


def test_a_lone_system_has_no_pair():
    assert leads({"one": np.ones(3)}, [], np.arange(3), span=2, weights=np.ones(3)) == {}
