"""A mapping says what a file means: which column, key or subfolder plays which role."""

import csv
import io
import re
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

from ordering.corpus import InputError, OfferedChoice, QuestionError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted
from ordering.formats.tabular.records import plain_name

Roles = Mapping[str, Sequence[str]]  # for each role, the names that play it
IGNORE = "ignore"
MOST_NAMED = 12


@dataclass(frozen=True, slots=True)
class Field:
    """A `Field` is a column, key or subfolder that a reader met. One that was not used has no role."""

    name: str
    role: str = ""
    example: str = ""
    kind: str = "column"
    file: str = ""  # if several files each have roles of their own
    is_filled: bool = True  # with more than “NA” and the like

    @property
    def full_name(self) -> str:
        return f"{self.file}:{self.name}" if self.file else self.name


class MappingError(QuestionError):
    """The columns' roles are not clear. `proposal` is a mapping that would work, if one was found."""

    def __init__(
        self, cause: str, proposal: Roles, fields: Iterable[Field] = (), lacking: str = "", advice: str = ""
    ) -> None:
        self.proposal = {role: list(map(storable, names)) for role, names in proposal.items()}
        self.fields = list(fields)
        option = as_options(self.proposal)
        choice = OfferedChoice(label="Read it so", option=option, arguments={"mapping": self.proposal})
        # No full stop follows the options, so that they can be copied.
        if proposal:
            super().__init__(cause, [choice], advice=f"If that is right, add: {option}")
        else:
            super().__init__(cause, advice=advice, argument=lacking and f"mapping={{{lacking!r}: NAME}}")


def parse_mapping(options: Iterable[str] | None, known: Collection[str]) -> dict[str, list[str]]:
    """Make a mapping from options such as `judges=ann,bo`."""
    mapping: dict[str, list[str]] = {}
    for option in options or ():
        role, _, names = option.partition("=")
        cells = next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True), [])
        if not any(cells):
            raise InputError(f"--map takes ROLE=NAME, such as set=topic, not {quoted(option)}.")
        mapping.setdefault(role, []).extend(filter(None, cells))
    return checked_mapping(mapping, known)


def checked_mapping(
    given: Mapping[str, str | int | Sequence[str] | None] | None, known: Collection[str]
) -> dict[str, list[str]]:
    """Return the mapping with each role spelt as in `known`, and with a list of names for each."""
    spellings = {plain_name(role): role for role in known}
    mapping: dict[str, list[str]] = {}
    for role, names in (given or {}).items():
        if plain_name(role) not in spellings:
            raise InputError(f"There is no role {quoted(role)}. The roles are {', '.join(known)}.")
        if names or names == 0:  # A data frame with no header numbers its columns from 0.
            listed = [str(names)] if isinstance(names, str | int) else map(str, names or ())
            mapping.setdefault(spellings[plain_name(role)], []).extend(listed)
    return mapping


def as_options(mapping: Roles) -> str:
    """Write a mapping as `--map` options, quoted for a shell."""
    options = []
    for role, names in mapping.items():
        cells = io.StringIO()
        csv.writer(cells, lineterminator="").writerow(names)
        options.append(f"--map {shlex.quote(f'{role}={cells.getvalue()}')}")
    return " ".join(options)


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """Return the names that `wanted` stands for: itself, or else names such as `Input.wanted`.

    A `*` in it fits anything.
    """
    names, plain = list(names), plain_name(wanted)
    if wanted in names:
        return [wanted]
    if f"column {wanted}" in names:  # A table with no header has such names.
        return [f"column {wanted}"]
    if "*" in wanted:
        return [name for name in names if fnmatchcase(name.casefold(), wanted.casefold())]
    return [name for name in names if plain_name(name) == plain] or [
        name for name in names if plain_name(last_part(name)) == plain
    ]


def last_part(name: str) -> str:
    """Return a name without the prefix that crowd platforms and nested JSON put before it."""
    last = name.replace(":", ".").rpartition(".")[2]
    return last if last[:1].isalpha() else name


def assign(names: Iterable[str], usual: Roles, mapping: Roles) -> dict[str, list[str]]:
    """Give each role its names in `mapping`, or else the first of its `usual` names that is free."""
    free = dict.fromkeys(name for name in names if name)
    roles: dict[str, list[str]] = {}
    for role, wanted in mapping.items():
        for each in wanted:
            for name in matching(each, free):
                roles.setdefault(role, []).append(name)
                del free[name]
    for role, wanted in usual.items():
        found = None if role in roles else next(filter(None, (_called(each, free) for each in wanted)), None)
        for name in found or ():
            roles.setdefault(role, []).append(name)
            del free[name]
    return roles


def _called(usual: str, names: Collection[str]) -> list[str]:
    """Find the columns with a usual name. `Layout` explains the forms “doc #” and “a + b”."""
    if usual.endswith("#"):
        pattern = re.compile(rf"{plain_name(usual)}(\d{{1,3}})")
        numbers = {name: int(match[1]) for name in names if (match := pattern.fullmatch(plain_name(name)))}
        return sorted(numbers, key=numbers.__getitem__) if len(numbers) > 1 else []
    found = [matching(each, names) for each in usual.split(" + ")]
    return [each[0] for each in found] if all(found) else []


def role_of(name: str, roles: Roles) -> str:
    return next((role for role, names in roles.items() if name in names), "")


def check_names(where: str, mapping: Roles, fields: Collection[Field]) -> None:
    """Refuse a name in the mapping that matches no field, so that a slip never falls back on a default."""
    names = [field.name for field in fields]
    for role, wanted in mapping.items():
        for each in wanted:
            if role != IGNORE and not matching(each, names):
                kinds = " or ".join(dict.fromkeys(field.kind for field in fields)) or "column"
                close = get_close_matches(each, names, 1)
                hint = f"Did you mean {quoted(close[0])}?" if close else f"It has {named(names) or 'none'}."
                raise MappingError(f"{where}: there is no {kinds} {quoted(each)}. {hint}", {})


def named(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(map(quoted, names[:MOST_NAMED])) + more
