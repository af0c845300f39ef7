"""Consent, the questionnaire, the crowd's way in and out, and what the page says of work that is done."""

from playwright.sync_api import expect

from grading.design import studies
from grading.models import Answer, Consent, Participant, StudyState
from grading.people.participants import link
from tests.browser.actions import check, grade, grade_block, start, task_kind
from tests.browser.scenes import (
    at_work,
    in_firefox_too,
    join,
    let_hours_pass,
    make_crowd_study,
    make_open_study,
    news,
    stored_grades,
)
from tests.factories import make_participant


def press(page, name):
    page.get_by_role("button", name=name).click()


def agree(page):
    page.get_by_label("I have read this").check()
    page.locator("#start").click()


def reword(study, **phrases):
    study.wording = phrases
    study.save(update_fields=["wording"])


@in_firefox_too
def test_consent_is_refused_given_asked_again_read_again_and_withdrawn(live_server, collection, page):
    study = make_open_study(
        collection, news(4), news(4, "river"), practice=False, wording={"consent": "One."}
    )
    page.goto(live_server.url + link(make_participant(study).token))
    press(page, "I do not agree")
    assert task_kind(page) == "declined"
    page.reload()
    press(page, "Read it again")
    reword(study, consent="Two.")
    agree(page)
    expect(page.locator("#message")).to_contain_text("just changed")
    expect(page.get_by_label("I have read this")).not_to_be_checked()
    agree(page)

    task_kind(page)
    reword(study, consent="Three: see https://example.org/ethics.")
    grade(page)
    page.keyboard.type("3544\n")
    expect(page.locator("main a")).to_have_attribute("href", "https://example.org/ethics")
    agree(page)
    task_kind(page)
    expect(page.locator("#progress")).to_have_text("1 of 2 done")
    assert [(consent.text[:3], consent.agreed) for consent in Consent.objects.order_by("id")] == [
        ("One", False),
        ("Two", True),
        ("Thr", True),
    ]

    for choice in ("Stay in the study", "Yes, withdraw"):
        assert not Participant.objects.get().withdrawn
        for name in ("Instructions", "Consent and withdrawal"):
            press(page, name)
        expect(page.get_by_role("dialog")).to_contain_text("You agreed to this on")
        press(page, "Withdraw from the study")
        press(page, choice)
    expect(page.get_by_role("heading", name="You have withdrawn")).to_be_visible()
    assert Participant.objects.get().withdrawn
    page.reload()
    assert task_kind(page) == "withdrawn"


def test_the_questionnaire_is_asked_once_and_may_be_left_blank(live_server, collection, page):
    lines = {"First language?": [], "Age?": ["Under 40", "40 or more"], "Job?": []}
    questionnaire = [{"prompt": prompt, "options": options} for prompt, options in lines.items()]
    study = make_open_study(collection, news(4), questionnaire=questionnaire)
    page.goto(live_server.url + link(make_participant(study).token))
    page.locator("#start").dblclick()
    page.get_by_label("First language?").fill(" Welsh ")
    page.get_by_role("combobox", name="Age?").select_option("40 or more")
    check(page)
    press(page, "Continue")
    page.reload()
    for _ in range(3):
        task_kind(page)
        page.keyboard.type("3544\n")
        grade(page, "")
    given = {prompt: answer for prompt, answer in Participant.objects.get().background.items() if answer}
    assert given == {"First language?": "Welsh", "Age?": "40 or more"}


def test_replies_survive_a_reload_before_continue(live_server, collection, page):
    questionnaire = [{"prompt": "Job?", "options": []}, {"prompt": "Age?", "options": ["Young", "Old"]}]
    study = make_open_study(collection, news(4), questionnaire=questionnaire)
    page.goto(live_server.url + link(make_participant(study).token))
    page.locator("#start").click()
    page.get_by_label("Job?").fill("Baker")
    page.get_by_role("combobox", name="Age?").select_option("Old")
    page.reload()
    expect(page.get_by_label("Job?")).to_have_value("Baker")
    expect(page.get_by_role("combobox", name="Age?")).to_have_value("Old")
    press(page, "Continue")
    task_kind(page)
    assert Participant.objects.get().background == {"Job?": "Baker", "Age?": "Old"}
    assert "Baker" not in page.evaluate("JSON.stringify(localStorage)")


