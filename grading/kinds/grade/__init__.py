"""In this kind of task, judges grade one text at a time. The question says what a value is."""

import re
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
    judgements_from,
    sent_by_key,
)
from grading.kinds.sequences import balanced_sequence
from grading.questions import GRADED_TYPES, Graded, Levels, Question, Scale
from grading.questions.for_models import AnswerForm
from grading.questions.ready import (
    GRADE_LEVELS,
    GRAMMAR,
    PLAIN_LEVELS,
    YUE,
    has_yues_levels,
    is_shaped_as_overall_grade,
)
from grading.terms import Judgement
from ordering.columnar import column, zipped
from ordering.corpus import InputError

if TYPE_CHECKING:
    from grading.measures.measure import Measure


class Grade(JudgingKind):
    name = "grade"
    answer_noun = screen_noun = "grade"
    title = "Grade one text at a time"
    lead = "answer these about each text"
    usual_questions = YUE
    judges_alone = True
    in_tables = "grades"
    export = Export(
        "grades",
        "The grades, a row for each judge and system. For the report's figures, keep the status "
        f"“counted” and the rows with a system. {MEANS} A difference is the mean over the summaries "
        "that both systems have. For agreement, keep one row for each item and judge. For an error "
        "score, also drop the empty outputs.",
        "set summary system item judge status control simulated questions ms judge_kind",
    )

    def screens(self, sitting: Sitting) -> list[Screen]:
        sequence = balanced_sequence(len(sitting.texts), sitting.row)
        return [Screen(self.name, sitting.texts[index].id) for index in sequence]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"sentences": texts[0].sentences}

    def read(self, screen: Screen, sent: Json, questions: Sequence[Question]) -> Json:
        given = sent_by_key(sent, "grades")
        values = {question.key: question.read(given.get(question.key)) for question in questions}
        for question in questions:
            if values[question.key] is None:
                raise InputError(f"{question.label} needs one of its answers.")
        return {"values": values}

    def as_sent(self, screen: Screen, stored: Json, questions: Sequence[Question]) -> Json:
        values = stored["values"]
        return {"grades": {each.key: each.as_sent(values[each.key]) for each in questions if values}}

    def simulated(
        self, screen: Screen, texts: Sequence[Text], questions: Sequence[Question], who: Simulator
    ) -> Json:
        quality, grades = who.feels(texts[0]), {}
        for question in map(_graded, questions):
            # Order hardly touches grammar.
            felt = who.chance.gauss(0.9 if question.prompt == GRAMMAR.prompt else quality, who.noise / 2)
            grades[question.key] = question.simulated(felt, texts[0].written, who.chance)
        return {"grades": grades}

    def material_for_model(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"text": texts[0].written}

    def form_for_model(self, screen: Screen, question: Question) -> AnswerForm:
        return _graded(question).form_for_model()

    def sent_by_model(
        self, screen: Screen, given: Json, texts: Sequence[Text], questions: Sequence[Question]
    ) -> Json:
        text, asked = texts[0].written, map(_graded, questions)
        return {"grades": {each.key: each.sent_by_model(given.get(each.key), text) for each in asked}}

    def measure_class(self) -> "type[Measure]":
        from grading.kinds.grade.measure import GradeMeasure

        return GradeMeasure

    def merits(self, value: Any, question: Question) -> Sequence[float]:
        return [question.direction * _graded(question).number(value) / _graded(question).scale_for().span]

    def in_words(self, value: Any, question: Question, place: int) -> str:
        return _graded(question).in_words(value)

    def screen_count(self, items: int, questions: int) -> int:
        return items

    def readings(self, items: int, questions: int) -> float:
        return items

    def detectable(self, primary: Question, size: StudySize, items: int) -> str | None:
        from grading.stats.power import detectable_difference

        if not primary.has_number:
            return None
        scale = _graded(primary).scale_for()
        difference = detectable_difference(**vars(size), span=scale.span)
        return f"{difference:.2f} {scale.unit}" if difference else None

    def practice_phrases(self, *, suggests_answers: bool) -> list[str]:
        if not suggests_answers:
            return ["practice_1_text"]
        return [f"practice_{text}_{part}" for text in (1, 2, 3) for part in ("text", "grade", "explanation")]

    def exported(self, answers: Iterable[Json], items: Mapping[int, Json]) -> Iterator[Json]:
        return for_each_system(answers)

    def judgements(self, cells: Sequence[TableCell]) -> Sequence[Judgement]:
        return judgements_from(cells, zipped(column(cells, "item")))

    def outline(self, question: Question) -> str:
        return _graded(question).outline + f"; {question.better} is better" * isinstance(question, Scale)

    def outlined(self, key: str, outline: str) -> Question | None:
        values, better = outline, "higher"
        if directed := re.fullmatch("(.*); (higher|lower) is better", outline):
            values, better = directed.groups()
        for question_type in GRADED_TYPES:
            if issubclass(question_type, Scale) == bool(directed) and (
                settings := question_type.settings_outlined(values)
            ):
                return question_type.declared({**settings, "key": key, "label": key, "better": better})
        return None

    def fitted(self, question: Question) -> Question:
        if isinstance(question, Graded):
            return question
        settings = {"levels": PLAIN_LEVELS, "better": "higher", "about_order": None}
        return Levels.declared(question.as_json() | settings)

    def problem_with(self, question: Question) -> str:
        if not isinstance(question, Graded):
            return "to be graded, it needs either levels or a range, or else marks, options or text."
        if question.about_order and not is_shaped_as_overall_grade(question):
            return (
                f"to stand for the usual question on order, it needs {len(GRADE_LEVELS)} levels, worst first."
            )
        return ""

    def is_about_order(self, primary: Question) -> bool:
        return super().is_about_order(primary) and is_shaped_as_overall_grade(primary)

    def is_worded_as_usual(self, primary: Question) -> bool:
        return super().is_worded_as_usual(primary) and has_yues_levels(primary)


def _graded(question: Question) -> Graded:
    assert isinstance(question, Graded), "`problem_with` lets no other question be graded."
    return question
