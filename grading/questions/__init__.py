"""This package has a module for each type of question, as `static/js/work/questions/` does.

A question says what its answers mean. Studies, imported tables, questionnaires and exports all ask it.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from grading.questions.base import Better, Question
from grading.questions.free_text import FreeText
from grading.questions.graded import Graded, Scale
from grading.questions.levels import Levels
from grading.questions.marks import Marks
from grading.questions.options import Options
from grading.questions.slider import Slider
from ordering.corpus import InputError

__all__ = [
    "GRADED_TYPES",
    "Better",
    "FreeText",
    "Graded",
    "Levels",
    "Marks",
    "Options",
    "Question",
    "Scale",
    "Slider",
    "declared_question",
    "stored_question",
]

# The types with which a judge can grade a text.
GRADED_TYPES: tuple[type[Graded], ...] = (Levels, Slider, Marks, Options, FreeText)
TYPES: dict[str, type[Question]] = {Question.type: Question, **{each.type: each for each in GRADED_TYPES}}


def stored_question(stored: Mapping[str, Any]) -> Question:
    """Rebuild the question that `Question.as_json` wrote."""
    return TYPES[stored["type"]].of(stored)


def declared_question(settings: Mapping[str, Any]) -> Question:
    """Make the question that a researcher declared. A setting such as `levels` decides its type."""
    label = settings.get("label") or settings["key"].replace("_", " ").capitalize()
    types = [each for each in GRADED_TYPES if settings.get(each.declared_by)]
    if types[1:]:
        either = " or ".join(each.declared_by for each in types[:2])
        raise InputError(f"Question “{settings['key'] or label}”: give it either {either}, and not both.")
    question = (types[0] if types else Question).declared({**settings, "label": label})
    for name in (setting.name for each in GRADED_TYPES for setting in fields(each)):
        if types and settings.get(name) and not hasattr(question, name):
            raise InputError(
                f"Question “{settings['key'] or label}”: “{name}” is for another type of question."
            )
    return question
