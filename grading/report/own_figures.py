"""Make the figures that only one type of question has, such as errors by category or shares of options."""

import numpy as np

from grading.measures.answers import Mask
from grading.measures.data import ALL_ITEMS
from grading.measures.measure import Measure
from grading.questions import Graded, Scale
from grading.questions.answered import Answered, OwnFigures
from grading.report.ranking import Ranking
from grading.report.sections.verdict import intervals_hold
from grading.stats.contrasts import Scores
from ordering.intervals import Estimate
from ordering.metrics import Floats
from ordering.output.phrases import plural


def own_figures(measure: Measure, ranking: Ranking) -> OwnFigures:
    data, question = measure.data, measure.question
    if not isinstance(question, Graded) or isinstance(question, Scale) or not len(measure.marks.items):
        return OwnFigures()
    # The measure's marks are these very answers, in this order.
    marks = measure.marks
    given = [each for each in measure.given() if data.counts[each.judge] and data.under_test[each.items[0]]]

    def mean(own: Mask, numbers: Floats) -> Estimate:
        scores = Scores.of(data.item_summaries[marks.items[own]], marks.judges[own], numbers[own])
        return measure.mean(scores, (0, max(1, float(numbers.max()))))

    names = dict.fromkeys([*ranking.means, *data.systems])
    systems = {name: data.credits[data.systems.index(name)][marks.items] for name in names}
    return question.figures(
        Answered(
            values=[each.values[question.key] for each in given],
            items=marks.items,
            item_sets=data.item_sets,
            texts=[item.text for item in data.items],
            systems={name: own for name, own in systems.items() if own.any()}
            or {ALL_ITEMS: np.ones(len(given), bool)},
            mean=mean,
            basis=f"{plural(data.summary_noun)}, with {intervals_hold(measure)}",
        )
    )
