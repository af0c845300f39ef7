"""Which column of a table of grades is what."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.column_names import compound_names, pattern_of, sets_and_systems
from ordering.formats.tabular.fields import SET, SUMMARY, is_prose
from ordering.formats.tabular.grids import NUMBER_IN_LIST
from ordering.formats.tabular.mapping import (
    IGNORE,
    Field,
    MappingError,
    Roles,
    assign,
    last_part,
    matching,
    named,
    role_of,
)
from ordering.formats.tabular.records import plain_name

Labels = Mapping[str, Sequence[str]]  # the questions that need no naming, each with its levels' labels

GRADE = "grade"
MOST_CRITERIA = 20
FILE_COLUMN = "file or sheet"
GRADE_ROLES = {
    "judge": "The judge",
    "set": "The set",
    "summary": "The summary",
    "system": "The system",
    "item": "The item, in place of set and system",
    GRADE: "The overall grade",
    "questions": "Answers to a question of its own",
    "judges": "One judge’s grades",
    "systems": "One system’s grades",
    "items": "One item’s grades",
    "criterion": "The question that the row answers",
    "status": "Whether the work was accepted",
    IGNORE: "Not used",
    "pattern": "How the names of the columns of grades are built, such as {set}_{system}",
    "levels": "The words that stand for the grades, lowest first",
}
GRADE_SETTINGS = ("pattern", "levels")  # these take no column's name
WIDE_ROLES = {"judges": "judge", "systems": "system", "items": "item"}
JUDGE_WORDS = ("judge", "rater", "annotator", "evaluator", "participant", "worker", "coder", "assessor")
USUAL_NAMES = {
    "judge": (
        *JUDGE_WORDS,
        *(f"{word} id" for word in JUDGE_WORDS),
        *("prolific pid", "completed by", "user id", "username", "user", "response id", "respondent id"),
    ),
    "set": (*SET, "document", "document id", "doc id", "doc", "article id"),
    "summary": SUMMARY,
    "system": ("system", "system id", "peer", "model", "model id", "system name", "method"),
    "item": ("item", "item id", "instance id"),
    "criterion": ("criterion", "question", "dimension", "aspect", "from name"),
}
STATUS_NAMES = (
    *("status", "assignment status", "finished", "distribution channel"),
    *("reject", "rejected", "was cancelled"),
)
EXPORT_NAMES = ("systems", "control", "simulated", "repeat", "judge kind")
USUAL_QUESTIONS = {"score", "rating", "overall", "rank", "value", "choices", "answer", "judgment", "label"}
NEVER_GRADES = re.compile(
    r"(?:^|[\W_])(?:id|ms|seconds|secs|time|duration|date|position|revision|index|progress|age|length|words"
    rf"|reward|block|order|shown|flagged|skipped|unnamed|latitude|longitude|{NUMBER_IN_LIST})(?:$|[\W_])"
    r"|^(?:mean|average|avg|median|total|sum|sd|std)$|recaptcha|inseconds$|^(?:max|lifetime|last\d|auto)",
    re.I,
)
NUMBER = re.compile(
    r"([-+]?(?:\d{1,9}(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d\d?)?)(?: ?%|\s*[-–:=(.) ]\s*[^\W\d_]\D*)?", re.I
)


@dataclass(frozen=True, slots=True)
class GradeColumn:
    """`names` has what the column's name says of its grades, such as their judge."""

    name: str
    question: str
    names: Mapping[str, str]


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


