"""What a participant does on the work page. Positions count from 0."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

ROWS = ".sorter > li"
KINDS = ("order", "repair", "grade", "rank", "pair", "best-worst")


def task_kind(page):
    """Waits for a screen: a kind of task such as "order", or a last page such as "finished"."""
    screen = page.locator("main:not([inert]) > :is(.task, [data-status])")
    return screen.evaluate("screen => screen.dataset.kind ?? screen.dataset.status")


def task_key(page):
    return page.locator("main:not([inert]) > .task").get_attribute("data-task")


def wait_past(page, key):
    page.locator(f'main:not([inert]) > :is(.task:not([data-task="{key}"]), [data-status])').wait_for()


def begin(page, url):
    """Opens a personal link, and goes through the welcome, the consent and the practice round."""
    page.goto(url)
    return start(page)


def start(page):
    page.locator("#start").wait_for()
    if page.get_by_role("checkbox").count():
        page.get_by_role("checkbox").check()
    page.locator("#start").click()
    while task_kind(page) in KINDS and (key := task_key(page)).startswith("practice"):
        answer_anyhow(page)
        page.locator("#submit").click()
        expect(page.locator(".feedback")).to_be_visible()
        submit(page, key)
    return page


def answer_anyhow(page):
    """Moves the first row, or gives each question its second level or the middle of its slider."""
    if page.locator(ROWS).count():
        page.locator(ROWS).first.press("2")
    for question in page.locator("fieldset").all():
        sliders, is_worst = question.get_by_role("slider"), question.locator("[name$='.worst']").count()
        (sliders if sliders.count() else question.get_by_role("radio").nth(0 if is_worst else 1)).click()


def ranked(page):
    """The letters of the texts being ranked, best first."""
    settle(page)
    return "".join(re.findall(r"Text (\w)", " ".join(page.locator(".sorter .name").all_inner_texts())))


def shown(page):
    """The sorter's sentences, from top to bottom as they are drawn."""
    settle(page)
    return page.locator(".sorter .text").evaluate_all(
        """texts => texts.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
                         .map(text => text.textContent)"""
    )


def settle(page):
    page.wait_for_function("() => document.getAnimations().length === 0")


def check(page):
    """The screen has no fault that axe can find, and needs no sideways scrolling."""
    settle(page)
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def centre(page, position, part=".text"):
    settle(page)
    box = page.locator(ROWS).nth(position).locator(part).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, source, target, *, release=True):
    """Drags one row onto another with the real mouse. Both must fit in the window."""
    middle = page.locator(ROWS).nth((source + target) // 2).locator(".grip")
    middle.evaluate("grip => grip.scrollIntoView({block: 'center'})")
    start, end = centre(page, source, ".grip"), centre(page, target, ".grip")
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    if release:
        page.mouse.up()


def touch(page, kind, *point):
    """One event of a real finger: "Start" or "Move" at a point, or "End"."""
    if not hasattr(page, "finger"):
        page.finger = page.context.new_cdp_session(page)
    points = [dict(zip("xy", point, strict=True))] if point else []
    page.finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def drag_into(page, texts):
    """Sorts the sentences into this order with the mouse."""
    for target, text in enumerate(texts):
        if (source := shown(page).index(text)) != target:
            drag(page, source, target)
    assert shown(page) == list(texts)


def submit(page, key=None):
    """Clicks Submit and waits for the next screen."""
    key = key or task_key(page)
    page.locator("#submit").click()
    wait_past(page, key)


def grade(page, digits="3544"):
    """Grades the text with a digit for each question and Enter, and waits for the next screen."""
    key = task_key(page)
    page.keyboard.type(digits + "\n")
    wait_past(page, key)


def grade_block(page, digits="3544"):
    """Grades the rest of this block, and repairs its ordering if asked. Gives the number of texts graded."""
    first, last = map(int, re.findall(r"\d+", page.locator(".steps").inner_text() or "1 1"))
    for _ in range(first, last + 1):
        grade(page, digits)
    if task_kind(page) == "repair":
        drag(page, 1, 0)
        submit(page)
    return last - first + 1
