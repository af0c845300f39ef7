"""Declare the options of fusion once, for the command, the page and Python."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ordering.corpus import InputError
from ordering.formats.inputs.limits import SENTENCES_IN_SUMMARY
from ordering.methods.registry import find_method

USUAL_SENTENCES = 10
MOST_WORDS = 10_000
LONGEST_QUERY = 1000  # characters
DEFAULT_METHOD = "learned"


def _number_or_word(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 10 else text.lower()


def _option(default: Any, read: Callable[[str], object], label: str, explanation: str) -> Any:
    """Declare an option. `read` turns what was typed into its value."""
    return field(default=default, metadata={"read": read, "label": label, "help": explanation})


@dataclass(frozen=True, slots=True)
class FusionOptions:
    sentences: int | Literal["all"] | None = _option(
        None,
        _number_or_word,
        "Sentences",
        f"Up to {SENTENCES_IN_SUMMARY}, or “all” for all that is new and on the topic. "
        f"With no limit on sentences or words, you get {USUAL_SENTENCES}.",
    )
    words: int | None = _option(
        None, _number_or_word, "Words", "The most that a text may have. No sentence is cut."
    )
    query: str = _option("", str, "Question or topic", "Sentences that share its words are favoured.")
    method: str = _option(
        DEFAULT_METHOD, str, "Order them by", "The method that puts the sentences in order."
    )

    def __post_init__(self) -> None:
        if self.sentences not in (None, "all", *range(1, SENTENCES_IN_SUMMARY + 1)):
            raise InputError(
                f"Fusion takes from 1 to {SENTENCES_IN_SUMMARY} sentences, or “all”, not {self.sentences!r}."
            )
        if self.words not in (None, *range(1, MOST_WORDS + 1)):
            raise InputError(f"Fusion takes from 1 to {MOST_WORDS:,} words, not {self.words!r}.")
        if not isinstance(self.query, str) or len(self.query) > LONGEST_QUERY:
            raise InputError(f"A query is a text of at most {LONGEST_QUERY:,} characters.")
        find_method(self.method)

    @property
    def count(self) -> int | None:
        """Return the number of sentences to make up, if one is asked for."""
        if self.sentences is None:
            return None if self.words else USUAL_SENTENCES
        return None if self.sentences == "all" else self.sentences
