from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas import DataFrame
from scipy import stats
from statsmodels.formula.api import mixedlm
from statsmodels.stats.multitest import multipletests

from grading.stats.comparisons import Panel, compare
from grading.stats.consensus import kemeny
from grading.stats.contrasts import Scores, contrast
from grading.stats.power import detectable_difference, detectable_rank_difference, detectable_win_rate
from ordering.intervals import jackknife_variance
from ordering.metrics import inversions, relative_ranks
from ordering.sign_flips import sign_flip_p
from ordering.significance import holm
from tests.grading.stats.mixed_model import mixed_model
from tests.grading.stats.simulated import Design, rejects

seeds = st.integers(0, 10_000)


def difference_of(grades, sets, noise=0):
    """From an array of summaries by judges by two systems, with NaN for a gap."""
    scores = []
    for own in np.moveaxis(grades, 2, 0):
        summaries, judges = np.nonzero(~np.isnan(own))
        scores.append(Scores.of(summaries, judges, own[summaries, judges]))
    return contrast(*scores, sets, noise)


def random_grades(seed, summaries, judges):
    return np.random.default_rng(seed).integers(1, 5, (summaries, judges, 2)).astype(float)


def test_a_crossed_design_gives_the_variance_of_the_analysis_of_variance():
    grades = random_grades(0, 12, 4)
    grades[:4, :, 0] = grades[:, 0, 0] = 4
    values = grades[..., 0] - grades[..., 1]
    by_set, by_judge = values.mean(axis=1, keepdims=True), values.mean(axis=0)
    residual = ((values - by_set - by_judge + values.mean()) ** 2).sum() / (11 * 3)
    squares = 4 * by_set.var(ddof=1) + 12 * by_judge.var(ddof=1) - residual
    assert difference_of(grades, np.arange(12)).crossed.variance == pytest.approx(squares / 48)


def test_a_fixed_panel_gets_the_t_test_by_set():
    grades = random_grades(1, 12, 3)
    expected = stats.ttest_rel(*grades.mean(axis=1).T)
    found = compare(difference_of(grades, np.arange(12)), Panel.FIXED, span=3)
    assert found.p == pytest.approx(expected.pvalue)
    assert (found.estimate.low, found.estimate.high) == pytest.approx(expected.confidence_interval())


def test_the_test_for_other_judges_is_close_to_the_mixed_model_of_statsmodels():
    design = Design(30, 9, taste=0.35, lead=0.3)
    who, grades = design.study(np.random.default_rng(3))
    values = grades[..., 0] - grades[..., 1]
    table = {"y": values.ravel(), "set": np.arange(90) // 3, "judge": who[..., 0].ravel(), "all": np.ones(90)}
    effects = {"set": "0 + C(set)", "judge": "0 + C(judge)"}
    fit = mixedlm("y ~ 1", DataFrame(table), groups="all", re_formula="0", vc_formula=effects).fit()
    assert mixed_model(who[..., 0], values)[:2] == pytest.approx(
        (fit.params.iloc[0], fit.bse.iloc[0]), rel=0.02
    )
    assert design.compared(who, grades)[0].spread.variance ** 0.5 == pytest.approx(fit.bse.iloc[0], rel=0.15)


@given(seeds)
def test_a_sparse_design_matches_really_leaving_each_set_out(seed):
    grades, sets = random_grades(seed, 30, 5), np.arange(30) // 3
    grades[np.random.default_rng(seed).random(grades.shape) < 0.6] = np.nan
    present = set(sets[(~np.isnan(grades)).any(axis=1).all(axis=1)])
    without_set = [difference_of(grades[sets != each], sets[sets != each]).value for each in present]
    assert difference_of(grades, sets).by_set.variance == pytest.approx(jackknife_variance(without_set))


@pytest.mark.parametrize(
    ("sets", "judges", "reason"),
    [(1, 3, "fewer than 6 sets"), (5, 3, "fewer than 6 sets"), (30, 1, "only one judge")],
)
def test_a_small_design_gets_no_verdict_however_clear_it_looks(sets, judges, reason):
    grades = np.tile([4.0, 1.0], (sets, judges, 1))
    found = compare(difference_of(grades, np.arange(sets)), Panel.SAMPLED, span=3)
    assert (found.estimate.value, found.p, found.untested) == (3, None, reason)


def test_one_judges_taste_holds_for_these_judges_and_not_for_others():
    grades = np.full((50, 3, 2), 2.0)
    grades[:, 0, 0] = 4
    pair = difference_of(grades, np.arange(50), noise=1 / 12)
    assert compare(pair, Panel.FIXED, span=3).p < 0.001
    assert compare(pair, Panel.SAMPLED, span=3).p > 0.3


def test_the_design_alone_chooses_the_test():
    assert Panel.of(5) == Panel.of(1, sampled=True) == Panel.FIXED
    assert Panel.of(6) == Panel.of(2, sampled=True) == Panel.SAMPLED


def test_the_verdict_keeps_its_error_rate_and_finds_a_real_difference():
    def share_rejected(lead):
        design, rng = Design(30, 9, taste=0.18, lead=lead), np.random.default_rng(0)
        return np.mean([rejects(design.compared(*design.study(rng))[0].p) for _ in range(600)])

    assert share_rejected(0) <= 0.06
    assert share_rejected(0.55) > 0.78


@given(st.lists(st.integers(-3, 3), min_size=2, max_size=9))
def test_sign_flip_is_the_permutation_test_of_scipy(differences):
    expected = stats.permutation_test((differences,), np.mean, permutation_type="samples").pvalue
    assert sign_flip_p(np.array([differences], float))[0] == pytest.approx(expected)


def test_many_sets_take_the_t_test():
    differences = np.random.default_rng(0).normal(0.3, 1, 40)
    assert sign_flip_p(differences[np.newaxis])[0] == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)


def test_holm_is_that_of_statsmodels_and_skips_what_was_not_tested():
    p_values = (np.random.default_rng(0).random(12) ** 3).tolist()
    *adjusted, untested = holm([*p_values, None])
    assert adjusted == pytest.approx(multipletests(p_values, method="holm")[1])
    assert untested is None


@given(seeds, st.integers(2, 5))
def test_kemeny_finds_a_best_order_and_any_tie(seed, annotators):
    orders = np.random.default_rng(seed).normal(np.arange(5), 2, (annotators, 5)).argsort()
    candidates = np.array(list(permutations(range(5))))
    distances = inversions(relative_ranks(candidates[:, np.newaxis], orders)).sum(axis=1)
    best, found = candidates[distances == distances.min()].tolist(), kemeny(orders)
    assert found.distance == distances.min()
    assert found.order in best
    assert found.rival in best if len(best) > 1 else found.rival is None


def test_kemeny_says_when_it_is_approximate():
    assert kemeny(np.tile(np.arange(40), (3, 1))).exact
    assert not kemeny(np.array([np.roll(np.arange(21), shift) for shift in (0, 7, 14)])).exact


@pytest.mark.parametrize("figure", [detectable_difference, detectable_rank_difference, detectable_win_rate])
def test_more_sets_or_judges_detect_smaller_differences(figure):
    def plan(**changes):
        return figure(**{"sets": 30, "summaries_per_set": 1, "judges_per_summary": 3, "systems": 5} | changes)

    assert plan(sets=15) > plan() > plan(judges_per_summary=5) > plan(sets=100) > 0
    assert plan(sampled=True) > plan(judges=20) > plan()
    assert plan(sets=5) is plan(judges_per_summary=0) is plan(systems=1) is None
