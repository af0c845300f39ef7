"""A study's own practice, entry test and hidden checks, as crowd workers meet them."""

import csv

from playwright.sync_api import expect

from grading.people.payment import payment_sheet
from tests.browser.actions import check, grade, grade_block, start, submit, task_kind
from tests.browser.scenes import join, make_crowd_study, news

CHECKS = [
    {
        "use": "practice",
        "text": "Fell it.",
        "expect": {"grade": [1, 2]},
        "why": "It is garbled.",
        "source": "It fell.",
    },
    {"use": "entry", "text": "It rose.", "expect": {"grade": [4]}},
    {"use": "hidden", "text": "It rained.", "expect": {"grade": [3, 4]}},
]


def test_one_worker_fails_the_test_and_another_gets_the_place(live_server, collection, open_page):
    study = make_crowd_study(
        collection, news(4), judges_per_summary=1, practice=False, quota=1, checks=CHECKS
    )
    codes = {}
    for name, digits in (("failer", "1544"), ("passer", "4544")):
        join(page := open_page(), live_server, name)
        task_kind(start(page))
        expect(page.locator(".article")).to_have_text("It fell.")
        page.locator(".prose").focus()
        page.keyboard.type("3544\n")
        expect(page.locator(".feedback")).to_contain_text("Unacceptable to Poor")
        check(page)
        submit(page)
        page.reload()
        expect(page.get_by_text("This is a short test")).to_be_visible()
        grade(page, digits)
        if name == "passer":
            grade_block(page)
        assert task_kind(page) == "finished"
        codes[name] = page.locator(".completion strong").text_content()

    sheet = {
        row["worker_id"]: row
        for row in csv.DictReader("".join(payment_sheet(study)).removeprefix("\ufeff").splitlines())
    }
    assert (
        codes == {"failer": "EARLY", "passer": "D0NE"} == {name: row["code"] for name, row in sheet.items()}
    )
    assert sheet["failer"]["reason"] == "failed the entry test"
    assert study.participants.get(worker_id="passer").check_answers.filter(passed=True).count() == 2
