"""Texts with known answers: practice, the entry test, and hidden checks."""

import tomllib

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from grading.design import rules, study_file
from grading.design.workload import workload_of
from grading.models import Assignment, CheckAnswer, Participant
from grading.people import flags, removal
from grading.people.activity import activity_of
from grading.questions.ready import COMPARISON, GRADE_LEVELS
from grading.work import reservations
from grading.work.progress import study_progress
from tests.factories import make_participant, make_study, question
from tests.grading.people.test_crowd import join
from tests.grading.report.reading import report_of
from tests.grading.work.acting import assert_rules_hold, exported
from tests.grading.work.visitor import GRADES, Visitor
from tests.pages import forms_in

GOOD = {"text": "It rose. It fell.", "expect": {"grade": [3, "Perfect"]}}
BAD = {"text": "Fell it. Rose it.", "expect": {"grade": [1]}}
PRACTICE = {"use": "practice", **BAD, "why": "It is garbled.", "source": "The river rose."}
REVERSED = question("grade", "Grade", "How good?", GRADE_LEVELS[::-1], better="lower")
DESIGN = {"annotators_per_summary": 0, "judges_per_summary": 1, "repairs": False, "controls": False}


def due(visitor):
    return visitor.post("next").json()


def answer_check(visitor, grade):
    task = due(visitor)["check"]["task"]
    return visitor.post("check", task=task["key"], ms=5000, grades=GRADES | {"grade": grade}).json()


def do_all(visitor, **body):
    shown = []
    while tasks := visitor.tasks():
        assert len(shown) < 100
        for task in tasks:
            assert visitor.post("answer", task=task["key"], ms=9000, **(body or {"grades": GRADES})).json()[
                "stored"
            ]
        shown += tasks
    return shown


def test_practice_tells_the_right_answer_only_afterwards(collection):
    visitor = Visitor(make_participant(make_study(collection, checks=[PRACTICE], **DESIGN)))
    assert "garbled" not in visitor.post("next").text + str(visitor.page())
    [source] = due(visitor)["check"]["task"]["sources"]
    assert visitor.client.get(source["url"]).json() == {"text": "The river rose."}

    feedback = answer_check(visitor, 2)["feedback"]

    assert (feedback["agrees"], feedback["why"], feedback["right"][0]["least"]) == (
        False,
        "It is garbled.",
        "Unacceptable",
    )
    assert due(visitor)["status"] == "work"


@pytest.mark.parametrize(("grades", "status"), [((4, 1, 2), "work"), ((3, 2, 2), "finished")])
def test_the_entry_test_goes_by_first_answers_and_the_pass_mark(collection, grades, status):
    checks = [{"use": "entry", **each} for each in (GOOD, BAD, BAD)]
    visitor = Visitor(make_participant(make_study(collection, checks=checks, pass_mark=0.67, **DESIGN)))
    for grade in grades:
        key = due(visitor)["check"]["task"]["key"]
        assert not Assignment.objects.exists()
        assert answer_check(visitor, grade) == {"feedback": None}
        visitor.post("check", task=key, grades=GRADES | {"grade": 1})
    assert due(visitor)["status"] == status
    assert [row.values["grade"] for row in CheckAnswer.objects.order_by("number")] == list(grades)


def test_someone_invited_who_fails_is_not_offered_more_work(collection):
    study = make_study(collection, sets=1, checks=[{"use": "entry", **BAD}], **DESIGN)
    visitor = Visitor(make_participant(study))
    answer_check(visitor, 4)
    assert due(visitor)["isOver"]


def test_a_worker_who_fails_takes_no_place_gets_a_code_and_is_counted(collection, client):
    crowd = {
        "crowd_open": True,
        "crowd_token": "open-link",
        "completion_code": "C0DE",
        "no_work_code": "SORRY",
    }
    study = make_study(collection, sets=1, quota=1, checks=[{"use": "entry", **BAD}], **crowd, **DESIGN)
    visitor = Visitor.__new__(Visitor)
    visitor.client, visitor.path = client, join("w1", client).request["PATH_INFO"]
    assert study.blocks.get().places_left == 0

    answer_check(visitor, 4)

    assert study.blocks.get().places_left == 1
    assert (reservations.admitted(study).count(), reservations.workers_lacking(study, [study.task])) == (0, 1)
    assert_rules_hold(study)
    assert due(visitor)["completion"]["code"] == "SORRY"
    [row] = activity_of(study)
    assert (row.status, row.reason, row.items, row.ms) == (
        "sent away early",
        "failed the entry test",
        1,
        5000,
    )
    passer = Visitor(make_participant(study))
    answer_check(passer, 1)
    do_all(passer)
    assert "Of the 2 participants who finished it, 1 failed and got no work." in report_of(study)["methods"]


def test_hidden_checks_look_like_work_raise_a_flag_and_change_no_figure(collection):
    checks = [{"use": "hidden", **each} for each in (GOOD, BAD)]
    study = make_study(collection, sets=4, checks=checks, **DESIGN)
    shown = do_all(Visitor(make_participant(study)))

    assert len({frozenset(task) for task in shown}) == 1
    assert len(shown) == activity_of(study)[0].items == 8 + workload_of(study).known_answers == 10
    assert flags.FAILS_CHECKS in activity_of(study)[0].flags
    assert sorted(row["passed"] for row in exported(study, "checks")) == [False, True]
    assert study_progress(study).judging.is_complete
    with_checks = report_of(study)
    assert "met 2 times by 1 judge; 1 got under 80% of them right" in with_checks["methods"]
    CheckAnswer.objects.all().delete()
    assert report_of(study)["tables"] == with_checks["tables"]


