"""Which column of a table of texts, or which key of its JSON, is what."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ordering.corpus import InputError
from ordering.formats.documents.summary_text import SENTENCE_END
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted
from ordering.formats.sets.layouts import PART_NAMES, WHOLE_ROLES, date_names, proposed_roles, roles_by_name
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.fields import SET, SET_ROLES, is_prose
from ordering.formats.tabular.mapping import (
    IGNORE,
    MOST_NAMED,
    MappingError,
    Roles,
    assign,
    matching,
    named,
    role_of,
)
from ordering.formats.tabular.records import Record, is_missing, plain_name

Values = Mapping[str, Any]

MOST_ROWS_SAMPLED = 70  # the first, and then each that has a new key
STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""", re.S)
LIST_OF_STRINGS = re.compile(rf"\[\s*(?:(?:{STRING.pattern})[\s,]*)+\]", re.S)


class SetLayout:
    """A table's roles come from the mapping and the names. `sample`, its first rows, is held against them."""

    def __init__(self, source: str, kind: str, sample: Sequence[Values], account: Account) -> None:
        self.source, self.kind, self.account = source, kind, account
        self.mapping = account.mapping_for(source)
        self.sample = list(sample)
        self.names: dict[str, None] = {}
        self.part_roles: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        self._learn(name for row in sample for name in row)

    @property
    def has_whole_sets(self) -> bool:
        return not self.roles.keys().isdisjoint(WHOLE_ROLES)

    @property
    def has_a_row_a_system(self) -> bool:
        """As in SummEval, where the documents and references are repeated beside each system's text."""
        return "set" in self.roles and any(matching(name, self.names) for name in ("system", "model id"))

    @property
    def has_texts(self) -> bool:
        has_summaries = any(map(self._holds_text, self.roles.get("summary", ())))
        return self.has_whole_sets or has_summaries or bool(self.roles.keys() & {"text", "sentence"})

    @property
    def unused_prose(self) -> list[str]:
        return [name for name in self.names if not role_of(name, self.roles) and self._holds_text(name)]

    def check(self, where: str) -> None:
        """Refuse a table with no column of texts, or with one whose name promises texts that it lacks."""
        fields = self.account.fields.values()
        mapped = assign(self.names, {}, self.mapping)
        for role in [role for role in WHOLE_ROLES if role in self.roles and role not in mapped]:
            names = [
                name for name in self.roles[role] if self._values(name) and plain_name(name) != "summary"
            ]
            if names and not any(map(self._holds_text, names)):
                cause = f"{where}: {named(names)} has no prose, though its name stands for the role “{role}”."
                raise MappingError(f"{cause} {self._described()}", {}, fields, "ROLE")
        if self.has_texts:
            return
        cause = f"{where}: no {self.kind} is known to hold documents or summaries."
        if not (hinted := proposed_roles(self.unused_prose)):
            raise MappingError(f"{cause} {self._described()}", {}, fields, "text")
        guesses = (f"{named(names)} may hold {SET_ROLES[role].lower()}" for role, names in hinted.items())
        proposal = {role: list(names) for role, names in self.account.mapping.items()}
        for role, names in hinted.items():
            start = f"{self.source}:" * (self.source in self.account.files_apart)
            proposal.setdefault(role, []).extend(start + name for name in names)
        raise MappingError(f"{cause} {', and '.join(guesses)}.", proposal, fields)

    def record(self, where: str, values: Values) -> Record:
        """With its fields by role. Each of the whole roles has pairs of a name and a value."""
        if not values.keys() <= self.names.keys():
            if len(self.sample) < MOST_ROWS_SAMPLED:
                self.sample.append(values)
                self._learn(values)
            self.blank |= {name for name in values if name not in self.names}
        for name in [name for name in values if name in self.blank and _is_filled(values[name])]:
            self.blank.remove(name)
            self.account.add(self.source, self.kind, name, role_of(name, self.roles), _example(values[name]))
        fields: dict[str, Any] = {}
        for role, names in self.roles.items():
            if role in WHOLE_ROLES:
                given = [(name, listed(values[name])) for name in names if _is_filled(values.get(name))]
                fields[plain_name(role)] = given
            elif role != IGNORE:
                filled = [name for name in names if _is_filled(values.get(name))] if names[1:] else []
                if len({str(values[name]) for name in filled}) > 1:
                    raise InputError(f"{where}: {named(filled)} cannot share the role “{role}”. Choose one.")
                fields[plain_name(role)] = values.get((filled or names)[0])
        return Record(where, fields)

    def part(self, where: str, parent: str, value: object, kind: str) -> Record:
        """A document, summary or sentence inside a row. `parent` is the key that it stands under."""
        if isinstance(value, str):
            return Record(where, {"text": value})
        if not isinstance(value, dict):
            return Record.of(where, value, kind)
        shape = (parent, kind, *value)
        if shape not in self.part_roles:
            self.part_roles[shape] = self._part_roles(parent, value, kind)
        return Record(where, {role: value[key] for key, role in self.part_roles[shape] if role})

    def _part_roles(self, parent: str, value: Values, kind: str) -> list[tuple[str, str]]:
        names = {f"{parent}.{key}": key for key in value}
        usual = {**PART_NAMES[kind], **({"published": date_names(value)} if kind == "a document" else {})}
        mapping = {
            role: [name for name in wanted if name not in self.names]
            for role, wanted in self.mapping.items()
            if role in usual or role == IGNORE
        }
        roles = assign(names, usual, mapping)
        for name, key in names.items():
            self.account.add(self.source, self.kind, name, role_of(name, roles), _example(value[key]))
        return [(key, role_of(name, roles)) for name, key in names.items()]

    def _learn(self, names: Iterable[str]) -> None:
        self.names |= dict.fromkeys(names)
        lists = [name for name in self.names if any(isinstance(row.get(name), list) for row in self.sample)]
        self.roles = roles_by_name(self.names, self._given_roles(), lists)
        self.blank = {name for name in self.names if not self._values(name)}
        for name in self.names:
            example = next(map(_example, self._values(name)), "")
            self.account.add(self.source, self.kind, name, role_of(name, self.roles), example)

    def _given_roles(self) -> dict[str, list[str]]:
        """Return the roles in the mapping, with those that the manual defines by the kind of value."""
        # Summaries that are objects say themselves whether they are references.
        summaries = [value for name in matching("summaries", self.names) for value in self._values(name)]
        role = "references" if any(map(_is_plain_text, summaries)) else "summaries"
        has_prose = not summaries or any(map(_is_text, summaries))
        roles = assign(self.names, {role: ("summaries",) * has_prose}, self.mapping)
        if self._has_a_summary_a_row(roles):
            roles = assign(self.names, {"references": ("summary",)}, roles)
        return roles

    def _has_a_summary_a_row(self, roles: Roles) -> bool:
        """A `summary` is usually an id. If it is a list, or another text in each row, each row is a set."""
        values = [value for name in matching("summary", self.names)[:1] for value in self._values(name)]
        if any(isinstance(value, list | dict) for value in values):
            return True
        has_sets = "set" in assign(self.names, {"set": SET}, roles)
        are_texts = 2 * sum(map(_is_text, values)) > len(values)
        return not has_sets and are_texts and len({*values}) == len(self.sample)

    def _values(self, name: str) -> list[Any]:
        return [listed(row[name]) for row in self.sample if _is_filled(row.get(name))]

    def _holds_text(self, name: str) -> bool:
        return any(map(_is_text, self._values(name)))

    def _described(self) -> str:
        examples = {name: next(map(_example, self._values(name)), "") for name in self.names}
        shown = [
            f"{quoted(name)} ({quoted(each, 30) if each else 'empty'})" for name, each in examples.items()
        ]
        more = f" and {len(shown) - MOST_NAMED:,} more" if len(shown) > MOST_NAMED else ""
        return (
            f"It has {', '.join(shown[:MOST_NAMED]) or 'none'}{more}. The roles are {', '.join(SET_ROLES)}."
        )


def listed(value: Any) -> Any:
    """A list that a program has written into one cell, as JSON or as Python and numpy print it."""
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


def _is_text(value: Any) -> bool:
    return isinstance(value, list | dict) or is_prose(str(value)) or bool(SENTENCE_END.search(str(value)))


def _is_filled(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) > 9 or not is_missing(value.strip())
    return value is not None and value != []


def _is_plain_text(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and not isinstance(value[0], dict))


def _example(value: Any) -> str:
    while isinstance(value, list | dict) and value:
        value = value[0] if isinstance(value, list) else max(value.values(), key=lambda each: len(str(each)))
    return storable(value[:1000]) if isinstance(value, str) else "" if value is None else str(value)
