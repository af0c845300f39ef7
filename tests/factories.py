"""Rows for tests, made directly."""

import datetime as dt
import random

from grading.design.studies import open_study
from grading.kinds import JUDGING_KINDS
from grading.models import Assignment, Study
from grading.people.participants import invite
from grading.questions import declared_question
from grading.work.assignments import next_work
from ordering.models import Document, DocumentSet, Ordering, Source, Summary, System, SystemText


def question(key, label, prompt="", levels=(), **settings):
    """A question as a study file would declare it."""
    return declared_question({"key": key, "label": label, "prompt": prompt, "levels": levels, **settings})


def make_summary(collection, set_key="flood", key="A", *, texts=None, reference=True):
    """A summary, in a set that is made with two dated documents if it is new."""
    texts = texts or [f"Event {number} of {set_key} {key} was reported, at length." for number in range(6)]
    document_set, is_new = DocumentSet.objects.get_or_create(collection=collection, key=set_key)
    if is_new:
        for day in (1, 2):
            Document.objects.create(
                document_set=document_set,
                key=f"day{day}",
                title=f"News of day {day}",
                date=dt.date(2024, 3, day),
                text=" ".join(texts[day - 1 :: 2]),
            )
    sentences = [{"text": text, "document": None} for text in texts]
    summary = Summary.objects.create(
        document_set=document_set, key=key, sentences=sentences, reference=reference
    )
    if reference:
        Ordering.objects.create(summary=summary, source=Source.AUTHOR, order=list(range(len(texts))))
    return summary


def make_system(collection, name, summaries, order=None):
    """An outside system that gives every summary this order, or a seeded random one."""
    system = System.objects.create(collection=collection, name=name)
    for summary in summaries:
        size = len(summary.sentences)
        shuffled = random.Random(f"{name} {summary.document_set.key} {summary.key}").sample(range(size), size)
        Ordering.objects.create(summary=summary, system=system, source=Source.SYSTEM, order=order or shuffled)
    return system


def make_writer(collection, name, sets, summary_key=""):
    """An outside system with a text of its own for each of these sets."""
    system = System.objects.create(collection=collection, name=name)
    for document_set in sets:
        mark = f"{len(name)}-{document_set.key}"
        text = f"Report {mark} begins. It goes on at length.\n\nA new paragraph follows. Then it ends."
        SystemText.objects.create(
            system=system, document_set=document_set, summary_key=summary_key, text=text, sentences=[text]
        )
    return system


def make_study(collection, *, sets=3, summaries_per_set=1, systems=("alpha", "beta"), opened=True, **design):
    """A study of new summaries, ordered at random by new systems. `design` sets the study's fields."""
    first = collection.sets.count()
    summaries = [
        make_summary(collection, f"set{first + number}", chr(ord("A") + letter))
        for number in range(sets)
        for letter in range(summaries_per_set)
    ]
    asked = [each.as_json() for each in JUDGING_KINDS[design.get("task", "grade")].usual_questions]
    design = {"questions": asked, **design}
    study = Study.objects.create(collection=collection, **{"name": "Pilot", "seed": 1, **design})
    study.summaries.set(summaries)
    study.systems.set([make_system(collection, name, summaries) for name in systems])
    if opened:
        open_study(study)
    return study


def make_participant(study, **roles):
    """A judge, unless roles are given. Their link's token is `participant.token`."""
    [(participant, token)] = invite(study, 1, **(roles or {"judges": True}))
    participant.token = token
    return participant


def hand_out(participant):
    """The assignment that they are to work on now, or None."""
    current = next_work(participant).current
    return current and Assignment.objects.get(id=current.id)
