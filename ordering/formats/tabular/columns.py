"""Give each column of a table its role.

A role comes from the user's mapping, from a known layout or from a column's name. What a column holds can
only rule a role out.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted
from ordering.formats.tabular.layouts import Layout
from ordering.formats.tabular.mapping import Field, MappingError, Roles, assign, matching, named, role_of
from ordering.formats.tabular.records import is_filled

VALUES_SAMPLED = 200
EXAMPLE_CHARACTERS = 100
MOST_SHOWN = 24

Samples = Mapping[str, Sequence[Any]]


class Columns:
    """`Columns` holds a table's columns with their roles. `samples` has some of each column's values."""

    def __init__(self, where: str, samples: Samples, mapping: Roles) -> None:
        self.where, self.samples, self.mapping = where, samples, mapping
        self.names = list(samples)
        self.roles = assign(self.names, {}, mapping)

    def add(self, usual: Roles, among: Iterable[str] | None = None) -> None:
        """Give each role that has no column yet to the first of its `usual` names that has no role."""
        free = self.free() if among is None else [name for name in among if not role_of(name, self.roles)]
        self.roles |= assign(free, {role: usual[role] for role in usual if role not in self.roles}, {})

    def fits(self, layout: Layout) -> bool:
        has_roles = layout.needs.keys() <= assign(self.names, layout.needs, self.roles).keys()
        return has_roles and all(matching(name, self.names) for name in layout.marks)

    def follow(self, layouts: Iterable[Layout]) -> Layout:
        """Give the columns the roles that they have in the first of these layouts that fits."""
        layout = next(filter(self.fits, layouts))
        self.add({**layout.needs, **layout.may_have})
        return layout

    def free(self) -> list[str]:
        return [name for name in self.names if name and not role_of(name, self.roles)]

    def columns_of(self, role: str) -> list[str]:
        return self.roles.get(role, [])

    def values(self, name: str) -> list[Any]:
        return [value for value in self.samples[name] if is_filled(value, self.mapping.get("levels", ()))]

    def fields(self) -> list[Field]:
        roles = {role: self.columns_of(role) for role in self.roles}
        return [
            Field(storable(name), role_of(name, roles), example(values), is_filled=bool(self.values(name)))
            for name, values in self.samples.items()
        ]

    def check_at_most_one(self, *roles: str) -> None:
        for role in roles:
            if (names := self.columns_of(role) or self.mapping.get(role, ()))[1:]:
                raise self.error(f"only one can be “{role}” here, and {named(names)} were given.")

    def error(self, cause: str) -> MappingError:
        return MappingError(f"{self.where}: {cause}", {}, self.fields())

    def described(self) -> str:
        shown = [
            f"{quoted(name)} ({example(values)[:40] or 'empty'})" for name, values in self.samples.items()
        ]
        more = f"; and {len(shown) - MOST_SHOWN:,} more" if len(shown) > MOST_SHOWN else ""
        return f"It has {'; '.join(shown[:MOST_SHOWN]) or 'none'}{more}."

    def refusal(self, cause: str, lacking: Sequence[str], roles: Iterable[str]) -> MappingError:
        """Return the error for roles that no column has. It shows the columns, and lists the `roles`."""
        options = " ".join(f"--map {role}=COLUMN" for role in lacking)
        cause = f"{self.where}: {cause} {self.described()} The roles are {', '.join(roles)}."
        return MappingError(cause, {}, self.fields(), lacking[0], f"Say which it is: {options}")

    def proposal(self, cause: str, proposed: Roles, mapping: Roles) -> MappingError:
        """Return the error that proposes adding these roles to a mapping."""
        guesses = "; ".join(f"{named(names)} as “{role}”" for role, names in proposed.items())
        cause = f"{self.where}: {cause} Going by their names, it could be read with {guesses}."
        whole = {role: [*mapping.get(role, ()), *proposed.get(role, ())] for role in [*mapping, *proposed]}
        return MappingError(cause, whole, self.fields())

    def cell(self, where: str, cells: Mapping[str, Any], role: str) -> Any:
        """Return a row's value for a role. Columns may share the role only where they do not differ."""
        names = self.roles[role]
        if len(names) == 1:
            return cells.get(names[0])
        filled = [name for name in names if is_filled(cells.get(name))]
        if len({str(cells[name]) for name in filled}) > 1:
            raise InputError(f"{where}: {named(filled)} cannot share the role “{role}”. Choose one.")
        return cells.get((filled or names)[0])


def sampled(cells: Iterable[str]) -> list[str]:
    """Return a column's first distinct values."""
    return list(islice(filter(None, map(str.strip, _distinct(cells))), VALUES_SAMPLED))


def _distinct(cells: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for cell in filterfalse(seen.__contains__, cells):
        seen.add(cell)
        yield cell


def example(values: Sequence[Any]) -> str:
    """Show a column's first values as they are written, even values such as “NA”."""
    shown = list(filter(None, dict.fromkeys(map(_opening, values))))[:3]
    return storable(", ".join(shown)[:EXAMPLE_CHARACTERS])


def _opening(value: Any) -> str:
    while isinstance(value, list | dict) and value:
        value = value[0] if isinstance(value, list) else max(value.values(), key=lambda each: len(str(each)))
    return "" if value in (None, []) else " ".join(str(value)[: 2 * EXAMPLE_CHARACTERS].split())
