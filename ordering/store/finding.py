"""Find the rows that a command or a script names."""

import unicodedata
from collections.abc import Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from ordering.corpus import InputError
from ordering.models import Collection, DocumentSet
from ordering.output.phrases import listed
from ordering.text.languages import LANGUAGES

Row = TypeVar("Row", bound=Model)


def find_named(rows: QuerySet[Row], name: str, noun: str, *, within: str | None = None) -> Row:
    """Return the row with this name or, failing that, this number.

    `within` is the field that says where a row is, by which an error tells rows of one name apart.
    """
    matches = list(rows.filter(name=name))
    if not matches and name.isdecimal():
        matches = list(rows.filter(id=int(name)))
    if len(matches) == 1:
        return matches[0]
    offered = (rows.filter(name=name) if matches else rows).order_by("id")
    known = ", ".join(
        f"{' in '.join(names)} (number {key})"
        for key, *names in offered.values_list("id", "name", *filter(None, [within]))
    )
    if matches:
        raise InputError(
            f"More than one {noun} is called {name!r}. Give the number of one of these: {known}."
        )
    choice = f"Give the name or number of one of these: {known}." if known else "There is none yet."
    raise InputError(f"No {noun} is called {name!r}. {choice}")


def named_nearly(collections: QuerySet[Collection], name: str) -> str | None:
    """Return the name of a collection that differs from this one only in its case or spacing."""

    def plain(text: str) -> list[str]:
        return unicodedata.normalize("NFKC", text).casefold().split()

    names = collections.order_by("id").values_list("name", flat=True)
    return next((each for each in names if plain(each) == plain(name)), None)


def check_new_name(collections: QuerySet[Collection], name: str) -> None:
    """Refuse a new collection's name if it is probably another's, mistyped."""
    if near := named_nearly(collections, name):
        raise InputError(
            f"No collection is called {name!r}, but one is called {near!r}. "
            "Give that name to add to it, or a clearly different one to make a new collection."
        )


def find_sets(collection: Collection, keys: Sequence[str] | None) -> QuerySet[DocumentSet]:
    """Return the sets with these keys, or all of the collection's sets if no key is given."""
    if not keys:
        return collection.sets.all()
    sets = collection.sets.filter(key__in=keys)
    if unknown := sorted(set(keys) - set(sets.values_list("key", flat=True))):
        raise InputError(f"{collection.name} has no set called {listed(unknown)}.")
    return sets


def check_language(collection: Collection, language: str | None) -> None:
    if language and language != collection.language:
        raise InputError(f"{collection.name} is in {LANGUAGES[collection.language]}. Use another collection.")
