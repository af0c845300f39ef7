"""A card shows a text with its answers and marks, on the site and in the standalone report alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from grading.formatted import Shown, written
from grading.kinds import JudgingKind
from grading.questions import Question
from grading.questions.graded import Passage, passages_in
from grading.report.behind.ledger import Ledger
from grading.report.marked_text import marked_html
from grading.terms import EMPTY_OUTPUT, RETRACTED_ITEM, Status


class GivenAnswer(NamedTuple):
    judge: str
    status: Status
    # The places of the items on its screen.
    items: Sequence[int]
    values: Mapping[str, Any]
    comment: str = ""
    flagged: bool = False


class AnswerLine(NamedTuple):
    answer: GivenAnswer
    # Each question that it answers has what it says of this text.
    words: list[tuple[Question, str]]
    # Each other text on its screen has its makers and its address.
    rivals: list[tuple[str, str]]
    # Each mark has its number in the text, or 0 if it is not drawn, and its words.
    marks: list[tuple[int, Passage, str]]


class Card(NamedTuple):
    address: str
    made_by: str
    # It is empty for an empty output, and for a text that is not on record.
    drawn: SafeString | str
    is_empty: bool
    lines: list[AnswerLine]
    # How many further answers there are.
    left_out: int


@dataclass(frozen=True)
class CardMaker:
    """A `CardMaker` makes cards that show the answers to `questions` only.

    `address` returns the address of an item, given its place in the ledger.
    """

    ledger: Ledger
    kind: JudgingKind
    questions: Sequence[Question]
    address: Callable[[int], str]

    def card(self, item: int, shown: Shown, answers: Sequence[GivenAnswer], left_out: int = 0) -> Card:
        """Make an item's card. The answers that count come first, and only their marks are drawn."""
        text, lines = written(*shown), []
        drawn: list[Passage] = []
        for answer in sorted(answers, key=lambda each: each.status != Status.COUNTED):
            marks, counts = [], answer.status == Status.COUNTED
            for passage in passages_in(answer.values, self.questions):
                drawn += [passage] * counts
                marks.append((len(drawn) * counts, passage, text[passage.start or 0 : passage.end or 0]))
            rivals = [self._rival(other) for other in answer.items if other != item]
            lines.append(AnswerLine(answer, self._words(answer, item), rivals, marks))
        html = text and marked_html(*shown, drawn)
        is_empty = shown.sentences == EMPTY_OUTPUT
        return Card(self.address(item), self.ledger.made_by(item), html, is_empty, lines, left_out)

    def _words(self, answer: GivenAnswer, item: int) -> list[tuple[Question, str]]:
        place = list(answer.items).index(item)
        answered = (each for each in self.questions if each.key in answer.values)
        return [(each, self.kind.in_words(answer.values[each.key], each, place)) for each in answered]

    def _rival(self, item: int) -> tuple[str, str]:
        if item == RETRACTED_ITEM:
            return "a control that was withdrawn", ""
        return self.ledger.made_by(item), self.address(item)
