"""In this kind of task, judges choose the better of two texts.

A value is -1 for the first text, 0 for neither and 1 for the second.
"""

import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, permutations, product, zip_longest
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
    judgements_from,
    sent_by_key,
)
from grading.questions import Question
from grading.questions.base import plain_number
from grading.questions.for_models import AnswerForm, name_among, one_of
from grading.terms import Judgement
from ordering.columnar import column, zipped
from ordering.corpus import InputError

if TYPE_CHECKING:
    from grading.measures.measure import Measure

# Five texts make ten pairs. With more, a block gets ten of its pairs, and the next block another ten.
MOST_PAIRS = 10
NAMED_CHOICES = {"A": -1, "B": 1, "neither": 0}
CHOICES = frozenset((-1, 0, 1))


def pairs_shown(items: int) -> int:
    return min(math.comb(items, 2), MOST_PAIRS)


def pairings(items: int, rank: int) -> list[tuple[int, int]]:
    """Choose a block's pairs. The texts stand in a ring, and each meets the next, then the one beyond.

    So in any stretch of these pairs, each text is first about as often as it is second. A block of more than
    ten texts shows ten pairs of one round of the ring, and the next block ten others of the next round.
    """
    total, shown = math.comb(items, 2), pairs_shown(items)
    stretch = min(total, max(shown, items))
    # From block to block, first texts move on by ten strides, and second texts by one place more. If that
    # had a factor in common with the ring's size, some texts would never come second.
    strides_in_a_place = (each for each in count(1) if math.gcd(each * (shown + each), items) == 1)
    stride = pow(next(strides_in_a_place), -1, items) if stretch > shown else 1
    numbers = [(rank * stretch + (rank * shown + each) * stride % stretch) % total for each in range(shown)]
    return [(number % items, (number + number // items + 1) % items) for number in numbers]


class Pair(JudgingKind):
    name = "pair"
    answer_noun = "choice"
    screen_noun = "pair"
    title = "Choose the better of two texts"
    lead = "choose the better text on each of these"
    in_tables = "choices"
    is_picked = True
    how_models_are_asked = "A model was asked each pair both ways round."
    export = Export(
        "pairs",
        "The choices as judges made them: -1 for the first text, 1 for the second, and 0 for "
        "neither. The table duels has them by system. For agreement, keep the status “counted” and "
        "the rows with systems on both sides, and count each row once more with its sides swapped. A unit is "
        "then a first and a second item.",
        "set summary judge status simulated first_item first_systems first_control second_item "
        "second_systems second_control questions ms judge_kind",
        sides=("first_", "second_"),
    )
    by_system = Export(
        "duels",
        "Each comparison of two systems, from each one's side: 1 for a win, 0 for a loss and 0.5 "
        "for neither. A text that several systems share counts for each, and gives one tie between "
        "them for each judge who saw it. For the report's shares of wins, keep the status "
        f"“counted”. {MEANS} For one system against another, keep only their rows.",
        "set summary system against judge status simulated questions",
    )

    def screens(self, sitting: Sitting) -> list[Screen]:
        """Give all of a block's judges the same pairs, so that they can agree, and swap the sides in turn."""
        texts = sitting.texts
        pairs = [[texts[one].id, texts[other].id] for one, other in pairings(len(texts), sitting.rank)]
        controls = [text.id for text in texts if text.human_control != text.random_control]
        if len(controls) == 2 and controls not in pairs and controls[::-1] not in pairs:
            pairs.append(controls)
        random.Random(repr(sitting.seed)).shuffle(pairs)
        return [Screen(self.name, compared=pair[::-1] if sitting.row % 2 else pair) for pair in pairs]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"texts": [text.sentences for text in texts]}

    def read(self, screen: Screen, sent: Json, questions: Sequence[Question]) -> Json:
        given = sent_by_key(sent, "choices")
        values = {question.key: given.get(question.key) for question in questions}
        for question in questions:
            if type(values[question.key]) is not int or values[question.key] not in CHOICES:
                raise InputError(f"{question.label} needs a choice: the first text, the second, or neither.")
        return {"values": values}

    def as_sent(self, screen: Screen, stored: Json, questions: Sequence[Question]) -> Json:
        return {"choices": stored["values"]}

    def simulated(
        self, screen: Screen, texts: Sequence[Text], questions: Sequence[Question], who: Simulator
    ) -> Json:
        leads = {question.key: who.feels(texts[1]) - who.feels(texts[0]) for question in questions}
        return {
            "choices": {key: (lead > who.noise / 2) - (lead < -who.noise / 2) for key, lead in leads.items()}
        }

    def screens_for_model(self, sitting: Sitting) -> list[Screen]:
        """Show a model each pair both ways round, since models lean to one side."""
        screens = self.screens(sitting)
        return [each._replace(compared=each.compared[::step]) for each in screens for step in (1, -1)]

    def form_for_model(self, screen: Screen, question: Question) -> AnswerForm:
        return AnswerForm('Give "A" or "B" for the better text, or "neither".', one_of(NAMED_CHOICES))

    def sent_by_model(
        self, screen: Screen, given: Json, texts: Sequence[Text], questions: Sequence[Question]
    ) -> Json:
        named = {key: name_among(answer, NAMED_CHOICES) for key, answer in given.items()}
        return {"choices": {key: NAMED_CHOICES[name] for key, name in named.items() if name}}

    def measure_class(self) -> "type[Measure]":
        from grading.kinds.pair.measure import PairMeasure

        return PairMeasure

    def merits(self, value: Any, question: Question) -> Sequence[float]:
        return -value / 2, value / 2

    def in_words(self, value: Any, question: Question, place: int) -> str:
        merit = self.merits(value, question)[place]
        return "Better" if merit > 0 else "Worse" if merit < 0 else "Neither"

    def screen_count(self, items: int, questions: int) -> int:
        return pairs_shown(items)

    def readings(self, items: int, questions: int) -> float:
        """Count one reading for each text that is shown, and one more for glancing at each pair."""
        return min(items, 2 * MOST_PAIRS) + pairs_shown(items)

    def detectable(self, primary: Question, size: StudySize, items: int) -> str | None:
        from grading.stats.power import detectable_win_rate

        # Controls take their share of the pairs.
        share = min(1, math.comb(size.systems, 2) / math.comb(items, 2))
        rate = detectable_win_rate(**vars(size), pairs_per_judge=pairs_shown(items) * share)
        return f"{rate:.0%} wins against {1 - rate:.0%}" if rate else None

    def practice_phrases(self, *, suggests_answers: bool) -> list[str]:
        return ["practice_1_text", "practice_2_text"] + ["practice_comparison"] * suggests_answers

    def exported(self, answers: Iterable[Json], items: Mapping[int, Json]) -> Iterator[Json]:
        for answer in answers:
            if all(item in items for item in answer["compared"]):
                yield answer | {
                    side + name: items[item][name]
                    for side, item in zip(self.export.sides, answer["compared"], strict=True)
                    for name in ("item", "systems", "control")
                }

    def rows_by_system(self, exported: Iterable[Json], keys: Sequence[str]) -> Iterator[Json]:
        tied: set[tuple[object, ...]] = set()
        for row in exported:
            answered = [key for key in keys if row.get(key) is not None]
            for side, rival, sign in (("first_", "second_", -1), ("second_", "first_", 1)):
                wins = {key: plain_number((1 + sign * row[key]) / 2) for key in answered}
                for system, against in product(row[f"{side}systems"], row[f"{rival}systems"]):
                    yield row | wins | {"system": system, "against": against}
                seen = (row["judge"], row["status"], row[f"{side}item"])
                ties = {key: 0.5 for key in answered if (*seen, key) not in tied}
                tied.update((*seen, key) for key in ties)
                for system, against in permutations(row[f"{side}systems"], 2) if ties else ():
                    yield row | dict.fromkeys(keys) | ties | {"system": system, "against": against}

    def judgements(self, cells: Sequence[TableCell]) -> Sequence[Judgement]:
        firsts, screens, items = cells[::2], column(cells, "screen"), column(cells, "item")
        pairs = zip_longest(screens[::2], screens[1::2], screens[2::2], column(firsts, "values"))
        for at, (first, second, following, values) in enumerate(pairs):
            if first != second or first == following or not CHOICES.issuperset(values.values()):
                raise InputError(f"{firsts[at].where}: a choice is between two texts, and is -1, 0 or 1.")
        return judgements_from(firsts, zipped(items[::2], items[1::2]))

    def outline(self, question: Question) -> str:
        return "choices; -1 for the first, 1 for the second"
