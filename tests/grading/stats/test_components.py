import random

import numpy as np
import pytest

from grading.stats.components import Margins, deviations_of
from tests.grading.stats.spread_judges import dealt

TRUE = (0.4, 0.3, 0.25, 0.6)


def margins_of(sets, each, who, rng):
    by_set, by_summary, by_taste, by_grade = (np.sqrt(2) * deviation for deviation in TRUE)
    summaries, judges = np.nonzero(who)
    values = rng.normal(1, by_set, sets)[summaries // each] + rng.normal(0, by_summary, len(who))[summaries]
    values += rng.normal(0, by_taste, who.shape[1])[judges] + rng.normal(0, by_grade, len(judges))
    return Margins(summaries, judges, values)


@pytest.mark.parametrize(("judges", "overlap"), [(3, 1), (9, 0.3)])
def test_known_variances_are_found_again(judges, overlap):
    rng, who = np.random.default_rng(0), dealt(120, judges, 3, overlap, random.Random(0))
    pairs = [margins_of(40, 3, who, rng) for _ in range(200)]
    assert deviations_of(pairs, np.arange(120) // 3) == pytest.approx(TRUE, abs=0.03)


def test_with_one_summary_to_a_set_all_of_the_texts_variance_is_the_sets():
    rng, who = np.random.default_rng(0), np.ones((60, 3), bool)
    found = deviations_of([margins_of(60, 1, who, rng) for _ in range(100)], np.arange(60))
    assert found == pytest.approx((0.5, 0, 0.25, 0.6), abs=0.03)


def test_there_are_none_where_judges_seldom_met():
    who = dealt(50, 3, 2, 0.1, random.Random(0))
    assert deviations_of([margins_of(50, 1, who, np.random.default_rng(0))], np.arange(50)) is None
