"""An analysis holds what was worked out from a study's answers, for Methods and the protocol to tell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grading.measures.data import Person, StudyData
from grading.measures.measure import Measure
from grading.questions.answered import OwnFigures
from grading.report.ranking import Ranking
from grading.report.scoring import Standard
from grading.report.sections.stand_in import StandIn
from ordering.intervals import Estimate


@dataclass(frozen=True)
class Analysis:
    # `measures` has the questions with a number, the primary one first. `asked` has all the questions.
    measures: list[Measure]
    asked: list[Measure]
    own_figures: dict[str, OwnFigures]
    ranking: Ranking
    standards: list[Standard]
    alpha: Estimate
    stand_ins: list[StandIn]

    @property
    def primary(self) -> Measure:
        return self.measures[0]

    @property
    def data(self) -> StudyData:
        return self.primary.data

    @property
    def judges(self) -> list[Person]:
        return [self.data.people[judge] for judge in self.primary.judges]

    @property
    def scored(self) -> set[int]:
        """Return the systems that have been scored against a reference."""
        scores = [each for standard in self.standards for each in enumerate(standard.systems)]
        return {system for system, own in scores if not np.isnan(own).all()}

    @cached_property
    def systems(self) -> list[str]:
        """List the systems for which the report has a result."""
        known = self.scored | set(self.data.credited(self.primary.marks.items)[1].tolist())
        return [
            name
            for place, name in enumerate(self.data.systems)
            if name in self.ranking.means or place in known
        ]
