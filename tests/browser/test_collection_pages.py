"""What only a browser does: sending a folder, and picking sentences."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from ordering.jobs import worker
from ordering.models import Summary
from tests.factories import make_summary, make_system


@pytest.fixture
def page(open_page, live_server, owner_client, settings):
    page = open_page(base_url=live_server.url)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies(
        [{"name": name, "value": owner_client.cookies[name].value, "url": live_server.url}]
    )
    return page


def test_a_folder_of_many_files_arrives_with_its_subfolders(page, tmp_path):
    for number in range(120):
        folder = tmp_path / "news" / f"story{number % 3}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(f"Report {number} came in.")

    page.goto("/")
    page.get_by_label("Or a folder").set_input_files(tmp_path / "news")
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**/imports/*/")
    worker.drain()

    expect(page.locator(".figures dd")).to_have_text(["3", "120", "0", "0"])


def test_the_form_of_a_preview_of_grades_fits_a_phone(page, collection, tmp_path):
    (table := tmp_path / "pilot.csv").write_text("set,system,judge,flow\nd1,mine,a,3\n")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(reverse("import_grades", args=[collection.id]))
    page.get_by_label("Table").set_input_files(table)
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**/imports/*/")
    worker.drain()

    expect(page.get_by_label("Where a judge answered twice")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_picking_moving_and_writing_sentences(page, collection):
    texts = ["It rose.", "It fell.", "People left.", "They came back."]
    page.goto(reverse("summary_new", args=[make_summary(collection, texts=texts).document_set_id]))

    page.get_by_role("checkbox", name="It rose.").check()
    page.get_by_role("checkbox", name="People left.").check()
    page.get_by_text("News of day 2").click()
    page.get_by_role("checkbox", name="It fell.").check()
    page.get_by_role("button", name="Move up").last.click()
    page.get_by_role("button", name="Remove").last.click()
    expect(page.get_by_role("checkbox", name="People left.")).not_to_be_checked()
    page.get_by_role("button", name="Write a sentence").click()
    page.keyboard.type("All is well.")
    page.route("**/pick/", lambda route: route.fulfill(status=503, body="The server is away."), times=1)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The server is away.")).to_be_visible()
    page.go_back()
    expect(page.locator(".picked li")).to_have_count(3)
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Saved summary picked.")).to_be_visible()
    sentences = [(each["text"], each["document"]) for each in Summary.objects.get(key="picked").sentences]
    assert sentences == [("It rose.", "day1"), ("It fell.", "day2"), ("All is well.", None)]


def test_back_and_reload_does_not_overwrite_a_colleagues_sentences(page, collection):
    summary = make_summary(collection, texts=["It rose.", "It fell."])
    page.goto(reverse("summary_edit", args=[summary.id]))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved summary A.")).to_be_visible()
    Summary.objects.update(sentences=[{"text": "A colleague wrote this.", "document": None}])

    page.go_back()
    page.reload()
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    assert Summary.objects.get().texts == ["A colleague wrote this."]


def test_a_column_head_of_a_summary_keeps_an_ordinary_word_on_one_line(page, collection):
    summary = make_summary(collection)
    make_system(collection, "(simulated)", [summary])

    page.goto(reverse("summary", args=[summary.id]))

    heights = page.locator(".braid-heads bdi").evaluate_all("all => all.map(each => each.offsetHeight)")
    assert len(heights) == 2
    assert heights[0] == heights[1]
