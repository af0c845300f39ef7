"""The alternative annotator test (Calderon et al. 2025) asks whether a model could replace a person."""

from dataclasses import dataclass

import numpy as np

from ordering.metrics import Floats, Ints
from ordering.significance import SIGNIFICANCE

FEWEST_PEOPLE, FEWEST_ITEMS = 3, 30
# The model is cheaper, so it may win this much less often than a person and still beat them.
EXPERTS_MARGIN, CROWDS_MARGIN = 0.2, 0.1


@dataclass(frozen=True, slots=True)
class Contests:
    """`Contests` records for each person's answer whether it or the model's is nearer to the others'.

    An outcome is 1 where the person's answer is nearer, -1 where the model's is, and 0 where both are as
    near.
    """

    people: Ints
    outcomes: Ints

    @classmethod
    def of(cls, units: Ints, people: Ints, values: Floats, model: Floats, *, are_choices: bool) -> "Contests":
        """Hold contests on the units that two people answered, and for which `model` is not NaN."""
        kept = (np.bincount(units)[units] > 1) & ~np.isnan(model[units])
        units, people, values = units[kept], people[kept], values[kept]
        own, rival = (
            (_others_agreeing if are_choices else _nearness)(units, values, each)
            for each in (values, model[units])
        )
        return cls(people, np.sign((own - rival).round(9)).astype(np.intp))

    @classmethod
    def pooled(cls, parts: "list[Contests]") -> "Contests":
        return cls(
            np.concatenate([each.people for each in parts]), np.concatenate([each.outcomes for each in parts])
        )

    def by_person(self) -> list[Ints]:
        """Return the outcomes of each person who has enough, or nothing if too few people have."""
        enough = np.flatnonzero(np.bincount(self.people) >= FEWEST_ITEMS)
        return [self.outcomes[self.people == each] for each in enough] if len(enough) >= FEWEST_PEOPLE else []


def _nearness(units: Ints, values: Floats, answers: Floats) -> Floats:
    """Score each answer by its nearness to the others' mean, which orders answers as their RMS error does."""
    others = (np.bincount(units, values)[units] - values) / (np.bincount(units)[units] - 1)
    return np.asarray(-np.abs(answers - others))


def _others_agreeing(units: Ints, values: Floats, answers: Floats) -> Floats:
    kinds, codes = np.unique(np.r_[values, answers], return_inverse=True)
    given, asked = (units * len(kinds) + each for each in np.split(codes, 2))
    given.sort()
    counts = np.searchsorted(given, asked, "right") - np.searchsorted(given, asked)
    return np.asarray(counts - (answers == values), np.float64)


def advantage_probability(by_person: list[Ints]) -> float:
    """Return how often the model does at least as well as a person, averaged over the people."""
    return float(np.mean([(outcomes <= 0).mean() for outcomes in by_person]))


def people_beaten(by_person: list[Ints], margin: float) -> int:
    """Count the people whose lead is shown to be under the margin, after Benjamini and Yekutieli."""
    from scipy.special import stdtr

    errors = np.array([each.std(ddof=1) / np.sqrt(len(each)) for each in by_person])
    leads = np.array([each.mean() - margin for each in by_person])
    p = np.sort(stdtr([len(each) - 1 for each in by_person], leads / np.maximum(errors, 1e-12)))
    ranks = np.arange(1, len(p) + 1)
    return int(ranks[p <= ranks / len(p) * SIGNIFICANCE / (1 / ranks).sum()].max(initial=0))
