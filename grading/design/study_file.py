"""Read and write a study's design as TOML, so that it can be reviewed and repeated."""

import re
import tomllib
from dataclasses import fields
from typing import Annotated, Any, Literal

import tomli_w
from django.db.models import QuerySet
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    ValidationError,
    create_model,
)

from grading.design import studies
from grading.design.checks import Check, Use
from grading.design.plans import Subject
from grading.design.wording import DEFAULTS
from grading.kinds import JUDGING_KINDS, USUAL_JUDGING
from grading.models import Study
from grading.questions import GRADED_TYPES, declared_question
from grading.questions.base import on_one_line
from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File
from ordering.models import DocumentSet, Summary

MOST_QUESTIONNAIRE_LINES = 10
# The parser's time and memory grow with the square of a dotted key's depth.
KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{KEY_PART}){{{limits.STUDY_FILE_DEPTH}}}", re.MULTILINE)

# The file's name for each of a study's plain settings, and the field that holds it.
FIELDS = {
    "task": "task",
    "annotators": "annotators_per_summary",
    "judges": "judges_per_summary",
    **{
        name: name
        for name in (
            "overlap",
            "quota",
            "idle_minutes",
            "show_sources",
            "judges_see_sources",
            "markdown",
            "repairs",
            "controls",
            "practice",
            "seed",
            "pass_mark",
        )
    },
}

Phrase = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\x00]*$")]


