"""Marking errors, choosing options and writing replies, on the work page."""

import pytest
from playwright.sync_api import expect

from grading.models import Answer, Item
from grading.people.participants import link
from grading.questions.ready import READY_SETS
from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from tests.browser.actions import check, submit, task_key, task_kind, wait_past
from tests.browser.scenes import PHONE, at_work, in_firefox_too, make_open_study, news
from tests.factories import make_participant, question
from tests.grading.design.test_formatting import study_of
from tests.grading.questions.test_unscaled_types import MARKS, ONE, SEVERAL, WHY, asking
from tests.grading.work.acting import exported

TEXT = "The 👩‍👩‍👧 cafe\u0301 shut 🇫🇷 today. Nobody knows why.\n\nIt may open again."
MARKDOWN = (
    "## Plan 👍🏽\n\n1. **Mix** the flour. Wait.\n2. Add `salt` <img src=x> [a](http://b)\n\n"
    "| Item | Cost |\n|--|--|\n| Eggs | 3.50 |\n\n```sh\nbake --long\n```"
)


def start(page, server, collection, texts, asked=(MARKS,), language="en", **design):
    collection.language = language
    collection.save()
    study = study_of(collection, texts, controls=False, judges_per_summary=1, **asking(*asked), **design)
    at_work(page, server, study)
    return study


def marks_of(study):
    return [(row["marked"], row["category"], row["severity"]) for row in exported(study, "marks")]


def word(page, text):
    return page.locator(".word").get_by_text(text, exact=True).first


def choose(page, *names, how="click"):
    for name in names:
        getattr(page.get_by_role("button", name=name, exact=True), how)()


def drag_over(page, first, last):
    one, other = word(page, first).bounding_box(), word(page, last).bounding_box()
    page.mouse.move(one["x"] + one["width"] / 2, one["y"] + one["height"] / 2)
    page.mouse.down()
    page.mouse.move(other["x"] + other["width"] / 2, other["y"] + other["height"] / 2, steps=4)
    page.mouse.up()


@in_firefox_too
def test_marks_are_made_changed_and_undone_by_mouse(live_server, collection, page):
    study = start(page, live_server, collection, [TEXT])
    drag_over(page, "cafe\u0301", "today")
    choose(page, "Fact", "major")
    word(page, "🇫🇷").click()
    choose(page, "minor", "Form")
    page.locator(".opener").nth(1).click()
    choose(page, "Fact", "minor")
    word(page, "open").dblclick()
    choose(page, "Fact", "minor", "Something is missing", "Fact", "major")
    page.get_by_title("Change mark 3").click()
    choose(page, "major", "Remove mark 1", "Undo", "Remove mark 4")
    page.reload()
    expect(page.locator(".marks li")).to_have_count(4)
    submit(page)
    assert marks_of(study) == [
        ("cafe\u0301 shut 🇫🇷 today", "Fact", "major"),
        ("🇫🇷", "Form", "minor"),
        ("Nobody knows why.", "Fact", "major"),
        ("", "Fact", "major"),
    ]


@in_firefox_too
def test_esa_is_answered_by_keyboard_alone(live_server, collection, page):
    study = start(page, live_server, collection, [TEXT], READY_SETS["esa"].questions)
    for key in (
        "ArrowRight",
        "ArrowRight",
        "Shift+ArrowRight",
        "2",
        "ArrowDown",
        "ArrowDown",
        "Shift+ArrowDown",
        "1",
    ):
        page.keyboard.press(key)
    page.keyboard.type("m2u\n40\n")
    assert task_kind(page) in ("grade", "finished")
    expect(page.locator("[data-status]")).to_be_visible()
    assert marks_of(study) == [
        ("👩‍👩‍👧 cafe\u0301", "Error", "major"),
        ("Nobody knows why.\n\nIt may open again.", "Error", "minor"),
    ]
    assert Answer.objects.get().values["score"] == 40


def test_no_errors_must_be_said_and_a_half_made_mark_is_not_lost(live_server, collection, page):
    start(page, live_server, collection, [TEXT])
    page.locator("#submit").click()
    expect(page.get_by_text("Mark an error, or choose “No errors”.")).to_be_visible()
    page.keyboard.type("n")
    word(page, "shut").click()
    choose(page, "Fact", "Submit")
    expect(page.get_by_text("Please finish this mark")).to_be_visible()
    check(page)
    page.keyboard.press("Escape")
    submit(page)
    assert Answer.objects.get().values == {"errors": []}


@pytest.mark.parametrize(
    ("language", "text", "taps", "marked"),
    [
        ("en", MARKDOWN, ("Mix", "flour"), "Mix** the flour"),
        ("en", MARKDOWN, ("3.50", "3.50"), "3.50"),
        ("zh", "今天下雨了。咖啡馆𠮷关门。", ("咖", "关"), "咖啡馆𠮷关"),
        ("th", "วันนี้ฝนตกหนัก", ("นี้", "ฝ"), "นี้ฝ"),
        ("ar", "أُغلق المقهى اليوم. لا أحد يعرف.", ("أُغلق", "المقهى"), "أُغلق المقهى"),
    ],
)
def test_on_a_phone_the_first_and_the_last_word_are_tapped(
    live_server, collection, open_page, language, text, taps, marked
):
    study = start(page := open_page(**PHONE), live_server, collection, [text], language=language)
    for each in taps:
        word(page, each).tap()
    check(page)
    choose(page, "Form", "major", how="tap")
    check(page)
    assert page.locator("main :is(img, a)").count() == 0
    submit(page)
    assert marks_of(study) == [(marked, "Form", "major")]


