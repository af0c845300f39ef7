"""In this kind of task, judges rank all of a block's texts, on one screen for each question.

A value lists the place of each text on the screen, with 1 for the best. Ranks from elsewhere may tie.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    sent_order,
)
from grading.kinds.letters import places_named, sequence_form
from grading.kinds.sequences import balanced_sequence
from grading.questions import Question
from grading.questions.base import plain_number
from grading.questions.for_models import AnswerForm
from grading.terms import Judgement

if TYPE_CHECKING:
    from grading.measures.measure import Measure

# A planning guess: the texts are known after the first question.
READINGS_FOR_ANOTHER_QUESTION = 0.5


class Rank(JudgingKind):
    name = "rank"
    answer_noun = screen_noun = "ranking"
    title = "Rank all the texts of a summary"
    lead = "rank the texts once for each of these, best first"
    in_tables = "ranks"
    starts_answered = True
    export = Export(
        "ranks",
        "The ranks as judges gave them, among the controls, with a row for each judge and system. "
        "1 is best. For the report's figures, keep the status “counted” and the rows with a system, and rank "
        "those again within each screen.id. Ties share their mean rank, and a screen with one row "
        f"left is dropped. {MEANS} A difference is averaged in the same way, from the screens with "
        "both systems. For agreement, keep one row for each item and screen before you rank again.",
        "set summary system item judge status control simulated questions judge_kind screen.id",
    )

    def screens(self, sitting: Sitting) -> list[Screen]:
        """Start every question's screen from the same sequence, so that a text keeps its letter."""
        shown = [sitting.texts[index].id for index in balanced_sequence(len(sitting.texts), sitting.row)]
        return [Screen(self.name, compared=shown, question=key) for key in sitting.question_keys]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"texts": [text.sentences for text in texts], "question": screen.question}

    def read(self, screen: Screen, sent: Json, questions: Sequence[Question]) -> Json:
        order = sent_order(sent, len(screen.compared), "text")
        return {"values": {screen.question: [order.index(text) + 1 for text in range(len(order))]}}

    def as_sent(self, screen: Screen, stored: Json, questions: Sequence[Question]) -> Json:
        return {"order": _best_first(stored["values"].get(screen.question, range(len(screen.compared))))}

    def simulated(
        self, screen: Screen, texts: Sequence[Text], questions: Sequence[Question], who: Simulator
    ) -> Json:
        return {"order": _best_first([-who.feels(text) for text in texts])}

    def form_for_model(self, screen: Screen, question: Question) -> AnswerForm:
        advice = "Give a list of all the texts' letters, each once, from the best to the worst."
        return sequence_form(advice, len(screen.compared))

    def sent_by_model(
        self, screen: Screen, given: Json, texts: Sequence[Text], questions: Sequence[Question]
    ) -> Json:
        return {"order": places_named(given.get(screen.question), len(screen.compared))}

    def measure_class(self) -> "type[Measure]":
        from grading.kinds.rank.measure import RankMeasure

        return RankMeasure

    def merits(self, value: Any, question: Question) -> Sequence[float]:
        return [-place / len(value) for place in value]

    def in_words(self, value: Any, question: Question, place: int) -> str:
        return f"Place {value[place]:g} of {len(value)}"

    def chance_if_untouched(self, value: Any) -> float | None:
        return 1 / math.factorial(len(value)) if list(value) == sorted(value) else None

    def in_log(self, value: Any, item_ids: Sequence[int]) -> Any:
        return [item_ids[text] for text in _best_first(value)]

    def screen_count(self, items: int, questions: int) -> int:
        return questions

    def readings(self, items: int, questions: int) -> float:
        return items * (1 + READINGS_FOR_ANOTHER_QUESTION * (questions - 1))

    def detectable(self, primary: Question, size: StudySize, items: int) -> str | None:
        from grading.stats.power import detectable_rank_difference

        difference = detectable_rank_difference(**vars(size))
        return f"{difference:.2f} places in mean rank" if difference else None

    def practice_phrases(self, *, suggests_answers: bool) -> list[str]:
        return [f"practice_{text}_text" for text in (1, 2, 3)] + ["practice_comparison"] * suggests_answers

    def exported(self, answers: Iterable[Json], items: Mapping[int, Json]) -> Iterator[Json]:
        """Merge a judge's screens for a block, one for each question, into a row for each text."""
        rows: dict[tuple[str, int], Json] = {}
        turns = Counter[tuple[int, str]]()
        for answer in answers:
            for key, places in answer["values"].items():
                turns[answer["assignment"], key] += 1
                screen = f"{answer['assignment']}.{turns[answer['assignment'], key]}"
                shown = zip(places, answer["compared"], strict=True)
                standing = sorted((place, item) for place, item in shown if item in items)
                for (_, item), place in zip(standing, _midranks([each[0] for each in standing]), strict=True):
                    blank = answer | dict.fromkeys(answer["values"]) | items[item] | {"screen.id": screen}
                    rows.setdefault((screen, item), blank)[key] = place
        return for_each_system(rows.values())

    def judgements(self, cells: Sequence[TableCell]) -> Sequence[Judgement]:
        screens: defaultdict[tuple[Any, ...], list[TableCell]] = defaultdict(list)
        for cell in cells:
            for key in cell.values:
                screens[cell.judge, cell.screen, cell.repeat, key].append(cell)
        return [
            Judgement(
                judge,
                [cell.item for cell in own],
                {key: _midranks([cell.values[key] for cell in own])},
                repeat,
                "\n".join(dict.fromkeys(cell.comment for cell in own if cell.comment)),
            )
            for (judge, _, repeat, key), own in screens.items()
        ]

    def outline(self, question: Question) -> str:
        return "ranks; lower is better"


def _best_first(places: Sequence[float]) -> list[int]:
    return sorted(range(len(places)), key=places.__getitem__)


def _midranks(numbers: list[float]) -> list[float]:
    """Rank the numbers from 1. Equal numbers share the mean of their ranks."""
    ordered = sorted(numbers)
    return [plain_number(ordered.index(number) + (ordered.count(number) + 1) / 2) for number in numbers]
