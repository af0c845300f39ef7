"""Show a study's checks, and mark the answers. These are stored apart, so that no result can use them."""

import random
from collections.abc import Sequence

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from grading.choices import Entry
from grading.design.checks import Check, Use, meets_pass_mark, spacing
from grading.design.formatting import laid_out
from grading.kinds.base import Json, Screen, Text
from grading.models import CheckAnswer, Participant, Study, Task
from grading.terms import ParticipantKind
from grading.work import places
from grading.work.answers import LONGEST_MS, Submission
from grading.work.screens import key_for, shown_on
from ordering.corpus import InputError


def numbers_of(study: Study, *uses: Use) -> list[int]:
    return [number for use in uses for number, check in enumerate(study.checks) if check["use"] == use]


def are_due(participant: Participant) -> bool:
    """Tell whether practice checks or the entry test stand between this person and the work."""
    is_to_be_tested = participant.judges and participant.kind == ParticipantKind.PERSON
    return is_to_be_tested and not participant.entry and bool(_opening(participant.study))


def next_due(participant: Participant) -> Json:
    """Give the first practice or entry check that has no answer, and its place among those of its use."""
    study, answered = participant.study, set(participant.check_answers.values_list("number", flat=True))
    number = next((each for each in _opening(study) if each not in answered), _opening(study)[-1])
    use = study.checks[number]["use"]
    alike = numbers_of(study, use)
    task = as_task(participant, CheckAnswer(number=number, key=key_of(participant, number)))
    return {"use": use, "number": alike.index(number) + 1, "total": len(alike), "task": task}


@transaction.atomic
def answer_due(participant: Participant, submission: Submission) -> Json | None:
    """Store the first answer to a practice check or an entry check. Give the feedback on a practice check."""
    study = participant.study = participant.study.locked()  # so that nobody changes the checks meanwhile
    places.lock(participant)
    participant.refresh_from_db(fields=["entry"])
    numbers = [each for each in _opening(study) if key_of(participant, each) == submission.task]
    if not numbers:
        return None
    if submission.skipped:
        raise InputError("This text cannot be skipped.")
    row = participant.check_answers.filter(number=numbers[0]).first()
    if row is None:
        row = CheckAnswer(participant=participant, number=numbers[0], key=submission.task)
        _mark(row, participant, submission)
    if not participant.entry and participant.check_answers.count() >= len(_opening(study)):
        test = participant.check_answers.filter(number__in=numbers_of(study, Use.ENTRY))
        has_passed = meets_pass_mark(test.filter(passed=True).count(), test.count(), study.pass_mark)
        participant.entry = Entry.PASSED if has_passed else Entry.FAILED
        participant.save(update_fields=["entry"])
    return _feedback(participant, row) if study.checks[row.number]["use"] == Use.PRACTICE else None


def hide_in(assignment_id: int, participant: Participant, tasks: Sequence[Task], blocks_done: int) -> None:
    """Give a new assignment one of the hidden checks that its judge has not had, if it is time for one."""
    study, hidden = participant.study, numbers_of(participant.study, Use.HIDDEN)
    judged = sum(task.kind == study.task for task in tasks)
    if not hidden or not judged or participant.kind != ParticipantKind.PERSON:
        return
    turn, wait = divmod(blocks_done, spacing(len(hidden), participant.quota))
    had = set(participant.check_answers.values_list("number", flat=True))
    if wait or len(had.intersection(hidden)) > turn or had.issuperset(hidden):
        return
    chance = random.Random(repr((study.seed, participant.pseudonym, turn)))
    number = chance.choice([each for each in hidden if each not in had])
    # It never comes last, since the last answer ends the assignment.
    place = {"assignment_id": assignment_id, "position": chance.randrange(judged)}
    participant.check_answers.create(number=number, key=key_of(participant, number), **place)


def with_hidden(participant: Participant, assignment_id: int, tasks: list[Json]) -> list[Json]:
    """Put an assignment's hidden check, if it has one, among its tasks as the page gets them."""
    has_any = numbers_of(participant.study, Use.HIDDEN)
    for row in CheckAnswer.objects.filter(assignment=assignment_id) if has_any else ():
        tasks = [*tasks[: row.position], as_task(participant, row), *tasks[row.position :]]
    return tasks