def test_a_skipped_hidden_check_is_not_passed_and_shows_on_the_judges_page(collection, owner_client):
    study = make_study(collection, checks=[{"use": "hidden", **BAD}], **DESIGN)
    visitor = Visitor(judge := make_participant(study))
    [task] = [each for each in visitor.tasks() if " ".join(each["sentences"]) == BAD["text"]]
    visitor.grade(task, skipped=True, comment="No.")
    assert flags.FAILS_CHECKS in activity_of(study)[0].flags
    page = owner_client.get(reverse("participant", args=[judge.id])).text
    assert BAD["text"] in page
    assert ">Skipped<" in page


def test_the_draft_times_checks_by_their_own_length(collection):
    study = make_study(collection, opened=False, **DESIGN)
    long_check = {"use": "entry", **BAD, "text": "Word " * 3000}
    assert workload_of(rules.save(study, {"checks": [long_check]})).hours == pytest.approx(
        workload_of(study).hours + 0.25
    )


def test_a_hidden_check_can_be_revised_and_goes_with_a_withdrawal(collection):
    study = make_study(collection, checks=[{"use": "hidden", **BAD}], **DESIGN)
    visitor = Visitor(make_participant(study))
    [task] = [each for each in visitor.tasks() if " ".join(each["sentences"]) == BAD["text"]]
    for revision, grade in ((0, 4), (1, 1), (0, 4)):
        visitor.grade(task, revision=revision, grades=GRADES | {"grade": grade})
    [again] = [each for each in visitor.tasks() if each["key"] == task["key"]]
    assert (again["answer"]["grades"]["grade"], CheckAnswer.objects.get().passed) == (1, True)

    removal.withdraw(Participant.objects.get())
    assert exported(study, "checks") == []
    removal.erase(Participant.objects.get())
    assert not CheckAnswer.objects.exists()


@pytest.mark.parametrize("task", ["rank", "pair"])
@pytest.mark.parametrize("is_right", [True, False])
def test_where_texts_are_compared_the_better_must_win_on_either_side(collection, task, is_right):
    checks = [{"use": "entry", "text": "Good.", "worse": f"Bad {number}."} for number in range(6)]
    visitor = Visitor(make_participant(make_study(collection, task=task, checks=checks, **DESIGN)))
    sides = set()
    for _ in checks:
        check = due(visitor)["check"]
        sides.add(side := check["task"]["texts"].index(["Good."]))
        chosen = side if is_right else 1 - side
        visitor.post(
            "check",
            task=check["task"]["key"],
            order=[chosen, 1 - chosen],
            choices={COMPARISON.key: 2 * chosen - 1},
        )
    assert (sides, {row.passed for row in CheckAnswer.objects.all()}) == ({0, 1}, {is_right})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"checks": [{"use": "entry", "text": "A.", "expect": {"flow": [1]}}]}, "no question has the key"),
        ({"checks": [{"use": "entry", "text": "A.", "expect": {"grade": [7]}}]}, "must be among"),
        ({"checks": [{"use": "entry", "text": "A."}]}, "needs right answers"),
        ({"questions": [REVERSED.as_json()]}, "other levels of “Grade” would become its right answer"),
        ({"task": "pair"}, "Change or remove that check first"),
    ],
)
def test_a_check_that_could_not_be_marked_is_refused(collection, changes, message):
    study = make_study(collection, checks=[PRACTICE], opened=False)
    with pytest.raises(ValidationError, match=message):
        rules.save(study, changes)


def test_checks_are_fixed_once_one_is_answered_and_an_older_wording_is_not_marked(collection):
    study = make_study(collection, checks=[PRACTICE], **DESIGN)
    visitor = Visitor(make_participant(study))
    key = due(visitor)["check"]["task"]["key"]
    rules.save(study, {"checks": [PRACTICE | GOOD]})
    visitor.post("check", task=key, grades=GRADES)
    assert not CheckAnswer.objects.exists()
    answer_check(visitor, 3)
    with pytest.raises(ValidationError, match="Judges have begun"):
        rules.save(study, {"pass_mark": 0.5})


def test_the_page_and_the_study_file_say_the_same(collection, owner_client):
    study, typed = make_study(collection, opened=False), {"check-0-text": "A.", "check-0-use": "entry"}
    url = reverse("study_checks", args=[study.id])

    def save(**changes):
        page = owner_client.get(reverse("study_questions", args=[study.id]))
        [form] = [each for each in forms_in(page) if each.action == url]
        return owner_client.post(url, form.values | changes)

    assert "needs right answers" in save(**typed).text
    save(**typed, **{"check-0-expect-q1": "4 to 5", "check-0-expect-grade": "Poor", "check-pass_mark": 60})
    assert save().status_code == 302
    study.refresh_from_db()
    assert study.checks == [{"use": "entry", "text": "A.", "expect": {"grade": ["Poor"], "q1": [4, 5]}}]
    changes = study_file.StudyFile.model_validate(tomllib.loads(study_file.dump(study))).changes()
    assert (changes["checks"], changes["pass_mark"]) == (study.checks, 0.6)


@pytest.mark.parametrize(("order", "is_flagged"), [([0, 1, 2], True), ([1, 0, 2], False)])
def test_a_judge_who_never_moves_a_text_in_a_ranking_is_flagged(collection, order, is_flagged):
    study = make_study(collection, sets=4, task="rank", systems="abc", **DESIGN)
    do_all(Visitor(make_participant(study)), order=order)
    assert (flags.UNMOVED in activity_of(study)[0].flags) == is_flagged
