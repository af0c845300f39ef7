"""Each way in which a crowd worker's stay can end, and the payment sheet beside what they were shown."""

import csv

from playwright.sync_api import expect

from grading.design import rules, studies
from grading.models import Participant
from grading.people.payment import payment_sheet
from tests.browser.actions import check, grade, grade_block, start, task_kind
from tests.browser.scenes import at_work, join, let_hours_pass, make_crowd_study, make_open_study, news
from tests.browser.test_taking_part import agree, press, reword

RETURN = "Please return the task"


def skip(page, screens):
    for _ in range(screens):
        task_kind(page)
        press(page, "Skip or flag")
        page.get_by_label("What is the problem?").fill("No")
        with page.expect_response("**/answer/"):
            press(page, "Skip it")


def test_the_sheet_matches_what_each_kind_of_worker_was_shown(live_server, collection, open_page):
    design = {"judges_per_summary": 10, "practice": False, "quota": 2, "wording": {"consent": "One."}}
    study = make_crowd_study(collection, news(4), news(4, "river"), **design)
    pages, expected = {}, {}

    def arrive(name):
        pages[name] = open_page()
        join(pages[name], live_server, name)
        return pages[name]

    def sees(name, words, code, status, reason):
        page = pages[name]
        expect(page.locator("main:not([inert]) > [data-status]")).to_contain_text(words)
        assert page.locator(".completion strong").text_content() == code
        expected[name] = (code, status, reason)

    start(arrive("finisher"))
    for _ in range(2):
        grade_block(pages["finisher"])
    sees("finisher", "That is everything", "D0NE", "completed", "did all their work")

    press(arrive("refuser"), "I do not agree")
    sees("refuser", RETURN, "", "did not consent", "refused consent")

    skip(start(arrive("skipper")), 4)
    sees("skipper", RETURN, "", "asked to return", "skipped too much")

    for name in ("leaver", "withdrawer", "doubter", "stayer"):
        with start(arrive(name)).expect_response("**/answer/"):
            grade(pages[name])
    for name in ("empty", "idler"):
        task_kind(start(arrive(name)))
    for name in ("Instructions", "Consent and withdrawal", "Withdraw from the study", "Yes, withdraw"):
        press(pages["withdrawer"], name)
    sees("withdrawer", "You have withdrawn", "EARLY", "withdrawn", "withdrew")

    studies.change_state(study, "paused")
    for name in ("leaver", "empty", "stayer"):
        pages[name].reload()
        sees(name, "The study is paused", "", "", "met a pause")
    check(pages["stayer"])
    for name in ("leaver", "empty"):
        press(pages[name], "Leave the study")
        press(pages[name], "Yes, leave")
    sees("leaver", "You chose to leave", "EARLY", "sent away early", "left during a pause")
    sees("empty", RETURN, "", "asked to return", "left during a pause")
    studies.open_study(study)

    reword(study, consent="Two.")
    pages["doubter"].reload()
    press(pages["doubter"], "I do not agree")
    sees("doubter", "will still be used", "EARLY", "did not consent", "refused consent")

    press(pages["stayer"], "Check for more work")
    agree(pages["stayer"])
    task_kind(pages["stayer"])
    study = rules.save(study, {"completion_code": "NEW", "no_work_code": "LATER"})
    studies.change_state(study, "closed")
    for name in ("stayer", "idler"):
        pages[name].reload()
    sees("stayer", "The study has ended", "LATER", "sent away early", "the study closed")
    sees("idler", RETURN, "", "asked to return", "the study closed")

    rows = csv.DictReader("".join(payment_sheet(study)).removeprefix("\ufeff").splitlines())
    assert {row["worker_id"]: (row["code"], row["status"], row["reason"]) for row in rows} == expected
    pages["finisher"].reload()
    expect(pages["finisher"].locator(".completion strong")).to_have_text("D0NE")


def test_a_waiting_page_outlasts_the_server_and_the_idler_is_told_why(live_server, collection, open_page):
    make_crowd_study(collection, news(4), judges_per_summary=1, quota=1, wording={"consent": "One."})
    idler, newcomer = open_page(), open_page()
    join(idler, live_server, "idler")
    idler.locator("#start").wait_for()
    newcomer.clock.install()
    join(newcomer, live_server, "newcomer")
    expect(newcomer.get_by_text("some may come free")).to_be_visible()
    newcomer.wait_for_load_state()
    newcomer.route("**/join/**", lambda route: route.abort())
    with newcomer.expect_event("requestfailed"):
        newcomer.clock.fast_forward(20_000)
    newcomer.unroute("**/join/**")
    let_hours_pass()
    newcomer.clock.fast_forward(20_000)
    newcomer.locator("#start").wait_for()
    idler.reload()
    expect(idler.locator("main")).to_contain_text(f"went to someone else. {RETURN}")


def test_a_refusal_and_a_withdrawal_made_offline_outlast_a_reload(live_server, collection, page):
    study = make_open_study(collection, news(4), practice=False, wording={"consent": "One."})
    at_work(page, live_server, study)
    reword(study, consent="Two.")
    page.reload()
    for action, buttons, status in (
        ("consent", ["I do not agree"], "declined"),
        ("withdraw", ["Consent and withdrawal", "Withdraw from the study", "Yes, withdraw"], "withdrawn"),
    ):
        page.route(f"**/{action}/", lambda route: route.abort())
        with page.expect_event("requestfailed"):
            for name in buttons:
                press(page, name)
        page.goto("about:blank")
        page.unroute(f"**/{action}/")
        page.go_back()
        assert task_kind(page) == status
        assert getattr(Participant.objects.get(), status)
