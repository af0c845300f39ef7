"""What real browsers hold after their participants have worked without a connection."""

import json
import os

from playwright.sync_api import sync_playwright

from tests.browser import actions
from tests.format2.make.people import Person, choices
from tests.needs import program

PAIR_LABELS = {"first": 0, "neither": 1, "second": 2}


class Offline:
    """A participant's page, from which no answer reaches the server unless it is `heard`."""

    def __init__(self, browser, site, study, story, role="judge", *, heard=False):
        self.person, self.heard = Person(study, story, role), heard
        self.tasks = {task["key"]: task for task in self.person.tasks()}
        self.person.facts["unsent"] = []
        self.page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        self.page.route("**/answer/", self.cut)
        self.page.goto(site.url + self.person.link)

    def cut(self, route):
        if self.heard:
            route.fetch()
        route.abort()

    def pick(self, **chosen):
        """Clicks each level by the label that it shows, and types each slider's number."""
        actions.task_key(self.page)
        for key, shown in chosen.items():
            field = self.page.locator(f"fieldset:has([name={key}])")
            if not isinstance(shown, str):
                field.locator(".typed").fill(str(shown))
            elif shown in PAIR_LABELS:
                field.get_by_role("radio").nth(PAIR_LABELS[shown]).click()
            else:
                labels = field.locator(".level b").all_inner_texts()
                field.get_by_role("radio").nth(labels.index(shown)).click()
        return {"chose": chosen}

    def sort(self):
        """Moves the first row to the third place, which no inverse permutation would match."""
        task = self.tasks[actions.task_key(self.page)]
        self.page.locator(actions.ROWS).first.press("3")
        if task["kind"] != "rank":
            return {"sentences": actions.shown(self.page)}
        letters = actions.ranked(self.page)
        order = [ord(letter) - ord("A") for letter in letters]
        return {"chose": self.person.in_words(task, {"order": order}), "letters": letters}

    def submit(self, given, revision=0):
        key = actions.task_key(self.page)
        self.person.facts["unsent"].append(self.person.place_of(key, revision) | given)
        self.page.locator("#submit").click()
        self.page.locator(f'main:not([inert]) > .task[data-task="{key}"]').wait_for(state="detached")

    def leave(self, draft=None):
        if draft:
            self.person.facts["draft"] = self.person.place_of(actions.task_key(self.page), 0) | draft
        self.page.wait_for_timeout(500)
        self.person.facts["storage"] = storage = self.page.evaluate("({...localStorage})")
        waiting = [json.loads(value) for name, value in storage.items() if ":unsent:" in name]
        assert len(waiting) == len(self.person.facts["unsent"])
        if self.heard:
            choices[self.person.study.name] += self.person.facts["unsent"]
        self.page.context.close()


def grade_numerals(visit):
    # The page sends positions. Those of the first answer are also numerals of their scales, and those of
    # the second are at the ends.
    middling = {"quality": "7", "falling": "4", "gaps": "0", "signed": "-1", "errors": "None", "share": 0.7}
    extreme = {"quality": "10", "falling": "1", "gaps": "5", "signed": "2", "errors": "Many", "share": 0}
    judge = visit("Open numerals", "offline judge")
    judge.submit(judge.pick(**middling))
    judge.submit(judge.pick(**extreme))
    judge.leave(judge.pick(quality="3", falling="5", signed="-2"))

    judge = visit("Open numerals", "offline reviser")
    judge.submit(judge.pick(**extreme))
    judge.page.locator("#back").click()
    judge.submit({"chose": extreme | judge.pick(quality="0")["chose"]}, revision=1)
    judge.leave()

    judge = visit("Open numerals", "unacknowledged judge", heard=True)
    judge.submit(judge.pick(**middling))
    judge.leave()


def sort_sentences(visit):
    annotator = visit("Open orders", "offline annotator", "annotator")
    annotator.submit(annotator.sort())
    annotator.leave()
    annotator = visit("Open orders", "drafting annotator", "annotator")
    annotator.leave(annotator.sort())
    for story in ("offline repairer", "drafting repairer"):
        judge = visit("Open repairs", story)
        while actions.task_kind(judge.page) == "grade":
            judge.submit(judge.pick(grade="Poor", q1="Very Good", q4="Good", q5="Very Poor"))
        if story == "offline repairer":
            judge.submit(judge.sort())
            judge.leave()
        else:
            judge.leave(judge.sort())


def compare_texts(visit):
    judge = visit("Open ranks", "offline judge")
    judge.submit(judge.sort())
    judge.leave(judge.sort())
    judge = visit("Open pairs", "offline judge")
    judge.submit(judge.pick(overall="first", confusing="second"))
    judge.submit(judge.pick(overall="neither", confusing="first"))
    judge.leave(judge.pick(overall="second"))


def work_offline(site, studies):
    # Playwright's event loop would make Django refuse our own queries.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with site.serve("--workers", "0") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))

        def visit(study, *person, **options):
            return Offline(browser, site, studies[study], *person, **options)

        for work in (grade_numerals, sort_sentences, compare_texts):
            work(visit)
        server.stop()
