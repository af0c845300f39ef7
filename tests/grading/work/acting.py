"""What participants and the clock do to a study, and what must hold afterwards."""

import datetime as dt
import random
from collections import Counter

from django.db.models import F

from grading.design.counting import count
from grading.kinds.base import Simulator
from grading.models import Answer, Assignment, Participant
from grading.report.load.raw import raw_tables
from grading.report.load.records import Records
from grading.report.load.statuses import answers_with_status
from grading.work.answers import Submission, submit, tasks_with_key
from grading.work.simulation import simulated_answer
from ordering.models import Ordering, Source


def answer(task, **changes):
    [task] = tasks_with_key(task.key)
    sent = simulated_answer(task, Simulator(random.Random(task.position), 0.1)).model_dump()
    return submit(task, Submission(**{**sent, "revision": task.answers.count(), **changes}))


def finish(assignment):
    for task in assignment.tasks.filter(answers=None).order_by("position"):
        answer(task)


def let_time_pass(**span):
    gone = dt.timedelta(**(span or {"days": 1}))
    Assignment.objects.update(created=F("created") - gone, expires=F("expires") - gone)
    Participant.objects.update(created=F("created") - gone, seen=F("seen") - gone)
    Answer.objects.update(created=F("created") - gone)


def standing(assignment):
    return count(assignment.block.study)[assignment.id].status


def counted_answers(study):
    return sum(status == "counted" for (status,) in answers_with_status(study, []))


def assert_rules_hold(study):
    counted = count(study).values()
    held = Counter(row.block_id for row in counted if row.holds_place)
    for block in study.blocks.all():
        assert block.places_left == max(0, study.cap(block.kind, one_judge=block.one_judge) - held[block.id])
    references = {
        key for status, key in answers_with_status(study, ["reference"]) if key and status == "counted"
    }
    assert references == set(
        Ordering.objects.filter(source=Source.ANNOTATOR, counts=True).values_list("id", flat=True)
    )
    work = set(Assignment.objects.values_list("participant", "block__document_set", "block__kind"))
    assert len(work) == len({(who, where) for who, where, _ in work})


def exported(study, name):
    table = raw_tables(study)[name]
    return [dict(zip(table.header(study), row, strict=True)) for row in table.rows(Records(study))]
