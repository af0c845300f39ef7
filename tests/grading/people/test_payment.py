import csv
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from grading.design import rules, studies
from grading.people import crowd, participants, removal
from grading.people.payment import bonus_list, payment_sheet
from grading.work import protocol
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from tests.factories import hand_out, make_study
from tests.grading.work.acting import answer


@pytest.mark.parametrize(("unit", "rate", "pay"), [("item", "0.125", "0.38"), ("hour", "12", "1.00")])
def test_pay_goes_by_the_item_or_the_hour_and_a_skip_is_no_item(collection, unit, rate, pay):
    study = make_study(collection, pay_rate=Decimal(rate), pay_unit=unit)
    tasks = list(hand_out(crowd.join(study, "w1")).tasks.order_by("position"))
    crowd.join(study, "never began")
    for task in tasks:
        answer(task, ms=60_000, skipped=task.position == 0, comment="Garbled")
    answer(tasks[1], ms=0, skipped=True, comment="On second thoughts")
    row, _ = csv.DictReader("".join(payment_sheet(study)).splitlines())
    assert (row["items_done"], row["items_skipped"], row["pay"]) == ("3", "2", pay)
    assert bonus_list(study).splitlines() == [f"w1,{pay}"]


@pytest.fixture
def send_list(collection, owner_client):
    study = make_study(collection, sets=1, quota=1)
    for name in ("A1", "B2", "C3"):
        simulate(crowd.join(study, name))

    def send(text):
        sent = {"file": SimpleUploadedFile("list.csv", text.encode())}
        page = owner_client.post(f"/studies/{study.id}/payment/statuses/", sent, follow=True)
        excluded = study.participants.filter(excluded=True).order_by("id").values_list("worker_id", flat=True)
        assert study_progress(study).judging.done == 3 - len(excluded)
        return list(excluded), str(*page.context["messages"])

    send.study = study
    return send


@pytest.mark.parametrize(
    "text",
    [
        "Submission id,Participant id,Status\n1,A1,RETURNED\n2,B2,APPROVED\n3,C3,TIMED-OUT\n4,D4,RETURNED",
        "WorkerId;AssignmentStatus\r\n a1 ;Rejected\r\nB2;Rejected\r\nB2;Approved\r\nC3;Rejected\r\n",
    ],
)
def test_returned_and_rejected_work_stops_counting(send_list, text):
    assert send_list(text)[0] == ["A1", "C3"]
    assert "Nothing has changed" in send_list(text)[1]


def test_an_overturned_rejection_counts_again_but_the_researchers_own_exclusion_stays(send_list):
    participants.set_excluded(send_list.study.participants.get(worker_id="B2"), True)
    send_list("Participant id,Status\nA1,REJECTED\nB2,REJECTED")
    assert send_list("Participant id,Status\nA1,APPROVED\nB2,APPROVED")[0] == ["B2"]


def test_a_rejection_is_named_even_if_the_work_was_already_left_out(send_list):
    removal.withdraw(send_list.study.participants.get(worker_id="A1"))
    participants.set_excluded(send_list.study.participants.get(worker_id="B2"), True)

    def statuses():
        return [
            row["status"] for row in csv.DictReader("".join(payment_sheet(send_list.study)).splitlines())
        ][:2]

    before = statuses()
    _, message = send_list("Participant id,Status\nA1,REJECTED\nB2,REJECTED")
    assert "Nothing is owed for the rejected work of A1 and B2." in message
    assert statuses() == ["rejected", "rejected"]
    assert (
        "Pay is owed again to A1 and B2." in send_list("Participant id,Status\nA1,APPROVED\nB2,APPROVED")[1]
    )
    assert statuses() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Participant id,Status\nZ9,RETURNED", "another study"), ("a,b\n1,2", "header"), ("", "empty")],
)
def test_the_wrong_file_changes_nothing(send_list, text, cause):
    excluded, message = send_list(text)
    assert (excluded, cause in message) == ([], True)


def test_rejected_work_is_owed_nothing_on_the_page_or_the_sheet(send_list, owner_client):
    study = rules.save(send_list.study, {"pay_rate": Decimal(1), "pay_unit": "item"})
    send_list("Participant id,Status\nA1,REJECTED\nB2,APPROVED\nC3,RETURNED")
    rows = csv.DictReader("".join(payment_sheet(study)).splitlines())
    assert [(row["pay"], row["owed"]) for row in rows] == [("5.00", "0.00"), *[("5.00", "5.00")] * 2]
    assert "You owe <strong>10.00</strong>" in owner_client.get(f"/studies/{study.id}/payment/").text


def test_a_status_is_said_once_and_a_closed_study_leaves_no_worker_without_one(collection, owner_client):
    study = make_study(collection, quota=2)
    simulate(crowd.join(study, "away"), assignments=1)
    removal.withdraw(leaver := crowd.join(study, "leaver"))
    protocol.next_state(leaver)
    studies.change_state(study, "closed")
    page = owner_client.get(f"/studies/{study.id}/payment/").text
    assert [words in page for words in ("Not back since", "Withdrawn", "Withdrew")] == [True, True, False]
