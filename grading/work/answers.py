"""Check and store the answers that a participant sends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from django.db import IntegrityError, transaction
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, ValidationError, field_validator

from grading.kinds import KINDS, ORDER
from grading.kinds.base import Json
from grading.models import Answer, AssignmentState, Block, Task
from grading.questions import Question
from grading.questions.graded import pointing
from grading.work import places
from grading.work.prepared import insert, prepared
from grading.work.screens import text_with_id, texts_of
from ordering.corpus import InputError
from ordering.models import Ordering, Source

LONGEST_MS = 24 * 60 * 60 * 1000
LONGEST_COMMENT = 2000


class Submission(BaseModel):
    """A `Submission` is an answer as the page sends it. The task's kind reads any fields not listed here."""

    model_config = ConfigDict(extra="allow")

    task: Annotated[str, Field(pattern="^[0-9a-f]+$")]
    revision: Annotated[StrictInt, Field(ge=0, lt=2**31)] = 0
    ms: Annotated[float, Field(ge=0)] | None = None
    comment: Annotated[str, Field(max_length=LONGEST_COMMENT)] = ""
    flagged: StrictBool = False
    skipped: StrictBool = False

    @field_validator("comment")
    @classmethod
    def storable(cls, comment: str) -> str:
        return comment.replace("\0", "").strip()


@dataclass(frozen=True)
class Acknowledgement:
    """An `Acknowledgement` holds the answer that the server now has for a task.

    `stored` is false if another tab had already given a different answer.
    """

    answer: Answer
    stored: bool
    # Nothing is left to answer in its assignment.
    is_complete: bool


@prepared
def tasks_with_key(key: str) -> QuerySet[Task]:
    """Return the task with this key, if there is one, with all that is needed to store its answer."""
    others = places.AWAITED.filter(assignment=OuterRef("assignment")).exclude(id=OuterRef("id"))
    is_new = ~Exists(Answer.objects.filter(task=OuterRef("id")))
    is_midway = Q(is_new, Exists(others), assignment__state=AssignmentState.OPEN)
    tasks = Task.objects.select_related("assignment__participant__study").filter(key=key)
    return tasks.annotate(is_midway=ExpressionWrapper(is_midway, BooleanField()))


def read_submission(body: bytes) -> Submission:
    try:
        return Submission.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"][:2])) or "body"
        raise InputError(f"This answer cannot be read ({field}: {problem['msg']}).") from error


def submit(task: Task, submission: Submission) -> Acknowledgement:
    """Commit the answer to a task that `tasks_with_key` gave."""
    questions = task.assignment.participant.study.asked
    answer = checked(task, submission, questions)
    try:
        if task.is_midway:  # type: ignore[attr-defined]
            # The usual case changes nothing else, so it is one statement, and holds the write lock least.
            return Acknowledgement(insert([answer])[0], True, False)
        with transaction.atomic():
            return Acknowledgement(answer, True, _store(task, answer))
    except IntegrityError:
        latest = task.answers.order_by("revision").last()
        if latest is None:
            raise
        with transaction.atomic():
            is_same = as_sent(task, latest, questions) == as_sent(task, answer, questions)
            return Acknowledgement(latest, is_same, _settle(task))


def as_sent(task: Task, answer: Answer, questions: Sequence[Question]) -> Json:
    """Put the answer in the page's terms."""
    notes = {"comment": answer.comment, "flagged": answer.flagged, "skipped": answer.skipped}
    stored = {"values": answer.values, "order": answer.order}
    return notes | KINDS[task.kind].as_sent(task.screen, stored, questions)


def checked(task: Task, submission: Submission, questions: Sequence[Question]) -> Answer:
    """Make the answer without storing it. Raise `InputError` unless it fits the task."""
    if (submission.skipped or submission.flagged) and not submission.comment:
        raise InputError("A skip or a flag needs a reason.")
    # Dropping the screen would drop the failure, and flatter the system.
    if submission.skipped and any(text.is_empty for text in texts_of([task]).values()):
        raise InputError("An empty output cannot be skipped.")
    if submission.revision and not task.answers.filter(revision=submission.revision - 1).exists():
        # The page knows of more revisions than we do, as after a restore. Its answer is the newest there is.
        submission.revision = task.answers.count()
    fields = (
        {}
        if submission.skipped
        else KINDS[task.kind].read(task.screen, submission.model_extra or {}, questions)
    )
    for question in pointing(questions) if "values" in fields else ():
        [text] = text_with_id(*task.item_ids)
        fields["values"][question.key] = question.placed_on(text.written, fields["values"][question.key])
    return Answer(
        task=task,
        revision=submission.revision,
        comment=submission.comment,
        flagged=submission.flagged,
        skipped=submission.skipped,
        ms=None if submission.ms is None else round(min(submission.ms, LONGEST_MS)),
        **fields,
    )


def _store(task: Task, answer: Answer) -> bool:
    """Write the answer, and say whether its assignment is now complete."""
    assignment = task.assignment
    if task.kind == ORDER and not answer.skipped:
        reference = Ordering(
            summary_id=_summary_of(assignment.block_id)[0],
            source=Source.ANNOTATOR,
            annotator=assignment.participant.name,
            order=answer.order,
            details={"simulated": True} if assignment.participant.simulated else {},
        )
        [answer.reference] = insert([reference])
    insert([answer])
    return _settle(task)


@prepared
def _summary_of(block_id: int) -> QuerySet[Block, int]:
    return Block.objects.filter(id=block_id).values_list("summary", flat=True)


def _settle(task: Task) -> bool:
    assignment, participant = task.assignment, task.assignment.participant
    places.lock(participant)
    places.settle(assignment, participant)
    # Work whose place has gone is never in hand again, but its page may still be going through it.
    return assignment.state in (AssignmentState.DONE, AssignmentState.SKIPPED)
