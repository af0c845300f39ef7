"""Flag the participants whose answers deserve a look. A flag excludes nobody.

Shuffling a text spoils its coherence, but hardly its grammar or its facts. So a judge is held only to the
questions on which the other judges do tell the controls apart.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import NamedTuple

FEWEST_CONTROL_PAIRS = 5
# A judge is expected to put over this share of the others' gap between the human and random controls.
SMALLEST_SHARE_OF_GAP = 0.25
# In standard errors: how far the others' gap must be above nothing, and a judge's own gap below theirs.
CLEAR_GAP, CLEAR_SHORTFALL = 3, 2
FEWEST_TIMED_ANSWERS = 5
# 1,200 words a minute: several times skimming speed, which allows for rereading the same sentences.
FASTEST_MS_PER_WORD = 50
FEWEST_UNIFORM_ANSWERS = 12
# How unlikely it must be that every screen happened to be right as it was first shown.
RAREST_CHANCE = 0.001

CONTROLS = "Cannot tell the controls apart"
RUSHES = "Rushes"
UNIFORM = "One answer throughout"
FAILS_CHECKS = "Fails the hidden checks"
UNMOVED = "Never moves a text"


@dataclass
class Conduct:
    timed_answers: int = 0
    rushed_answers: int = 0
    judgements: int = 0
    # For each question that they answered: whether they ever gave another answer.
    varies: dict[str, bool] = field(default_factory=dict)
    # For each block with both controls, by question: how far they put the human one above the random one.
    control_gaps: list[dict[str, float]] = field(default_factory=list)
    fails_hidden_checks: bool = False
    # If they left every screen as it was first shown, the chance that a careful judge would have done so.
    chance_of_unmoved: float = 1

    def gaps_on(self, keys: Collection[str]) -> list[float]:
        """Return the mean gap between the controls on these questions, for each block that has one."""
        blocks = ([gaps[key] for key in keys if key in gaps] for gaps in self.control_gaps)
        return [fmean(gaps) for gaps in blocks if gaps]


class Sums(NamedTuple):
    """A `Sums` gives the mean and deviation of some gaps, and lets one judge's gaps be taken out."""

    size: int = 0
    total: float = 0
    squares: float = 0

    @classmethod
    def of(cls, gaps: Collection[float]) -> "Sums":
        return cls(len(gaps), sum(gaps), sum(gap * gap for gap in gaps))

    def without(self, part: "Sums") -> "Sums":
        return Sums(self.size - part.size, self.total - part.total, self.squares - part.squares)

    @property
    def mean(self) -> float:
        return self.total / self.size

    @property
    def deviation(self) -> float:
        return math.sqrt(max(0, self.squares - self.total * self.mean) / (self.size - 1))

    @property
    def is_clearly_positive(self) -> bool:
        if self.size < FEWEST_CONTROL_PAIRS:
            return False
        return round(self.mean, 9) > CLEAR_GAP * self.deviation / math.sqrt(self.size)


def flags_of(everyone: Mapping[int, Conduct]) -> dict[int, list[str]]:
    @cache
    def everyones(*keys: str) -> Sums:
        return Sums.of([gap for conduct in everyone.values() for gap in conduct.gaps_on(keys)])

    varied: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    for conduct in everyone.values():
        for key, varies in conduct.varies.items():
            varied[key][varies] += conduct.judgements >= FEWEST_UNIFORM_ANSWERS
    # Where every judge gives one answer throughout, the texts are all alike.
    varying = [key for key, judges in varied.items() if judges[True] or judges[False] < 2]
    flags = {}
    for participant_id, conduct in everyone.items():
        telling = [
            key
            for key in varied
            if everyones(key).without(Sums.of(conduct.gaps_on([key]))).is_clearly_positive
        ]
        own = Sums.of(conduct.gaps_on(telling))
        signs = {
            CONTROLS: _falls_short(own, everyones(*telling).without(own)),
            RUSHES: conduct.timed_answers >= FEWEST_TIMED_ANSWERS
            and conduct.rushed_answers > conduct.timed_answers / 2,
            UNIFORM: _is_uniform(conduct, telling or varying),
            FAILS_CHECKS: conduct.fails_hidden_checks,
            UNMOVED: conduct.chance_of_unmoved < RAREST_CHANCE,
        }
        flags[participant_id] = [flag for flag, is_raised in signs.items() if is_raised]
    return flags


def _falls_short(own: Sums, others: Sums) -> bool:
    if own.size < FEWEST_CONTROL_PAIRS:
        return False
    by_chance = CLEAR_SHORTFALL * others.deviation / math.sqrt(own.size)
    return own.mean <= min(SMALLEST_SHARE_OF_GAP * others.mean, others.mean - by_chance)


def _is_uniform(conduct: Conduct, keys: Iterable[str]) -> bool:
    varies = [conduct.varies[key] for key in keys if key in conduct.varies]
    return conduct.judgements >= FEWEST_UNIFORM_ANSWERS and bool(varies) and not any(varies)
