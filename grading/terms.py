"""The database, the report and the exports share these terms."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

RETRACTED_ITEM = -1
# The sentences of an item whose system wrote nothing. An item with none at all has no known text.
EMPTY_OUTPUT = [""]


class Status(StrEnum):
    """A `Status` says what became of an assignment, or of one of its answers."""

    COUNTED = "counted"
    REPEAT = "repeat"
    EXCLUDED = "excluded"
    SURPLUS = "surplus"
    ABANDONED = "abandoned"
    SKIPPED = "skipped"
    SUPERSEDED = "superseded"
    UNFINISHED = "unfinished"
    MODEL = "model"
    WITHDRAWN = "withdrawn"
    RETRACTED = "retracted"


class ParticipantKind(StrEnum):
    PERSON = "person"
    MODEL = "model"
    SIMULATED = "simulated"


class Judgement(NamedTuple):
    """A `Judgement` is one judge's answer on one screen. It names the judge and items by list index."""

    judge: int
    # These are in the order shown. An item that has since been retracted is `RETRACTED_ITEM`.
    items: Sequence[int]
    # By question key. The kind of task says what a value is.
    values: Mapping[str, Any]
    # It was a hidden second showing.
    repeat: bool = False
    # A comment that came with an imported answer.
    comment: str = ""
