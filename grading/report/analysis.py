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
from grading.terms import RETRACTED_ITEM, Judgement
from ordering.intervals import Estimate
from ordering.metrics import Ints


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

    @cached_property
    def judges(self) -> list[Person]:
        return [self.data.people[judge] for judge in self.primary.judges]

    @cached_property
    def by_models_alone(self) -> list[Judgement]:
        """Return the models' judgements, if no person's counts yet."""
        judging = self.data.models & ~self.data.excluded
        if self.judges or not judging.any():
            return []
        return [each for each in self.data.judgements if judging[each.judge]]

    @cached_property
    def judged_items(self) -> Ints:
        """Return the items that people judged or, until one has, those that models judged."""
        if not self.by_models_alone:
            return self.primary.marks.items
        items = {item for each in self.by_models_alone for item in each.items}
        return np.array(sorted(items - {RETRACTED_ITEM}), np.intp)

    @property
    def scored(self) -> set[int]:
        """Return the systems that have been scored against a reference."""
        scores = [each for standard in self.standards for each in enumerate(standard.systems)]
        return {system for system, own in scores if not np.isnan(own).all()}

    @cached_property
    def systems(self) -> list[str]:
        """List the systems for which the report has a result."""
        known = self.scored | set(self.data.credited(self.judged_items)[1].tolist())
        return [
            name
            for place, name in enumerate(self.data.systems)
            if name in self.ranking.means or place in known
        ]
