"""Estimate the smallest difference between two systems that a study would find four times in five.

The figures for planning are rough, and None where the design would get no verdict. `judges` is the size of
the whole panel: by default the same few judge everything. `sampled` says that they come from a crowd.
"""

import math
from typing import NamedTuple, NotRequired, TypedDict, Unpack

from grading.stats.comparisons import Panel
from grading.stats.sampling import Spread, with_judges
from ordering.intervals import t_quantile
from ordering.significance import FEWEST_SETS, SIGNIFICANCE

POWER = 0.8
ASSUMED_SPAN = 3


class Deviations(NamedTuple):
    """`Deviations` holds the standard deviations for one system, on a scale from 1 to 4.

    They say how its quality varies from set to set and within a set, how judges' tastes for it vary, and
    how much noise one grade has.
    """

    by_set: float
    by_summary: float
    by_taste: float
    by_grade: float

    @property
    def of_difference(self) -> float:
        """Return the standard deviation of the difference between one judge's grades for two systems."""
        return math.sqrt(2) * math.hypot(*self)


ASSUMED = Deviations(0.3, 0.3, 0.16, 0.6)


class PlannedSize(TypedDict):
    sets: int
    summaries_per_set: float
    # The harmonic mean, where summaries differ in it.
    judges_per_summary: float
    systems: int
    judges: NotRequired[int | None]
    sampled: NotRequired[bool]
    deviations: NotRequired[Deviations | None]


def detectable(spread: Spread, pairs: int) -> float:
    """Return the least detectable difference with this spread, at the strictest step of Holm's correction."""
    quantiles = t_quantile(spread.degrees, 1 - SIGNIFICANCE / (2 * pairs)) + t_quantile(spread.degrees, POWER)
    return math.sqrt(spread.variance) * quantiles


def detectable_difference(*, span: float = ASSUMED_SPAN, **plan: Unpack[PlannedSize]) -> float | None:
    """Return the least detectable difference, in points of a scale whose ends are `span` apart."""
    return _planned(plan, span / ASSUMED_SPAN)


def detectable_rank_difference(**plan: Unpack[PlannedSize]) -> float | None:
    """Return the least detectable difference, in places of mean rank."""
    systems = plan["systems"]
    return _planned(plan, math.sqrt(systems * (systems + 1) / 6) / _deviations(plan).of_difference)


def detectable_win_rate(*, pairs_per_judge: float | None = None, **plan: Unpack[PlannedSize]) -> float | None:
    """Return the share of its comparisons with another that a system must win to be found better.

    `pairs_per_judge` is how many pairs of systems one judge sees for a summary. By default it is all.
    """
    pairs = math.comb(plan["systems"], 2)
    margin = _planned(
        plan, 1 / _deviations(plan).of_difference, min((pairs_per_judge or pairs) / max(pairs, 1), 1)
    )
    return None if margin is None else min((1 + margin) / 2, 1)


def detectable_score_difference(*, group: int, meetings: float, **plan: Unpack[PlannedSize]) -> float | None:
    """Return the least detectable difference in best–worst score.

    A judge sees two systems together in `meetings` groups, each of which has `group` texts.
    """
    return _planned(plan, 2 / math.sqrt(group - 1) / _deviations(plan).of_difference, min(meetings, 1))


def _deviations(plan: PlannedSize) -> Deviations:
    return plan.get("deviations") or ASSUMED


def _planned(plan: PlannedSize, unit: float, seen: float = 1) -> float | None:
    """Return the least detectable difference, where one point of the assumed scale is worth `unit`.

    `seen` is the chance that a summary's judge compares a given pair of systems.
    """
    sets, each = plan["sets"], plan["judges_per_summary"]
    judges, summaries = max(plan.get("judges") or 0, math.ceil(each)), sets * plan["summaries_per_set"]
    if sets < FEWEST_SETS or plan["systems"] < 2 or not each or not summaries:
        return None
    by_set, by_summary, by_taste, by_grade = _deviations(plan)
    answers = summaries * each * seen
    between_texts = 2 * (by_set**2 / min(sets, answers) + by_summary**2 / min(summaries, answers))
    # Whichever judges a set does not have, their tastes count as noise.
    absent = 1 - each / judges
    noise = 2 * (by_grade**2 + absent * by_taste**2) / answers
    spread = Spread(between_texts + noise, sets - 1)
    if Panel.of(judges, sampled=plan.get("sampled", False)) == Panel.SAMPLED:
        tastes = 2 * by_taste**2 / judges
        by_judge = Spread(tastes + noise + absent * between_texts / each, judges - 1)
        spread = with_judges(spread, by_judge, tastes, max(1 - judges / answers, 0))
    return unit * detectable(spread, math.comb(plan["systems"], 2))
