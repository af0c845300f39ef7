"""Load every answer of a study, with what became of it."""

import functools
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, TextField, Value, When

from grading.design.counting import count
from grading.models import Answer, Item, Study
from grading.report.load.fetching import fetched_columns
from grading.terms import Status


def answers_with_status(study: Study, fields: list[str], where: Q | None = None) -> Iterator[tuple[Any, ...]]:
    """Yield each answer's status and then these fields, in the order in which the answers were stored."""
    status_of = {key: row.status for key, row in count(study).items()}
    later = Answer.objects.filter(task=OuterRef("task"), revision__gt=OuterRef("revision"))
    retracted = Item.objects.filter(block__study=study, retracted=True).values("id")
    own_status = Case(
        When(Exists(later), then=Value(Status.SUPERSEDED.value)),
        When(skipped=True, then=Value(Status.SKIPPED.value)),
        When(task__item__in=retracted, then=Value(Status.RETRACTED.value)),
        When(task__repeat=True, then=Value(Status.REPEAT.value)),
        output_field=TextField(),
    )
    answers = Answer.objects.of_study(study).filter(where or Q()).annotate(own_status=own_status)
    chunks = fetched_columns(answers.order_by("id"), "task__assignment", "own_status", *fields)
    for assignments, own, *columns in chunks:
        # An assignment that is not known was handed out just now.
        statuses = map(_status, map(status_of.get, assignments, repeat(Status.UNFINISHED)), own)
        yield from zip(statuses, *columns, strict=True)


@functools.cache
def _status(of_assignment: Status, own: str | None) -> Status:
    """Return an answer's status, from its assignment's and from any that the answer has of its own."""
    is_uncounted_repeat = own == Status.REPEAT and of_assignment != Status.COUNTED
    return (
        of_assignment if not own or of_assignment == Status.WITHDRAWN or is_uncounted_repeat else Status(own)
    )
