"""A table of grades: a row for each judge and item, a column for each question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ordering.corpus import InputError
from ordering.formats.decoding import storable
from ordering.formats.fields import SET, SUMMARY
from ordering.formats.files import AnyPath, File
from ordering.formats.problems import OnProblem, quoted, reporting, stop
from ordering.formats.records import Record, Spellings, checked_id, is_missing, plain_name
from ordering.formats.tables import listed_in, read_table

NUMBER = r"[-+]?\d{1,9}(?:[.,]\d+)?"
UNUSED_STATUSES = {"surplus", "abandoned", "skipped", "superseded"}
USUAL_NAMES = {
    "judge": (
        "judge",
        "rater",
        "annotator",
        "evaluator",
        "judge id",
        "rater id",
        "annotator id",
        "participant",
        "worker id",
    ),
    "set": SET,
    "summary": SUMMARY,
    "system": ("system", "system id", "peer", "model"),
    "item": ("item", "item id"),
}


@dataclass(frozen=True, slots=True)
class GradeRow:
    """Names that the table does not give are empty. `grades` leaves out the questions left blank."""

    where: str
    judge: str
    set: str
    summary: str
    system: str
    item: str
    grades: Mapping[str, float]
    # A study's own export has these too.
    status: str = "counted"
    control: str = ""
    simulated: bool = False


def read_grades(
    path: AnyPath,
    questions: Mapping[str, Sequence[str]],
    *,
    language: str = "en",
    columns: Mapping[str, str | None] | None = None,
    on_problem: OnProblem = stop,
) -> Iterator[GradeRow]:
    """The rows that have a grade. The caller checks the grades against its scale.

    `questions` maps each column that may hold grades to its labels, which count from 1 (or to none).
    `columns` gives other names for `judge`, `set`, `summary`, `system` and `item`.
    """
    file = File.at(path, language)
    renamed = {role: (name,) for role, name in (columns or {}).items() if name}
    names = USUAL_NAMES | renamed
    # An item stands in for a set and a system.
    needs = [
        names["judge"],
        *((names[role][0], *names["item"], *names[role]) for role in ("set", "system")),
        tuple(questions),
        *(each for role, each in renamed.items() if role != "judge"),
    ]
    seen: dict[tuple[str, ...], GradeRow] = {}
    spellings = Spellings()
    for record in read_table(file, needs, on_problem):
        with reporting(on_problem):
            for row in _rows(record, names, questions):
                for role, name in (("judge", row.judge), ("set", row.set), ("system", row.system)):
                    spellings.check(row.where, role, name)
                key = (row.judge, row.set, row.summary, row.system, row.item, row.status)
                earlier = seen.setdefault(key, row)
                if earlier is row or row.status == "repeat":
                    yield row
                elif earlier.grades != row.grades:
                    raise record.error(
                        f"judge {quoted(row.judge)} graded this item differently at {earlier.where}. "
                        "Keep one row, or add a “summary” column that tells the items apart."
                    )
    if not seen:
        raise InputError(f"{file.name}: the table has no grades that count.")


def _rows(
    record: Record, names: Mapping[str, Sequence[str]], questions: Mapping[str, Sequence[str]]
) -> list[GradeRow]:
    """One for each system that the record names, and none if it has no grade that a report would use."""
    status = record.text("status").lower()
    if status in UNUSED_STATUSES or (status == "excluded" and record.flag("repeat")):
        return []
    grades = {
        question: _grade(record, question, labels)
        for question, labels in questions.items()
        if not is_missing(record.text(question))
    }
    if not grades:
        return []
    required = {"judge", "item"} if record.has(*names["item"]) else {"judge", "set", "system"}
    row = GradeRow(
        where=record.where,
        grades=grades,
        status=status if status in ("excluded", "repeat") else "counted",
        control=record.text("control").lower(),
        simulated=record.flag("simulated"),
        **{
            role: (record.id if role in required else record.optional_id)(*names[role])
            for role in USUAL_NAMES
        },
    )
    systems = None if row.system else listed_in(record.text("systems"), r"\s*[,;\n]\s*")
    if systems:
        return [replace(row, system=checked_id(row.where, storable(str(system)))) for system in systems]
    return [row]


def _grade(record: Record, question: str, labels: Sequence[str]) -> float:
    text = record.text(question)
    if re.fullmatch(NUMBER, text):
        return float(text.replace(",", "."))
    for level, label in enumerate(labels, 1):
        if plain_name(text) in map(plain_name, (label, f"{level} {label}", f"{label} {level}")):
            return float(level)
    expected = f"a number or one of {', '.join(labels)}" if labels else "a number"
    raise record.error(f"{quoted(question)} must be {expected}, not {quoted(text)}.")
