"""Work out which role each column of a table of texts, or each key of its JSON, plays."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ordering.formats.documents.summary_text import SENTENCE_END
from ordering.formats.tabular import fields as usual
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.columns import Columns, example
from ordering.formats.tabular.fields import SET_ROLES, is_prose
from ordering.formats.tabular.layouts import LAYOUTS
from ordering.formats.tabular.mapping import IGNORE, Roles, assign, matching, named, role_of
from ordering.formats.tabular.records import Record, checked_object, is_filled, listed, plain_name

Values = Mapping[str, Any]

MOST_ROWS_SAMPLED = 70  # the first, and then each that fills another column
# With any of these, a row holds whole documents or summaries. Several columns may share one.
WHOLE_ROLES = ("documents", "references", "summaries", "reference-sentences", "sentences")
PART_NAMES: dict[str, Roles] = {
    "a document": {
        "document": ("id", *usual.DOCUMENT[1:]),
        "text": (*usual.TEXT, "abstract"),
        "title": usual.TITLE,
        "time": ("time",),
        "url": usual.URL,
    },
    "a summary": {
        "summary": ("id", "summary id"),
        "sentences": ("sentences",),
        "text": ("text", "summary", "content"),
        "reference": ("reference",),
    },
    "a sentence": {"text": ("text", "sentence"), "document": ("document",)},
}
# A name that has one of these words in it is proposed for that role.
HINTS = {
    "references": re.compile(r"summar|abstract|gist|synopsis|highlight|tldr", re.I),
    "documents": re.compile(r"text|article|document|story|body|content|source", re.I),
}


class SetColumns(Columns):
    """`SetColumns` knows the roles of the columns of one sheet of `source`, whose first rows are `sample`."""

    def __init__(
        self, where: str, source: str, kind: str, sample: Sequence[Values], account: Account
    ) -> None:
        self.source, self.kind, self.account = source, kind, account
        self.sample = list(sample)
        self.part_roles: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        self.summary_role = ""  # The first rows that fill a column `summary` settle this.
        self._find_roles(where)

    @property
    def has_whole_sets(self) -> bool:
        return not self.roles.keys().isdisjoint(WHOLE_ROLES)

    @property
    def has_a_row_a_system(self) -> bool:
        """Tell whether documents and references are repeated beside each system's text, as in SummEval."""
        return "set" in self.roles and any(matching(name, self.names) for name in ("system", "model id"))

    @property
    def has_texts(self) -> bool:
        return self.has_whole_sets or bool(self.roles.keys() & {"text", "sentence", "summary-text"})

    @property
    def unused_prose(self) -> list[str]:
        return list(filter(self._holds_text, self.free()))

    def check(self) -> None:
        """Refuse a table with no column of texts, or with one whose name promises texts that it lacks."""
        mapped = assign(self.names, {}, self.mapping)
        for role in [role for role in WHOLE_ROLES if role not in mapped]:
            names = [
                name for name in self.columns_of(role) if self.values(name) and plain_name(name) != "summary"
            ]
            if names and not any(map(self._holds_text, names)):
                cause = f"{named(names)} has no prose, though its name stands for the role “{role}”."
                raise self.refusal(cause, ["ROLE"], SET_ROLES)
        if self.has_texts:
            return
        cause = f"no {self.kind} is known to hold documents or summaries."
        start = f"{self.source}:" * (self.source in self.account.files_apart)
        if hinted := {role: [start + name] for role, name in _hinted_roles(self.unused_prose).items()}:
            raise self.proposal(cause, hinted, self.account.mapping)
        raise self.refusal(cause, ["text"], SET_ROLES)

    def record(self, where: str, values: Values) -> Record:
        """Return a row's fields by role. A field in `WHOLE_ROLES` lists pairs of a column and a value."""
        for name in values:
            if name not in self.filled and (name not in self.samples or is_filled(values[name])):
                self._add_late_column(name, values)
        fields: dict[str, Any] = {}
        for role, names in self.roles.items():
            if role in WHOLE_ROLES:
                fields[plain_name(role)] = [
                    (name, listed(values[name])) for name in names if is_filled(values.get(name))
                ]
            elif role != IGNORE:
                fields[plain_name(role)] = self.cell(where, values, role)
        return Record(where, fields)

    def part(self, where: str, parent: str, value: object, kind: str) -> Record:
        """Return the record of a document, summary or sentence that a row has under the key `parent`."""
        if isinstance(value, str):
            return Record(where, {"text": value})
        keys = checked_object(where, value, kind)
        shape = (parent, kind, *keys)
        if shape not in self.part_roles:
            self.part_roles[shape] = self._part_roles(parent, keys, kind)
        return Record(where, {role: keys[key] for key, role in self.part_roles[shape] if role})

    def _add_late_column(self, name: str, values: Values) -> None:
        """Take account of a column that the first rows lack, or leave empty."""
        if len(self.sample) < MOST_ROWS_SAMPLED:
            self.sample.append(values)
            self._find_roles(self.where)
        elif is_filled(values[name]):
            self.filled.add(name)
            self.account.add(self.source, self.kind, name, role_of(name, self.roles), example([values[name]]))

    def _part_roles(self, parent: str, value: Values, kind: str) -> list[tuple[str, str]]:
        names = {f"{parent}.{key}": key for key in value}
        known = {**PART_NAMES[kind], **({"published": _date_names(value)} if kind == "a document" else {})}
        mapping = {
            role: [name for name in wanted if name not in self.samples]
            for role, wanted in self.mapping.items()
            if role in known or role == IGNORE
        }
        roles = assign(names, known, mapping)
        for name, key in names.items():
            self.account.add(self.source, self.kind, name, role_of(name, roles), example([value[key]]))
        return [(key, role_of(name, roles)) for name, key in names.items()]

    def _find_roles(self, where: str) -> None:
        names = dict.fromkeys(name for row in self.sample for name in row)
        samples = {name: [listed(row[name]) for row in self.sample if name in row] for name in names}
        super().__init__(where, samples, self.account.mapping_for(self.source))
        lists = [name for name in names if any(isinstance(row.get(name), list) for row in self.sample)]
        # In our own JSON these keys hold lists. In a table they may only hold counts.
        self.add({"documents": usual.DOCUMENT_LISTS, "sentences": ("sentences",)}, lists)
        for name in filter(self._holds_text, matching("summaries", self.free())):
            # Summaries that are objects say themselves whether they are references.
            self.add({"references" if any(map(_is_plain_text, self.values(name))) else "summaries": [name]})
        self.add({"summaries": ("summaries",)}, lists)
        self._follow_layout()
        self._add_ids_and_dates(is_nested=bool(lists))
        self.filled = set(filter(self.values, names))
        for name, values in samples.items():
            self.account.add(self.source, self.kind, name, role_of(name, self.roles), example(values))

    def _role_of_summaries(self, values: Sequence[Any]) -> str:
        """Choose the role of a column `summary`, which holds ids in some layouts and prose in others."""
        if any(isinstance(value, list | dict) for value in values):
            return "references"
        if 2 * sum(map(_is_text, values)) <= len(values):
            return "summary" if values else ""
        has_sets = "set" in assign(self.names, {"set": usual.SET}, self.roles)
        return "summary-text" if has_sets or len({*values}) < len(self.sample) else "references"

    def _follow_layout(self) -> None:
        summary = matching("summary", self.free())[:1]
        if summary and not self.summary_role:
            self.summary_role = self._role_of_summaries(self.values(summary[0]))
        if self.summary_role == "references":
            self.add({"references": summary})
        # “Article” is as often the name of a column of ids.
        alike = [name for each in usual.TEXT[1:] for name in matching(each, self.free()) if self.values(name)]
        names = self.names
        self.names = [name for name in names if name not in alike or self._holds_text(name)]
        self.follow(LAYOUTS["sets"])
        self.names = names
        if self.summary_role in ("references", "summary-text") and "sentence" not in self.roles:
            self.add({"summary-text": summary})
        # Beside a summary, a column “reference” is a yes or a no. Without one, it holds the summary's text.
        has_summary = self.roles.keys() & {
            "sentence",
            "sentences",
            "summaries",
            "reference-sentences",
            "summary-text",
        }
        if not has_summary and not matching("summary", self.names):
            self.add({"references": ("reference",)})

    def _add_ids_and_dates(self, *, is_nested: bool) -> None:
        is_whole, has_text = self.has_whole_sets, "text" in self.roles
        self.add({"set": (*("id",) * is_nested, *usual.SET, *usual.ROW_IDS) if is_whole else usual.SET})
        titles = usual.TITLE if is_whole and not has_text else ()
        self.add({"set-title": ("set title", "story title", *titles), "reference": ("reference",)})
        if has_text or "documents" in self.roles:
            dates = (*_date_names(self.names), "dates")
            self.add({"title": (*usual.TITLE, "titles"), "published": dates, "time": ("time",)})
        if has_text:
            self.add({"url": usual.URL})
        if has_text or "sentence" in self.roles or not is_whole:
            self.add({"document": (*usual.DOCUMENT, *("id",) * has_text), "summary": usual.SUMMARY})
        if self.roles.keys() & {"sentence", "summary"}:
            self.add({"position": (*usual.POSITION, "order", "index")})

    def _holds_text(self, name: str) -> bool:
        return any(map(_is_text, self.values(name)))


def _hinted_roles(names: Iterable[str]) -> dict[str, str]:
    """Propose roles for columns of prose, if the name of each hints at a role of its own."""
    hinted = [(next((role for role in HINTS if HINTS[role].search(name)), ""), name) for name in names]
    roles = dict(hinted)
    if "" in roles or len(roles) < len(hinted):
        return {}
    return {"text": roles["documents"]} if list(roles) == ["documents"] else roles


def _date_names(names: Iterable[str]) -> list[str]:
    """List the usual names of a date, and those among `names` that are like `pub_date` or `publishedAt`."""
    plain = [name for name in map(plain_name, names) if name not in ("dateline", "candidate", "publishedby")]
    return [*usual.DATE, *(name for name in plain if re.fullmatch("(?:date|published).*|.*date", name))]


def _is_text(value: Any) -> bool:
    return isinstance(value, list | dict) or is_prose(str(value)) or bool(SENTENCE_END.search(str(value)))


def _is_plain_text(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and not isinstance(value[0], dict))
