import pytest

from grading.design import rules, studies
from grading.models import Answer, Assignment, Consent, Task
from grading.people import participants
from grading.report.assemble import assemble_report
from grading.report.files import quick_files
from grading.report.load.raw import identities, raw_sheets
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from ordering.corpus import InputError
from tests.factories import make_participant, make_study
from tests.grading.work.acting import let_time_pass
from tests.grading.work.visitor import Visitor

QUESTIONNAIRE = [{"prompt": "Native?", "options": ["Yes", "No"]}, {"prompt": "Age?", "options": []}]


@pytest.fixture
def study(collection):
    return make_study(collection, wording={"consent": "First text."}, questionnaire=QUESTIONNAIRE)


def decide(visitor, agree=True, version=None):
    return visitor.post(
        "consent", version=version or visitor.page()["consent"]["version"], agree=agree
    ).json()


def status(visitor):
    return visitor.post("next").json()["status"]


def test_nobody_gets_work_before_agreeing_and_a_changed_text_is_asked_again(study):
    judge = Visitor(make_participant(study))
    assert (status(judge), Assignment.objects.count()) == ("consent", 0)
    first = decide(judge)["consent"]
    assert decide(judge)["consent"] == first
    assert status(judge) == "work"
    rules.save(study, {"wording": {"consent": "Second text."}})
    assert status(judge) == judge.page()["state"]["status"] == "consent"
    assert decide(judge, version=first["version"])["consent"]["agreed"] is None
    decide(judge)
    assert status(judge) == "work"
    assert list(Consent.objects.order_by("id").values_list("text", flat=True)) == [
        "First text.",
        "Second text.",
    ]


def test_someone_who_does_not_agree_holds_no_place_and_may_change_their_mind(study):
    judge = Visitor(make_participant(study))
    decide(judge)
    tasks = judge.tasks()
    assert decide(judge, agree=False)["state"]["status"] == status(judge) == "declined"
    assert {block.places_left for block in study.blocks.filter(kind="grade")} == {3}
    decide(judge)
    assert judge.tasks() == tasks


def test_nothing_of_someone_who_withdraws_is_used_or_exported(study):
    judge = Visitor(make_participant(study))
    decide(judge)
    [first, second, *_] = judge.post("next", background={"Native?": "Yes", "Age?": "41"}).json()["tasks"]
    judge.grade(first, comment="Private")
    assert judge.post("withdraw").json()["status"] == status(judge) == "withdrawn"
    assert judge.grade(second).status_code == 409
    assert ("P001" not in str(raw_sheets(study)), study_data(study).people) == (True, [])
    with pytest.raises(InputError, match="withdrawn"):
        participants.set_excluded(judge.participant, False)


def test_the_questionnaire_is_summed_up_for_those_who_worked(study):
    for native, age in (["Yes", " I am 41 "], ["Yes", ""], ["Not a choice", "I am 42"], ["No", "9"]):
        judge = Visitor(make_participant(study))
        decide(judge)
        judge.post("next", background={"Native?": native, "Age?": age}, practised=True)
        judge.participant.refresh_from_db()
        simulate(judge.participant, assignments=int(native != "No"))
    data = study_data(study)
    assert data.questionnaire == {"Native?": {"Yes": 2}}
    assert not [name for name, text in quick_files(assemble_report(data)) if "I am 4" in str(text)]
    assert "I am 4" not in str(raw_sheets(study))
    header, rows = identities(study)
    assert (header[-1], [row[-1] for row in rows]) == ("Age?", ["I am 41", "", "I am 42", "9"])
    assert data.people[0].shown == {"consent", "practice"}


def test_a_reply_stays_with_its_question_when_another_is_deleted(study):
    judge = Visitor(make_participant(study))
    decide(judge)
    rules.save(study, {"questionnaire": study.questionnaire[1:]})
    assert "cannot be read" in judge.post("next", background=["Yes", "41"]).text
    judge.post("next", background={"Native?": "Yes", "Age?": "41"})
    judge.participant.refresh_from_db()
    assert judge.participant.background == {"Native?": "Yes", "Age?": "41"}


def replies_after(judge, action, **background):
    judge.post(action, background=background)
    judge.participant.refresh_from_db()
    return judge.participant.background


def test_replies_are_stored_before_the_work_begins_and_no_blank_erases_them(study):
    judge = Visitor(make_participant(study))
    decide(judge)
    assert replies_after(judge, "replies", **{"Age?": "41", "Unasked?": "x"}) == {"Age?": "41"}
    assert (judge.page()["replied"], judge.page()["started"]) == (True, False)
    assert replies_after(judge, "next", **{"Age?": "", "Native?": "No"}) == {"Age?": "41", "Native?": "No"}
    assert replies_after(judge, "replies", **{"Age?": "9"})["Age?"] == "41"


@pytest.mark.parametrize("standing", ["unasked", "declined", "withdrawn", "closed"])
def test_no_reply_is_stored_without_consent_or_in_a_closed_study(study, standing):
    judge = Visitor(make_participant(study))
    if standing != "unasked":
        decide(judge, agree=standing != "declined")
    if standing == "withdrawn":
        judge.post("withdraw")
    if standing == "closed":
        studies.change_state(study, "closed")
    assert replies_after(judge, "replies", **{"Age?": "41"}) == {}


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_progress_is_true_when_the_study_stands_still(collection, state):
    judge = Visitor(make_participant(study := make_study(collection)))
    simulate(judge.participant, assignments=2)
    studies.change_state(study, state)
    assert (status(judge), judge.page()["state"]["progress"]["done"]) == (state, 2)


def test_someone_whose_place_has_gone_is_told(collection):
    study = make_study(collection, sets=2, judges_per_summary=1)
    judge = Visitor(make_participant(study))
    lost = judge.tasks()
    let_time_pass()
    simulate(make_participant(study), assignments=1)
    state = judge.post("next").json()
    assert (state["notice"], state["earlier"]) == ("place_gone", lost)


def test_an_answer_to_work_that_a_restore_lost_is_stored(collection):
    judge = Visitor(make_participant(study := make_study(collection)))
    task = judge.tasks()[1]
    Assignment.objects.all().delete()
    study.blocks.update(places_left=3)
    assert judge.grade(task, revision=1).json()["stored"]
    assert Answer.objects.get().task == Task.objects.get(key=task["key"], position=1)


def test_a_link_that_has_stopped_says_so_in_the_studys_words(collection, client):
    person = make_participant(make_study(collection, wording={"no_access": "Dieser Link gilt nicht mehr."}))
    participants.reissue(person)
    assert "Dieser Link" in client.get(participants.link(person.token)).text
