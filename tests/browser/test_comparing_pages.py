"""Ranking and pairs."""

import pytest
from playwright.sync_api import expect

from grading.models import Answer, Item
from grading.people.participants import link
from grading.questions.ready import COMPARISON
from tests.browser.actions import ROWS, centre, drag, grade, ranked, submit, task_kind, touch
from tests.browser.scenes import PHONE, at_work, in_firefox_too, make_open_study, news
from tests.factories import make_participant, question

TWO_QUESTIONS = [COMPARISON, question("clear", "Clarity", "Which is clearer?")]


@pytest.fixture
def judge(live_server, collection, open_page):
    def judge(task, systems, options=None, **design):
        page = open_page(**options or {})
        at_work(page, live_server, make_open_study(collection, news(5), task=task, systems=systems, **design))
        return page

    return judge


def read(texts):
    """The sentences of each text, without their marks."""
    return texts.evaluate_all("texts => texts.map(text => [...text.children].map(p => p.lastChild.data))")


def stored_ranking(page):
    """Reloads the finished work, and gives the texts as the server says that they were ranked."""
    page.reload()
    page.get_by_role("button", name="Back").click()
    return read(page.locator(".sorter .prose"))


@in_firefox_too
@pytest.mark.parametrize("language", ["en", "ar"])
def test_columns_are_ranked_by_mouse_arrows_and_keys(judge, language):
    page = judge("rank", "abcd", wording={"language": language})
    tops = {row.bounding_box()["y"] for row in page.locator(ROWS).all()}
    assert len(tops) == 1
    drag(page, 3, 0)
    assert ranked(page) == "DABC"
    drag(page, 1, 2)
    assert ranked(page) == "DBAC"
    page.locator(ROWS).nth(3).get_by_role("button", name="Rank higher").click()
    assert ranked(page) == "DBCA"
    page.keyboard.type("b1")
    page.keyboard.press("Shift+ArrowRight" if language == "en" else "Shift+ArrowLeft")
    page.keyboard.press("Control+z")
    assert ranked(page) == "BDCA"

    best_first = read(page.locator(".sorter .prose"))
    submit(page)
    task = Answer.objects.get().task
    assert [Item.objects.get(id=task.compared[index]).sentences for index in (1, 3, 2, 0)] == best_first
    assert stored_ranking(page) == best_first


def test_on_a_phone_the_texts_are_swiped_through_and_their_names_are_dragged(judge):
    page = judge("rank", "abcd", PHONE)
    page.locator(ROWS).last.tap()
    page.wait_for_function("() => document.querySelector('.leaf:last-child').getBoundingClientRect().x < 60")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    start, end = centre(page, 2, ".grip"), centre(page, 0, ".grip")
    touch(page, "Start", *start)
    for share in (0.3, 0.6, 1):
        touch(page, "Move", start[0], start[1] + (end[1] - start[1]) * share)
    touch(page, "End")
    assert ranked(page) == "CABD"
    best_first = read(page.locator(".sorter .prose"))
    submit(page)
    assert stored_ranking(page) == best_first


def test_each_question_is_ranked_on_a_screen_of_its_own(judge):
    page = judge("rank", "abc", asked=TWO_QUESTIONS)
    expect(page.locator(".question")).to_have_text("Overall Which text reads better?")
    page.locator("#submit").click()
    expect(page.get_by_role("dialog")).to_contain_text("The texts are in the order")
    page.get_by_role("button", name="Submit this order").click()
    expect(page.locator(".question")).to_have_text("Clarity Which is clearer?")
    expect(page.locator(".steps")).to_have_text("Question 2 of 2")


@in_firefox_too
def test_a_pair_is_chosen_between_with_a_key_for_each_question(judge):
    page = judge("pair", "ab", asked=TWO_QUESTIONS)
    page.keyboard.type("3\n")
    expect(page.get_by_text("Please answer “Clarity”.")).to_be_visible()
    grade(page, "2")
    page.reload()
    page.get_by_role("button", name="Back").click()
    expect(page.locator(":checked + .level b")).to_have_text(["Text B is better", "Neither"])


def test_only_the_sentence_that_changes_place_is_marked(live_server, collection, page):
    study = make_open_study(collection, news(5), task="pair")
    for item, order in zip(
        Item.objects.filter(block__kind="pair"), ([0, 1, 2, 3, 4], [0, 4, 1, 2, 3]), strict=True
    ):
        Item.objects.filter(id=item.id).update(order=order, sentences=[news(5)[index] for index in order])
    at_work(page, live_server, study)
    expect(page.locator(".moved")).to_contain_text(["On day 4", "On day 4"])
    page.locator(".moved").first.hover()
    expect(page.locator(".traced")).to_have_count(2)
    page.get_by_label("Mark the sentences").uncheck()
    expect(page.locator(".moved i:visible")).to_have_count(0)

    Item.objects.filter(id=item.id).update(sentences=["Quite another text."])
    page.reload()
    task_kind(page)
    expect(page.locator(".moved, .lead-in label")).to_have_count(0)


@pytest.mark.parametrize(
    ("task", "keys", "verdict"),
    [
        ("rank", "b1c2", "That is the order we would choose."),
        ("rank", "c1", "We would choose this order:Text BText CText A"),
        ("pair", "1", "We would choose “Text B is better”."),
    ],
)
def test_the_practice_is_of_the_studys_own_kind(live_server, collection, page, task, keys, verdict):
    study = make_open_study(collection, news(5), task=task)
    page.goto(live_server.url + link(make_participant(study).token))
    page.locator("#start").click()
    assert task_kind(page) == task
    page.keyboard.type(keys)
    page.locator("#submit").click()
    expect(page.locator(".feedback")).to_contain_text(verdict)


def picked_texts():
    """Gives the places of the latest answer's best and worst texts."""
    marks = Answer.objects.latest("id").values["overall"]
    return marks.index(1), marks.index(-1)


@in_firefox_too
def test_the_best_and_the_worst_are_picked_by_keys_and_changed_by_mouse(judge):
    page = judge("best-worst", "abcd")
    page.keyboard.type("22\n")
    expect(page.get_by_role("alert").filter(has_text="Please answer “Overall: Best”")).to_be_visible()
    grade(page, "3")
    assert picked_texts() == (2, 1)
    page.reload()
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".name").nth(2)).to_have_text("Text C · Overall: Best")
    page.get_by_role("group", name="Worst").get_by_label("Text D").check()
    submit(page)
    assert picked_texts() == (2, 3)


def test_of_two_texts_a_touch_on_the_best_is_enough(judge):
    page = judge("best-worst", "ab", PHONE)
    page.get_by_label("Text B").tap()
    submit(page)
    assert picked_texts() == (1, 0)
