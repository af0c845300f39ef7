"""Record what each column, key and subfolder of an input was read as, and what was not used."""

from collections.abc import Collection
from dataclasses import replace

from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import OnNote, quoted
from ordering.formats.tabular.mapping import IGNORE, Field, Roles, check_names

MOST_FIELDS = 1000
MOST_FILES_APART = 20  # A corpus with a file for each set has the same columns in all of them.


class Account:
    """An `Account` lists the fields that a reader has met, with the role of each.

    A name in `mapping` holds for every file, unless a file's name and a colon stand before it.
    """

    def __init__(self, mapping: Roles, on_note: OnNote) -> None:
        self.mapping = mapping
        self.on_note = on_note
        self.files_apart: Collection[str] = ()
        self.fields: dict[tuple[str, str, str], Field] = {}
        self.unused: dict[tuple[str, str, str], str] = {}  # where each was first met
        self.told: set[str] = set()

    def keep_apart(self, files: Collection[str]) -> None:
        """List the fields of each of these files on their own, if there are a few."""
        self.files_apart = files if 1 < len(files) <= MOST_FILES_APART else ()

    def mapping_for(self, file: str) -> Roles:
        """Return the mapping for one file. What is said of that file beats what is said of all files."""
        own = {
            role: [column for name in names if (column := _column_in(file, name))]
            for role, names in self.mapping.items()
        }
        taken = {name for names in own.values() for name in names}
        return {
            role: own[role]
            + [name for name in names if name not in taken and (role == IGNORE or not own[role])]
            for role, names in self.mapping.items()
        }

    def add(self, where: str, kind: str, name: str, role: str, example: str) -> None:
        """Record a field with its role. Its `example` is empty until it is seen to hold something."""
        file = where if where in self.files_apart else ""
        key = (file, kind, name)
        known = self.fields.get(key)
        if known is None and len(self.fields) >= MOST_FIELDS:
            return
        self.fields[key] = Field(storable(name), role, (known and known.example) or example, kind, file)
        if role not in ("", IGNORE):
            self.unused.pop(key, None)
        elif example or (name and kind in ("column", "key")):
            self.unused.setdefault(key, where)

    def use_all(self, where: str, role: str) -> None:
        """Give one role to all the unused columns of a file."""
        for key in [key for key, place in self.unused.items() if place == where]:
            self.fields[key] = replace(self.fields[key], role=role)
            del self.unused[key]

    def note_once(self, subject: str, note: str) -> None:
        if subject not in self.told:
            self.told.add(subject)
            self.on_note(note)

    def check_mapping(self, where: str, files: Collection[str]) -> None:
        """Refuse a name in the mapping that none of these files has."""
        plain = {
            role: [next(filter(None, (_column_in(file, name) for file in files)), name) for name in names]
            for role, names in self.mapping.items()
        }
        check_names(where, plain, self.fields.values())

    def note_unused(self) -> None:
        groups: dict[tuple[str, str], list[str]] = {}
        for (_, kind, name), where in self.unused.items():
            groups.setdefault((kind, where), []).append(quoted(name))
        for (kind, where), names in groups.items():
            self.on_note(f"Not used ({kind}{'s' * (len(names) > 1)} of {where}): {', '.join(names)}.")


def _column_in(file: str, name: str) -> str:
    """Return the column in a name such as `news.csv:Story`, or nothing if it names another file."""
    starts = (f"{file}:", f"{file.rpartition('/')[2]}:")
    return next((name.removeprefix(start) for start in starts if name.startswith(start)), "")
