"""Find the rows that a command or a script names."""

from collections.abc import Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from ordering.corpus import InputError
from ordering.models import Collection, DocumentSet
from ordering.output.phrases import listed
from ordering.text.languages import LANGUAGES

Row = TypeVar("Row", bound=Model)


def find_named(rows: QuerySet[Row], name: str, noun: str) -> Row:
    """Return the row with this name or, failing that, this number."""
    matches = list(rows.filter(name=name))
    if not matches and name.isdecimal():
        matches = list(rows.filter(id=int(name)))
    if len(matches) == 1:
        return matches[0]
    known = ", ".join(
        f"{title} (number {key})" for key, title in rows.order_by("id").values_list("id", "name")
    )
    problem = "More than one" if matches else "No"
    choice = f"Give the name or number of one of these: {known}." if known else "There is none yet."
    raise InputError(f"{problem} {noun} is called {name!r}. {choice}")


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
