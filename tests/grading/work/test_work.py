import json
import re

import pytest
from django.test import Client

from grading.design import studies
from grading.models import Answer, Assignment, Task
from grading.people import participants
from ordering.models import Ordering, Source
from tests.factories import make_participant, make_study, make_summary
from tests.grading.work.visitor import GRADES, Visitor


@pytest.fixture
def study(collection):
    return make_study(collection, systems=["secret-alpha", "secret-beta"])


@pytest.fixture
def judge(study):
    return Visitor(make_participant(study))


@pytest.mark.parametrize(
    ("client", "status"),
    [({"enforce_csrf_checks": True}, 403), ({"headers": {"Host": "elsewhere.example"}}, 400)],
)
def test_an_answer_that_is_forged_or_sent_to_another_host_is_refused(judge, client, status):
    task, cookies = judge.tasks()[0], judge.client.cookies
    judge.client = Client(**client)
    judge.client.cookies = cookies
    assert judge.grade(task).status_code == status
    assert not Answer.objects.exists()


def test_an_answer_that_is_too_large_or_sent_to_no_page_is_refused(judge):
    assert judge.grade(judge.tasks()[0], padding="x" * 2**21).status_code == 413
    assert judge.post("nowhere").status_code == 404
    assert not Answer.objects.exists()


def test_opening_a_link_hands_out_nothing(judge):
    assert judge.client.get(judge.path).context["page"]["state"] is None
    assert not Assignment.objects.exists()


def test_a_reload_shows_the_same_block_with_its_answers(judge):
    tasks = judge.tasks()
    judge.grade(tasks[0])
    reloaded = judge.client.get(judge.path).context["page"]["state"]["tasks"]
    assert [task["key"] for task in reloaded] == [task["key"] for task in tasks]
    assert (reloaded[0]["revision"], reloaded[0]["answer"]["grades"]) == (1, GRADES)


def test_the_last_answer_of_a_block_brings_the_next(judge):
    *grades, repair = judge.tasks()
    assert [judge.grade(task).json()["next"] for task in grades] == [None] * 4
    following = judge.post("answer", task=repair["key"], order=[1, 0, 2, 3, 4, 5]).json()["next"]
    assert following["progress"] == {"done": 1, "total": 3}
    assert not Ordering.objects.filter(source=Source.ANNOTATOR).exists()


def test_nothing_that_a_judge_gets_tells_the_systems_apart(judge):
    tasks = judge.tasks()
    assert "secret" not in judge.client.get(judge.path).text + json.dumps(tasks)
    for task in tasks:
        assert set(task) == {"key", "kind", "sentences", "sources", "revision", "answer"}
        assert re.fullmatch("[0-9a-f]{24}", task["key"])


def test_what_an_annotator_sees_is_what_is_saved(collection):
    texts = ['One, "two", three.', "<b>Four</b>; five.", "ستة، سبعة."]
    study = make_study(collection, sets=0, systems=[], opened=False)
    study.summaries.add(make_summary(collection, texts=texts))
    studies.open_study(study)
    annotator = Visitor(make_participant(study, annotates=True))
    [task] = annotator.tasks()
    annotator.post("answer", task=task["key"], order=[2, 0, 1])
    saved = Ordering.objects.get(source=Source.ANNOTATOR).order
    assert [texts[index] for index in saved] == [task["sentences"][position] for position in (2, 0, 1)]


def test_a_revised_reference_replaces_the_first_which_is_kept(study):
    annotator = Visitor(make_participant(study, annotates=True))
    [task] = annotator.tasks()
    annotator.post("answer", task=task["key"], order=[0, 1, 2, 3, 4, 5])
    annotator.post("answer", task=task["key"], order=[5, 4, 3, 2, 1, 0], revision=1)
    references = Ordering.objects.filter(source=Source.ANNOTATOR).order_by("id")
    assert [reference.counts for reference in references] == [False, True]


