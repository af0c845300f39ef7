"""Published and constructed examples. Each names its source in examples.json."""

import json
from pathlib import Path

import numpy as np
import pytest

from grading.stats import agreement, consensus
from ordering import metrics
from ordering.sign_flips import sign_flip_p
from ordering.significance import holm
from tests.grading.stats.tables import coefficients_of, counts_of, long_form

EXAMPLES = json.loads((Path(__file__).parent / "examples.json").read_text())

OF_RANKS = {
    "kendall_tau": metrics.kendall_tau,
    "spearman_rho": metrics.spearman_rho,
    "average_continuity": metrics.average_continuity,
    "continuity_precisions_2_3_4": metrics.continuity_precisions,
    "exact_match__position_accuracy__lcs_ratio": lambda ranks: [
        metric(ranks) for metric in (metrics.exact_match, metrics.position_accuracy, metrics.lcs_ratio)
    ],
}


def numbered(order):
    return [sorted(order).index(name) for name in order]


def of_ratings(statistic, given):
    matrix = given.get("items_by_raters") or [
        [given["scale"][row], given["scale"][column]]
        for (row, column), count in np.ndenumerate(given["table"])
        for _ in range(count)
    ]
    scale = given.get("scale") or list(range(max(value or 0 for row in matrix for value in row) + 1))
    weights = given.get("weights", "identity")
    if statistic == "cohen_kappa":
        levels = long_form(matrix, scale)[2].reshape(-1, 2)
        found = agreement.cohen_by_set(*levels.T, np.arange(len(matrix)), level_count=len(scale))
        estimate = found["cohen_kappa" if weights == "identity" else f"cohen_kappa_{weights}"]
    elif statistic.startswith("fleiss") and weights != "identity":
        pairs, shares = agreement.item_tables(counts_of(matrix, scale))
        return agreement.fleiss_kappa(pairs.sum(axis=0), shares.sum(axis=0), weights)
    else:
        estimate = coefficients_of(matrix, scale)[statistic]
    assert (estimate.value is None) == bool(estimate.undefined)
    return estimate.value


def computed(statistic, given):
    if statistic in OF_RANKS:
        ranks = metrics.relative_ranks(numbered(given["order"]), numbered(given["references"][0]))
        return OF_RANKS[statistic](ranks)
    if "weighted_orders" in given:
        orders = [numbered(each["order"]) for each in given["weighted_orders"] for _ in range(each["count"])]
        return consensus.kemeny(np.array(orders)).distance
    if "ranks_by_rater" in given:
        return consensus.kendall_w(np.array(given["ranks_by_rater"]))
    if "p" in given:
        return holm(given["p"])
    if "differences" in given:
        return sign_flip_p(np.array([given["differences"]], float))[0]
    return of_ratings(statistic, given)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["statistic"])
def test_example(example):
    found = computed(example["statistic"], example["input"])
    if example["expected"] is None:
        assert found is None
    else:
        assert found == pytest.approx(example["expected"], abs=example["tolerance"])
