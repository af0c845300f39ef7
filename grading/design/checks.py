"""Checks are texts with known answers, which a researcher brings to train, admit and watch judges."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from grading.kinds import JudgingKind
from grading.questions import Graded, Question, Scale
from grading.questions.base import number_in

MOST_CHECKS = 30
LONGEST_TEXT = 20_000
# Without a quota to spread them over, a hidden check comes in every second block.
USUAL_SPACING = 2
SPAN_ADVICE = "A span is written “1 to 2” on the page, and [1, 2] in a study file."


class Use(StrEnum):
    PRACTICE = "practice"
    ENTRY = "entry"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class Check:
    """A `Check` is a text with a known answer.

    Where judges grade, `expect` has the right answers. Where they compare, `text` must beat `worse`.
    """

    use: str
    text: str = ""
    worse: str = ""
    source: str = ""
    # Each question's key has values or labels. Any answer from their least to their greatest is right.
    expect: Mapping[str, Sequence[float | str]] = field(default_factory=dict)
    why: str = ""

    def as_json(self) -> dict[str, Any]:
        expect = {key: list(map(_number_or_label, answers)) for key, answers in self.expect.items()}
        return {name: value for name, value in (asdict(self) | {"expect": expect}).items() if value}

    @property
    def texts(self) -> list[str]:
        """Return the check's texts, with the better one first."""
        return [self.text, self.worse] if self.worse else [self.text]

    def right_answers(self, questions: Sequence[Question]) -> dict[Scale, tuple[float, float]]:
        """Return the least and the greatest right answer to each question that has any."""
        listed = {
            scale: [value for each in self.expect[scale.key] for value in _values_of(each, scale)]
            for scale in scales_of(questions)
            if scale.key in self.expect
        }
        return {question: (min(values), max(values)) for question, values in listed.items()}

    def is_passed(
        self,
        values: Mapping[str, Any],
        shown: Sequence[int],
        questions: Sequence[Question],
        kind: JudgingKind,
    ) -> bool:
        """Tell whether a judge's answers to this check are right.

        `shown` lists the texts on the screen by their places in `texts`. A comparison is marked on the first
        question alone.
        """
        if kind.judges_alone:
            right = {scale.key: ends for scale, ends in self.right_answers(questions).items()}
            asked = (each for each in questions if isinstance(each, Graded) and each.key in right)
            return all(
                right[each.key][0] <= each.number(values[each.key]) <= right[each.key][1] for each in asked
            )
        merits = dict(zip(shown, kind.merits(values[questions[0].key], questions[0]), strict=True))
        return merits[0] > merits[1]


def scales_of(questions: Sequence[Question]) -> list[Scale]:
    """Return the scales of the questions that have a number, since only those can have right answers."""
    return [each.scale_for() for each in questions if isinstance(each, Graded) and each.has_number]


def checks_in(stored: Sequence[Mapping[str, Any]]) -> list[Check]:
    return [Check(**each) for each in stored]


def meets_pass_mark(right: int, answered: int, mark: float) -> bool:
    """Tell whether enough answers are right, in whole percentages, so that two of three meets 0.67."""
    return not answered or round(100 * right / answered) >= round(100 * mark)


def spacing(hidden: int, quota: float | None) -> int:
    """Count a judge's blocks from one hidden check to the next."""
    return max(1, int(quota / hidden)) if quota else USUAL_SPACING


def _number_or_label(answer: float | str) -> float | str:
    return answer if (number := number_in(str(answer))) is None else number


def _values_of(answer: float | str, question: Scale) -> list[float]:
    """Return the value that a label or a number stands for, in a list that is empty if there is none."""
    text = str(answer).strip().casefold()
    if named := [value for value, name in question.categories.items() if name.casefold() == text]:
        return named[:1]
    number = number_in(text)
    return [number] if number is not None and question.has(number) else []


def check_problems(
    checks: Sequence[Check], questions: Sequence[Question], kind: JudgingKind
) -> Iterator[str]:
    if len(checks) > MOST_CHECKS:
        yield f"A study can have {MOST_CHECKS} checks at most."
    for number, check in enumerate(checks, 1):
        if problem := _text_problem(check) or _answer_problem(check, questions, kind):
            yield f"Check {number}: {problem}"


def moved_answers(
    checks: Sequence[Check], before: Sequence[Question], after: Sequence[Question]
) -> Iterator[str]:
    """Yield a problem for each right answer whose number would mean another level after this edit."""
    for number, check in enumerate(checks, 1):
        now = {scale.key: (scale, ends) for scale, ends in check.right_answers(after).items()}
        for old, old_ends in check.right_answers(before).items():
            scale, ends = now[old.key]
            meant = {*map(old.in_words, old_ends)}
            if meant <= {*scale.categories.values()} and meant != {*map(scale.in_words, ends)}:
                yield f"Check {number}: other levels of “{scale.label}” would become its right answer."


def _text_problem(check: Check) -> str:
    if not check.text.strip():
        return "it needs a text."
    if any(len(text) > LONGEST_TEXT or "\0" in text for text in (*check.texts, check.source, check.why)):
        return f"each of its parts must be plain text of at most {LONGEST_TEXT:,} characters."
    return ""


def _answer_problem(check: Check, questions: Sequence[Question], kind: JudgingKind) -> str:
    if not kind.judges_alone:
        is_a_pair = check.worse.strip() not in ("", check.text.strip()) and not check.expect
        return (
            "" if is_a_pair else "judges compare texts here, so it needs a worse text, and no right answers."
        )
    if check.worse or not check.expect:
        return "judges grade one text at a time here, so it needs right answers, and no worse text."
    by_key = {scale.key: scale for scale in scales_of(questions)}
    for key, answers in check.expect.items():
        if key not in by_key and any(each.key == key for each in questions):
            return f"“{key}” has no number, so it cannot have a right answer."
        if not (question := by_key.get(key)):
            return f"no question has the key “{key}”. There are: {', '.join(by_key)}."
        if not answers or not all(_values_of(answer, question) for answer in answers):
            offered = ", ".join(question.categories.values()) or question.outline
            return f"its right answers to “{question.label}” must be among: {offered}. {SPAN_ADVICE}"
    return ""