@pytest.mark.parametrize("shown", [True, False])
def test_sources_follow_the_study(collection, shown):
    annotator = Visitor(make_participant(make_study(collection, show_sources=shown), annotates=True))
    [task] = annotator.tasks()
    assert [source["date"] for source in task["sources"]] == ["2024-03-01", "2024-03-02"] * shown
    assert annotator.client.get(f"{annotator.path}sources/{task['key']}/0/").status_code == (
        200 if shown else 404
    )


def test_sending_twice_or_from_two_tabs_stores_one_answer(judge):
    task = judge.tasks()[0]
    replies = [judge.grade(task), judge.grade(task), judge.grade(task, grades={**GRADES, "grade": 1})]
    assert [reply.json()["stored"] for reply in replies] == [True, True, False]
    assert replies[2].json()["answer"]["grades"] == GRADES
    assert Answer.objects.count() == 1


def test_a_revision_keeps_the_earlier_value(judge):
    task = judge.tasks()[0]
    judge.grade(task)
    judge.grade(task, revision=1, grades={**GRADES, "grade": 1})
    assert [answer.values["grade"] for answer in Answer.objects.order_by("revision")] == [3, 1]
    assert Answer.objects.current().get().values["grade"] == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"grades": {**GRADES, "grade": 5}}, "Overall grade needs"),
        ({"grades": {"grade": 2}}, "Q1"),
        ({"grades": {**GRADES, "grade": True}}, "Overall grade needs"),
        ({"skipped": True}, "needs a reason"),
        ({"comment": "x" * 2001}, "comment"),
        ({"task": "abc"}, "not yours"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(judge, body, cause):
    task = judge.tasks()[0]
    reply = judge.post("answer", **{"task": task["key"], "grades": GRADES, **body})
    assert (reply.status_code, Answer.objects.count()) == (400, 0)
    assert cause in reply.json()["error"]


def test_an_order_must_be_a_permutation(judge):
    repair = judge.tasks()[-1]
    assert judge.post("answer", task=repair["key"], order=[0, 0, 1, 2, 3, 4]).status_code == 400


def test_nobody_answers_for_another(study, judge):
    task = judge.tasks()[0]
    assert Visitor(make_participant(study)).grade(task).status_code == 400
    assert not Answer.objects.exists()


def test_a_reissued_link_opens_the_same_work_and_the_old_one_none(judge):
    tasks = judge.tasks()
    judge.participant.token = participants.reissue(judge.participant)
    assert judge.grade(tasks[0]).status_code == 403
    assert Visitor(judge.participant).tasks() == tasks


def test_a_revoked_link_does_not_match_a_missing_cookie(judge):
    participants.revoke(judge.participant)
    assert Client().get(judge.path).status_code == 403


def test_a_paused_study_keeps_answers_and_a_closed_one_refuses_them(study, judge):
    tasks = judge.tasks()
    studies.change_state(study, "paused")
    assert (judge.grade(tasks[0]).status_code, judge.post("next").json()["status"]) == (200, "paused")
    studies.change_state(study, "closed")
    assert (judge.grade(tasks[1]).status_code, judge.post("next").json()["status"]) == (409, "closed")


def test_a_round_takes_two_queries(judge, django_assert_num_queries):
    task = judge.tasks()[0]
    with django_assert_num_queries(2):
        judge.grade(task)


def test_an_annotators_turn_takes_a_fixed_number_of_queries(study, django_assert_num_queries):
    annotator = Visitor(make_participant(study, annotates=True))
    [task] = annotator.tasks()
    with django_assert_num_queries(21 + 4):
        assert annotator.post("answer", task=task["key"], order=list(range(6))).json()["next"]["tasks"]


def test_a_new_block_takes_a_fixed_number_of_queries(judge, django_assert_max_num_queries):
    *grades, repair = judge.tasks()
    for task in grades:
        judge.grade(task)
    with django_assert_max_num_queries(19):
        judge.post("answer", task=repair["key"], order=list(range(6)))
    assert Task.objects.count() == 10
