"""The table of a stay, and what follows from it for shares, progress and bonuses."""

from decimal import Decimal
from itertools import product

import pytest

from grading.design import rules, studies
from grading.design.wording import DEFAULTS
from grading.design.workload import workload_of
from grading.models import Answer, Participant
from grading.people import crowd, participants, returns
from grading.people.activity import amounts_of
from grading.people.payment import bonus_list
from grading.work import stay
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from grading.work.stay import Effort, Event, Stage
from ordering.formats.inputs.files import File
from tests.factories import hand_out, make_participant, make_study, make_system
from tests.grading.people.test_crowd import crowded, join, state_of
from tests.grading.work.acting import answer, let_time_pass
from tests.grading.work.visitor import Visitor


def test_the_table_is_whole_and_no_ending_is_ever_lowered():
    assert (set(stay.STAGES), set(stay.MOVES)) == (set(Stage), set(Event))
    assert {move.notice for move in stay.MOVES.values()} <= {None, *DEFAULTS}
    for stage, reason, event, effort in product(Stage, Event, Event, Effort):
        after, _ = stay.following(stage, reason, event, effort)
        assert stay.STAGES[after].ending >= stay.STAGES[stage].ending


def add_a_late_system(study):
    study.systems.add(make_system(study.collection, "late", study.summaries.all(), [1, 0, 2, 3, 4, 5]))
    studies.update_work(study)


def test_workers_do_the_same_work_before_and_after_a_late_system(collection):
    study = crowded(collection, sets=6, controls=False, systems="abcd")
    for number in range(4):
        simulate(crowd.join(study, f"early{number}"))
    add_a_late_system(study)
    for number in range(20):
        if study_progress(study).judging.is_complete:
            break
        simulate(worker := crowd.join(study, f"late{number}"))
        assert state_of(worker)["completion"]["code"] == "C0DE"
    items = [row.items for row in amounts_of(study)]
    assert study_progress(study).judging.done == 12
    assert all(abs(each - 10) <= 3 for each in items), items


def test_a_late_system_uses_no_quota_and_doubles_no_count(collection):
    study = make_study(collection, sets=2, quota=2, judges_per_summary=1, annotators_per_summary=0)
    simulate(judge := make_participant(study))
    add_a_late_system(study)
    assert (study_progress(study).judging.wanted, workload_of(study).judges) == (2, 1)
    assert not study_progress(study).judging.is_complete
    simulate(judge)
    assert (study_progress(study).judging.done, state_of(judge)["progress"]) == (2, {"done": 2, "total": 2})


@pytest.mark.parametrize(("task", "systems"), [("grade", "ab"), ("pair", "abcde")])
def test_the_draft_counts_every_screen_that_is_paid(collection, task, systems):
    design = {"judges_per_summary": 2, "annotators_per_summary": 0, "opened": False}
    study = make_study(collection, sets=6, task=task, systems=systems, **design)
    draft = workload_of(study)
    studies.open_study(study)
    for _ in range(draft.judges):
        simulate(make_participant(study))
    assert draft.checks > 0
    assert Answer.objects.count() == draft.judgements + draft.repairs + draft.checks


def test_a_text_that_all_its_judges_skipped_keeps_a_study_from_being_complete(collection, owner_client):
    study = make_study(collection, sets=1, judges_per_summary=1, annotators_per_summary=0, controls=False)
    for task in hand_out(make_participant(study)).tasks.order_by("position"):
        answer(task, skipped=task.position == 0, comment="Garbled")
    page = owner_client.get(f"/studies/{study.id}/").text
    assert ("1 text not judged" in page, "All the work is done" in page) == (True, False)
    assert study_progress(study).judging.done < study_progress(study).judging.wanted
    simulate(make_participant(study := rules.save(study, {"judges_per_summary": 2})))
    assert "All the work is done" in owner_client.get(f"/studies/{study.id}/").text


def test_a_latecomer_hears_before_consent_that_there_is_no_work_until_a_place_is_free(collection):
    study = make_study(collection, sets=1, judges_per_summary=1, wording={"consent": "May we?"})
    hand_out(holder := make_participant(study))
    latecomer = Visitor(make_participant(study))
    assert latecomer.page()["state"]["heading"] == "no_work_heading"
    participants.revoke(holder)
    assert latecomer.page()["state"]["status"] == "consent"
    hand_out(make_participant(study))
    let_time_pass()
    assert latecomer.page()["state"]["status"] == "consent"


def test_an_answer_that_a_closed_study_refuses_still_earns_a_code(collection):
    study = crowded(collection, no_work_code="EARLY")
    worker = crowd.join(study, "w1", "secret")
    worker.token = "secret"
    [task, *_] = (visitor := Visitor(worker)).tasks()
    studies.change_state(study, "closed")
    assert "please_return" in visitor.page()["state"]["phrases"]
    assert visitor.grade(task).json()["state"]["completion"]["code"] == "EARLY"


def test_ids_that_differ_only_in_case_are_one_worker(collection, client):
    study = crowded(collection)
    assert [join(name, client).status_code for name in ("Åb1", "åB1")] == [200, 200]
    assert (join("ÅB1").status_code, study.participants.count()) == (403, 1)


def test_the_bonus_list_leaves_out_and_names_those_whom_prolific_would_refuse(
    collection, owner_client, tmp_path
):
    study = crowded(collection, quota=1, pay_rate=Decimal(1), pay_unit="item")
    for name in ("GOOD", "rejected", "typo", "returned"):
        simulate(crowd.join(study, name))
    participants.set_excluded(Participant.objects.get(worker_id="rejected"), True)
    (path := tmp_path / "list.csv").write_text(
        "Participant id,Status\ngood,APPROVED\nrejected,REJECTED\nreturned,RETURNED\n"
    )
    assert returns.import_statuses(study, File.at(str(path))).endswith("leaves them out: typo.")
    assert bonus_list(study).splitlines() == ["good,5.00", "returned,5.00"]
    page = owner_client.get(f"/studies/{study.id}/payment/").text
    assert ("rejected (5.00)" in page, "typo (5.00)" in page) == (True, True)


@pytest.mark.parametrize(("seen", "state"), [("paused", "closed"), ("closed", "open")])
def test_only_a_page_that_shows_a_study_closed_reopens_it(collection, owner_client, seen, state):
    studies.change_state(study := make_study(collection), "closed")
    owner_client.post(f"/studies/{study.id}/state/", {"state": "open", "seen": seen})
    assert study.locked().state == state


@pytest.mark.parametrize("is_at_work", [True, False])
def test_closing_asks_first_if_it_would_send_workers_away(collection, owner_client, is_at_work):
    study = crowded(collection)
    simulate(crowd.join(study, "w1"), assignments=1 if is_at_work else 2)
    page = owner_client.post(address := f"/studies/{study.id}/state/", {"state": "closed"}).text
    assert ("1 crowd worker is still at work" in page) == (study.locked().state == "open") == is_at_work
    owner_client.post(address, {"state": "closed", "confirmed": ""})
    assert study.locked().state == "closed"
