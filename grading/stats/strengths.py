"""Fit Bradley and Terry's (1952) strengths, whose difference is the log-odds that a system beats another."""

from dataclasses import dataclass

import numpy as np

from grading.stats.comparisons import Panel, interval_around
from grading.stats.sampling import Cells, spreads
from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints

MOST_STEPS = 100
UNCONNECTED = "some systems never met the rest, even through a common rival"


@dataclass(frozen=True, slots=True)
class Duels:
    """`Duels` holds comparisons of two systems.

    `wins` is 1 where the first was better, 0 where the second was, and ½ for a tie.
    """

    firsts: Ints
    seconds: Ints
    wins: Floats
    summaries: Ints
    judges: Ints

    def table(self, size: int) -> Floats:
        """Count how often each system (a row) beat each other one."""
        cells, mirrored = self.firsts * size + self.seconds, self.seconds * size + self.firsts
        wins = np.bincount(cells, self.wins, size**2) + np.bincount(mirrored, 1 - self.wins, size**2)
        return wins.reshape(size, size).astype(np.float64)


def strengths(duels: Duels, size: int, summary_sets: Ints, panel: Panel) -> list[Estimate]:
    """Estimate each system's strength, around a mean of 0.

    Intervals allow for comparisons that share a set or a judge. If some systems never lost to the others, the
    likeliest strengths are infinite, so one tie is then added between each two systems that met.
    """
    from scipy.sparse import csc_array

    estimates = [Estimate(undefined="it was compared with no other system")] * size
    wins = duels.table(size)
    met = np.flatnonzero((wins + wins.T).any(axis=1))
    wins = wins[np.ix_(met, met)]
    if len(groups_in(wins, "weak")) != 1:
        return [Estimate(undefined=UNCONNECTED)] * size
    if len(groups_in(wins, "strong")) > 1:
        wins = wins + (wins + wins.T > 0) / 2
    values, covariance = bradley_terry(wins)
    firsts, seconds = np.searchsorted(met, duels.firsts), np.searchsorted(met, duels.seconds)
    surprises = duels.wins - _chance(values[firsts] - values[seconds])
    cells = Cells.of(summary_sets[duels.summaries], duels.judges)

    def by_system(owners: Ints, amounts: Floats) -> csc_array:
        """Sum the amounts for each cell (a row) and system. In an arena most of those have none."""
        return csc_array((amounts, (cells.places, owners)), shape=(len(cells.sets), len(met)))

    leads = (by_system(firsts, surprises) - by_system(seconds, surprises)).tocsr()
    games = by_system(firsts, np.ones(len(firsts))) + by_system(seconds, np.ones(len(seconds)))
    # A strength is measured from the mean of all, so every comparison bears on it a little.
    bearing = games.sum(axis=1) / len(met) ** 2
    decided = max(int((duels.wins != 0.5).sum()), 1) / len(duels.wins)
    for place, system in enumerate(met):
        weights = games[:, [place]].toarray().ravel() + bearing
        weights /= weights.sum()
        errors = leads @ covariance[:, place]
        errors -= weights * errors.sum()
        both = spreads(cells, errors, [weights], decided * covariance[place, place])
        estimates[system] = interval_around(float(values[place]), panel.spread(*both))
    return estimates


def groups_in(wins: Floats, connection: str) -> list[list[int]]:
    """Group the systems that met any other: "weak" by meetings, and "strong" by chains of wins both ways."""
    from scipy.sparse.csgraph import connected_components

    met = np.flatnonzero((wins + wins.T).any(axis=1))
    count, labels = connected_components(wins[np.ix_(met, met)], connection=connection)
    return [met[labels == label].tolist() for label in range(count)]


def bradley_terry(wins: Floats) -> tuple[Floats, Floats]:
    """Find the likeliest strengths by Newton's method, and their covariance for independent comparisons."""
    games, values = wins + wins.T, np.zeros(len(wins))
    for _ in range(MOST_STEPS):
        chances = _chance(np.subtract.outer(values, values))
        information = games * chances * (1 - chances)
        # Adding a constant pins the mean at 0.
        pinned = np.diag(information.sum(axis=1)) - information + 1 / len(wins)
        covariance = np.linalg.inv(pinned) - 1 / len(wins)
        step = covariance @ (wins - games * chances).sum(axis=1)
        values += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-10:
            break
    return values, covariance.astype(np.float64)


def _chance(lead: Floats) -> Floats:
    return 1 / (1 + np.exp(-lead))
