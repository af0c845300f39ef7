import pytest
from playwright.sync_api import expect

from grading.people.participants import link
from grading.questions.ready import QUESTIONS
from tests.browser.actions import (
    ROWS,
    answer_anyhow,
    begin,
    check,
    drag,
    grade,
    grade_block,
    shown,
    submit,
    task_kind,
)
from tests.browser.scenes import OWN_QUESTIONS, PHONE, at_work, make_crowd_study, make_open_study, news
from tests.factories import make_participant


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["light desk", "dark phone"])
def test_every_screen_is_accessible_and_fits(live_server, collection, open_page, options):
    texts = [*news(3), "See " + "averylongaddress" * 8]
    study = make_open_study(collection, texts, asked=QUESTIONS.values(), wording={"consent": "Do you agree?"})
    page = open_page(**options)
    page.goto(live_server.url + link(make_participant(study, annotates=True).token))
    page.get_by_role("checkbox").check()
    check(page)
    page.locator("#start").click()
    task_kind(page)
    page.keyboard.type("2")
    page.locator("#submit").click()
    check(page)
    submit(page)
    page.get_by_text("News of day 2").click()
    page.locator(".article p").wait_for()
    check(page)
    for button in ("#help", "#report"):
        page.locator(button).click()
        check(page)
        page.keyboard.press("Escape")

    at_work(page, live_server, study)
    grade(page, "355544")
    page.keyboard.type("35\n")
    check(page)
    grade_block(page, "5544")
    check(page)


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["light desk", "dark phone"])
@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_each_kind_of_judging_is_accessible_and_fits(live_server, collection, open_page, options, task):
    design = {"task": task, "asked": OWN_QUESTIONS, "judges_see_sources": True}
    page = open_page(**options)
    at_work(page, live_server, make_open_study(collection, news(4), systems="abc", **design))
    answer_anyhow(page)
    page.get_by_role("searchbox").fill("officials")
    page.locator("mark.current").wait_for()
    check(page)
    if options:
        for button in page.locator(".arrows button, .actions button:visible").all():
            assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44


def test_a_browser_that_is_too_old_is_told_so_before_any_work(live_server, collection, page):
    def without_the_property(route):
        sheet = route.fetch().text()
        route.fulfill(body=sheet.replace("(aspect-ratio: 1)", "(unheard-of: 1)"), content_type="text/css")

    study = make_crowd_study(collection, news(4))
    page.route("**/work.css", without_the_property)
    for path in ("/join/crowd/", link(make_participant(study).token)):
        page.goto(live_server.url + path, wait_until="networkidle")
        expect(page.get_by_text("This browser is too old")).to_be_visible()
        expect(page.locator("main button:visible")).to_have_count(0)


def test_a_dialog_keeps_the_focus_and_gives_it_back(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(4)))
    page.get_by_role("button", name="Instructions").click()
    page.keyboard.type("3")
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Instructions")).to_be_focused()
    expect(page.locator(":checked")).to_have_count(0)


def test_a_translation_and_its_texts_run_right_to_left(live_server, collection, open_page):
    collection.language = "ar"
    collection.save()
    texts = ["BBC: وصلت السفينة صباحا.", "نزل الركاب بسلام.", "عادت السفينة مساء."]
    study = make_open_study(collection, texts, wording={"language": "ara", "submit": "إرسال"})
    page = begin(open_page(), live_server.url + link(make_participant(study, annotates=True).token))

    expect(page.get_by_role("button", name="إرسال")).to_be_visible()
    text = page.locator(ROWS).first.locator(".text")
    for sentence in page.locator(".sorter .text").all():
        expect(sentence).to_have_css("direction", "rtl")
        expect(sentence).not_to_have_css("unicode-bidi", "plaintext")
    expect(text).to_have_attribute("lang", "ar")
    assert page.locator(".grip").first.bounding_box()["x"] > text.bounding_box()["x"]
    first = shown(page)
    drag(page, 0, 2)
    # An Arabic keyboard: the keys where a Latin one has B and 3.
    for key in ({"key": "لا", "code": "KeyB"}, {"key": "٣", "code": "Digit3"}):
        page.locator(":focus").dispatch_event("keydown", key)
    assert shown(page) == [first[2], first[0], first[1]]
