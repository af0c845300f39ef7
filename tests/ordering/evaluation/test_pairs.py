"""Comparing all pairs at once gives what comparing them one by one gives."""

from dataclasses import astuple
from itertools import combinations

import numpy as np
import pytest

from ordering.evaluation import pairs
from ordering.significance import leads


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
@pytest.mark.parametrize("set_count", [1, 2, 5, 6, 7, 17, 24, 25, 36, 300])
def test_the_figures_are_those_of_one_pair_at_a_time(set_count, texts_per_set, gaps, monkeypatch):
    monkeypatch.setattr(pairs, "CELLS_AT_ONCE", 500)
    draw = np.random.default_rng(set_count)
    sets = np.tile(np.arange(set_count), texts_per_set)
    scores, weights = scores_of(draw, len(sets), gaps), draw.integers(1, 9, len(sets)).astype(float)
    arguments = scores, list(combinations(scores, 2)), sets
    found = pairs.leads_of_pairs(*arguments, span=2, weights=weights)
    expected = leads(*arguments, span=2, weights=weights)
    assert list(found) == list(expected)
    for pair, lead in expected.items():
        assert astuple(found[pair].difference) == pytest.approx(astuple(lead.difference), abs=1e-12)
        assert found[pair].p == (None if lead.p is None else pytest.approx(lead.p, rel=1e-9, abs=0))
        assert found[pair].summaries == lead.summaries


def test_a_lone_system_has_no_pair():
    assert pairs.leads_of_pairs({"one": np.ones(3)}, [], np.arange(3), span=2, weights=np.ones(3)) == {}
