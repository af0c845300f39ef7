"""These are the questions that come with Seriatim."""

from dataclasses import dataclass
from typing import Any

from grading.questions.base import Question
from grading.questions.graded import Scale
from grading.questions.levels import Levels
from grading.questions.marks.ready import ESA, FAITHFULNESS, MQM, ORDER_FAULTS

GRADE_LEVELS = ("Unacceptable", "Poor", "Acceptable", "Perfect")
DUC_LEVELS = ("Very Poor", "Poor", "Barely Acceptable", "Good", "Very Good")
PLAIN_LEVELS = ("Very poor", "Poor", "Fair", "Good", "Very good")


def _worded(key: str, label: str, prompt: str, levels: tuple[str, ...], **more: Any) -> Levels:
    return Levels.declared({"key": key, "label": label, "prompt": prompt, "levels": levels, **more})


OVERALL_GRADE = _worded(
    "grade",
    "Overall grade",
    "How well are the sentences ordered?",
    GRADE_LEVELS,
    meanings=(
        "It needs rebuilding as a whole.",
        "It loses the thread in places; a few moves would mend it.",
        "It makes sense as it is, though it could read better.",
        "No reordering would improve it.",
    ),
)
GRAMMAR = _worded("q1", "Q1 Grammaticality", "Are its sentences complete and correctly formed?", DUC_LEVELS)
DUC = (
    GRAMMAR,
    _worded("q2", "Q2 Non-redundancy", "Does it avoid saying the same thing twice?", DUC_LEVELS),
    _worded("q3", "Q3 Referential clarity", "Is it always clear who or what is meant?", DUC_LEVELS),
    _worded("q4", "Q4 Focus", "Does it keep to its subject, without wandering off?", DUC_LEVELS),
    _worded("q5", "Q5 Structure and coherence", "Does each sentence build on those before it?", DUC_LEVELS),
)
QUESTIONS = {question.key: question for question in (OVERALL_GRADE, *DUC)}
READY_MEANINGS = frozenset(meaning for question in QUESTIONS.values() for meaning in question.meanings)
YUE = tuple(QUESTIONS[key] for key in ("grade", "q1", "q4", "q5"))
SUMMEVAL = tuple(
    _worded(label.lower(), label, prompt, PLAIN_LEVELS, needs_sources=on_sources)
    for label, prompt, on_sources in (
        ("Coherence", "Do the sentences add up to one well-organised account?", None),
        ("Consistency", "Is everything that it says supported by the source articles?", True),
        ("Fluency", "Is each sentence well formed and easy to read?", None),
        ("Relevance", "Does it keep what matters in the source articles, and leave out the rest?", True),
    )
)
# Ranking takes a screen for each question, so those who compare texts are asked just one.
COMPARISON = Question(key="overall", label="Overall", prompt="Which text reads better?")


@dataclass(frozen=True, slots=True)
class ReadySet:
    title: str
    questions: tuple[Question, ...]

    @property
    def needs_sources(self) -> bool:
        return any(question.needs_sources for question in self.questions)

    @property
    def settings(self) -> dict[str, Any]:
        """Return the fields of a new study that asks these questions."""
        questions = [question.as_json() for question in self.questions]
        return {"questions": questions} | ({"judges_see_sources": True} if self.needs_sources else {})


READY_SETS = {
    "yue": ReadySet("Yue 2017: overall grade, Q1, Q4, Q5", YUE),
    "duc": ReadySet("DUC: five questions on linguistic quality", DUC),
    "summeval": ReadySet("SummEval: coherence, consistency, fluency, relevance", SUMMEVAL),
    "esa": ReadySet("ESA: marked errors, and a score from 0 to 100", ESA),
    "mqm": ReadySet("MQM: marked errors in a translation, by category", (MQM,)),
    "faithfulness": ReadySet("Faithfulness: marked claims that the sources do not bear out", (FAITHFULNESS,)),
    "order-faults": ReadySet("Faults of order: marked sentences and references", (ORDER_FAULTS,)),
}


def needs_sources(question: Question) -> bool:
    """Tell whether the question needs the source articles.

    One that does not say needs them if it has the prompt of a ready SummEval question that does.
    """
    if question.needs_sources is not None:
        return question.needs_sources
    return any(each.needs_sources and each.prompt == question.prompt for each in SUMMEVAL)


def is_shaped_as_overall_grade(question: Question) -> bool:
    """Tell whether the question has four levels with the worst first, as the practice's answers assume."""
    return (
        isinstance(question, Levels)
        and len(question.levels) == len(GRADE_LEVELS)
        and list(question.values) == sorted(question.values)[:: question.direction]
    )


def has_yues_levels(question: Question) -> bool:
    return isinstance(question, Levels) and question.levels == GRADE_LEVELS


def acceptable_value(question: Scale) -> float | None:
    """Return the value of Yue's level “Acceptable”, if the question has or translates Yue's levels."""
    if (question.about_order or has_yues_levels(question)) and is_shaped_as_overall_grade(question):
        return list(question.categories)[:: question.direction][GRADE_LEVELS.index("Acceptable")]
    return None