class Layout:
    """`samples` has some of each column's distinct values, without the missing ones."""

    def __init__(
        self, where: str, samples: Mapping[str, Sequence[str]], mapping: Roles, labels: Labels
    ) -> None:
        self.where, self.samples, self.mapping, self.labels = where, samples, mapping, labels
        columns = {role: names for role, names in mapping.items() if role not in GRADE_SETTINGS}
        self.roles = assign(samples, {}, columns)
        # A column “summary” or “document” may hold the text that was judged, and not its id.
        texts = [name for each in ("summary", "document", "doc") for name in matching(each, samples)]
        short = [name for name in self._free() if name not in texts or not _are_prose(samples[name])]
        given = {*self.roles, *(WIDE_ROLES.get(role) for role in self.roles)}
        self.roles |= assign(
            short, {role: USUAL_NAMES[role] for role in USUAL_NAMES if role not in given}, {}
        )
        if "criterion" in self.roles and "criterion" not in mapping and not self._has_criteria():
            del self.roles["criterion"]
        statuses = [name for each in STATUS_NAMES for name in matching(each, self._free())[:1]]
        verdicts = [
            name for name in self._free() if {"accept"} <= {*samples[name]} <= {"accept", "reject", "ignore"}
        ]
        self.roles.setdefault("status", list(dict.fromkeys(statuses + verdicts)))
        self.export = assign(self._free(), {name: [name] for name in EXPORT_NAMES}, {})

    def fields(self) -> list[Field]:
        roles = {**self.roles, "export": [name for names in self.export.values() for name in names]}
        return [
            Field(name, role_of(name, roles), storable(", ".join(values[:3])[:100]))
            for name, values in self.samples.items()
        ]

    def grade_columns(self) -> list[GradeColumn]:
        """The primary question's come first."""
        is_wide = "pattern" in self.mapping or not self.roles.keys().isdisjoint(WIDE_ROLES)
        columns = self._wide_columns() if is_wide else self._question_columns()
        given = {*self.roles, *(role for column in columns for role in column.names)}
        if is_wide and "items" in self.roles:
            given.add("judge")  # each row is one
        if lacking := _lacking(given):
            raise self._lacks(lacking, is_wide)
        return columns

    def _has_criteria(self) -> bool:
        """A column “question” may instead hold the ids of a benchmark's questions, or only one name."""
        count = len(self.samples[self.roles["criterion"][0]])
        known = [question for question in self.labels if matching(question, self.samples)]
        return (
            len(known) < min(count, 2) and count <= MOST_CRITERIA and len(self.roles.get("questions", ())) < 2
        )

    def _free(self) -> list[str]:
        return [name for name in self.samples if name and not role_of(name, self.roles)]

    def _candidates(self) -> list[str]:
        """The free columns that could hold grades."""
        labels = tuple(self.mapping.get("levels") or self.labels.get(GRADE, ()))
        # In nested JSON, a judge's grades stand in the same list as the judge.
        judge = self.roles.get("judge", [""])[0].rpartition(".")[0]
        prefix = f"{judge}." if f"{judge}.{NUMBER_IN_LIST}" in self.samples else ""
        return [
            name
            for name in self._free()
            if name.startswith(prefix)
            and not role_of(name, self.export)
            and not NEVER_GRADES.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", last_part(name)))
            and name != FILE_COLUMN
            and _look_like_grades(self.samples[name], labels)
        ]

    def _question_columns(self) -> list[GradeColumn]:
        mapped = [role for role in self.roles if role not in GRADE_ROLES or role == GRADE]
        columns = [GradeColumn(self.roles[role][0], role, {}) for role in sorted(mapped, key=GRADE.__ne__)]
        if "questions" in (self.roles if "criterion" in self.roles else self.mapping):
            return columns + self._asked(self.roles.get("questions", []))
        usual = {question: [question] for question in self.labels if question not in mapped}
        known = assign([name for name in self._free() if self.samples[name]], usual, {})
        columns += [GradeColumn(names[0], question, {}) for question, names in known.items()]
        columns.sort(key=lambda column: column.question != GRADE)
        self.roles |= {GRADE: known.pop(GRADE)} if GRADE in known else {}
        self.roles["questions"] = [names[0] for names in known.values()]
        others = self._candidates()
        if mapped or GRADE in self.roles or (columns and not others) or _lacking(self.roles):
            return columns
        if "criterion" in self.roles:
            others = [name for name in others if _is_usual(name)] or others
        if others and not columns and (len(others) == 1 or "criterion" in self.roles):
            self.roles["questions"] = [
                name for name in self.samples if name in others + self.roles["questions"]
            ]
            return self._asked(self.roles["questions"])
        raise self._unclear_questions(others)

    def _asked(self, names: list[str]) -> list[GradeColumn]:
        """Name each column's question. Columns that would be taken for one question keep their own names."""
        spelt = [each for each in (*self.labels, *self.mapping.get("questions", ())) if "*" not in each]
        keys = [
            name
            if name in spelt
            else next((each for each in spelt if matching(each, [name])), last_part(name))
            for name in names
        ]
        return [
            GradeColumn(name, key if keys.count(key) == 1 else name, {})
            for name, key in zip(names, keys, strict=True)
        ]

    def _unclear_questions(self, others: list[str]) -> MappingError:
        if not others:
            cause = f"no column holds grades as numbers. The table has {named(self.samples)}."
            return MappingError(f"{self.where}: {cause}", {}, self.fields(), GRADE)
        others = sorted(others, key=lambda name: not _is_usual(name))
        if self.roles["questions"] and len(others) == 1:
            cause = f"there is no column “grade”, but {quoted(others[0])} may hold the overall grade."
            return self._proposing(cause, {GRADE: others})
        cause = (
            f"there is no column “grade”. {named(others)} may hold answers to questions, and systems "
            "would be ranked on the first."
        )
        return self._proposing(cause, {"questions": others + self.roles["questions"]})

    def _wide_columns(self) -> list[GradeColumn]:
        question = self.mapping.get("questions", [GRADE])[0]
        if "pattern" in self.mapping:
            return self._patterned_columns(self.mapping["pattern"][0], question)
        wide = [role for role in WIDE_ROLES if role in self.roles]
        if len(wide) > 1:
            raise MappingError(
                f"{self.where}: columns cannot stand for both {wide[0]} and {wide[1]}.", {}, self.fields()
            )
        names = self.roles[wide[0]]
        parts = sets_and_systems(names) if wide == ["items"] else None
        parts = parts or [{WIDE_ROLES[wide[0]]: name} for name in names]
        return [GradeColumn(name, question, each) for name, each in zip(names, parts, strict=True)]

    def _patterned_columns(self, pattern: str, question: str) -> list[GradeColumn]:
        if not (regex := pattern_of(pattern)):
            cause = f"A pattern is such as {{set}}_{{system}}, not {quoted(pattern)}."
            raise MappingError(cause, {}, self.fields())
        chosen = [name for role in WIDE_ROLES for name in self.roles.pop(role, [])]
        columns = []
        for name in chosen or self._candidates():
            if match := regex.fullmatch(name):
                names = match.groupdict()
                columns.append(GradeColumn(name, names.pop("question", question), names))
        if not columns:
            raise MappingError(
                f"{self.where}: no column of grades has a name like {quoted(pattern)}.", {}, self.fields()
            )
        role = next((wide for wide in ("judge", "system") if [*regex.groupindex] == [wide]), "item") + "s"
        self.roles[role] = [column.name for column in columns]
        return columns

    def _lacks(self, lacking: list[str], is_wide: bool) -> MappingError:
        cause = f"no column names the {' or the '.join(lacking)}."
        has_question = self.roles.get(GRADE) or self.roles.get("questions")
        others = self._candidates()
        proposal: dict[str, list[str]] = {}
        wide = "items" if "set" in lacking and "system" in lacking else f"{lacking[0]}s"
        if len(others) > 1 and not has_question and not is_wide and wide in WIDE_ROLES:
            is_nested = any(name.endswith(f".{NUMBER_IN_LIST}") for name in self.samples)
            if not is_nested and not (wide == "judges" and FILE_COLUMN in self.samples):
                proposal[wide] = others = compound_names(others) if wide == "items" else others
                cause += f" Each of {named(others)} may hold one {WIDE_ROLES[wide]}’s grades."
                lacking = [] if wide == "items" else lacking[1:]
        free = [name for name in self._free() if name not in proposal.get(wide, ())]
        guesses = self._guesses(lacking, free)
        if {"set", "system"} <= {*lacking} and "system" not in guesses:
            by_item = [*{*lacking} - {"set", "system"}, "item"]
            if len(found := self._guesses(by_item, free)) == len(by_item):
                lacking, guesses = by_item, found
        if len(guesses) < len(lacking):
            cause += f" The table has {named(self.samples)}."
            role = next(role for role in lacking if role not in guesses)
            return MappingError(f"{self.where}: {cause}", {}, self.fields(), role)
        cause += "".join(f" {quoted(name)} may name the {role}." for role, (name,) in guesses.items())
        try:
            Layout(
                self.where, self.samples, {**self.mapping, **proposal, **guesses}, self.labels
            ).grade_columns()
        except MappingError as further:
            proposal |= further.proposal
        return self._proposing(cause, proposal | guesses)

    def _guesses(self, lacking: list[str], free: list[str]) -> dict[str, list[str]]:
        free = [name for name in free if self.samples[name] and not _are_prose(self.samples[name])]
        hints = {
            "judge": rf"{'|'.join(JUDGE_WORDS)}|user|who|person|subject|^{FILE_COLUMN}$|\.{NUMBER_IN_LIST}$",
            "set": r"set|doc|article|topic|story|source|input|example|sample|segment|(?:^|\.)id$",
            "item": r"^(?:id|hit_?id|task_?id)$",
            "system": r"sys|model|method|condition|variant|algo|engine",
        }
        guesses = {}
        for role in lacking:
            if name := next((name for name in free if re.search(hints[role], name, re.I)), None):
                guesses[role] = [name]
                free.remove(name)
        return guesses

    def _proposing(self, cause: str, proposal: Roles) -> MappingError:
        return MappingError(f"{self.where}: {cause}", {**self.mapping, **proposal}, self.fields())


def _lacking(given: Iterable[str]) -> list[str]:
    given = set(given)
    return [
        role for role in (["judge"] if "item" in given else ["judge", "system", "set"]) if role not in given
    ]


def _are_prose(values: Sequence[str]) -> bool:
    return sum(map(is_prose, values)) > len(values) / 2


def _is_usual(name: str) -> bool:
    return plain_name(last_part(name)) in USUAL_QUESTIONS


def _look_like_grades(values: Sequence[str], labels: tuple[str, ...]) -> bool:
    """A slip in one cell must not hide a column."""
    grades = [grade for value in values if (grade := grade_in(value, labels)) is not None]
    return sum(isinstance(grade, str) or abs(grade) <= 100 for grade in grades) >= max(len(values) / 2, 1)