def test_replies_are_stored_on_continue_and_no_other_browser_asks_again(live_server, collection, open_page):
    study = make_open_study(collection, news(4), questionnaire=[{"prompt": "Job?", "options": []}])
    address, first, second = live_server.url + link(make_participant(study).token), open_page(), open_page()
    first.goto(address)
    first.locator("#start").click()
    first.get_by_label("Job?").fill("Baker")
    press(first, "Continue")
    task_kind(first)
    assert Participant.objects.get().background == {"Job?": "Baker"}
    second.goto(address)
    second.locator("#start").click()
    for _ in range(3):
        task_kind(second)
        second.keyboard.type("3544\n")
        grade(second, "")
    assert Participant.objects.exclude(started=None).get().background == {"Job?": "Baker"}


def test_replies_that_an_earlier_release_left_in_the_browser_are_sent(live_server, collection, page):
    study = make_open_study(collection, news(4), questionnaire=[{"prompt": "Job?", "options": []}])
    person = make_participant(study)
    page.goto(live_server.url + link(person.token))
    kept = {f"seriatim:{person.key}:background": '{"Job?": "Baker"}', f"seriatim:{person.key}:practice": "1"}
    page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    page.reload()
    expect(page.locator("#progress")).to_have_text("Practice 2 of 3")
    assert Participant.objects.get().background == {"Job?": "Baker"}


def test_a_worker_gives_signs_of_life_only_while_they_stir(live_server, collection, page):
    make_crowd_study(collection, news(4))
    signs = []
    page.on("request", lambda request: request.url.endswith("/here/") and signs.append(request))
    page.clock.install()
    with page.expect_response("**/here/"):
        join(page, live_server, "reader")
    with page.expect_response("**/here/"):
        page.clock.fast_forward("04:00")
    page.clock.fast_forward("04:00")
    with page.expect_response("**/here/"):
        page.mouse.move(100, 100)
    assert len(signs) == 3


@in_firefox_too
def test_a_newcomer_waits_takes_over_and_both_workers_leave_with_a_code(live_server, collection, open_page):
    make_crowd_study(collection, news(4), judges_per_summary=1, practice=False, quota=1)
    quiet = open_page()
    join(quiet, live_server, "quiet")
    grade(start(quiet))
    newcomer = open_page()
    newcomer.clock.install()
    join(newcomer, live_server, "newcomer")
    expect(newcomer.get_by_text("some may come free")).to_be_visible()
    newcomer.wait_for_load_state()
    let_hours_pass()
    newcomer.clock.fast_forward(20_000)
    grade_block(start(newcomer))

    for page, code in ((newcomer, "D0NE"), (quiet, "EARLY")) * 2:
        page.reload()
        expect(page.locator(".completion strong")).to_have_text(code)
    expect(quiet.locator("main")).to_contain_text("went to someone else")


def test_a_worker_whose_study_closes_under_them_gets_a_code(live_server, collection, page):
    study = make_crowd_study(collection, news(4), news(4, "river"), practice=False)
    join(page, live_server, "worker")
    grade_block(start(page))
    studies.change_state(study, StudyState.CLOSED)
    page.keyboard.type("3544\n")
    expect(page.locator("[data-status=closed] .completion strong")).to_have_text("EARLY")
    expect(page.locator("#progress")).to_contain_text("1 ")
    check(page)


def test_a_pause_keeps_the_count_and_a_waiting_revision(live_server, collection, page):
    study = make_open_study(collection, news(4), news(4, "river"))
    at_work(page, live_server, study)
    grade_block(page, "1111")
    page.keyboard.type("b4")
    studies.change_state(study, StudyState.PAUSED)
    page.reload()
    assert task_kind(page) == "paused"
    expect(page.locator("#progress")).to_contain_text("1 ")
    studies.change_state(study, StudyState.OPEN)
    press(page, "Check for more work")
    expect(page.locator("[name=grade][value='4']")).to_be_checked()
    with page.expect_response("**/answer/"):
        grade(page, "")
    assert stored_grades()[-1] == (1, 4, 1, 1, 1)


def test_work_done_on_a_second_device_shows_on_the_first(live_server, collection, open_page):
    first, second = open_page(), open_page()
    participant = at_work(first, live_server, make_open_study(collection, news(4), news(4, "river")))
    second.goto(live_server.url + link(participant.token))
    grade_block(second, "2222")
    first.reload()
    expect(first.locator("#progress")).to_have_text("1 of 2 done")
    press(first, "Back")
    expect(first.locator("[name=grade][value='2']")).to_be_checked()


def test_the_count_is_the_servers_after_a_skipped_item_is_answered(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(4), news(4, "river")), annotates=True)
    press(page, "Skip or flag")
    page.get_by_label("What is the problem?").fill("Too hard")
    press(page, "Skip it")
    press(page, "Back")
    page.keyboard.type("2")
    with page.expect_response("**/answer/"):
        page.locator("#submit").click()
    expect(page.locator("#progress")).to_have_text("1 of 2 done")
    assert Answer.objects.count() == 2
