"""A question that is answered in the participant's own words."""

from dataclasses import dataclass

from grading.questions.base import LONGEST_PHRASE, Question


@dataclass(frozen=True, kw_only=True)
class FreeText(Question):
    type = "text"
    is_private = True

    def read(self, sent: object) -> str | None:
        return sent.replace("\0", "").strip()[:LONGEST_PHRASE] or None if isinstance(sent, str) else None
