"""Find what several people's orders of one summary have in common."""

from dataclasses import dataclass

import numpy as np

from grading.stats.agreement import ratio
from ordering.metrics import Floats, Ints
from ordering.search import EXACT_UP_TO, best_order


@dataclass(frozen=True, slots=True)
class Consensus:
    """A `Consensus` holds the order that is nearest to everyone's.

    `rival` is the order farthest from `order` that is just as good, if there is one.
    """

    order: list[int]
    rival: list[int] | None
    distance: int
    exact: bool


def kendall_w(ranks: Floats) -> float:
    """Compute the concordance of raters (rows) on the ranks of things (columns), corrected for ties.

    It is NaN if all the ranks tie.
    """
    deviations = ranks - ranks.mean()
    return float(ratio((deviations.sum(axis=0) ** 2).sum(), len(ranks) * (deviations**2).sum()))


def kemeny(orders: Ints) -> Consensus:
    """Find the order that takes the fewest swaps of neighbours, in all, to turn into each of the orders."""
    places = np.argsort(orders, axis=1)
    votes = (places[:, :, np.newaxis] < places[:, np.newaxis, :]).sum(axis=0)
    if len(orders) == 2:  # Every order between the two is as good, and they are the farthest apart.
        order, rival, exact = orders[0].tolist(), orders[1].tolist(), True
    else:
        groups = _contested_groups(votes)
        order, rival, exact = [], [], max(map(len, groups)) <= EXACT_UP_TO
        for group in groups:
            best, other = _best_and_rival(votes[np.ix_(group, group)])
            order += group[best].tolist()
            rival += group[other].tolist()
    return Consensus(order, None if rival == order else rival, _distance(order, votes), exact)


def _contested_groups(votes: Ints) -> list[Ints]:
    """Split the sentences into groups that a majority puts wholly before all later groups.

    Every best order keeps those groups in sequence, so each can be ordered alone.
    """
    wins = np.sign(votes - votes.T)
    ranked = np.argsort(-wins.sum(axis=1), kind="stable")
    taken = np.arange(1, len(votes))
    beats_the_rest = wins.sum(axis=1)[ranked].cumsum()[:-1] == taken * (len(votes) - taken)
    return np.split(ranked, taken[beats_the_rest])


def _best_and_rival(votes: Ints) -> tuple[list[int], list[int]]:
    if len(votes) == 1:
        return [0], [0]
    best = best_order(votes.astype(np.float64))
    places = np.argsort(best)
    # A reward for contradicting `best` that is too small to outweigh a single vote.
    other = best_order(votes + np.greater.outer(places, places) / len(votes) ** 2)
    gap = _distance(other, votes) - _distance(best, votes)
    return (other if gap < 0 else best), (best if gap > 0 else other)


def _distance(order: list[int], votes: Ints) -> int:
    return int(np.tril(votes[np.ix_(order, order)]).sum())
