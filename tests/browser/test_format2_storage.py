"""A browser that worked offline under format 2 comes back to today's pages."""

import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.format2 import choices
from tests.format2.stored import PEOPLE, raw_table_today, stored, study_of
from tests.servers import wait_for

PAIR_LABELS = {"first": "Text A is better", "second": "Text B is better"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = stored.data_folder(tmp_path_factory.mktemp("format2"))
    with site.serve("--workers", "0"):
        yield site


@pytest.fixture(scope="module")
def owner(site):
    return stored.signed_in(site)


def assert_stored(owner, study, made):
    def arrived():
        answers = raw_table_today(owner, study, "answers")
        return all(choices.rows_for(choice, answers) for choice in made) and answers

    answers = wait_for(arrived, "the answers")
    for choice in made:
        choices.assert_exported(study, choice, answers)


def assert_shown(page, draft):
    assert actions.task_kind(page) == draft["kind"]
    if "sentences" in draft:
        assert actions.shown(page) == draft["sentences"]
    elif "letters" in draft:
        assert actions.ranked(page) == draft["letters"]
    else:
        labels = [PAIR_LABELS.get(shown, shown) for shown in draft["chose"].values()]
        expect(page.locator("[data-task] label:has(input:checked) b")).to_have_text(labels)


def answer_the_rest(page):
    for question in page.locator("fieldset").all():
        if not question.locator("input:checked").count():
            question.locator("input").first.click()


@pytest.mark.parametrize("story", [story for story, person in PEOPLE.items() if "storage" in person])
def test_waiting_answers_are_delivered_and_a_draft_is_shown_and_stored(site, owner, open_page, story):
    person, page = PEOPLE[story], open_page(storage_state=stored.browser_state(site, story))
    page.goto(site.url + person["link"])
    actions.task_kind(page)
    assert [name for name in page.evaluate("Object.keys(localStorage)") if ":unsent:" in name] == []
    made = person["unsent"]
    if draft := person.get("draft"):
        assert_shown(page, draft)
        answer_the_rest(page)
        actions.submit(page)
        made = [*made, draft]
    assert_stored(owner, study_of(story), made)