def test_the_arrows_follow_a_text_that_runs_leftward(live_server, collection, page):
    study = start(page, live_server, collection, ["אחת שתיים שלוש."], language="he")
    for key in ("ArrowLeft", "ArrowLeft", "Shift+ArrowLeft", "1", "1"):
        page.keyboard.press(key)
    submit(page)
    assert marks_of(study) == [("שתיים שלוש", "Fact", "minor")]


def test_marks_on_orderings_are_practised_made_offline_and_revised(
    live_server, collection, page, owner_client
):
    study = make_open_study(
        collection, news(3), asked=READY_SETS["order-faults"].questions, annotators_per_summary=0
    )
    page.goto(live_server.url + link(make_participant(study).token))
    expect(page.locator("main")).to_contain_text("Unclear reference")
    check(page)
    choose(page, "Start with a short practice", "No errors", "Submit")
    submit(page)
    page.context.set_offline(True)
    page.locator(".opener").nth(1).click()
    page.keyboard.type("12")
    submit(page)
    choose(page, "Back")
    page.get_by_title("Change mark 1").click()
    page.keyboard.type("31")
    submit(page)
    page.context.set_offline(False)
    key = task_key(page)
    page.keyboard.type("n\n")
    wait_past(page, key)
    first = Item.objects.get(tasks__position=0)
    assert marks_of(study) == [(first.sentences[1], "Abrupt change", "minor")]


@in_firefox_too
def test_options_and_replies_are_answered_by_keyboard(live_server, collection, page):
    more = question("more", "More", "Anything else?", text=True, optional=True)
    start(page, live_server, collection, [TEXT, "Another text."], [ONE, SEVERAL, WHY, more])
    page.keyboard.type("23121\nBecause 1 c b?\n")
    page.keyboard.type("No.\n")
    expect(page.locator(".steps")).to_have_text("Text 2 of 2")
    page.keyboard.type("11\n\n")
    expect(page.get_by_text("Please answer “Why”.")).to_be_visible()
    page.keyboard.type("Fine\n\n")
    expect(page.locator("[data-status]")).to_be_visible()
    assert [answer.values for answer in Answer.objects.order_by("id")] == [
        {"problem": "Order", "faults": ["Order", "Facts"], "why": "Because 1 c b?", "more": "No."},
        {"problem": "None", "faults": ["None"], "why": "Fine", "more": ""},
    ]


@pytest.mark.parametrize("task", ["grade", "pair", "rank"])
def test_markdown_is_laid_out_in_every_kind_of_task(live_server, collection, page, task):
    asked = [ONE, SEVERAL, WHY] if task == "grade" else [question("best", "Best", "Which is best?")]
    start(page, live_server, collection, [MARKDOWN, f"{MARKDOWN}\n\nMore."], asked, task=task)
    expect(page.locator(".formatted strong").locator("visible=true").first).to_have_text("Mix")
    assert (
        page.locator(".formatted td").first.evaluate("cell => getComputedStyle(cell).borderTopStyle")
        == "solid"
    )
    check(page)


def test_a_mark_keeps_the_spaces_after_emphasis_code_and_a_line_break(live_server, collection, page):
    start(page, live_server, collection, ["The **river** rose `very` fast and\n*then* fell."])
    word(page, "river").click()
    word(page, "fell").click()
    expect(page.locator(".palette q")).to_have_text("river rose very fast and then fell")
    assert "".join(page.locator(".chosen").all_text_contents()).startswith("river rose very fast")


def test_an_empty_output_scores_as_a_failure_and_signs_alone_are_no_empty_output(
    live_server, collection, page
):
    study = start(page, live_server, collection, ["", "…"])
    for _ in range(2):
        if page.locator(".word").count():
            choose(page, "No errors")
        else:
            expect(page.locator("main")).to_contain_text("There is nothing to mark.")
        submit(page)
    assert {row["system"]: row["errors"] for row in exported(study, "grades")} == {"s0": 25, "s1": 0}
    assert "On Errors, each scores 25" in assemble_report(study_data(study)).methods


@pytest.mark.parametrize("screen", [PHONE, {}], ids=["phone", "laptop"])
def test_the_palette_fits_the_screen_and_leaves_the_selection_in_view(
    live_server, collection, open_page, screen
):
    text = " ".join(news(5))
    start(
        page := open_page(**screen),
        live_server,
        collection,
        [text],
        READY_SETS["mqm"].questions,
        judges_see_sources=True,
    )
    word(page, "officials").click()
    palette, footer = (page.locator(each).bounding_box() for each in (".palette", "footer"))
    assert (
        0
        < word(page, "officials").bounding_box()["y"]
        < word(page, "district").bounding_box()["y"] + 20
        < palette["y"]
    )
    assert palette["y"] + palette["height"] <= footer["y"] + 1
    for key in ("ArrowDown", "Shift+ArrowDown"):
        page.keyboard.press(key)
    check(page)
