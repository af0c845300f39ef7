"""Find which columns of a table of judgements hold answers, and what each answer is about."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments import names as usual
from ordering.formats.judgments.choices import MARK, SIDE_WORDS, TIE
from ordering.formats.judgments.names import CHOICE_ROLES, GRADE, GRADE_ROLES, WIDE_ROLES, stem_and_slot
from ordering.formats.judgments.patterns import pattern_of, sets_and_systems
from ordering.formats.tabular.columns import Columns, Samples
from ordering.formats.tabular.fields import is_prose
from ordering.formats.tabular.grids import NUMBER_IN_LIST
from ordering.formats.tabular.layouts import SIDES, Layout
from ordering.formats.tabular.mapping import IGNORE, Roles, assign, last_part, matching, named, role_of
from ordering.formats.tabular.records import NO, YES, plain_name

Labels = Mapping[str, Sequence[str]]  # the questions that need no naming, each with its levels' labels

MOST_CRITERIA = 20
ID_ROLES = (*usual.NAMING_ROLES, "criterion", "screen", "comment")
NUMBER = re.compile(
    r"([-+]?(?:\d{1,9}(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d\d?)?)(?: ?%|\s*[-–:=(.) ]\s*[^\W\d_]\D*)?", re.I
)


@dataclass(frozen=True, slots=True)
class AnswerColumn:
    """An `AnswerColumn` is one column of answers to one question.

    Its judge, set or system is in `names` if the header gives it, and otherwise in the columns in `cells`.
    """

    name: str
    question: str
    names: Mapping[str, str]
    cells: Roles


class LackingError(Exception):
    """The table lacks a column for some roles, which `args` lists."""


@lru_cache(maxsize=4096)
def grade_in(text: str, labels: tuple[str, ...]) -> float | str | None:
    """Read a cell as one of the labels, or else as a number. A label comes first, even if it is “None”."""
    if exact := [label for label in labels if label.casefold() == text.casefold()]:
        return exact[0]
    for level, label in enumerate(labels if any(map(str.isalpha, text)) else (), 1):
        if plain_name(text) in map(plain_name, (label, f"{level} {label}", f"{label} {level}")):
            return label
    match = NUMBER.fullmatch(text.replace("−", "-"))
    return float(match[1].replace(",", ".")) if match else None


class JudgedColumns(Columns):
    """`JudgedColumns` works out the role of each column in a table of judgements with this `layout`."""

    def __init__(self, where: str, samples: Samples, mapping: Roles, labels: Labels, layout: Layout) -> None:
        given = {role: names for role, names in mapping.items() if role not in usual.GRADE_SETTINGS}
        super().__init__(where, samples, given)
        self.mapping, self.labels, self.layout = mapping, labels, layout
        self.is_wide = not {"pattern", *WIDE_ROLES}.isdisjoint(mapping)
        claimed = {name for names in self.roles.values() for name in names}
        given = {**self._roles_in_layout(given), **given}
        are_ends_alone = "worst" in given and given.keys().isdisjoint({"system", "systems"})
        if are_ends_alone and "winner" in given:
            given["best"] = given.pop("winner")
        self.is_choice = not given.keys().isdisjoint(CHOICE_ROLES)
        # The columns of the slots on a row go under their stem, until they have their roles.
        self.slots = {} if self.is_wide or self.is_choice else _slots(samples)
        self.slots = {} if any(claimed & {*names} for names in self.slots.values()) else self.slots
        stems = {name: stem for stem, names in self.slots.items() for name in names}
        self.names = list(dict.fromkeys(stems.get(name, name) for name in samples))
        self.roles = assign(self.names, {}, given)
        self._add_usual_roles({*given, *map(WIDE_ROLES.get, given), *["system"] * are_ends_alone})

    def remapped(self, added: Roles) -> "JudgedColumns":
        return JudgedColumns(self.where, self.samples, {**self.mapping, **added}, self.labels, self.layout)

    @property
    def has_judges(self) -> bool:
        return not {"judge", "judges", "pattern"}.isdisjoint({*self.roles, *self.mapping})

    def mapped_columns(self) -> Roles:
        """Return the part of the mapping that names columns, and not words, questions or systems."""
        names_questions = self.is_wide or "criterion" in self.roles
        others = [*usual.GRADE_SETTINGS, *["questions"] * names_questions, *["systems"] * self.is_choice]
        return {role: names for role, names in self.mapping.items() if role not in others}

    def _roles_in_layout(self, given: Roles) -> Roles:
        """Find the layout's roles or, where the mapping gives one half of a choice, the usual other half."""
        needs = dict(self.layout.needs)
        if "worst" in needs:
            needs = {"system": SIDES, **needs} if self._has_ends() else {}
        if not given.keys().isdisjoint(CHOICE_ROLES):
            ends = ["worst"] if "winner" in given else ["best", "worst"]
            needs = {role: needs[role] for role in ends if role in needs}
            needs |= {} if "systems" in given else {"system": SIDES}
        elif self.is_wide or GRADE in given:
            needs = {}
        elif self.roles.get("system", [])[1:] and "questions" not in given:
            needs = {"winner": ("winner",), **needs}
        # A column of winners may be asked for as the question.
        names = [*self.free(), *self.roles.get("questions", ())]
        return assign(names, {role: needs[role] for role in needs if role not in given}, {})

    def _has_ends(self) -> bool:
        """Tell whether columns such as “chosen” and “rejected” name systems.

        They may instead be ticks or remarks about the row's only system.
        """
        roles = assign(self.names, {"system": usual.USUAL_NAMES["system"]}, self.mapping)
        [worst] = assign(self.names, self.layout.needs, {})["worst"]
        words = {*map(plain_name, self.samples[worst])}
        are_ticks = words <= YES | NO and not words <= YES
        is_chosen = not self.mapping.keys().isdisjoint(CHOICE_ROLES)
        return not are_ticks and (is_chosen or len(roles.get("system", ())) != 1)

    def _add_usual_roles(self, taken: set[str | None]) -> None:
        # A column “summary” or “document” may hold the text that was judged, and not its id.
        comments = assign(self.free(), {"comment": usual.USUAL_NAMES["comment"]}, {})
        short = [name for name in self.free() if not self.is_prose(name) or role_of(name, comments)]
        self.add({role: names for role, names in usual.USUAL_NAMES.items() if role not in taken}, short)
        if taken.isdisjoint({"set", "item"}) and self.roles.keys().isdisjoint({"set", "item"}):
            self.add({"set": usual.INPUT_IDS})
        if "criterion" in self.roles and "criterion" not in self.mapping and not self._has_criteria():
            del self.roles["criterion"]
        statuses = [name for each in usual.STATUS_NAMES for name in matching(each, self.free())[:1]]
        # Prodigy's “answer” says whether the judge accepted the task.
        verdicts = [name for name in matching("answer", self.free()) if "accept" in self.values(name)]
        self.roles.setdefault("status", list(dict.fromkeys(statuses + verdicts)))

    def _has_criteria(self) -> bool:
        """Tell whether a column such as “question” says which criterion each row answers.

        It may instead hold the ids of a benchmark's questions, or only one name.
        """
        count = len(self.values(self.roles["criterion"][0]))
        known = [question for question in self.labels if matching(question, self.names)]
        return (
            len(known) < min(count, 2) and count <= MOST_CRITERIA and not self.roles.get("questions", [])[1:]
        )

    def columns_of(self, role: str) -> list[str]:
        return [column for name in self.roles.get(role, ()) for column in self.slots.get(name, [name])]

    def values(self, name: str) -> list[str]:
        return [value for values in map(super().values, self.slots.get(name, [name])) for value in values]

    def is_prose(self, name: str) -> bool:
        return sum(map(is_prose, values := self.values(name))) > len(values) / 2

    def candidates(self) -> list[str]:
        """List the free columns that nothing rules out as answers."""
        # In nested JSON, a judge's grades stand in the same list as the judge.
        judge = self.roles.get("judge", [""])[0].rpartition(".")[0]
        prefix = f"{judge}." if f"{judge}.{NUMBER_IN_LIST}" in self.samples else ""
        names = [name for name in self.free() if name.startswith(prefix) and self.values(name)]
        return [name for name in names if not usual.is_bookkeeping(name) and not self.is_prose(name)]

    def could_be_grades(self, name: str) -> bool:
        """Tell whether half of a column's values or more are grades, so that one slip does not hide it."""
        labels, values = tuple(self.mapping.get("levels") or self.labels[GRADE]), self.values(name)
        return sum(grade_in(value, labels) is not None for value in values) >= len(values) / 2

    def answers(self) -> list[AnswerColumn]:
        """List the columns of answers, the primary question's first, or raise `LackingError`."""
        for role in usual.NAMING_ROLES:
            for name in self.mapping.get(role, ()):
                if "*" not in name and (alike := matching(name, self.names))[1:]:
                    raise self.error(f"{quoted(name)} could be any of {named(alike)}. Give its whole name.")
        self.check_at_most_one("criterion", "best", "worst")
        if self.is_choice:
            answers = self._choices()
        else:
            answers = self._wide_answers() if self.is_wide else self._answers_by_question()
        given = {*self.roles, *(role for column in answers for role in column.names)}
        if self.is_choice and ("systems" in self.mapping or {"best", "worst"} <= given):
            given.add("system")
        needed = ["system", "set"] if self.is_choice or "item" not in given else []
        if lacking := [role for role in needed if role not in given] + [GRADE] * (not answers):
            raise LackingError(*lacking)
        return answers

    def _cells(self, slot: int = 0, slots: int = 1) -> dict[str, list[str]]:
        """Return each role's columns for one slot. Columns that do not differ by slot make up one name."""
        cells = {role: self.columns_of(role) for role in ID_ROLES if role in self.roles}
        for role, names in cells.items():
            is_by_slot = role in ("system", "judge") or len({stem_and_slot(name)[0] for name in names}) == 1
            if names[1:] and is_by_slot and slots % len(names) == 0:
                cells[role] = [names[slot * len(names) // slots]]
            elif names[1:] and is_by_slot:
                raise self.error(
                    f"{named(names)} are each a “{role}”, so each needs its own column of grades, in the "
                    "same order, or else there must be a “winner”."
                )
        return cells

    def _choices(self) -> list[AnswerColumn]:
        sides = self.mapping.get("systems") or self.columns_of("system")
        if sides and len(sides) != 2:
            raise self.error(f"a choice is between two systems, and {named(sides)} cannot be those two.")
        if unfit := {"item", GRADE, "judges", "items"} & self.mapping.keys():
            raise self.error(f"choices between two have no “{min(unfit)}”.")
        if "systems" not in self.mapping and any(map(self.is_prose, sides)):
            raise self.error(f"{named(sides)} hold texts, not names. Give them the role “systems” instead.")
        if worse := [
            name for name in self.columns_of("winner") if re.search("worse|worst|loser|rejected", name, re.I)
        ]:
            raise self.error(f"{named(worse)} seems to name the worse of the two. Give it the role “worst”.")
        if not sides:
            self._check_winners_are_named()
        self.roles.pop("item", None)
        systems = {"system": self.roles.pop("system")} if "system" in self.roles else {}
        cells = self._cells()
        self.roles |= systems
        chosen = self.roles.get("winner") or self.roles.get("best") or self.roles.get("worst", [])
        return [
            AnswerColumn(name, key, {}, cells) for name, key in zip(chosen, self._keys(chosen), strict=True)
        ]

    def _check_winners_are_named(self) -> None:
        """Refuse a table with no columns for the two systems, unless each winner is a system's name.

        Such a table cannot have ties either.
        """
        best, ends = self.columns_of("best"), [*self.columns_of("best"), *self.columns_of("worst")]
        picked = {value for name in ends for value in self.values(name)}
        winners = [plain_name(value) for name in best for value in self.values(name)]
        if any(map(self.is_prose, ends)):
            raise self.error(
                f"{named(ends)} hold texts. A report compares systems, so give the roles “best” and “worst” "
                "to columns that name the systems which wrote them."
            )
        are_sides = winners and all(any(s.fullmatch(each) for s in (*SIDE_WORDS, MARK)) for each in winners)
        if are_sides and "best" not in self.mapping:
            raise self.error(
                f"{named(best)} holds sides, and no column names the system on each. Give those columns the "
                f"role “system”. If {named(sorted(picked))} are the systems themselves, give {named(best)} "
                "the role “best”."
            )
        shown = [name for name in self.free() if name != usual.ROW_COLUMN and picked & {*self.values(name)}]
        if shown[2:]:
            raise self.error(f"{named(shown)} name systems too. Give them the role “system”, or “ignore”.")
        if any(map(TIE.fullmatch, [*winners, *map(plain_name, self.free())])):
            raise self.error("ties need a column for each of the two systems, with the role “system”.")

    def _answers_by_question(self) -> list[AnswerColumn]:
        renamed = sorted(
            (role for role in self.roles if role not in GRADE_ROLES or role == GRADE), key=GRADE.__ne__
        )
        asked = {role: self.columns_of(role) for role in renamed}
        if "questions" not in (self.roles if "criterion" in self.roles else self.mapping):
            self.roles["questions"] = self._usual_questions(renamed)
        names = self.roles.get("questions", [])
        slots = max(len(self.columns_of(role)) for role in ("system", "judge"))
        if slots > 1 and not self.slots:
            stems = [stem_and_slot(name)[0] for name in names]
            stems = stems if len(set(stems)) * slots == len(names) else stems[:1] * len(names)
            for key, name in zip(map(last_part, stems), names, strict=True):
                asked.setdefault(key, []).append(name)
        else:
            asked |= {
                key: self.slots.get(name, [name]) for key, name in zip(self._keys(names), names, strict=True)
            }
        for names in asked.values():
            if names[1:] and len(names) != slots:
                raise self.error(
                    f"{named(names)} need a “system” or a “judge” each. "
                    "If they are several questions, give them the role “questions”."
                )
        return [
            AnswerColumn(name, question, {}, self._cells(slot, len(names)))
            for question, names in asked.items()
            for slot, name in enumerate(names)
        ]

    def _usual_questions(self, renamed: list[str]) -> list[str]:
        """Find the columns that are named after the usual questions, or else the only one that is left."""
        wanted = {key: [key] for key in self.labels if key not in renamed}
        known = [
            names[0]
            for names in assign([each for each in self.free() if self.values(each)], wanted, {}).values()
        ]
        others = [name for name in self.candidates() if name not in known]
        numbers = list(filter(self.could_be_grades, others))
        if renamed or matching(GRADE, known) or (known and not numbers):
            return known
        if known:
            return []
        by_name = list(filter(usual.names_an_answer, others))
        if "criterion" in self.roles or (by_name == numbers and len(by_name) == 1):
            return by_name
        return [] if others[1:] else others

    def _keys(self, names: list[str]) -> list[str]:
        """Name each column's question. Columns that would be taken for one question keep their own names."""
        asked = (*self.labels, *self.mapping.get("questions", ()))
        spelt = [each for each in asked if "*" not in each and not each.isdecimal()]
        keys = [
            name
            if name in spelt
            else next((each for each in spelt if matching(each, [name])), last_part(name))
            for name in names
        ]
        return [key if keys.count(key) == 1 else name for name, key in zip(names, keys, strict=True)]

    def _wide_answers(self) -> list[AnswerColumn]:
        wide = [role for role in WIDE_ROLES if role in self.mapping]
        if wide[1:] or GRADE in self.mapping:
            raise self.error(
                f"columns of grades cannot be both “{[*wide, 'pattern'][0]}” and “{[*wide[1:], GRADE][0]}”."
            )
        names = self.columns_of(wide[0]) if wide else []
        if "pattern" in self.mapping:
            self.check_at_most_one("pattern")
            if not (regex := pattern_of(pattern := self.mapping["pattern"][0])):
                raise self.error(f"a pattern is such as {{set}}_{{system}}, not {quoted(pattern)}.")
            matches = {name: regex.fullmatch(name) for name in names or self.candidates()}
            if (unfit := [name for name in names if not matches[name]]) or not any(matches.values()):
                subject = f"{named(unfit)} are not" if unfit else "no column is"
                raise self.error(f"{subject} named like {quoted(pattern)}.")
            about = {name: match.groupdict() for name, match in matches.items() if match}
            self.roles[wide[0] if wide else "items"] = list(about)
        else:
            parts = sets_and_systems(names) if wide == ["items"] else []
            about = dict(zip(names, parts or [{WIDE_ROLES[wide[0]]: name} for name in names], strict=True))
        if not any("question" in each for each in about.values()):
            self.check_at_most_one("questions")
        question, cells = self.mapping.get("questions", [GRADE])[0], self._cells()
        return [
            AnswerColumn(name, each.pop("question", question), each, cells) for name, each in about.items()
        ]


def _slots(samples: Mapping[str, object]) -> dict[str, list[str]]:
    """Group the columns that recur for each system or judge on a row, by the stem of their names.

    Where “system1” and “system2” name systems, “score1” and “score2” are their grades.
    """
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for name in samples:
        stem, slot = stem_and_slot(name)
        if slot and stem not in samples:
            families[stem][slot] = name
    leaders = assign(families, {role: usual.USUAL_NAMES[role] for role in ("system", "judge")}, {})
    marks = list(families[leaders.get("system", leaders.get("judge", [""]))[0]]) if leaders else []
    slots = {}
    for stem, family in families.items():
        # “set1” may cover the slots 11, 12 and 13.
        covering = [family.get(mark) or family.get(mark[:-1], "") for mark in marks]
        if marks[1:] and {*covering} == {*family.values()}:
            slots[stem] = covering
    roles = assign(slots, {**usual.USUAL_NAMES, IGNORE: usual.INPUT_IDS}, {})
    return slots if any(not role_of(stem, roles) and not usual.is_bookkeeping(stem) for stem in slots) else {}
