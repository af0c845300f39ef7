import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.closing import killing_browsers_after
from tests.needs import program

# A passing test waits no longer for this. The usual 5 seconds are too few on a busy machine.
PATIENCE_MS = 60_000
CLOSING_SECONDS = 60
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def launch():
    """Start each browser when it is first asked for, and again if it has been killed."""
    browsers = {}

    def launch(name):
        if name not in browsers or not browsers[name].is_connected():
            browsers[name] = start(name)
        return browsers[name]

    def start(name):
        if name == "firefox":
            # This channel drives an ordinary Firefox, over WebDriver BiDi.
            path = program("firefox-esr", "firefox")
            return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        path = program("chromium", "chromium-browser", "google-chrome")
        return playwright.chromium.launch(executable_path=path)

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright's event loop would make Django refuse the test's own queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield launch
        with killing_browsers_after(CLOSING_SECONDS):
            for browser in browsers.values():
                browser.close()


@pytest.fixture
def browser(launch, request):
    """Chromium, and Firefox as well for a test marked with `scenes.in_firefox_too`."""
    return launch(getattr(request, "param", "chromium"))


@pytest.fixture
def open_page(browser):
    """Opens pages, each with its own cookies and storage. A script error on any of them fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        return page

    yield open_page
    with killing_browsers_after(CLOSING_SECONDS):
        for context in contexts:
            context.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    return open_page()
