"""Turn a caller's paths, data frames, and lists of rows, texts or sets into the library's own values."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from ordering.corpus import Document, DocumentSet, InputError, QuestionError, Sentence
from ordering.formats import read_sets
from ordering.formats.corpora import corpora_in
from ordering.formats.documents.passages import is_passage, without_passages
from ordering.formats.inputs import limits
from ordering.formats.judgments.names import GRADE_ROLES
from ordering.formats.tabular.fields import SET_ROLES
from ordering.formats.tabular.grids import Rows
from ordering.formats.tabular.mapping import checked_mapping
from ordering.text.languages import language_code


class Frame(Protocol):
    """A `Frame` is a data frame of pandas or Polars, neither of which is imported here."""

    @property
    def columns(self) -> Any: ...


AnyPath: TypeAlias = str | PathLike[str]
Roles: TypeAlias = Mapping[str, str | Sequence[str]]
Table: TypeAlias = Frame | Iterable[Mapping[str, Any]]
Source: TypeAlias = AnyPath | Table | DocumentSet | Iterable[AnyPath | Frame | DocumentSet | Sequence[str]]
Documents: TypeAlias = AnyPath | Table | DocumentSet | Iterable[str | Document]


@contextmanager
def in_pythons_terms(function: str) -> Iterator[None]:
    """Reword a reader's question so that it names this function's argument, not a command's option."""
    try:
        yield
    except QuestionError as error:
        raise InputError(error.for_caller(f"seriatim.{function}")) from None


def listed(value: Any) -> list[Any]:
    """Return the value as a list. A single value, such as a string or a data frame, gives a list of one."""
    is_single = (
        isinstance(value, str | bytes | Mapping)
        or _is_frame(value)
        or is_passage(value)
        or not isinstance(value, Iterable)
    )
    return [value] if is_single else list(value)


def table_of(source: AnyPath | Table) -> AnyPath | Rows:
    if isinstance(source, str | PathLike):
        return source
    rows = _records(source) if _is_frame(source) else listed(source)
    if strays := [row for row in rows if not isinstance(row, Mapping)]:
        raise InputError(
            f"Give a path, a data frame or a list of dictionaries, not {type(strays[0]).__name__}."
        )
    return Rows(rows)


def grade_roles(mapping: Roles | None) -> dict[str, list[str]]:
    return checked_mapping(mapping, GRADE_ROLES)


def _is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_dict")


def _records(frame: Any) -> list[Any]:
    if hasattr(frame, "to_dicts"):
        return list(frame.to_dicts())
    # An index with a name was a column once, and may be the one that names the set or the judge.
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    return list((frame.reset_index() if is_named else frame).to_dict("records"))


def sets_in(
    source: Source, language: str, date_order: str | None = None, mapping: Roles | None = None
) -> list[DocumentSet]:
    items = [without_passages(item) for item in listed(source)]
    if not items:
        raise InputError("There is nothing to read: the list is empty.")
    if all(isinstance(item, DocumentSet) for item in items):
        return items
    if all(_is_text(item) for item in items):
        items = [
            {"id": number, "reference": True, "sentences": list(text)} for number, text in enumerate(items, 1)
        ]
    parts = [table_of(items)] if all(isinstance(item, Mapping) for item in items) else map(table_of, items)
    with in_pythons_terms("read"):
        roles = checked_mapping(mapping, SET_ROLES)
        return list(
            read_sets(
                parts, language=language_code(language), date_order=date_order, mapping=roles, on_note=_warn
            )
        )


def _is_text(item: object) -> bool:
    if isinstance(item, str | Mapping) or _is_frame(item) or not isinstance(item, Iterable):
        return False
    return all(isinstance(sentence, str) for sentence in item)


def _warn(note: str) -> None:
    warnings.warn(note, stacklevel=2)


def corpora_of(source: Source | Mapping[str, Source], language: str) -> dict[str, list[DocumentSet]]:
    if isinstance(source, Mapping):
        return {str(name): sets_in(each, language) for name, each in source.items()}
    items = listed(source)
    if items and all(isinstance(item, str | PathLike) for item in items):
        groups = corpora_in(items, language=language_code(language))
        return {name: sets_in(paths, language) for name, paths in groups.items()}
    return {"": sets_in(items, language)}


def pooled(source: Source, language: str) -> list[DocumentSet]:
    return list(chain(*corpora_of(source, language).values()))


def one_set(documents: Documents, language: str) -> DocumentSet:
    """Return the documents as one set.

    A lone string is a path, and strings in a list are documents' texts.
    """
    if isinstance(documents, str) and (
        "\n" in documents or len(documents) > 255 or not Path(documents).exists()
    ):
        raise InputError(f"There is no file or folder {documents[:80]!r}. To give texts, put them in a list.")
    items = listed(documents)
    if not isinstance(documents, str) and all(isinstance(item, str | Document) for item in items):
        made = [Document(str(n), item) if isinstance(item, str) else item for n, item in enumerate(items, 1)]
        if len({each.id for each in made}) < len(made):
            raise InputError("Two of the documents have the same id.")
        return DocumentSet("", tuple(made))
    first, *others = sets_in(items, language)
    if others:
        raise InputError(
            f"These documents are in {len(others) + 1} sets. Give one at a time, such as seriatim.read(…)[0]."
        )
    return first


def ordered(
    sentences: Iterable[str | Sentence],
    documents: Documents | None,
    method: str,
    language: str,
    seed: int,
    parameters: Mapping[str, Any],
) -> list[str]:
    from ordering.methods import order_sentences

    given = listed(sentences)
    if isinstance(sentences, str) or not all(isinstance(each, str | Sentence) for each in given):
        raise InputError("Give the sentences as a list of strings.")
    limits.check("The list", len(given), limits.SENTENCES_IN_SUMMARY, "sentences in a summary")
    sources = DocumentSet("") if documents is None else one_set(documents, language)
    options = {"method": method, "language": language, "seed": seed, "set_id": sources.id}
    return order_sentences(given, sources.documents, **{**options, **parameters})
