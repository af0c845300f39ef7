from pathlib import Path

import pytest
from playwright.sync_api import expect

from grading.design import rules, studies
from grading.models import Answer, Participant, StudyState
from grading.people.participants import link
from tests.browser.actions import (
    answer_anyhow,
    begin,
    drag,
    grade,
    grade_block,
    shown,
    submit,
    task_key,
    task_kind,
)
from tests.browser.scenes import at_work, in_firefox_too, make_open_study, news, stored_grades, stored_texts
from tests.factories import make_participant, make_summary


@in_firefox_too
def test_five_keys_grade_and_advance(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(5), repairs=True))
    grade(page, "3542")
    expect(page.locator(".steps")).to_have_text("Text 2 of 2")

    page.keyboard.type("51\n")  # There is no overall grade of 5.
    expect(page.get_by_text("Please answer “Q1 Grammaticality”.")).to_be_visible()
    page.keyboard.type("23")
    page.keyboard.press("Backspace")
    page.keyboard.type("4c1 odd line")
    page.locator("[name=q5][value='1']").check()
    submit(page)

    assert task_kind(page) == "repair"
    drag(page, 3, 0)
    repaired = shown(page)
    submit(page)
    assert stored_grades()[:2] == [(0, 3, 5, 4, 2), (0, 1, 2, 4, 1)]
    assert Answer.objects.get(values__grade=1).comment == "1 odd line"
    assert stored_texts() == repaired


def test_a_page_opened_before_a_question_was_mended_asks_the_mended_one(live_server, collection, page):
    study = make_open_study(collection, news(5), practice=False)
    page.goto(live_server.url + link(make_participant(study).token))
    rules.save(study, {"questions": [study.questions[0] | {"prompt": "Is it in order?"}]})
    page.locator("#start").click()
    expect(page.locator("main").get_by_text("Is it in order?")).to_be_visible()


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_no_system_is_named_and_only_the_kinds_in_use_are_loaded(live_server, collection, page, task):
    received = []
    page.on("requestfinished", lambda request: received.append(request))
    study = make_open_study(collection, news(12), task=task, repairs=True)
    begin(page, live_server.url + link(make_participant(study).token))
    while task_kind(page) != "finished":
        answer_anyhow(page)
        submit(page)

    everything = "".join(request.response().text() for request in received if not request.redirected_to)
    assert "On day 3" in everything
    assert "alphasort" not in everything
    assert "betasort" not in everything
    loaded = {Path(request.url).stem for request in received if "/kinds/" in request.url}
    assert loaded == ({"grade", "repair", "order"} if task == "grade" else {task})


def test_a_judge_revises_the_block_just_finished_and_returns_to_their_draft(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(5), news(5, "river")))
    grade_block(page, "1111")
    frontier = task_key(page)
    page.keyboard.type("4bb")
    expect(page.locator("[name=grade][value='1']")).to_be_checked()
    page.keyboard.type("2")
    page.get_by_role("button", name="Forward").click()
    grade(page, "")  # Unchanged, so nothing is sent.

    assert task_key(page) == frontier
    page.reload()
    expect(page.locator("[name=grade][value='4']")).to_be_checked()
    grade(page, "555")
    grade(page, "3333")
    assert stored_grades()[1:4] == [(0, 1, 1, 1, 1), (1, 2, 1, 1, 1), (0, 4, 5, 5, 5)]


@in_firefox_too
def test_a_skip_or_a_flag_needs_a_reason_which_is_kept(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(5)))
    page.get_by_role("button", name="Skip or flag").click()
    page.get_by_label("What is the problem?").fill("  ")
    page.get_by_role("button", name="Skip it").click()
    page.get_by_label("What is the problem?").fill("Garbled")
    page.get_by_role("button", name="Skip it").click()

    expect(page.locator(".steps")).to_have_text("Text 2 of 2")
    page.get_by_role("button", name="Skip or flag").click()
    page.get_by_label("What is the problem?").fill("A headline")
    page.get_by_role("button", name="Flag it").click()
    expect(page.get_by_role("button", name="Flagged")).to_be_visible()
    page.keyboard.type("2222")
    submit(page)
    assert list(
        Answer.objects.order_by("id").values_list("skipped", "flagged", "comment", "values__grade")
    ) == [
        (True, False, "Garbled", None),
        (False, True, "A headline", 2),
    ]
    page.reload()
    for _ in range(2):
        page.get_by_role("button", name="Back").click()
    expect(page.locator(".hint")).to_contain_text("Garbled")


