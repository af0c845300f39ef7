"""With every phrase marked, no word outside a mark appears in any state."""

import re

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from fusion_site.accounts import throttle
from grading.design import studies
from grading.design.wording import DEFAULTS
from grading.models import SourceCopy, StudyState
from grading.people import participants
from grading.work import protocol
from tests.browser.actions import KINDS, answer_anyhow, check, submit, task_key, task_kind
from tests.browser.scenes import join, make_crowd_study, make_open_study
from tests.factories import make_participant, question

# Every text in the document, hidden or not, and all that is spoken or shown from attributes.
ALL_TEXT = """() => {
  const texts = [document.title];
  for (const element of document.querySelectorAll("body *:not(script, noscript, kbd.for-keys)")) {
    for (const node of element.childNodes) if (node.nodeType === Node.TEXT_NODE) texts.push(node.data);
    for (const name of ["aria-label", "aria-description", "aria-valuetext", "title", "placeholder", "alt"])
      texts.push(element.getAttribute(name) ?? "");
  }
  return texts;
}"""


def marked(text):
    return re.sub(r"(?m)^.+$", r"⟦\g<0>⟧", text)


SETTINGS = re.compile(r"language|practice_\d_grade")
WORDING = {key: marked(text) for key, text in DEFAULTS.items() if not SETTINGS.fullmatch(key)}
WORDING |= {"language": "cy", "consent": marked("May we?")}
TEXTS = [marked(f"Sentence {number}.") for number in range(4)]
QUESTIONS = [
    question(
        "grade", "⟦Grade⟧", "⟦How good?⟧", tuple(map(marked, "abcd")), meanings=tuple(map(marked, "efgh"))
    ),
    question("effort", "⟦Effort⟧", "⟦How much?⟧", range=(0, 100)),
]


def look(page):
    expect(page.locator("html")).to_have_attribute("lang", "cy")
    for text in page.evaluate(ALL_TEXT):
        while (bare := re.sub(r"⟦[^⟦⟧]*⟧", "", text)) != text:
            text = bare
        # A lone capital is a key, or the name of a text.
        assert not re.search(r"[a-z]|[A-Z]{2}", text), text


def press(page, *phrases):
    for phrase in phrases:
        page.get_by_role("button", name=WORDING[phrase], exact=True).click()
        look(page)


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_the_work(live_server, collection, page, task):
    questionnaire = [{"prompt": "⟦Age?⟧", "options": ["⟦Young⟧"]}]
    design = {"task": task, "asked": QUESTIONS, "repairs": True, "questionnaire": questionnaire}
    study = make_open_study(collection, TEXTS, wording=WORDING, judges_see_sources=True, **design)
    SourceCopy.objects.update(title="")
    participant = make_participant(study, judges=True, annotates=task == "grade")
    page.goto(live_server.url + participants.link(participant.token))
    press(page, "start_practice", "consent_decline", "consent_reconsider")
    page.get_by_role("checkbox").check()
    press(page, "start_practice", "practice_continue")
    while task_kind(page) in KINDS:
        key = task_key(page)
        page.locator("#submit").click()
        look(page)
        page.keyboard.press("Escape")
        answer_anyhow(page)
        if key.startswith("practice"):
            page.locator("#submit").click()
        look(page)
        submit(page, key)
    press(page, "back", "problem", "skip", "cancel", "instructions", "participation", "withdraw")
    press(page, "withdraw_confirm")
    expect(page.locator("[data-status=withdrawn]")).to_be_visible()
    look(page)


def test_the_last_pages_and_notices(live_server, collection, open_page, monkeypatch):
    design = {"judges_per_summary": 1, "completion_code": "1", "no_work_code": "2", "practice": False}
    study = make_crowd_study(collection, TEXTS, asked=QUESTIONS, wording=WORDING | {"consent": ""}, **design)
    page, other = open_page(), open_page()

    def says(page, phrase):
        expect(page.locator("body")).to_contain_text(WORDING[phrase])
        look(page)

    page.goto(f"{live_server.url}/join/crowd/")
    says(page, "join_title")
    check(page)
    join(page, live_server, "first")
    press(page, "start")
    task_kind(page)
    join(other, live_server, "second")
    says(other, "join_wait")
    check(other)
    other.context.clear_cookies()
    other.get_by_role("button").click()
    says(other, "needs_cookies")
    other.goto(page.url)
    says(other, "worker_wrong_browser")
    with monkeypatch.context() as patch:
        patch.setattr(throttle.Limit, "take", lambda *_: False)
        other.goto(f"{live_server.url}/join/crowd/")
        says(other, "too_many_tries")

    address = page.url
    with monkeypatch.context() as patch:

        def fail(_):
            raise OperationalError

        patch.setattr(protocol, "current_state", fail)
        page.reload()
        says(page, "trouble")
    for path in ("/p/cut-short/", "/join/", "/work/x/y/"):
        page.goto(live_server.url + path)
        says(page, "no_access")

    for state in (StudyState.PAUSED, StudyState.CLOSED):
        studies.change_state(study, state)
        page.goto(address)
        says(page, state)
        other.goto(f"{live_server.url}/join/crowd/")
        says(other, "join_not_open")
    participants.revoke(study.participants.get())
    press(page, "participation", "withdraw", "withdraw_confirm")
    says(page, "revoked")
