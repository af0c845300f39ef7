"""Rank the systems on one question, by their means and by each pair's difference."""

from dataclasses import dataclass, replace
from itertools import combinations

from grading.kinds import JUDGING_KINDS
from grading.measures.data import StudyData
from grading.measures.measure import Measure
from grading.questions.base import Question, primary_of
from grading.stats.comparisons import Panel, SystemDifference, compare
from grading.stats.contrasts import Contrast
from ordering.intervals import Estimate
from ordering.significance import SIGNIFICANCE, holm


@dataclass(frozen=True, slots=True)
class ComparedSystems:
    """`ComparedSystems` holds the test of two systems, of which `first` did better where both were judged.

    `p_values` has a Holm-corrected p for each panel, and the one for `panel` gives the verdict.
    """

    first: str
    second: str
    contrast: Contrast
    panel: Panel
    difference: SystemDifference
    p_values: dict[Panel, float | None]

    @property
    def p(self) -> float | None:
        return self.p_values[self.panel]

    def differs_for(self, panel: Panel) -> bool:
        return (p := self.p_values[panel]) is not None and p < SIGNIFICANCE

    @property
    def differs(self) -> bool:
        return self.differs_for(self.panel)

    @property
    def verdict(self) -> str:
        if self.p is None:
            return f"no verdict: {self.difference.untested}"
        if not self.differs:
            return "no difference shown"
        return "better" if self.differs_for(Panel.SAMPLED) else "better for these judges"


@dataclass(frozen=True, slots=True)
class Ranking:
    """A `Ranking` orders the systems that have marks: by their means, or else `by_strength`.

    `means` has the best first. Where the systems fall into `groups` that never met, they stand in an order
    only within their group.
    """

    means: dict[str, Estimate]
    pairs: list[ComparedSystems]
    by_strength: bool
    groups: list[list[str]]

    @property
    def tested(self) -> list[ComparedSystems]:
        return [pair for pair in self.pairs if pair.p is not None]

    def within(self, group: list[str]) -> "Ranking":
        pairs = [pair for pair in self.pairs if pair.first in group]
        return Ranking({name: self.means[name] for name in group}, pairs, self.by_strength, [])


def measure_of(data: StudyData, question: Question) -> Measure:
    return JUDGING_KINDS[data.task].measure_class()(data, question)


def measures_of(data: StudyData) -> list[Measure]:
    """Make a measure for each question that has a number, the primary one first.

    Where none has, the one measure says only who answered about what.
    """
    asked = data.questions.values()
    return [
        measure_of(data, each) for each in [each for each in asked if each.has_number] or [primary_of(asked)]
    ]


def rank_systems(measure: Measure) -> Ranking:
    if not measure.question.has_number:
        return Ranking({}, [], by_strength=False, groups=[])
    names = measure.data.systems
    means = {system: measure.mean(measure.scores(system)) for system in range(len(names))}
    merits = {
        system: measure.direction * mean.value for system, mean in means.items() if mean.value is not None
    }
    strengths = _fairer_merits(measure)
    merits = strengths or merits
    order = sorted(merits, key=lambda system: (-round(merits[system], 9), names[system]))
    groups = [[system for system in order if system in group] for group in measure.groups]
    order = [system for group in groups for system in group] or order
    contrasts = {}
    for first, second in combinations(order, 2):
        found = measure.contrast(first, second)
        if found and measure.direction * found.value < -1e-9:
            contrasts[names[second], names[first]] = found.reversed()
        elif found:
            contrasts[names[first], names[second]] = found
    span = measure.span
    tests = {panel: [compare(found, panel, span) for found in contrasts.values()] for panel in Panel}
    p_values = {panel: holm([test.p for test in own]) for panel, own in tests.items()}
    if not measure.data.names_judges:
        p_values[Panel.SAMPLED] = [None] * len(contrasts)
    pairs = [
        ComparedSystems(
            *both, found, measure.panel, test, {panel: own[place] for panel, own in p_values.items()}
        )
        for place, ((both, found), test) in enumerate(
            zip(contrasts.items(), tests[measure.panel], strict=True)
        )
    ]
    twins = {frozenset((names[one], names[other])) for one, other in _twins(measure.data, order)}
    pairs = [
        replace(pair, difference=replace(pair.difference, estimate=Estimate(0)))
        if {pair.first, pair.second} in twins
        else pair
        for pair in pairs
    ]
    named = [[names[system] for system in group] for group in groups]
    return Ranking({names[system]: means[system] for system in order}, pairs, bool(strengths), named)


def _twins(data: StudyData, systems: list[int]) -> list[tuple[int, int]]:
    """List the pairs of systems that gave the very same texts throughout. They cannot differ."""
    items, makers = data.makers
    made = {system: items[makers == system].tobytes() for system in systems}
    return [(one, other) for one, other in combinations(systems, 2) if made[one] == made[other]]


def _fairer_merits(measure: Measure) -> dict[int, float]:
    """Return the strengths if a mean hangs on which rivals a system happened to meet, or else nothing."""
    strengths = measure.strengths if measure.is_ordered_by_strength else []
    return {system: each.value for system, each in enumerate(strengths) if each.value is not None}