def test_active_time_leaves_out_absence_and_outlives_a_reload(live_server, collection, page):
    page.clock.install()
    at_work(page, live_server, make_open_study(collection, news(5)))
    page.clock.fast_forward("00:30")
    page.keyboard.type("3")
    page.reload()
    task_kind(page)
    page.clock.fast_forward("45:00")
    grade(page, "333")
    grade(page)
    assert 150_000 <= Answer.objects.earliest("id").ms < 170_000


def test_no_work_begins_until_consent_and_practice_are_over(live_server, collection, page):
    study = make_open_study(collection, news(5), wording={"consent": "We keep <your> grades."})
    page.goto(live_server.url + link(make_participant(study).token))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("We keep <your> grades.")).to_be_visible()
    page.get_by_label("I have read this").check()
    page.get_by_role("button", name="Start").click()

    verdicts = ["You said Poor. We would say Perfect.", "We would say Unacceptable.", "also say Poor."]
    for number, verdict in enumerate(verdicts, 1):
        expect(page.locator("#progress")).to_have_text(f"Practice {number} of 3")
        if number == 2:
            page.reload()
            task_kind(page)
        page.keyboard.type("2544\n")
        expect(page.locator(".feedback")).to_contain_text(verdict)
        assert Participant.objects.get().started is None
        grade(page, "")
    expect(page.locator("#progress")).to_have_text("0 of 1 done")
    assert Participant.objects.get().started
    assert not Answer.objects.exists()


def test_the_last_pages_follow_the_study(live_server, collection, page):
    study = make_open_study(collection, news(5), completion_code="C0DE", return_url="https://example.org/r")
    participant = make_participant(study)
    Participant.objects.update(worker_id="w1")
    studies.change_state(study, StudyState.PAUSED)
    page.goto(live_server.url + link(participant.token))
    assert task_kind(page) == "paused"
    studies.change_state(study, StudyState.OPEN)
    grade_block(begin(page, page.url))
    expect(page.locator(".completion")).to_have_text("Your completion code C0DE")
    expect(page.get_by_role("link", name="Return")).to_have_attribute("href", "https://example.org/r")


def test_work_added_later_reaches_a_judge_who_had_finished(live_server, collection, page):
    study = make_open_study(collection, news(5))
    at_work(page, live_server, study, judges=True, annotates=False)
    grade_block(page)
    assert task_kind(page) == "finished"
    summary = make_summary(collection, "later", texts=news(3, "later"))
    study.systems.first().orderings.create(summary=summary, source="system", order=[2, 0, 1])
    study.summaries.add(summary)
    studies.update_work(study)
    page.get_by_role("button", name="Check for more work").click()
    expect(page.locator(".leaf")).to_contain_text("later district")


def test_a_preview_sends_and_keeps_nothing(live_server, collection, page, owner_client):
    study = make_open_study(collection, news(5), repairs=True)
    cookies = [{"name": n, "value": c.value, "url": live_server.url} for n, c in owner_client.cookies.items()]
    page.context.add_cookies(cookies)
    methods = set()
    page.on("request", lambda request: methods.add(request.method))
    page.goto(f"{live_server.url}/studies/{study.id}/preview/grade/")
    page.get_by_role("button", name="Skip the practice").click()
    assert grade_block(page) == 2
    assert task_kind(page) == "finished"
    assert methods == {"GET"}
    assert page.evaluate("localStorage.length") == 0
