"""A `FreeText` question is answered in the participant's own words."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grading.questions.base import DeclarationBox
from grading.questions.for_models import AnswerForm
from grading.questions.graded import Graded

LONGEST_REPLY = 2000


@dataclass(frozen=True, kw_only=True)
class FreeText(Graded):
    type = "text"
    declared_by = "text"
    title = "Writing a reply"
    elicitation = "Qualitative feedback."
    is_private = True
    has_number = False
    boxes = (DeclarationBox("optional", "It may be left empty", "tick"),)

    text: bool = True
    optional: bool = False

    @classmethod
    def settings_in(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        return {"text": True, "optional": typed["optional"]}

    def typed(self) -> dict[str, Any]:
        return {"optional": self.optional}

    def for_page(self) -> dict[str, Any]:
        return super().for_page() | {"optional": self.optional, "longest": LONGEST_REPLY}

    def read(self, sent: object) -> str | None:
        reply = "" if sent is None else sent
        if not isinstance(reply, str) or len(reply) > LONGEST_REPLY:
            return None
        return reply.replace("\0", "").strip() or ("" if self.optional else None)

    def form_for_model(self) -> AnswerForm:
        advice = f"Give your own words, in at most {LONGEST_REPLY} characters."
        return AnswerForm(advice + " They may be left empty." * self.optional, {"type": "string"})

    @property
    def in_brief(self) -> str:
        return "in their own words" + ", optional" * self.optional

    @property
    def how_answered(self) -> str:
        return f"{'could write' if self.optional else 'wrote'} a reply in their own words"

    def in_words(self, value: str) -> str:
        return value

    def simulated(self, merit: float, text: str, chance: random.Random) -> str:
        return "A program wrote this reply."