class TomlTable(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class AnyQuestion(TomlTable):
    key: str
    prompt: str


# Every other setting is optional, and is a field of some type of question.
QUESTION_SETTINGS: dict[str, Any] = {
    setting.name: (setting.metadata.get("declared_as", setting.type), None)
    for question_type in GRADED_TYPES
    for setting in fields(question_type)
    if setting.name not in AnyQuestion.model_fields
}
QuestionTable = create_model("QuestionTable", __base__=AnyQuestion, **QUESTION_SETTINGS)


class QuestionnaireLine(TomlTable):
    prompt: Phrase
    options: Annotated[list[Annotated[Phrase, AfterValidator(on_one_line)]], Field(max_length=50)] = []


class CheckTable(TomlTable):
    use: Use
    text: str
    worse: str = ""
    source: str = ""
    expect: dict[str, str | list[str]] = {}
    why: str = ""

    def as_json(self) -> dict[str, Any]:
        expect = {key: each if isinstance(each, list) else [each] for key, each in self.expect.items()}
        return Check(**self.model_dump() | {"use": self.use.value, "expect": expect}).as_json()


class StudyFile(TomlTable):
    task: Literal[*JUDGING_KINDS] | None = None  # type: ignore[valid-type]
    annotators: StrictInt | None = None
    judges: StrictInt | None = None
    overlap: StrictFloat | None = None
    quota: StrictInt | None = None
    idle_minutes: StrictInt | None = None
    show_sources: StrictBool | None = None
    judges_see_sources: StrictBool | None = None
    markdown: StrictBool | None = None
    repairs: StrictBool | None = None
    controls: StrictBool | None = None
    practice: StrictBool | None = None
    seed: StrictInt | None = None
    pass_mark: float | None = None
    systems: list[str] | None = None
    # How many to draw, or each as "set/summary".
    summaries: Annotated[StrictInt, Field(ge=0)] | list[str] | None = None
    question: list[QuestionTable] = []  # type: ignore[valid-type]
    questionnaire: Annotated[list[QuestionnaireLine], Field(max_length=MOST_QUESTIONNAIRE_LINES)] = []
    check: list[CheckTable] = []
    wording: dict[str, str] = {}

    def changes(self, task: str | None = None) -> dict[str, Any]:
        """Return the file's settings by the study's fields. Another `task` gets the questions refitted."""
        given = self.model_dump(exclude_none=True)
        changes = {field: given[name] for name, field in FIELDS.items() if name in given}
        questions = [declared_question(table) for table in given["question"]]
        if task and task != (self.task or USUAL_JUDGING.name):
            questions = [*map(JUDGING_KINDS[task].fitted, questions)]
        if questions:
            changes["questions"] = [question.as_json() for question in questions]
        changes["checks"] = [table.as_json() for table in self.check]
        return changes | {"questionnaire": given["questionnaire"], "wording": self.wording}


def read(source: File) -> StudyFile:
    return declared(source.text(), source.name)


def declared(given: str | dict[str, Any], name: str) -> StudyFile:
    """Read a study file's text, or the same settings as a dictionary. Errors call the file `name`."""
    try:
        file = StudyFile.model_validate(_parsed(given, name) if isinstance(given, str) else given)
    except ValidationError as error:
        raise InputError(f"{name}: {_first_problem(error)}") from error
    if unknown := [key for key in file.wording if key not in DEFAULTS]:
        raise InputError(f"{name}: no phrase of the participants' pages is called “{unknown[0]}”.")
    return file


def _parsed(text: str, name: str) -> dict[str, Any]:
    limits.check(name, len(text), limits.STUDY_FILE_CHARACTERS, "characters in a study file")
    too_deep = InputError(f"{name} is nested too deeply. The limit is {limits.STUDY_FILE_DEPTH} levels.")
    if DEEP_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = " Use straight quotation marks." if "“" in text else ""
        raise InputError(f"{name} is not a study file in TOML: {error}.{hint}") from error
    except RecursionError as error:
        raise too_deep from error
    except ValueError as error:
        raise InputError(f"{name} has a number with too many digits.") from error


def refusal_in_words(problems: dict[str, list[str]]) -> str:
    """Put the problems with a study's fields in one message, under the file's names for those fields."""
    names = {field: f"{name}: " for name, field in FIELDS.items()}
    return " ".join(names.get(field, "") + " ".join(each) for field, each in problems.items())


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"][:3])
    if problem["type"] != "extra_forbidden":
        return f"{where}: {problem['msg']}."
    tables: dict[Any, type[TomlTable]] = {
        "question": QuestionTable,
        "questionnaire": QuestionnaireLine,
        "check": CheckTable,
    }
    known = ", ".join(tables.get(problem["loc"][0], StudyFile).model_fields)
    advice = (
        " A study's own settings go above the first [[question]]." if problem["loc"][-1] in FIELDS else ""
    )
    return f"there is no setting “{where}”. There are: {known}.{advice}"


def settings_of(study: Study) -> dict[str, Any]:
    """Return all the study file's settings except the list of summaries, which only grows."""
    plain = {name: getattr(study, field) for name, field in FIELDS.items()}
    return _without_empty(
        {
            **plain,
            "overlap": study.overlap if study.overlap < 1 else None,
            "markdown": None if study.markdown else False,
            "systems": list(study.systems.order_by("id").values_list("name", flat=True)),
            "question": [question.declaration() for question in study.asked],
            "questionnaire": study.questionnaire,
            "check": study.checks,
            "pass_mark": study.pass_mark if study.checks else None,
            "wording": study.wording,
        }
    )


def dump(study: Study, settings: dict[str, Any] | None = None) -> str:
    """Write the study file of the study as it is, or with the settings of one edition.

    An edition is a record, so it lists its summaries even while they are all that the collection has.
    """
    is_listed = bool(settings) or studies.chosen_for(study) != studies.choices_of(study.collection)
    settings = {"systems": []} | (settings or settings_of(study))
    if is_listed:
        settings["summaries"] = sorted(names_of(study.summaries.all(), study.sets.all()).values())
    ordered = {name: settings[name] for name in StudyFile.model_fields if name in settings}
    return tomli_w.dumps(ordered, multiline_strings=True)


def names_of(summaries: QuerySet[Summary], sets: QuerySet[DocumentSet]) -> dict[Subject, str]:
    """Return the name by which a study file lists each of these summaries and sets."""
    rows = summaries.values_list("document_set", "id", "document_set__key", "key")
    return {Subject(*row[:2]): "/".join(row[2:]) for row in rows} | {
        Subject(set_id, None): key for set_id, key in sets.values_list("id", "key")
    }


def _without_empty(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value not in (None, [], {})}
