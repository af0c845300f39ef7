"""Simulate participants for the demo, tests and benchmarks. They work through the real engine."""

import random

from django.utils import timezone

from grading.kinds import KINDS
from grading.kinds.base import Simulator
from grading.models import Participant, Task
from grading.work.answers import Submission, submit, tasks_with_key
from grading.work.assignments import next_work
from grading.work.screens import texts_of

MS_PER_SENTENCE = 4000
TIMES_AS_LONG_TO_SORT = 3


def simulate(participant: Participant, *, assignments: int | None = None, noise: float = 0.15) -> None:
    """Work as one who thinks the stored order best, until none is left or `assignments` are done."""
    who = Simulator(random.Random(f"{participant.study.seed} {participant.pseudonym}"), noise)
    participant.started = participant.started or timezone.now()
    participant.save(update_fields=["started"])
    done = 0
    while done != assignments and (current := next_work(participant).current):
        tasks = Task.objects.filter(assignment=current.id, answers=None)
        for key in tasks.order_by("position").values_list("key", flat=True):
            [task] = tasks_with_key(key)
            submit(task, simulated_answer(task, who))
        done += 1


def simulated_answer(task: Task, who: Simulator) -> Submission:
    by_id = texts_of([task])
    texts = [by_id[item_id] for item_id in task.item_ids]
    sentences = sum(len(text.sentences) for text in texts) * (TIMES_AS_LONG_TO_SORT if task.shown else 1)
    ms = sentences * MS_PER_SENTENCE * who.chance.lognormvariate(0, 0.4)
    fields = KINDS[task.kind].simulated(task.screen, texts, task.assignment.participant.study.asked, who)
    return Submission(task=task.key, ms=ms, **fields)
