import itertools

import numpy as np
import pytest

from ordering.search import best_order, greedy_order


def random_scores(size, seed):
    random = np.random.default_rng(seed)
    return [random.normal(size=shape) for shape in [(size, size), (size, size), size, size]]


def plain_score(order, precedence, adjacency, first, last):
    pairs = sum(precedence[a, b] for a, b in itertools.combinations(order, 2))
    return (
        pairs + sum(adjacency[a, b] for a, b in itertools.pairwise(order)) + first[order[0]] + last[order[-1]]
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", range(1, 7))
def test_the_exact_search_matches_brute_force(size, seed):
    scores = random_scores(size, seed)
    best = max(itertools.permutations(range(size)), key=lambda order: plain_score(order, *scores))
    assert best_order(*scores) == list(best)


def test_scores_may_be_left_out():
    assert best_order(np.zeros((0, 0))) == []
    assert best_order(np.tril(np.ones((3, 3)))) == [2, 1, 0]
    assert best_order(adjacency=np.roll(np.eye(3), 1, axis=1), first=np.array([0, 1, 0])) == [1, 2, 0]


@pytest.mark.parametrize("seed", range(4))
def test_local_search_leaves_no_run_that_is_better_moved(seed):
    scores = random_scores(9, seed)
    order = best_order(*scores, exact_up_to=0)
    assert sorted(order) == list(range(9))
    for i, j, k in itertools.combinations(range(10), 3):
        moved = order[:i] + order[j:k] + order[i:j] + order[k:]
        assert plain_score(moved, *scores) <= plain_score(order, *scores) + 1e-9


def test_local_search_finds_a_planted_order():
    planted = np.random.default_rng(0).permutation(60)
    places = planted.argsort()
    precedence = (places[:, None] < places) + random_scores(60, 1)[0] / 4
    assert best_order(precedence, 3.0 * (places - places[:, None] == 1)) == planted.tolist()


def test_greedy_counts_only_the_items_left():
    # At first 1 has the least weight, but all that is against it comes from 0.
    assert greedy_order(np.array([[0, 9, 0], [0, 0, 1], [0, 0, 0]])) == [0, 1, 2]
