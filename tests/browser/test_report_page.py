import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from grading.report.writers.html import report_html
from grading.work.simulation import simulate
from ordering.jobs import worker
from tests.browser.actions import check
from tests.factories import make_participant, make_study


def signed_in(page, client, server):
    cookies = client.cookies.items()
    page.context.add_cookies(
        [{"name": name, "value": each.value, "url": server.url} for name, each in cookies]
    )
    return page


def test_the_report_loads_itself_and_reads_well_on_a_dark_phone(
    live_server, collection, owner_client, open_page
):
    study = make_study(collection, sets=6, systems=["alpha", "a-system-with-a-long-unbroken-name-" * 3])
    for _ in range(2):
        simulate(make_participant(study, judges=True, annotates=True))
    page = open_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    signed_in(page, owner_client, live_server)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(live_server.url + reverse("report", args=[study.id]))
    page.wait_for_selector("progress")
    worker.drain()
    page.wait_for_selector("#methods")
    page.wait_for_load_state()

    assert complaints == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".headline .table-foot .explanation").bounding_box()["width"] > 300
    fill = page.locator("text.paint-ink").first.evaluate("text => getComputedStyle(text).fill")
    assert fill in ("currentcolor", page.evaluate("getComputedStyle(document.body).color"))
    assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []


@pytest.mark.parametrize("task", ["grade", "pair"])
def test_a_figure_leads_to_its_texts_on_the_site_and_in_the_file(
    live_server, collection, owner_client, open_page, tmp_path, task
):
    study = make_study(collection, sets=4, task=task)
    for _ in range(2):
        simulate(make_participant(study))
    owner_client.get(address := reverse("report", args=[study.id]))
    worker.drain()
    (file := tmp_path / "report.html").write_text(report_html(assemble_report(study_data(study))))
    page = signed_in(open_page(viewport={"width": 360, "height": 740}), owner_client, live_server)

    for start in (file.as_uri(), live_server.url + address):
        page.goto(start)
        mean = page.locator("#table-means td a").first
        figure = mean.inner_text()
        mean.click()
        expect(page.locator(".sum:visible")).to_contain_text(figure)
        check(page)
        page.locator(":is(.briefly, .made) a:visible").first.click()
        expect(page.locator(".prose:visible").first).to_be_visible()
        check(page)

    page.go_back()
    page.get_by_label("Side by side with").select_option(
        page.locator("[name=system] :not(:checked)").nth(1).inner_text()
    )
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(" beside ")
    check(page)
