"""Work out which texts are judged together in one block."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from grading.design.formatting import laid_out, with_paragraphs, words_of
from grading.formatted import Formatted
from grading.kinds.base import Text
from grading.kinds.sequences import in_order, shuffled
from ordering.models import Ordering, Source, SystemText

MOST_SHUFFLES = 100


@dataclass
class PlannedItem:
    sentences: list[str]
    # Indices into the summary, if it is an ordering.
    order: list[int] | None = None
    # The systems that made it, each with the id of its own text, or None for an ordering.
    makers: dict[int, int | None] = field(default_factory=dict)
    random_control: bool = False
    human_control: bool = False
    formatted: Formatted | None = None


def word_count(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def identity(
    summary: Sequence[str],
    order: list[int] | None,
    sentences: Sequence[str],
    formatted: Formatted | None = None,
) -> str:
    """Return a string that is equal for texts that read alike.

    An ordering is known by the summary's stored sentences, which never change.
    """
    if formatted and formatted["looks_different"]:
        return formatted["text"]
    return " ".join(in_order(summary, order) if order else sentences)


class ItemPlanner:
    """An `ItemPlanner` makes one item for each distinct text among orderings, own texts and controls."""

    def __init__(self, stored: Sequence[str], as_read: Sequence[str], seed: str, language: str) -> None:
        self.stored, self.as_read, self.seed, self.language = stored, as_read, seed, language
        self.items: dict[str, PlannedItem] = {}

    def add_ordering(self, system_id: int, order: list[int]) -> None:
        self._ordered(order).makers[system_id] = None

    def add_text(self, text: SystemText, *, markdown: bool) -> None:
        sentences, formatted = laid_out(text.text, self.language, markdown=markdown)
        self._item(sentences, formatted=formatted).makers[text.system_id] = text.id

    def add_controls(self, references: Sequence[Ordering], random_order: list[int] | None) -> None:
        """Add the random control, and the human control if there is a reference.

        `random_order` is the order that the random system made, if that system is itself under test.
        """
        has_orderings = any(item.order for item in self.items.values())
        by_preference = sorted(references, key=lambda reference: reference.source != Source.AUTHOR)
        if has_orderings or by_preference:
            if order := self._random_control_order(references, random_order):
                self._ordered(order).random_control = True
        elif sentences := self._a_text_shuffled():
            self._item(sentences).random_control = True
        if by_preference:
            self._ordered(by_preference[0].order or []).human_control = True

    def _random_control_order(
        self, references: Sequence[Ordering], random_order: list[int] | None
    ) -> list[int]:
        """Draw an order that reads neither as a reference nor as the stored summary, if there is one."""
        good = {" ".join(self.stored), *(identity(self.stored, each.order, ()) for each in references)}
        draws = (shuffled(len(self.stored), self.seed, *range(turn)) for turn in range(MOST_SHUFFLES))
        orders = chain([random_order] if random_order else [], draws)
        return next((order for order in orders if identity(self.stored, order, ()) not in good), [])

    def _a_text_shuffled(self) -> list[str]:
        texts = [
            [sentence.strip() for sentence in self._without_markup(item)] for item in self.items.values()
        ]
        if not (usable := [text for text in texts if len(set(text)) > 1]):
            return []
        chance = random.Random(self.seed)
        text = chance.choice(usable)
        # A shuffle that changes nothing would make a system's own text the random control.
        while (sentences := chance.sample(text, len(text))) == text:
            pass
        return sentences

    def _without_markup(self, item: PlannedItem) -> list[str]:
        if item.formatted and item.formatted["looks_different"]:
            return with_paragraphs(words_of(item.formatted["blocks"]), self.language)
        return item.sentences

    def _ordered(self, order: list[int]) -> PlannedItem:
        return self._item(in_order(self.as_read, order), order)

    def _item(
        self, sentences: list[str], order: list[int] | None = None, formatted: Formatted | None = None
    ) -> PlannedItem:
        item = PlannedItem(sentences, order, formatted=formatted)
        return self.items.setdefault(identity(self.stored, order, sentences, formatted), item)


def as_texts(items: list[PlannedItem]) -> list[Text]:
    """Turn planned items into the `Text`s that a kind of task takes, with ids that count from 1."""
    return [
        Text(
            number,
            item.sentences,
            item.order,
            item.random_control,
            item.human_control,
            bool(item.makers),
            item.formatted,
        )
        for number, item in enumerate(items, 1)
    ]
