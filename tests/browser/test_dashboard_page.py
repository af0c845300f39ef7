from playwright.sync_api import expect

from tests.browser.scenes import PHONE, make_open_study, news


def sign_in(page, client, server):
    page.context.add_cookies(
        [{"name": n, "value": c.value, "url": server.url} for n, c in client.cookies.items()]
    )


def test_the_dashboard_says_when_it_has_stopped_updating(live_server, collection, page, owner_client):
    study = make_open_study(collection, news(4))
    sign_in(page, owner_client, live_server)
    page.clock.install()
    page.goto(f"{live_server.url}/studies/{study.id}/")
    warning = page.get_by_text("have not been updated since")

    page.context.set_offline(True)
    page.clock.fast_forward(5000)
    expect(warning).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.clock.fast_forward(5000)
    expect(warning).to_have_count(0)
    page.context.clear_cookies()
    page.clock.fast_forward("05:00")
    expect(warning).to_contain_text("signed out")


def test_a_phone_shows_copy_buttons_and_one_line_for_each_person(
    live_server, collection, open_page, owner_client
):
    study, page = make_open_study(collection, news(4)), open_page(**PHONE)
    sign_in(page, owner_client, live_server)
    page.goto(f"{live_server.url}/studies/{study.id}/participants/")
    page.get_by_role("button", name="Make links").click()
    button = page.get_by_role("button", name="Copy").first.bounding_box()
    assert button["x"] + button["width"] <= page.viewport_size["width"]
    study.participants.update(label="A name that is long enough to wrap")
    page.get_by_role("link", name="Back to the participants").click()
    assert page.locator("tbody tr").first.bounding_box()["height"] < 50
