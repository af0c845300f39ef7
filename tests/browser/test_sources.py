"""The source articles beside a judge's task, and an empty output on it."""

import pytest
from playwright.sync_api import expect

from grading.models import Item, SourceCopy
from grading.people.participants import link
from grading.questions.ready import SUMMEVAL, YUE
from tests.browser.actions import check, grade, task_key
from tests.browser.scenes import PHONE, at_work, in_firefox_too, make_open_study, news
from tests.factories import make_participant, question


@pytest.fixture
def study(collection):
    study = make_open_study(collection, news(4), news(4, "mill"), judges_see_sources=True)
    for copy in SourceCopy.objects.all():
        copy.text = "\n\n".join([*news(20), f"The Ferry (no. 3) of {copy.document_set.key} sank."])
        copy.save()
    return study


@in_firefox_too
def test_they_keep_their_scroll_and_search_within_a_block_and_change_with_it(live_server, study, page):
    at_work(page, live_server, study)
    key, articles = task_key(page), page.locator(".articles")
    page.keyboard.type("/ferry  (NO. 3\n")
    expect(page.locator("mark")).to_have_text(["Ferry (no. 3"] * 2)
    expect(page.locator("mark.current")).to_be_in_viewport()
    assert (task_key(page), page.locator(":checked").count()) == (key, 0)
    page.get_by_role("button", name="Next match").click()
    expect(page.locator("mark.current")).to_be_in_viewport()
    page.keyboard.press("Escape")
    check(page)
    text, scrolled = articles.inner_text(), articles.evaluate("list => list.scrollTop")

    grade(page)
    assert articles.evaluate("list => list.scrollTop") == scrolled > 0
    grade(page)
    expect(articles).to_contain_text("set1 sank" if "set0" in text else "set0 sank")
    assert articles.evaluate("list => list.scrollTop") == 0
    page.get_by_role("button", name="Back").click()
    assert articles.evaluate("list => list.scrollTop") == scrolled


def test_a_search_finds_words_however_their_accents_are_written(live_server, study, page):
    spellings = ["Café", "cafe\u0301", "cafe"]
    SourceCopy.objects.update(text=f"🌊 Ο ποταμός took the {' and the '.join(spellings)}.")
    at_work(page, live_server, study)
    copies = page.locator(".article").count()
    for typed, found in [*((each, spellings) for each in spellings), ("ποταμος", ["ποταμός"])]:
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator("mark")).to_have_text(found * copies)


@pytest.mark.parametrize(("language", "options"), [("en", {}), ("ar", {}), ("en", PHONE)])
def test_they_stand_beside_the_text_or_on_a_phone_above_it(live_server, study, open_page, language, options):
    study.wording = {"language": language}
    study.save()
    at_work(page := open_page(**options), live_server, study)
    expect(page.locator(".article p").first).to_be_in_viewport()
    expect(page.locator(".leaf")).to_be_in_viewport()
    boxes = [page.locator(part).bounding_box() for part in (".sources", ".leaf")]
    first, second = boxes[:: -1 if language == "ar" else 1]
    start, size = ("y", "height") if options else ("x", "width")
    assert first[start] + first[size] <= second[start]
    check(page)


def test_an_empty_output_is_named_as_one_and_can_be_flagged_but_not_skipped(live_server, collection, page):
    study = make_open_study(collection, news(4), task="pair")
    Item.objects.filter(id=Item.objects.filter(block__kind="pair").first().id).update(sentences=[""])
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    at_work(page, live_server, study)
    expect(page.locator(".leaf .notice")).to_contain_text("This text is empty.")
    check(page)
    page.locator("#report").click()
    expect(page.locator("#problem button:visible")).to_have_text(["Flag it", "Cancel"])
    assert not [url for url in loaded if "sources." in url]


@pytest.mark.parametrize(("asked", "panels"), [(SUMMEVAL, 1), (YUE, 0)])
def test_the_practice_shows_a_source_if_it_asks_about_one(live_server, collection, page, asked, panels):
    study = make_open_study(collection, news(4), asked=asked, judges_see_sources=True)
    page.goto(live_server.url + link(make_participant(study).token))
    page.locator("#start").click()
    assert task_key(page) == "practice-0"
    expect(page.locator(".article", has_text="Ostwick")).to_have_count(panels)
    check(page)


def test_a_label_that_only_repeats_its_prompt_is_left_out(live_server, collection, page):
    asked = [question(key, key.title(), "Why?", ("No", "Yes")) for key in ("why", "cause")]
    at_work(page, live_server, make_open_study(collection, news(4), asked=asked))
    expect(page.locator(".questions legend")).to_have_text(["Why?", "Cause Why?"])
