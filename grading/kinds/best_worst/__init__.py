"""In this kind of task, judges pick the best and the worst of a few texts.

A value has a mark for each text on the screen: 1 for the best, -1 for the worst, and 0 for the others.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import TYPE_CHECKING, Any

from grading.kinds.base import (
    MEANS,
    Export,
    Json,
    JudgingKind,
    Screen,
    Simulator,
    Sitting,
    StudySize,
    TableCell,
    Text,
    for_each_system,
    sent_by_key,
)
from grading.kinds.letters import letters, place_named
from grading.kinds.sequences import balanced_sequence, shuffled
from grading.questions import Question
from grading.questions.for_models import AnswerForm, object_with, one_of
from grading.terms import Judgement
from ordering.corpus import InputError

if TYPE_CHECKING:
    from grading.measures.measure import Measure

SMALLEST_GROUP, USUAL_GROUP, LARGEST_GROUP = 3, 4, 5
# In a ring of 13 texts, groups of four let each two meet once. A larger ring needs no longer steps.
LONGEST_STEP = 12
ENDS = {"best": 1, "worst": -1}
MARK_NAMES = {-1: "Worst", 0: "Neither", 1: "Best"}


def groups_of(texts: int, rank: int) -> list[list[int]]:
    """Make a block's groups. Up to five texts are one group, and more make one group of four for each.

    The groups are one pattern, turned round a ring of the texts, so each text takes each position once. Every
    block has its own ring, so that the pairs which meet more often are not always the same.
    """
    if texts <= LARGEST_GROUP:
        return [list(range(texts))] if texts > 1 else []
    ring = shuffled(texts, "ring", rank)
    return [[ring[(start + step) % texts] for step in _evenest_pattern(texts)] for start in range(texts)]


@cache
def _evenest_pattern(texts: int) -> tuple[int, ...]:
    """Find the places in the ring whose distances, and so the meetings of pairs, are spread most evenly."""

    def unevenness(pattern: tuple[int, ...]) -> int:
        distances = Counter((one - other) % texts for one, other in permutations(pattern, 2))
        return sum(count**2 for count in distances.values())

    return min(combinations(range(min(texts, LONGEST_STEP + 1)), USUAL_GROUP), key=unevenness)


def _control_group(texts: list[Text], rank: int) -> list[Text]:
    """Return the controls, with enough of the systems' texts to make a group. Those texts take turns."""
    controls = [text for text in texts if text.human_control or text.random_control]
    others = [text for text in texts if text not in controls]
    turn = rank % max(len(others), 1)
    return controls + (others[turn:] + others[:turn])[: SMALLEST_GROUP - len(controls)]


