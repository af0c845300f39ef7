"""Studies and participants for the tests of the work page."""

import datetime as dt
import json
import re

import pytest
from django.utils import timezone

from grading.design.studies import open_study
from grading.models import Answer, Assignment, Participant, Study
from grading.people.participants import link
from grading.questions.ready import COMPARISON
from grading.work import consent
from tests.browser.actions import task_kind
from tests.factories import make_participant, make_summary, make_system, question

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
in_firefox_too = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
OWN_QUESTIONS = [
    question("effort", "Effort", "How much would you have to edit?", range=(0, 100), better="lower"),
    question("share", "Sharing", "Would you pass it on?", tuple(map(str, range(11)))),
    question("true", "Truth", "Is it all supported?", ("No", "Yes, every word of it, as far as I can tell")),
    question("tone", "Tone", "How warm is it?", range=(-1, 1)),
]


def news(count, topic="harbour"):
    """Sentences of 25 words, commas and all."""
    return [
        f"On day {number}, officials in the {topic} district said that repairs, delayed by storms, would "
        "continue through the winter despite objections from several residents."
        for number in range(count)
    ]


def make_open_study(collection, *summaries, systems=("alphasort", "betasort"), asked=None, **design):
    """Each summary is a list of texts, in a set of its own. The systems have ordered them differently."""
    summaries = [make_summary(collection, f"set{n}", texts=texts) for n, texts in enumerate(summaries)]
    defaults = {"name": "Pilot", "seed": 1, "controls": False, "repairs": False}
    study = Study(collection=collection, **{**defaults, **design})
    if asked or study.task != "grade":
        study.ask(asked or [COMPARISON])
    study.save()
    study.summaries.set(summaries)
    study.systems.set([make_system(collection, name, summaries) for name in systems])
    open_study(study)
    return study


def make_crowd_study(collection, *summaries, **design):
    crowd = {"crowd_open": True, "crowd_token": "crowd", "completion_code": "D0NE", "no_work_code": "EARLY"}
    return make_open_study(collection, *summaries, **{"annotators_per_summary": 0, **crowd, **design})


def join(page, server, worker_id):
    page.goto(f"{server.url}/join/crowd/?PROLIFIC_PID={worker_id}")
    page.get_by_role("button").click()


def at_work(page, server, study, **roles):
    """Opens the first task of a new participant, who has been welcomed already."""
    participant = make_participant(study, **roles)
    Participant.objects.filter(id=participant.id).update(started=timezone.now())
    consent.record(participant, consent.version_of(study), agrees=True)
    page.goto(server.url + link(participant.token))
    task_kind(page)
    return participant


def let_hours_pass():
    then = timezone.now() - dt.timedelta(hours=3)
    Participant.objects.update(created=then, started=then, seen=then)
    Assignment.objects.update(created=then, expires=then)
    Answer.objects.update(created=then)


def stored_grades():
    answers = Answer.objects.order_by("id")
    return [(answer.revision, *map(answer.values.get, ("grade", "q1", "q4", "q5"))) for answer in answers]


def stored_texts():
    """The sentences in the order of the latest answer."""
    answer = Answer.objects.latest("id")
    return [answer.task.assignment.block.summary.texts[index] for index in answer.order]


def as_stored(sentences):
    """Without the dates that readers are given after words such as "Saturday"."""
    return [re.sub(r" \[[^\]]*\d{4}\]", "", sentence) for sentence in sentences]


def summaries_in(path):
    sets = (
        json.loads(path.read_text())
        if path.suffix == ".json"
        else map(json.loads, path.read_text().splitlines())
    )
    return {
        (document_set["id"], summary["id"]): [
            s if isinstance(s, str) else s["text"] for s in summary["sentences"]
        ]
        for document_set in sets
        for summary in document_set["summaries"]
    }
