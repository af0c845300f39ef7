"""These plain values hold the texts and orderings that readers give and methods take."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says where and why, in their terms."""


class OfferedChoice(TypedDict):
    label: str  # as on a button
    option: str  # as on the command line
    arguments: dict[str, Any]  # for the reader that asked


class NameTakenError(InputError):
    """An upload's name is taken. A page offers to import it as `free`, by giving its job `arguments`."""

    def __init__(self, message: str, free: str, **arguments: Any) -> None:
        super().__init__(message)
        self.choices = [OfferedChoice(label=f"Import it as {free}", option=free, arguments=arguments)]


class QuestionError(InputError):
    """Only the user can settle this doubt. A page offers the choices, and the message names their options."""

    def __init__(
        self, question: str, choices: Sequence[OfferedChoice] = (), *, advice: str = "", argument: str = ""
    ) -> None:
        """Add `advice`, which names a command's options, to the message but not to `question`.

        `argument` names the Python argument that settles the question, if there are no `choices`.
        """
        advice = advice or " ".join(f"{choice['label']}: add {choice['option']}." for choice in choices)
        super().__init__(f"{question} {advice}".strip())
        self.question, self.choices, self.argument = question, list(choices), argument

    def for_caller(self, function: str) -> str:
        """Ask the question, and name the arguments of `function` that settle it instead of options."""
        calls = [", ".join(f"{k}={v!r}" for k, v in choice["arguments"].items()) for choice in self.choices]
        arguments = " or ".join(calls) or self.argument
        return self.question + (arguments and f" To settle it, give {function} {arguments}.")


@dataclass(frozen=True, slots=True)
class Document:
    """A `Document` is one source text. Its date and time are its writer's, `offset` minutes ahead of UTC."""

    id: str
    text: str
    title: str = ""
    date: dt.date | None = None
    time: dt.time | None = None
    offset: int = 0
    url: str = ""  # or any other address, such as a file's path

    def in_utc(self) -> "Document":
        """Return the document with its date and time in UTC, to be compared with others."""
        if not self.offset or self.date is None or self.time is None:
            return self
        instant = dt.datetime.combine(self.date, self.time) - dt.timedelta(minutes=self.offset)
        return replace(self, date=instant.date(), time=instant.time(), offset=0)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    document: str | None = None


@dataclass(frozen=True, slots=True)
class Summary:
    """A `Summary` holds sentences to be ordered. If `reference`, they stand in their author's order."""

    id: str
    sentences: tuple[Sentence, ...]
    reference: bool = False

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


@dataclass(frozen=True, slots=True)
class DocumentSet:
    id: str
    documents: tuple[Document, ...] = ()
    summaries: tuple[Summary, ...] = ()
    title: str = ""

    def without_absent_sources(self) -> "DocumentSet":
        """Return the set without citations of documents that it lacks, unless it has no documents."""
        known = {document.id for document in self.documents}

        def citing_known(summary: Summary) -> Summary:
            sentences = (
                each if each.document in known else Sentence(each.text) for each in summary.sentences
            )
            return replace(summary, sentences=tuple(sentences))

        return replace(self, summaries=tuple(map(citing_known, self.summaries))) if known else self


@dataclass(frozen=True, slots=True)
class Ordering:
    """An `Ordering` is one system's order of one summary.

    `order` lists indices into the summary's sentences, first sentence first. It is None if the system failed.
    """

    set: str
    summary: str
    system: str
    order: tuple[int, ...] | None
    failure: str = field(default="", compare=False)  # why there is no order, if that is known
