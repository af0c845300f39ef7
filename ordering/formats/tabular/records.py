"""Read the named fields of a table's row or of a JSON object, and check the ids in them."""

import ast
import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted

YES = {"true", "yes", "y", "t", "1", "x", "wahr", "vrai", "verdadero", "vero", "oui", "ja"}
NO = {"false", "no", "n", "f", "0", "", "falsch", "faux", "falso", "non", "nein"}
OPENING_CHARACTERS = 60
IN_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
MISSING = {"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown"}
STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""", re.S)
LIST_OF_STRINGS = re.compile(rf"\[\s*(?:(?:{STRING.pattern})[\s,]*)+\]", re.S)


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Reduce a name so that `Set ID`, `set_id` and `setId` are alike. `chrF` and `chrF++` stay apart."""
    return re.sub(r"[^\w+]|_", "", unicodedata.normalize("NFKC", name).casefold())


def words_of(name: str) -> str:
    """Split a name into its words: `sentId` and `sent_id` both give “sent id”."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def is_filled(value: Any, words: Sequence[str] = ()) -> bool:
    """Tell whether a cell holds anything. Declared `words` count, even if they are “None” or “N/A”."""
    if not isinstance(value, str):
        return value is not None and value != []
    text = value.strip()
    return len(text) > 9 or not is_missing(text) or text.casefold() in map(str.casefold, words)


def listed(value: Any) -> Any:
    """Parse a list that was written into one cell, as JSON or as Python and numpy print it.

    Any other value is returned as it is.
    """
    if isinstance(value, str) and value.startswith("[") and LIST_OF_STRINGS.fullmatch(value):
        with suppress(ValueError, SyntaxError):
            return [_unescaped(each) for each in STRING.findall(value)]
    if isinstance(value, str) and value.startswith('[{"'):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _unescaped(literal: str) -> str:
    with suppress(ValueError):
        return str(json.loads(literal))
    return str(ast.literal_eval(literal))


def checked_object(where: str, value: object, kind: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{where}: {kind} must be an object in braces, not {quoted(value)}.")
    return value


def checked_id(where: str, text: str) -> str:
    limits.check(where, len(text), limits.ID_CHARACTERS, "characters in an id")
    return unicodedata.normalize("NFC", text)


def set_key(text: str) -> str:
    """Make an id of a set's name. A file may name a set by its whole source text, which is shortened."""
    if len(text) > limits.ID_CHARACTERS:
        text = unicodedata.normalize("NFC", " ".join(text.split()))
        return f"{text[:OPENING_CHARACTERS]}… {hashlib.sha256(text.encode()).hexdigest()[:12]}"
    return unicodedata.normalize("NFC", text)


class Spellings:
    """`Spellings` refuses an id that is typed in two ways, which would silently split its rows."""

    def __init__(self) -> None:
        self.first: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)

    def check(self, where: str, role: str, name: str) -> None:
        loose = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        # Most names are loose already, and are then kept only once.
        earlier, place = self.first[role].setdefault(name if loose == name else loose, (name, where))
        if earlier != name:
            raise InputError(
                f"{where}: {role} {quoted(name)} is written {quoted(earlier)} at {place}. Spell them alike."
            )


@dataclass(frozen=True, slots=True)
class Record:
    """A `Record` holds one row's fields, and the row's place for messages.

    Each method takes the names that a field may go by, with the usual one first.
    """

    where: str
    fields: Mapping[str, Any]  # by plain name

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def has(self, *names: str) -> bool:
        return any(plain_name(name) in self.fields for name in names)

    def value(self, *names: str) -> Any:
        for name in names:
            if (plain := plain_name(name)) in self.fields:
                return self.fields[plain]
        return None

    def text(self, *names: str) -> str:
        value = self.value(*names)
        if value is None:
            return ""
        if isinstance(value, (list, dict, bool)):
            raise self.error(f"“{names[0]}” must be text, not {quoted(value)}.")
        return storable(str(value)).replace("\r\n", "\n").strip()

    def optional_id(self, *names: str) -> str:
        return checked_id(self.where, self.text(*names))

    def id(self, *names: str) -> str:
        if found := self.optional_id(*names):
            return found
        raise self.error(f"“{names[0]}” is missing or empty.")

    def flag(self, *names: str) -> bool:
        value = self.value(*names)
        word = "" if value is None else str(value).strip().casefold()
        if word not in YES and word not in NO:
            raise self.error(f"“{names[0]}” must be true or false, not {quoted(value)}.")
        return word in YES

    def number(self, *names: str) -> int | None:
        number = whole_number(text := self.text(*names))
        if text and number is None:
            raise self.error(f"“{names[0]}” must be a whole number, not {quoted(text)}.")
        return number

    def items(self, *names: str) -> Sequence[Any]:
        value = self.value(*names)
        if value is not None and not isinstance(value, list):
            raise self.error(f"“{names[0]}” must be a list in square brackets, not {quoted(value)}.")
        return value or []


def unclear_thousands(where: str, text: str) -> InputError:
    readings = f"{re.sub('[.,]', '', text)} or {text.replace(',', '.')}"
    return InputError(
        f"{where}: {quoted(text)} could be {readings}. Use points for decimals, and nothing for thousands."
    )


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"([-+]?\d{1,30})(?:[.,]0+)?", text.strip())
    return int(match[1]) if match else None


def in_position(rows: list[Record]) -> list[Record]:
    """Sort the rows by their column of positions. Without one, they keep their order."""
    if not any(row.text("position") for row in rows):
        return rows
    by_position: dict[int, Record] = {}
    for row in rows:
        position = row.number("position")
        if position is None:
            raise row.error("“position” is empty.")
        if position in by_position:
            raise row.error(f"position {position} is also given at {by_position[position].where}.")
        by_position[position] = row
    return [by_position[position] for position in sorted(by_position)]
