import pytest

from tests.browser.closing import browser_processes, killing_browsers_after


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_stuck_browser_is_killed_and_the_next_test_gets_another(launch, name):
    context = launch(name).new_context()
    context.new_page()
    for process in browser_processes():
        process.suspend()
    with pytest.warns(UserWarning, match="was killed"), killing_browsers_after(1):
        context.close()
    assert launch(name).new_page().evaluate("6 * 7") == 42
