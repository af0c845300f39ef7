"""Every answer of a study, with what became of it."""

import functools
import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast

from grading.design.counting import count
from grading.models import Answer, Item, Study
from grading.terms import Status
from ordering.output.columns import column_chunks

# What the report is given. It tells excluded people and models from the rest itself.
USABLE = (Status.COUNTED, Status.REPEAT, Status.EXCLUDED, Status.MODEL)
JSON_FIELDS = ("values", "order", "task__compared", "task__shown")
MOST_REMEMBERED = 4096


def answers_with_status(study: Study, fields: list[str], where: Q | None = None) -> Iterator[tuple[Any, ...]]:
    """Each answer's status and then these fields, in the order of storing."""
    status_of = {key: row.status for key, row in count(study).items()}
    retracted = set(Item.objects.filter(block__study=study, retracted=True).values_list("id", flat=True))
    later = Answer.objects.filter(task=OuterRef("task"), revision__gt=OuterRef("revision"))
    answers = Answer.objects.of_study(study).filter(where or Q()).annotate(superseded=Exists(later))
    facts = ("task__assignment", "superseded", "skipped", "task__repeat", "task__item")
    rows = _values(answers.order_by("id"), [*facts, *fields])
    for assignment_id, superseded, skipped, repeat, item_id, *values in rows:
        # An assignment that is not known was handed out just now.
        status = status_of.get(assignment_id, Status.UNFINISHED)
        if status == Status.WITHDRAWN:
            pass
        elif superseded:
            status = Status.SUPERSEDED
        elif skipped:
            status = Status.SKIPPED
        elif item_id in retracted:
            status = Status.RETRACTED
        elif repeat and status == Status.COUNTED:
            status = Status.REPEAT
        yield status, *values


def _values(answers: QuerySet[Answer], fields: list[str]) -> Iterator[tuple[Any, ...]]:
    """As `values_list`, but JSON that keeps coming is parsed once. Rows share it, so leave it unchanged."""
    parsed = functools.lru_cache(MOST_REMEMBERED)(lambda text: text and json.loads(text))
    selected = [Cast(field, TextField()) if field in JSON_FIELDS else field for field in fields]
    for columns in column_chunks(answers.values_list(*selected).iterator()):
        both = zip(fields, columns, strict=True)
        yield from zip(
            *(map(parsed, cells) if field in JSON_FIELDS else cells for field, cells in both), strict=True
        )