class BestWorst(JudgingKind):
    name = "best-worst"
    answer_noun = "selection"
    screen_noun = "group"
    title = "Pick the best and the worst of a few texts"
    lead = "pick the best and the worst text on each of these"
    in_tables = "best–worst selections"
    is_picked = True
    # Among the systems' texts, the controls would take both picks and leave nothing to tell systems apart.
    keeps_controls_apart = True
    export = Export(
        "best_worst",
        "The selections, with a row for each system on a screen: 1 for the best text, -1 for the "
        "worst, and 0 for the others. For the report's figures, keep the status “counted”, and "
        f"drop every screen.id that has a row with no system. {MEANS} A difference is averaged in "
        "the same way, from the screens with both systems. In agreement, a unit is one item among "
        "the same others.",
        "set summary system item judge status control simulated questions ms judge_kind screen.id",
    )

    def screens(self, sitting: Sitting) -> list[Screen]:
        """Give all of a block's judges the same groups, so that they can agree, in changing positions."""
        tested = [text for text in sitting.texts if text.under_test]
        groups = [[tested[index] for index in group] for group in groups_of(len(tested), sitting.rank)]
        if len(tested) < len(sitting.texts):
            groups.append(_control_group(sitting.texts, sitting.rank))
        random.Random(repr(sitting.seed)).shuffle(groups)
        shown = (
            [group[place].id for place in balanced_sequence(len(group), sitting.row)] for group in groups
        )
        return [Screen(self.name, compared=items) for items in shown]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"texts": [text.sentences for text in texts]}

    def read(self, screen: Screen, sent: Json, questions: Sequence[Question]) -> Json:
        """Read the places, from 0, that the page sends as `KEY.best` and `KEY.worst`.

        Of two texts, the page sends only the best.
        """
        given, places, values = sent_by_key(sent, "picks"), range(len(screen.compared)), {}
        for question in questions:
            best, worst = (given.get(f"{question.key}.{end}") for end in ENDS)
            if len(places) == 2:
                worst = int(best == 0)
            if best == worst or any(type(pick) is not int or pick not in places for pick in (best, worst)):
                raise InputError(f"{question.label} needs a best text, and another as the worst.")
            values[question.key] = [(place == best) - (place == worst) for place in places]
        return {"values": values}

    def as_sent(self, screen: Screen, stored: Json, questions: Sequence[Question]) -> Json:
        values = stored["values"].items()
        return {"picks": {f"{key}.{end}": marks.index(ENDS[end]) for key, marks in values for end in ENDS}}

    def simulated(
        self, screen: Screen, texts: Sequence[Text], questions: Sequence[Question], who: Simulator
    ) -> Json:
        picks: Json = {}
        for question in questions:
            worst, *_, best = sorted(range(len(texts)), key=lambda place: who.feels(texts[place]))
            picks |= {f"{question.key}.best": best, f"{question.key}.worst": worst}
        return {"picks": picks}

    def form_for_model(self, screen: Screen, question: Question) -> AnswerForm:
        advice = 'Give an object with the letter of one text as "best", and of another as "worst".'
        return AnswerForm(advice, object_with(dict.fromkeys(ENDS, one_of(letters(len(screen.compared))))))

    def sent_by_model(
        self, screen: Screen, given: Json, texts: Sequence[Text], questions: Sequence[Question]
    ) -> Json:
        picks: Json = {}
        for question in questions:
            own = {end: place_named(sent_by_key(given, question.key).get(end), len(texts)) for end in ENDS}
            # Of two texts, `read` looks only at the best, and would miss an answer that contradicts itself.
            if own["best"] != own["worst"]:
                picks |= {f"{question.key}.{end}": place for end, place in own.items()}
        return {"picks": picks}

    def measure_class(self) -> "type[Measure]":
        from grading.kinds.best_worst.measure import BestWorstMeasure

        return BestWorstMeasure

    def merits(self, value: Any, question: Question) -> Sequence[float]:
        return [mark / 2 for mark in value]

    def in_words(self, value: Any, question: Question, place: int) -> str:
        return f"{MARK_NAMES[value[place]]} of {len(value)}" if value[place] else "In between"

    def screen_count(self, items: int, questions: int) -> int:
        return items if items > LARGEST_GROUP else int(items > 1)

    def readings(self, items: int, questions: int) -> float:
        """Count one reading for each text, and half of one for each further showing."""
        return items if items <= LARGEST_GROUP else items * (1 + USUAL_GROUP) / 2

    def detectable(self, primary: Question, size: StudySize, items: int) -> str | None:
        from grading.stats.power import detectable_score_difference

        texts = max(size.systems, 2)
        group = texts if texts <= LARGEST_GROUP else USUAL_GROUP
        meetings = self.screen_count(texts, 1) * math.comb(group, 2) / math.comb(texts, 2)
        difference = detectable_score_difference(**vars(size), group=group, meetings=meetings)
        return f"{difference:.2f} in best–worst score" if difference else None

    def practice_phrases(self, *, suggests_answers: bool) -> list[str]:
        return [f"practice_{text}_text" for text in (1, 2, 3)] + ["practice_comparison"] * suggests_answers

    def exported(self, answers: Iterable[Json], items: Mapping[int, Json]) -> Iterator[Json]:
        return for_each_system(
            answer
            | items[item]
            | {key: marks[place] for key, marks in answer["values"].items()}
            | {"screen.id": f"{answer['assignment']}-{answer['position']}"}
            for answer in answers
            if all(item in items for item in answer["compared"])
            for place, item in enumerate(answer["compared"])
        )

    def judgements(self, cells: Sequence[TableCell]) -> Sequence[Judgement]:
        screens = defaultdict(list)
        for cell in cells:
            screens[cell.judge, cell.screen, cell.repeat].append(cell)
        return [
            Judgement(judge, [cell.item for cell in own], _marks_in(own), repeat, own[0].comment)
            for (judge, _, repeat), own in screens.items()
        ]

    def outline(self, question: Question) -> str:
        return "best and worst; 1 for the best, -1 for the worst"


def _marks_in(screen: list[TableCell]) -> dict[str, list[float | None]]:
    marks = {key: [cell.values.get(key) for cell in screen] for each in screen for key in each.values}
    for own in marks.values():
        if Counter(own) != Counter({1: 1, -1: 1, 0: len(own) - 2}):
            raise InputError(
                f"{screen[0].where}: a screen needs 1 for one text, -1 for another, and 0 for the rest."
            )
    return marks
