"""These values pass between a study and whoever asks a model for it, in one process or over HTTP."""

from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]

LONGEST_REPLY, LONGEST_FAILURE, LONGEST_VERSION = 50_000, 500, 200
# So many of the longest replies fit in one request.
MOST_REPLIES = 12


@dataclass(frozen=True)
class ScreenCounts:
    """This counts a model's screens by what has become of them."""

    answered: int
    # A reply came, and was no answer.
    unusable: int
    # The screen has not been asked, or no reply came.
    waiting: int
    # The study's questions can still be changed, which the model's first answer will end.
    fixes_questions: bool


@dataclass(frozen=True)
class ModelScreen:
    """A `ModelScreen` is one screen as a model gets it. Nothing in it tells who made a text."""

    block: int
    key: str
    kind: str
    instructions: str
    questions: list[Json]
    # This holds `text`, or else `texts` or `sentences` by their letters.
    material: Json
    # This is the JSON Schema of an answer.
    form: Json
    failed_before: bool = False


@dataclass(frozen=True)
class ScreenPage:
    """A `ScreenPage` has some blocks' screens and sources. `after` asks for the next page, or is null."""

    screens: list[ModelScreen]
    sources: dict[int, list[Json]]
    after: int | None


@dataclass(frozen=True)
class RawReply:
    """A `RawReply` is the outcome of one call. `text` is null if no reply came, and `failure` says why."""

    block: int
    key: str
    text: str | None
    failure: str = ""
    # This is what the server called the model that replied.
    version: str = ""


class Desk(Protocol):
    """A `Desk` hands out a study's screens to one model with one set of settings, and stores its replies."""

    def leave_draft(self) -> bool:
        """Prepare a draft's work and leave the study paused. Tell whether it was a draft."""

    def standing(self) -> ScreenCounts: ...

    def screens(self, after: int, retry: bool) -> ScreenPage:
        """Return the next blocks' waiting screens, and with `retry` those with an unusable reply too."""

    def store(self, replies: list[RawReply]) -> list[str]:
        """Keep the replies, and return for each why it is no answer, or an empty string if it is one."""
