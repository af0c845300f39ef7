"""Pages whose cookies have gone, or that have another script or little room."""

import re

from playwright.sync_api import expect

from grading.models import Answer
from grading.people.participants import link
from ordering.store import runs
from tests.browser.actions import ROWS
from tests.browser.scenes import PHONE, at_work, make_open_study, news
from tests.factories import make_summary, make_system

ARABIC = {"language": "ar", "text_name": "النص {letter}", "consent": "هل توافق؟"}


def signed_in(page, server, client):
    page.context.add_cookies(
        [{"name": n, "value": c.value, "url": server.url} for n, c in client.cookies.items()]
    )


def test_without_its_cookies_a_page_asks_for_the_same_link(live_server, collection, page):
    judge = at_work(page, live_server, make_open_study(collection, news(4)))
    page.context.clear_cookies()
    page.keyboard.type("1111\n")
    expect(page.locator(".end")).to_contain_text("Please open your personal link")
    expect(page.locator(".end")).not_to_contain_text("no longer works")
    page.goto(live_server.url + link(judge.token))
    expect(page.locator(".steps")).to_have_text("Text 2 of 2")
    assert Answer.objects.count() == 1


def test_a_jobs_page_leads_to_signing_in_again(live_server, collection, page, owner_client):
    make_summary(collection)
    job = runs.start_run(collection, ["ro"])
    signed_in(page, live_server, owner_client)
    page.goto(f"{live_server.url}/jobs/{job.id}/")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    owner_client.logout()
    expect(page).to_have_url(re.compile(rf"\?next=/jobs/{job.id}/$"))


def test_an_arabic_page_has_arabic_letters_and_times(live_server, collection, page):
    study = make_open_study(collection, news(4), systems="abc", task="rank", wording=ARABIC)
    at_work(page, live_server, study)
    names = page.locator(f"{ROWS} .name")
    expect(names).to_have_text(["النص أ", "النص ب", "النص ج"])
    page.keyboard.type("c1")
    # On an Arabic keyboard, this letter is on the key of F.
    page.locator(ROWS).first.dispatch_event("keydown", {"key": "ب", "code": "KeyF"})
    page.keyboard.type("1")
    expect(names).to_have_text(["النص ب", "النص ج", "النص أ"])
    page.locator("#help").click()
    page.locator("#instructions .participation").click()
    time = page.locator("#participation .muted").first.inner_text().partition("this on")[2]
    assert re.search("[ء-ي]{4}", time)
    assert not re.search("[A-Za-z]", time)


def test_with_large_type_the_footer_leaves_a_ranking_in_view(live_server, collection, open_page):
    page = open_page(**PHONE | {"viewport": {"width": 256, "height": 512}})
    at_work(page, live_server, make_open_study(collection, news(4), systems="abc", task="rank"))
    expect(page.locator(".actions")).not_to_be_in_viewport()
    page.locator("#submit").scroll_into_view_if_needed()
    expect(page.locator(ROWS).last).to_be_in_viewport()


def test_with_very_large_type_nothing_runs_off_a_ranking(live_server, collection, open_page):
    # This is the room that a narrow phone leaves for type of twice the size.
    page = open_page(viewport={"width": 160, "height": 284}, has_touch=True)
    at_work(
        page,
        live_server,
        make_open_study(collection, news(4), systems="abc", task="rank", judges_see_sources=True),
    )
    for part in (".hint", "progress"):
        box = page.locator(part).bounding_box()
        assert 0 <= box["x"] < box["x"] + 100 < box["x"] + box["width"] <= 160


def test_a_summarys_columns_show_whole_names(live_server, collection, page, owner_client):
    summary = make_summary(collection)
    for name in (
        "llama-3.1-70b-instruct-run1",
        "llama-3.1-70b-instruct-run2",
        "averylongnamewithoutabreak",
        "co",
    ):
        make_system(collection, name, [summary])
    signed_in(page, live_server, owner_client)
    page.goto(f"{live_server.url}/summaries/{summary.id}/")
    is_whole = page.locator(".braid-heads bdi").evaluate_all(
        "all => all.map(e => e.scrollWidth <= e.clientWidth)"
    )
    assert is_whole == [True] * 5
