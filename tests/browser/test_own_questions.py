from dataclasses import replace

from playwright.sync_api import expect

from grading.design.studies import open_study
from grading.models import Answer, Study
from grading.people.participants import link
from grading.questions.ready import OVERALL_GRADE
from ordering.models import System, SystemText
from tests.browser.actions import answer_anyhow, submit, task_kind
from tests.browser.scenes import OWN_QUESTIONS, at_work, in_firefox_too, make_open_study, news
from tests.factories import make_participant, make_summary, question


def stored():
    return [answer.values for answer in Answer.objects.order_by("id")]


@in_firefox_too
def test_sliders_and_long_scales_are_answered_by_keyboard(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(4), asked=OWN_QUESTIONS))
    page.keyboard.type("0\n102-0,5\n")
    expect(page.locator(".steps")).to_have_text("Text 2 of 2")
    page.keyboard.type("175\n")
    expect(page.get_by_text("Please answer “Effort”. Give a number from 0 to 100.")).to_be_visible()
    # No level is called 12, so the 2 answers the next question.
    page.keyboard.type("75\n121\n")
    assert task_kind(page) == "finished"
    assert stored() == [
        {"effort": 0, "share": 10, "true": 2, "tone": -0.5},
        {"effort": 75, "share": 1, "true": 2, "tone": 1},
    ]


@in_firefox_too
def test_a_slider_has_no_answer_until_it_is_touched_even_in_the_middle(live_server, collection, page):
    at_work(page, live_server, make_open_study(collection, news(4), asked=OWN_QUESTIONS))
    page.locator("#submit").click()
    expect(page.get_by_role("slider", name="Effort")).to_have_attribute("aria-valuetext", "No answer")
    expect(page.get_by_text("Please answer “Effort”.")).to_be_visible()
    answer_anyhow(page)
    page.reload()
    task_kind(page)
    submit(page)
    answer_anyhow(page)
    submit(page)
    assert stored()[0] == {"effort": 50, "share": 1, "true": 2, "tone": 0}


@in_firefox_too
def test_the_number_that_is_typed_is_the_one_that_is_stored(live_server, collection, page):
    asked = [
        question("share", "Share", "How much\nof it?", range=(0, 1)),
        question("signed", "Signed", "Better or worse?", ("-2", "-1", "0", "1", "2")),
        question("falling", "Falling", "How good?", tuple(map(str, range(10, 0, -1)))),
        question("gaps", "Gaps", "How bad?", ("0 – fine", "1 – minor", "5 – major")),
    ]
    at_work(page, live_server, make_open_study(collection, news(4), asked=asked))
    page.keyboard.type("0.75\n-2105\n")
    expect(page.locator(".steps")).to_have_text("Text 2 of 2")
    page.keyboard.type("0.333\n21\n0\n")
    assert task_kind(page) == "finished"
    assert stored() == [
        {"share": 0.75, "signed": -2, "falling": 10, "gaps": 5},
        {"share": 0.333, "signed": 2, "falling": 1, "gaps": 0},
    ]


def test_the_practice_corrects_nobody_once_the_first_question_is_reworded(live_server, collection, page):
    study = make_open_study(collection, news(4), asked=[replace(OVERALL_GRADE, prompt="How true is it?")])
    page.goto(live_server.url + link(make_participant(study).token))
    page.locator("#start").click()
    answer_anyhow(page)
    page.locator("#submit").click()
    expect(page.locator(".feedback")).to_contain_text("only a try")


def test_own_texts_keep_their_paragraphs_and_nothing_speaks_of_order(live_server, collection, page):
    summary = make_summary(collection)
    system = System.objects.create(collection=collection, name="writer")
    text = {"text": "A storm came. It passed.\n\nThe town is dry.", "sentences": []}
    SystemText.objects.create(
        system=system, document_set=summary.document_set, summary_key=summary.key, **text
    )
    study = Study(collection=collection, name="Texts", controls=False, judges_see_sources=True)
    study.ask(OWN_QUESTIONS)
    study.save()
    study.summaries.add(summary)
    study.systems.add(system)
    open_study(study)

    page.goto(live_server.url + link(make_participant(study).token))
    expect(page.locator("main")).to_contain_text("several texts")
    expect(page.locator(".frame")).not_to_contain_text("order", ignore_case=True)
    page.locator("#start").click()
    expect(page.locator("#progress")).to_have_text("Practice 1 of 1")
    answer_anyhow(page)
    page.locator("#submit").click()
    expect(page.locator(".feedback")).to_contain_text("only a try")
    submit(page)

    expect(page.locator(".leaf .prose p")).to_have_text(["A storm came. It passed.", "The town is dry."])
    expect(page.locator("[open] .article").first).to_contain_text("Event 0")
