import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from grading.design import rules, studies
from grading.models import Participant
from grading.people import crowd, participants, removal
from grading.people.activity import activity_of
from grading.work import protocol
from grading.work.codes import early_code
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from tests.factories import make_study, make_summary, make_system
from tests.grading.work.acting import let_time_pass

LINK = "/join/open-link/"


@pytest.fixture
def study(collection):
    return make_study(
        collection, crowd_open=True, crowd_token="open-link", crowd_cap=2, quota=1, completion_code="C0DE"
    )


def join(worker_id, client=None):
    return (client or Client()).post(LINK, {"worker_id": worker_id}, follow=True)


def test_a_link_preview_takes_no_place(study, client):
    assert 'value="w1"' in client.get(LINK, {"PROLIFIC_PID": "w1"}).text
    assert not study.participants.exists()


def test_an_unfilled_placeholder_is_no_worker_id(study):
    join("{{%PROLIFIC_PID%}}")
    assert not study.participants.exists()


def test_a_worker_id_opens_the_work_only_in_the_browser_that_joined(study, client):
    assert join("w1", client).status_code == 200
    assert client.get(LINK, {"PROLIFIC_PID": "w1"}, follow=True).status_code == 200
    assert join("w1").status_code == 403
    restored = participants.link(participants.reissue(study.participants.get()))
    assert Client().get(restored, follow=True).status_code == 200


def test_the_code_comes_only_at_the_end(study):
    assert "C0DE" not in join("w1").text
    worker = study.participants.get()
    assert protocol.next_state(worker)["completion"] is None
    simulate(worker)
    assert protocol.next_state(worker)["completion"]["code"] == "C0DE"


def test_an_idle_place_is_freed_and_a_finished_one_is_not(study):
    assert [join(name).status_code for name in ("done", "idle", "third")] == [200, 200, 403]
    done = study.participants.get(worker_id="done")
    simulate(done)
    protocol.next_state(done)
    let_time_pass()
    assert [join(name).status_code for name in ("third", "fourth")] == [200, 403]


def test_the_payment_sheet(study, owner_client):
    join("=w1")
    simulate(study.participants.get())
    sheet = owner_client.get(f"/studies/{study.id}/payment.csv").content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(sheet))
    assert (row["worker_id"], row["summaries_done"], row["items_done"], row["flags"]) == (
        "'=w1",
        "1",
        "5",
        "",
    )
    assert float(row["active_minutes"]) > 1


@pytest.mark.django_db(transaction=True)
def test_the_cap_holds_when_workers_join_at_once(study):
    def try_to_join(number):
        try:
            return bool(crowd.join(study, f"w{number}"))
        except crowd.CrowdFullError:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(try_to_join, range(10))) == study.participants.count() == 2


def test_a_worker_whose_first_reply_was_lost_is_let_in(study, client):
    client.get(LINK, {"PROLIFIC_PID": "w1"})
    client.post(LINK, {"worker_id": "w1"})
    # After a double click or a dropped connection, the browser never sees this cookie.
    del client.cookies["participant"]
    assert join("w1", client).status_code == 200
    participants.revoke(study.participants.get())
    assert join("w1", client).status_code == 404


def test_the_join_page_opens_nobody_elses_work(study, client):
    join("w1")
    client.get(LINK)
    assert join("w1", client).status_code == 403


@pytest.mark.parametrize("obstacle", ["paused", "closed", "place freed"])
def test_a_worker_who_has_done_their_quota_gets_the_code(study, obstacle):
    join("w1")
    simulate(study.participants.get())
    if obstacle == "place freed":
        let_time_pass()
        assert [join(name).status_code for name in ("w2", "w3")] == [200, 200]
    else:
        studies.change_state(study, obstacle)
    assert protocol.next_state(study.participants.get(worker_id="w1"))["completion"]["code"] == "C0DE"


def crowded(collection, **design):
    """Six places, for three workers."""
    settings = {"crowd_open": True, "crowd_token": "open-link", "completion_code": "C0DE", "quota": 2}
    return make_study(collection, judges_per_summary=2, **settings | design)


def state_of(worker):
    return protocol.next_state(Participant.objects.get(id=worker.id))


def test_workers_are_let_in_only_as_far_as_there_is_work_for_their_whole_quota(collection):
    study = crowded(collection)
    replies = [join(f"w{number}") for number in range(5)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 403, 403]
    assert replies[-1].context["retry"]
    for worker in study.participants.order_by("-id"):
        simulate(worker)
        assert (state_of(worker)["progress"]["done"], state_of(worker)["completion"]["code"]) == (2, "C0DE")
    assert (study_progress(study).judging.done, join("late").context["retry"]) == (6, False)


