"""A question that is answered by choosing one of some options, which have no order."""

from dataclasses import dataclass
from typing import Any

from grading.questions.base import Question


@dataclass(frozen=True, kw_only=True)
class Options(Question):
    type = "options"

    options: tuple[str, ...]

    def for_page(self) -> dict[str, Any]:
        return super().for_page() | {"options": self.options}

    def read(self, sent: object) -> str | None:
        return next((option for option in self.options if option == sent), None)
