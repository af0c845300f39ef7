"""Fill a ledger from the very marks that the report's means are made of."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grading.bulk import without_garbage_collection
from grading.measures.answers import Ratings, bands_of, gaps_of
from grading.measures.data import ALL_ITEMS, StudyData
from grading.measures.measure import Measure
from grading.questions.graded import Graded, Scale, Trait
from grading.questions.ready import acceptable_value
from grading.report.behind.ledger import STATUSES, Ledger, LedgerFacts, Mean, QuestionFacts
from grading.report.behind.traits import EMPTY, at_level, level_or_better
from ordering.intervals import Estimate
from ordering.metrics import Floats

CONTROL_WINS = Mean(
    title="Share of wins",
    style="share",
    direction=1,
    counting="A control's win against a system's text counts as 1, and a tie as 0.5.",
)


@without_garbage_collection()
def ledger_of(measures: list[Measure]) -> Ledger:
    """Make the ledger of these questions, of which the first is the primary one."""
    data = measures[0].data
    controls = [name for name, own in data.controls.items() if own.any()]
    made = data.credits if data.systems else data.under_test[None]
    arrays = {
        "items": np.array([data.item_summaries, [item.row_id or 0 for item in data.items]], np.intp),
        "owned": np.array(np.nonzero(np.vstack([made, *(data.controls[name] for name in controls)]))),
        "answers": _answers(data),
    }
    questions = {}
    for place, measure in enumerate(measures):
        traits = _traits(measure)
        own = _arrays(measure, controls, list(traits.values()))
        arrays |= {f"{name}{place}": array for name, array in own.items()}
        questions[measure.question.key] = _facts(measure, list(traits))
    facts = LedgerFacts(
        systems=data.systems or [ALL_ITEMS],
        controls=list(map(data.control_name, controls)),
        summaries=[[summary.set, summary.name] for summary in data.summaries],
        summary_noun=data.summary_noun,
        is_simulated=any(person.simulated for person in data.people),
        questions=questions,
    )
    return Ledger(facts, arrays)


def _answers(data: StudyData) -> NDArray[Any]:
    places = {item.row_id: place for place, item in enumerate(data.items)}
    codes = {status: code for code, status in enumerate(STATUSES)}
    rows = [
        (places[item_id], answer_id, codes[status])
        for answer_id, status, item_ids in data.stored_answers
        for item_id in item_ids
        if item_id in places
    ]
    return np.array(rows, np.intp).reshape(-1, 3).T.copy()


def _facts(measure: Measure, traits: list[Trait]) -> QuestionFacts:
    direction, column = measure.direction, measure.difference_column
    title = measure.words.mean.capitalize()
    mean = Mean(title=title, style=measure.style, direction=direction, counting=measure.counting)
    zero, one = (measure.shown_difference(Estimate(margin)).value or 0 for margin in (0, 1))
    meaning = f"{measure.difference_meaning}."
    return QuestionFacts(
        label=measure.question.label,
        has_number=measure.question.has_number,
        mean=mean,
        control_mean=mean if measure.is_absolute else CONTROL_WINS,
        is_compared=not measure.is_absolute,
        difference=Mean(title=column.title, style=column.style, direction=direction, counting=meaning),
        shown_as=[zero, one - zero],
        traits={trait.title: trait.style for trait in traits},
    )


def _arrays(measure: Measure, controls: list[str], traits: list[Floats]) -> dict[str, NDArray[Any]]:
    data, of_controls = measure.data, measure.control_ratings()
    marks = [measure.ratings_of(system) for system in range(len(data.systems))] or [measure.marks]
    marks += [of_controls[name] for name in controls]
    amounts = np.array(traits).reshape(len(traits), len(data.items))
    # An answer that is no number has only a code, which must not be averaged.
    gaps, has_number = _gaps(measure), measure.question.has_number
    return {
        "marks": np.hstack(
            [
                [np.full(len(own.items), owner), own.items, own.values * has_number]
                for owner, own in enumerate(marks)
            ]
        ),
        "gaps": np.array([np.flatnonzero(~np.isnan(gaps)), gaps[~np.isnan(gaps)]]),
        "traits": np.array([*np.nonzero(amounts), amounts[amounts != 0]]),
        "margins": _margins(measure),
    }


def _margins(measure: Measure) -> Floats:
    parts = [np.zeros((4, 0))]
    for pair in () if measure.is_absolute else combinations(range(len(measure.data.systems)), 2):
        margins = measure.margins(*pair)
        met, places = np.unique(margins.summaries, return_inverse=True)
        means = np.bincount(places, margins.values) / np.bincount(places)
        parts.append(np.array(np.broadcast_arrays(*pair, met, means)))
    return np.hstack(parts)


def _counted(measure: Measure) -> Ratings:
    """Return each text's marks once, with the controls' marks if texts were judged one at a time."""
    marks = measure.marks
    for own in measure.control_ratings().values() if measure.is_absolute else ():
        marks = marks.joined(own.where(~np.isin(own.items, marks.items)))
    return marks


def _values(measure: Measure) -> list[tuple[int, Any]]:
    """List each answer that counts with its item, for a question whose answers are more than a number."""
    question, counts = measure.question, measure.data.counts
    if not isinstance(question, Graded) or isinstance(question, Scale) or question.is_private:
        return []
    return [(each.items[0], each.values[question.key]) for each in measure.given() if counts[each.judge]]


def _gaps(measure: Measure) -> Floats:
    """Return how far each item's judges disagree, or NaN. Unequal answers with no number are 1 apart."""
    marks, size = _counted(measure), len(measure.data.items)
    sizes = np.bincount(marks.items, minlength=size)
    if measure.question.has_number:
        return np.where(sizes > 1, gaps_of(marks, size), np.nan)
    alike = np.zeros(size)
    for (item, _), count in Counter((item, repr(value)) for item, value in _values(measure)).items():
        alike[item] += count * (count - 1)
    is_known = (sizes > 1) & (not measure.question.is_private)
    return 1 - alike / np.where(is_known, sizes * (sizes - 1), np.nan)


def _traits(measure: Measure) -> dict[Trait, Floats]:
    """Return each item's amount of every trait that some item has."""
    question, items = measure.question, measure.data.items
    amounts: dict[Trait, Floats] = defaultdict(lambda: np.zeros(len(items)))
    if measure.is_absolute and question.has_number:
        marks, scale = _counted(measure), measure.scale
        bands = bands_of(marks.values, scale)
        for band, name in enumerate(scale.bands.values()):
            amounts[at_level(name)] += np.bincount(marks.items[bands == band], minlength=len(items))
        if (least := acceptable_value(scale)) is not None:
            reached = marks.items[measure.direction * (marks.values - least) >= 0]
            amounts[level_or_better(scale, least)] += np.bincount(reached, minlength=len(items))
    own: dict[Trait, Floats] = defaultdict(lambda: np.zeros(len(items)))
    for item, value in _values(measure):
        assert isinstance(question, Graded)
        for trait, amount in question.traits(value).items():
            own[trait][item] += amount
    amounts |= {trait: own[trait] for trait in sorted(own)}
    # An output that was judged again beside a late rival is two items.
    empty = {
        (each.summary, *sorted(each.systems)): place for place, each in enumerate(items) if each.is_empty
    }
    amounts[EMPTY][list(empty.values())] = 1
    return {trait: each for trait, each in amounts.items() if each.any()}