def test_the_last_worker_does_a_whole_quota_too(collection):
    study = crowded(collection, sets=4, quota=3)
    for number in range(3):
        simulate(crowd.join(study, f"w{number}"))
    assert [row.summaries for row in activity_of(study)] == [3, 3, 3]
    assert study_progress(study).judging.done == 8


def test_a_newcomer_takes_over_from_a_quiet_worker_and_not_from_one_who_is_reading(collection):
    study = crowded(collection, sets=2)
    reading, gone = (crowd.join(study, name) for name in ("reading", "gone"))
    simulate(gone, assignments=1)
    let_time_pass(minutes=3)
    crowd.note_sign_of_life(reading)
    simulate(newcomer := crowd.join(study, "newcomer"))
    assert (state_of(newcomer)["progress"]["done"], join("another").status_code) == (2, 403)
    assert reading.assignments.filter(state="reserved").count() == 2
    assert state_of(gone)["completion"]["code"] == early_code(study) != "C0DE"


@pytest.mark.parametrize("reason", ["closed", "excluded", "withdrawn", "place gone"])
def test_a_worker_who_is_sent_away_early_gets_that_code_on_every_visit(collection, reason):
    url = "https://app.prolific.com/submissions/complete?cc=C0DE"
    study = crowded(collection, sets=2, no_work_code="EARLY", return_url=url)
    simulate(worker := crowd.join(study, "w1"), assignments=1)
    if reason == "closed":
        studies.change_state(study, "closed")
    elif reason == "place gone":
        let_time_pass()
        for name in ("w2", "w3"):
            simulate(crowd.join(study, name))
    else:
        removal.withdraw(worker) if reason == "withdrawn" else participants.set_excluded(worker, True)
    early = {"code": "EARLY", "url": url.replace("C0DE", "EARLY")}
    assert state_of(worker)["completion"] == early
    studies.open_study(study)
    rules.save(study, {"judges_per_summary": 9})
    assert state_of(worker)["completion"] == early


def test_a_pause_shows_no_code_and_lets_the_worker_go_on_afterwards(collection):
    study = crowded(collection)
    worker = crowd.join(study, "w1")
    studies.change_state(study, "paused")
    assert state_of(worker)["completion"] is None
    let_time_pass()
    studies.open_study(study)
    assert state_of(worker)["status"] == "work"


def test_an_earned_code_stays_when_more_work_appears(collection):
    study = crowded(collection, quota=None)
    simulate(worker := crowd.join(study, "w1"))
    state_of(worker)
    make_system(collection, "later", [make_summary(collection, "later")]).studies.add(study)
    studies.add_summaries(study)
    studies.update_work(study)
    assert state_of(worker)["completion"]["code"] == "C0DE"


def test_an_ordering_only_study_lets_its_crowd_order(collection):
    study = make_study(collection, judges_per_summary=0, crowd_open=True, crowd_token="open-link")
    assert join("w1").context["page"]["roles"] == ["order"]
    assert state_of(study.participants.get())["status"] == "work"


def test_the_link_keeps_its_address_and_always_has_a_code(collection, owner_client):
    study = make_study(collection)
    form = {"crowd_judges": "on", "crowd_parameter": "PID", "return_url": "https://example.org/done?cc=AB12"}
    seen = []
    for switch in ({"crowd_open": "on"}, {}, {"crowd_open": "on"}):
        owner_client.post(f"/studies/{study.id}/crowd/", form | switch)
        seen.append((token := study.locked().crowd_token, Client().get(f"/join/{token}/").status_code))
    assert seen == [(token, 200), (token, 403), (token, 200)]
    assert study.locked().completion_code == "AB12"


def test_the_crowd_page_counts_everyone_who_has_a_code(collection, owner_client):
    study = crowded(collection)
    simulate(finisher := crowd.join(study, "finisher"))
    simulate(leaver := crowd.join(study, "leaver"), assignments=1)
    removal.withdraw(leaver)
    for worker in (finisher, leaver, crowd.join(study, "busy")):
        state_of(worker)
    page = owner_client.get(f"/studies/{study.id}/crowd/").text
    assert "1 has completed, 1 has left with the second code, and 1 is at work." in page
    assert "Of those who have a code, 1 withdrew or was excluded." in page
    assert "gone quiet" not in page
    let_time_pass(minutes=3)
    page = owner_client.get(f"/studies/{study.id}/crowd/").text
    assert ("and 0 are at work." in page, "1 more has gone quiet" in page) == (True, True)