def is_hidden(participant: Participant, key: str) -> bool:
    return participant.check_answers.filter(
        key=key, number__in=numbers_of(participant.study, Use.HIDDEN)
    ).exists()


@transaction.atomic
def answer_hidden(participant: Participant, submission: Submission) -> Json:
    """Store the answer to a hidden check, and reply as to any other answer."""
    places.lock(participant)
    row = participant.check_answers.get(key=submission.task)
    if submission.revision >= row.revisions:
        _mark(row, participant, submission)
    task = as_task(participant, row)
    return {
        "stored": True,
        "revision": row.revisions,
        "answer": task["answer"],
        "next": None,
        "progress": None,
    }


def previewed(visitor: Participant) -> list[Json]:
    """Give every check as a task that holds its own source, for a preview, which has no participant."""
    return [
        as_task(visitor, CheckAnswer(number=number, key=key_of(visitor, number)))
        | {"sources": [{"text": check["source"]}] if "source" in check else []}
        for number, check in enumerate(visitor.study.checks)
    ]


def source_of(participant: Participant, key: str) -> str:
    """Give the source of the check with this key, or nothing."""
    checks = enumerate(participant.study.checks)
    return next((each.get("source", "") for number, each in checks if key_of(participant, number) == key), "")


def key_of(participant: Participant, number: int) -> str:
    """Return a check's key, which changes with its wording so that no answer to an earlier one is marked."""
    study = participant.study
    shown = (participant.key, number, sorted(study.checks[number].items()), study.questions)
    return key_for(shown)


def as_task(participant: Participant, row: CheckAnswer) -> Json:
    """Put a check in the terms of an ordinary task, which say nothing of its right answer."""
    study, check = participant.study, Check(**participant.study.checks[row.number])
    screen, kind = _screen(participant, row.number), study.judging
    texts = []
    for place in screen.compared or [0]:
        sentences, formatted = laid_out(
            check.texts[place], study.collection.language, markdown=study.markdown
        )
        texts.append(Text(place, sentences, None, False, False, False, formatted))
    source = {"title": "", "date": None, "url": reverse("source", args=[participant.key, row.key, 0])}
    notes = {"comment": row.comment, "flagged": row.flagged, "skipped": row.skipped}
    return {
        "key": row.key,
        **shown_on(screen, texts),
        "sources": [source] * bool(check.source),
        "revision": row.revisions,
        "answer": notes | kind.as_sent(screen, {"values": row.values}, study.asked)
        if row.revisions
        else None,
    }


def better_side(participant: Participant, number: int) -> int:
    """Give the place of a check's better text on this judge's screen."""
    return list(_screen(participant, number).compared or [0]).index(0)


def _opening(study: Study) -> list[int]:
    return numbers_of(study, Use.PRACTICE, Use.ENTRY)


def _screen(participant: Participant, number: int) -> Screen:
    """Return a check's screen. Of two texts that are compared, the better one is put on a random side."""
    study = participant.study
    if study.judging.judges_alone:
        return Screen(study.task)
    shown = random.Random(repr((study.seed, participant.pseudonym, "sides", number))).sample([0, 1], 2)
    return Screen(study.task, compared=shown, question=study.questions[0]["key"])


def _mark(row: CheckAnswer, participant: Participant, submission: Submission) -> None:
    study, screen = participant.study, _screen(participant, row.number)
    row.values, row.passed = {}, None
    if not submission.skipped:
        row.values = study.judging.read(screen, submission.model_extra or {}, study.asked)["values"]
        check = Check(**study.checks[row.number])
        row.passed = check.is_passed(row.values, screen.compared, study.asked, study.judging)
    row.skipped, row.flagged, row.comment = submission.skipped, submission.flagged, submission.comment
    row.ms += round(min(submission.ms or 0, LONGEST_MS))
    row.revisions, row.answered = submission.revision + 1, timezone.now()
    row.save()


def _feedback(participant: Participant, row: CheckAnswer) -> Json:
    study, check = participant.study, Check(**participant.study.checks[row.number])
    right = [
        {"question": question.label, "least": question.in_words(least), "most": question.in_words(most)}
        for question, (least, most) in check.right_answers(study.asked).items()
    ]
    better = better_side(participant, row.number)
    return {"agrees": row.passed, "right": right, "better": better, "why": check.why}
