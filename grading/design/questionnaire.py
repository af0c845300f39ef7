"""The questionnaire asks participants about themselves. Each reply is stored under its prompt."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from grading.models import Participant, Study
from grading.questions import FreeText, Options, Question
from grading.questions.base import LONGEST_PHRASE


def questions_in(lines: Iterable[Mapping[str, Any]]) -> list[Question]:
    return [
        (Options if line["options"] else FreeText).of(
            {**line, "key": line["prompt"], "label": line["prompt"]}
        )
        for line in lines
    ]


def ever_asked(study: Study) -> list[Question]:
    """List the questions of every edition, since a page that was opened earlier still shows its own."""
    editions = study.editions.order_by("id").values_list("settings", flat=True)
    lines = [line for settings in editions for line in settings.get("questionnaire", [])]
    return list(dict.fromkeys(questions_in([*lines, *study.questionnaire])))


def checked_replies(study: Study, sent: Mapping[str, str]) -> dict[str, str]:
    replies = (
        (question.key, question.read(sent.get(question.key, "")[:LONGEST_PHRASE]))
        for question in ever_asked(study)
    )
    return {prompt: reply for prompt, reply in replies if reply}


def tallies(study: Study, people: Iterable[Participant]) -> dict[str, Counter[str]]:
    """Count the replies that may be published, by prompt."""
    asked, counts = ever_asked(study), dict[str, Counter[str]]()
    for person in people:
        for prompt, reply in person.background.items():
            if _is_public(asked, prompt, reply):
                counts.setdefault(prompt, Counter())[reply] += 1
    return counts


def private_replies(study: Study) -> dict[str, dict[str, str]]:
    """Return the replies that are in people's own words, by prompt and then by pseudonym."""
    asked, replies = ever_asked(study), dict[str, dict[str, str]]()
    for pseudonym, background in study.participants.order_by("id").values_list("pseudonym", "background"):
        for prompt, reply in background.items():
            if not _is_public(asked, prompt, reply):
                replies.setdefault(prompt, {})[pseudonym] = reply
    return replies


def _is_public(asked: list[Question], prompt: str, reply: str) -> bool:
    return any(each.key == prompt and not each.is_private and each.read(reply) for each in asked)
