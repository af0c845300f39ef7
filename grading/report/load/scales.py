"""Find the scales of answers that were collected elsewhere. A scale is declared, and never guessed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grading.questions import Better, Levels, Question, Scale, Slider
from grading.questions.base import numeral
from grading.questions.ready import OVERALL_GRADE, QUESTIONS
from grading.report.load.exports import JudgedTable
from ordering.columnar import column
from ordering.corpus import InputError, QuestionError
from ordering.formats.inputs.problems import quoted
from ordering.formats.tabular.records import unclear_thousands

# The columns that are read without being asked for, each with the words that may stand for its grades.
LABELS = {key: question.levels for key, question in QUESTIONS.items()}
MOST_LEVELS = 21
NUMBER = r"[-−]?\d{1,9}(?:\.\d+)?"
DIRECTIONS: dict[str, Better] = {"higher": "higher", "lower": "lower"}
ALL = ""

Ends = str | Sequence[float]


def by_question(options: Sequence[str]) -> dict[str, str]:
    """Read options such as “1-5”, which is for every question, and “effort=0-100”, which is for one."""
    return {name.strip(): value for name, _, value in (option.rpartition("=") for option in options)}


def for_each_question(given: Any) -> Mapping[str, Any]:
    """Return a setting by question. A single value is taken to be for all the questions."""
    return given if isinstance(given, Mapping) else {} if given is None else {ALL: given}


def compared_question(table: JudgedTable, key: str) -> Question:
    return table.declared.get(key) or Question(key=key, label=_label(key))


def graded_question(
    table: JudgedTable, key: str, scales: Mapping[str, Ends], better: Mapping[str, str]
) -> Scale:
    """Return the scale that the user declares, or else the table's own, or else the column's usual one."""
    given = {grades[key] for grades in column(table.rows, "grades") if key in grades}
    declared, own = scales.get(key, scales.get(ALL)), table.declared.get(key)
    ends = None if declared is None else _ends(declared)
    if isinstance(own, Scale) and ends in (None, (own.lowest, own.highest)):
        scale = own
    else:
        scale = _scale(table, key, ends, given)
    _check(table, scale, given)
    if key in table.in_thousands and scale.has(float(table.in_thousands[key][1].replace(",", ""))):
        raise unclear_thousands(*table.in_thousands[key])
    return replace(scale, better=direction(key, better, own.better if own else "higher"))


def numbers_for(scale: Scale) -> dict[float | str, float]:
    """Return the value for which each of a scale's labels stands."""
    return {name: value for value, name in scale.categories.items()}


def direction(key: str, better: Mapping[str, str], usual: Better = "higher") -> Better:
    given = better.get(key, better.get(ALL, usual)).strip().lower()
    if given not in DIRECTIONS:
        raise InputError(f"The better end of a scale is “higher” or “lower”, not {quoted(given)}.")
    return DIRECTIONS[given]


def _label(key: str) -> str:
    return OVERALL_GRADE.label if key == OVERALL_GRADE.key else key


def _scale(table: JudgedTable, key: str, ends: tuple[float, float] | None, given: set[float | str]) -> Scale:
    """Make a scale with these ends. A wide one, or one with fractions, is a slider.

    Levels have words only where the user or the cells give words.
    """
    named = {"key": key, "label": _label(key)}
    has_words = any(isinstance(each, str) for each in given)
    if words := table.levels or (LABELS[key] if has_words else ()):
        worded = Levels.declared({**named, "levels": words})
        if len({word.casefold() for word in words}) < max(len(words), 2):
            raise InputError("A scale's levels are two or more different words, lowest first.")
        if ends in (None, (worded.lowest, worded.highest)):
            return worded
        if ends and ends[1] - ends[0] == len(words) - 1:
            return Levels.declared({**named, "levels": words, "values": _steps(*ends)})
    if ends is None and key not in LABELS:
        numbers = [each for each in given if not isinstance(each, str)]
        raise QuestionError(
            f"Say which scale {quoted(key)} is on. Its values run from {min(numbers):g} to {max(numbers):g}.",
            advice="Declare the scale that judges were given with --scale LOW-HIGH, "
            "or give --ranks if they are ranks.",
            argument="scale=(lowest, highest) or ranks=True",
        )
    low, high = ends or (1, len(LABELS[key]))
    is_whole = all(isinstance(each, str) or not each % 1 for each in (low, high, *given))
    if ends and not (is_whole and high - low < MOST_LEVELS):
        return Slider.declared({**named, "range": ends})
    return Levels.declared(
        {**named, "levels": [*map(numeral, _steps(low, high))], "values": _steps(low, high)}
    )


def _steps(low: float, high: float) -> list[float]:
    return [low + step for step in range(round(high - low) + 1)]


def _ends(declared: Ends) -> tuple[float, float]:
    text = declared if isinstance(declared, str) else " to ".join(map(str, declared))
    match = re.fullmatch(rf"\s*({NUMBER})\s*(?:-|–|\.\.|to)\s*({NUMBER})\s*", text)
    low, high = (float(end.replace("−", "-")) for end in match.groups()) if match else (0, 0)
    if low >= high:
        raise QuestionError(
            f"A scale is its lowest and its highest value, such as 1-5 or 0-100, not {quoted(text)}.",
            advice="Change --scale.",
            argument="scale=(lowest, highest)",
        )
    return low, high


def _check(table: JudgedTable, scale: Scale, given: set[float | str]) -> None:
    key, labels = scale.key, numbers_for(scale)
    wrong = {each for each in given if not (each in labels if isinstance(each, str) else scale.has(each))}
    if not wrong:
        return
    row = next(row for row in table.rows if row.grades.get(key) in wrong)
    ends = f"from {scale.lowest:g} to {scale.highest:g}"
    if isinstance(value := row.grades[key], str):
        raise QuestionError(
            f"{row.where}: {quoted(key)} is {quoted(value)}, but a scale {ends} has another number of levels "
            "than there are words.",
            advice="Leave out --scale, or give a word for each of its levels.",
        )
    numbers = [each for each in given if not isinstance(each, str)]
    has = f"has the values {scale.outline}" if scale.categories else f"runs {ends}"
    if scale.categories and scale.is_even:
        has = f"has the whole numbers {ends}"
    raise QuestionError(
        f"{row.where}: {quoted(key)} is {value:g}, but its scale {has}. "
        f"Its values run from {min(numbers):g} to {max(numbers):g}.",
        advice="If judges were given another scale, declare it with --scale LOW-HIGH. "
        "If these are not the grades, name the right column with --question.",
        argument="the judges' scale, as scale=(lowest, highest), or the right column as questions=",
    )
