"""These are the rules of a study's design. Forms, commands and study files all go through `save`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction

from grading.design import counting, studies, study_file
from grading.design.checks import check_problems, checks_in, moved_answers
from grading.design.overlap import LEAST_OVERLAP
from grading.kinds import JUDGING_KINDS, JudgingKind
from grading.models import Assignment, CheckAnswer, Edition, Participant, Study, StudyState
from grading.questions import Question
from grading.questions.base import LONGEST_PHRASE
from grading.questions.graded import pointing
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import Collection, System
from ordering.output.phrases import listed

MOST_QUESTIONS = 20
KEY = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)
# Exports have these columns beside one for each question.
TAKEN_KEYS = frozenset(
    {"annotator", "comment", "compared", "control", "flagged", "item", "judge", "kind", "ms", "order"}
    | {"participant", "position", "repeat", "revision", "set", "shown", "simulated", "skipped", "status"}
    | {"summary", "system", "systems", "time", "judge_kind", "assignment", "values", "against"}
    | {f"{side}_{name}" for side in ("first", "second") for name in ("item", "systems", "control")}
)
CAPS = ("annotators_per_summary", "judges_per_summary")
# If these changed halfway, the earlier and the later answers could not be pooled.
FIXED_ONCE_OPEN = (
    "seed",
    "task",
    "overlap",
    "show_sources",
    "judges_see_sources",
    "markdown",
    "repairs",
    "controls",
)

Problem = tuple[str, str]  # a field, and what is wrong with it


@transaction.atomic
def save(study: Study, changes: dict[str, Any], systems: Iterable[System] | None = None) -> Study:
    """Store and return a new or changed study. Raise `ValidationError`, by field, if it breaks a rule."""
    # Locking the collection stops two studies from taking the same name at once.
    Collection.objects.select_for_update(no_key=True).get(id=study.collection_id)
    before = study.locked() if study.id else Study(collection=study.collection)
    study = study.locked() if study.id else study
    for field, value in changes.items():
        setattr(study, field, value)
    if "questions" not in changes and study.task != before.task and study.task in JUDGING_KINDS:
        is_usual = tuple(study.asked) == before.judging.usual_questions
        study.ask(study.judging.usual_questions if is_usual else map(study.judging.fitted, study.asked))
    system_ids = None if systems is None else {system.id for system in systems}
    _check(study, before, system_ids)
    settings = study_file.settings_of(before) if before.state != StudyState.DRAFT else None
    study.save()
    if system_ids is not None:
        study.systems.set(system_ids)
    if settings and settings != study_file.settings_of(study):
        Edition.objects.create(study=study, settings=settings)
    if any(getattr(study, cap) != getattr(before, cap) for cap in CAPS):
        for block_ids in in_batches(study.blocks.order_by("id").values_list("id", flat=True), ROWS_PER_WRITE):
            counting.recount(study, block_ids)
    return study


def check_name(collection: Collection, name: str) -> None:
    if any(
        name.casefold() == taken.casefold() for taken in collection.studies.values_list("name", flat=True)
    ):
        raise ValidationError({"name": f"The collection already has a study called {name}."})


def have_judges_begun(study: Study) -> bool:
    """Tell whether a person has been given texts to judge, or has answered a check."""
    return bool(study.id) and (
        Assignment.objects.without_models().filter(block__study=study, block__kind=study.task).exists()
        or CheckAnswer.objects.filter(participant__study=study).exists()
    )


def why_questions_are_fixed(study: Study) -> str:
    """Say why the questions can no longer be changed, or return an empty string if they can."""
    if have_judges_begun(study):
        return "Judges have begun, so the questions stay as they are."
    models = Participant.objects.filter(study=study.id, assignments__block__kind=study.task).distinct()
    if study.id and (names := sorted(models.values_list("pseudonym", flat=True))):
        return f"A model has answered these questions. To change them, first erase {listed(names)}."
    return ""


def _check(study: Study, before: Study, system_ids: set[int] | None) -> None:
    # Only what changes is checked, so that nothing which an earlier release allowed stands in the way.
    names = [field.attname for field in Study._meta.concrete_fields]
    kept = {name for name in names if before.id and getattr(study, name) == getattr(before, name)}
    study.clean_fields(exclude={"import_job", "collection", *kept})
    if not before.id or study.name.casefold() != before.name.casefold():
        check_name(study.collection, study.name)
    problems: list[Problem] = []
    if not kept >= {"questions", "task"}:
        problems += [("questions", message) for message in question_problems(study.asked, study.judging)]
    if not problems and not kept >= {"questions", "task", "checks"}:
        advice = " Change or remove that check first." * ("checks" in kept)
        checks = checks_in(study.checks)
        found = list(check_problems(checks, study.asked, study.judging))
        if not found and "checks" in kept:
            found = list(moved_answers(checks, before.asked, study.asked))
        problems += [("checks", message + advice) for message in found]
    if not study.annotators_per_summary and not study.judges_per_summary:
        problems.append((NON_FIELD_ERRORS, "A study needs annotators, judges, or both."))
    if not LEAST_OVERLAP <= study.overlap <= 1:
        problems.append(("overlap", f"Give a share from {LEAST_OVERLAP} to 1, such as 0.2 for a fifth."))
    if before.state != StudyState.DRAFT:
        problems += _growth_problems(study, before, system_ids)
    if problems:
        by_field: dict[str, list[Any]] = {}
        for field, message in problems:
            by_field.setdefault(field, []).append(message)
        raise ValidationError(by_field)


def _growth_problems(study: Study, before: Study, system_ids: set[int] | None) -> Iterator[Problem]:
    for field in FIXED_ONCE_OPEN:
        if getattr(study, field) != getattr(before, field):
            yield field, "This cannot change once the study has opened."
    for field in CAPS:
        if getattr(study, field) < getattr(before, field):
            yield field, "Once a study has opened, this can only be raised."
    if study.questions != before.questions and (why := why_questions_are_fixed(before)):
        yield "questions", why
    if (study.checks, study.pass_mark) != (before.checks, before.pass_mark) and have_judges_begun(before):
        yield "checks", "Judges have begun, so the checks and their pass mark stay as they are."
    if system_ids is not None:
        chosen = set(before.systems.values_list("id", flat=True))
        if chosen - system_ids:
            yield "systems", "Systems can be added to a study that has opened, but not taken away."
        if system_ids - chosen and studies.is_running(study.collection):
            yield "systems", "A run is still making orderings. Add systems when it has ended."


def question_problems(questions: Sequence[Question], judging: JudgingKind) -> Iterator[str]:
    if not 1 <= len(questions) <= MOST_QUESTIONS:
        yield f"Ask from 1 to {MOST_QUESTIONS} questions."
    for key, uses in Counter(question.key.casefold() for question in questions).items():
        if uses > 1:
            yield f"Two questions have the key “{key}”."
    if pointing(questions)[1:]:
        yield "Only one question can be answered by marking the text. Give it all the categories."
    for question in questions:
        if problem := _wording_problem(question) or question.problem() or judging.problem_with(question):
            yield f"Question “{question.key or question.label}”: {problem}"


def _wording_problem(question: Question) -> str:
    if not KEY.fullmatch(question.key):
        return "a key is up to 40 Latin letters, digits, hyphens and underscores, and begins with a letter."
    if question.key.casefold() in TAKEN_KEYS:
        return "exports already have a column of that name. Give it another key."
    if not question.prompt.strip() or not question.label.strip():
        return "it needs a prompt, and a label that is not blank."
    if any(len(phrase) > LONGEST_PHRASE or "\0" in phrase for phrase in question.phrases):
        return f"each of its phrases must be plain text of at most {LONGEST_PHRASE} characters."
    return ""
