"""Inviting people, and what a researcher then sees of them."""

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from grading.models import Answer
from grading.people import participants, removal
from grading.questions.ready import QUESTIONS
from grading.work.simulation import simulate
from tests.factories import make_participant, make_study, question
from tests.grading.work.visitor import Visitor


@pytest.mark.parametrize(
    ("role", "design", "refusal"),
    [
        ("annotator", {"sets": 0, "opened": False}, "nothing to order"),
        ("both", {"annotators_per_summary": 0}, "no places for annotators"),
        ("judge", {"judges_per_summary": 0}, "no places for judges"),
    ],
)
def test_nobody_is_invited_to_work_that_a_study_lacks(collection, owner_client, role, design, refusal):
    study = make_study(collection, **{"sets": 1} | design)
    page = owner_client.post(reverse("participants", args=[study.id]), {"role": role, "count": 2})
    assert refusal in page.text
    with pytest.raises(CommandError, match=refusal):
        call_command("study", "invite", study.id, "--role", role)
    assert not study.participants.exists()


@pytest.mark.parametrize("page", ["pay", "participants"])
def test_whoever_is_excluded_is_marked(collection, owner_client, page):
    study = make_study(collection, sets=1)
    judge, _ = make_participant(study), make_participant(study)
    participants.set_excluded(judge, True)
    assert owner_client.get(reverse(page, args=[study.id])).text.count(">Excluded<") == 1


@pytest.mark.parametrize("page", ["study", "study_comments"])
def test_replies_in_words_are_listed_with_the_comments(collection, owner_client, page):
    asked = [QUESTIONS["grade"], question("contains", "Reason", "Why?", text=True, optional=True)]
    study = make_study(collection, sets=1, questions=[each.as_json() for each in asked])
    simulate(judge := make_participant(study))
    rows = Answer.objects.filter(task__kind="grade").order_by("id")
    rows.update(values={"grade": 2, "contains": ""}, comment="")
    for row, reply in zip(rows, ["It is <b>odd</b>", "7"], strict=False):
        rows.filter(id=row.id).update(values={"grade": 2, "contains": reply})

    shown = owner_client.get(reverse(page, args=[study.id])).text
    assert ("It is &lt;b&gt;odd" in shown, "<bdi>7</bdi>" in shown) == (True, True)
    assert shown.count("the text as shown") == 2
    removal.withdraw(judge)
    assert "odd" not in owner_client.get(reverse(page, args=[study.id])).text


def test_a_missing_cookie_is_told_from_a_replaced_link(collection):
    visitor = Visitor(make_participant(make_study(collection, sets=1)))
    assert "open your personal link" in Client().get(visitor.path).text
    participants.reissue(visitor.participant)
    assert "may have been replaced" in visitor.client.get(visitor.path).text
