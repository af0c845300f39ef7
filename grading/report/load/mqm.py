"""Read MQM files as WMT publishes them: a row for each error, with <v> and </v> around its words."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grading.questions.base import number_in
from grading.questions.marks import MOST_MARKS, Mark, Marks
from grading.questions.marks.ready import MINOR_PUNCTUATION, NON_TRANSLATION
from grading.report.load.exports import JudgedTable
from ordering.corpus import InputError, OfferedChoice, QuestionError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File, Place, readable
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.grades import GradeRow
from ordering.formats.tabular.grids import Grid
from ordering.formats.tabular.mapping import IGNORE, Field, MappingError, Roles
from ordering.formats.tabular.records import Spellings, checked_id
from ordering.output.phrases import counted
from ordering.significance import FEWEST_SETS

KEY = "errors"
NEEDED = {"system", "rater", "target", "category", "severity"}
SEGMENT_COLUMNS = ("seg_id", "globalsegid", "docsegid", "doc_id")
WEIGHTS = {"neutral": 0, "minor": 1, "major": 5}
NO_ERROR = "no-error"
MOST_CATEGORIES = 200
TAG = re.compile("</?v>")
MARKED = re.compile("<v>(.*?)(?:</v>|$)", re.DOTALL)
SEGMENTS_AS_SETS = (
    "Segments serve as the sets here. Those of one document are not independent, so the intervals and tests "
    "hold for these documents, and may be too sure of others."
)


class ErrorRow(NamedTuple):
    where: str
    cells: Mapping[str, str]


def is_mqm(header: Sequence[str]) -> bool:
    names = {name.strip().casefold() for name in header}
    return names >= NEEDED and not names.isdisjoint(SEGMENT_COLUMNS)


def unquoted_grid(file: File) -> Grid | None:
    """Read the file if it is as WMT writes it, with tabs between its cells and quotation marks as text."""
    header = readable(file.head()).partition("\n")[0].strip().split("\t")
    if not is_mqm(header):
        return None
    lines = [
        (file.line(number), line.rstrip("\r\n").split("\t")) for number, line in enumerate(file.lines(), 1)
    ]
    filled = [(where, cells) for where, cells in lines[1:] if any(map(str.strip, cells))]
    rows = [(where, cells + [""] * (len(header) - len(cells))) for where, cells in filled]
    # A program that saved it again has put quotes around cells, and doubled those inside.
    is_quoted = any(re.fullmatch(r'"[^"]*+""(?:[^"]|"")*+"', cell) for _, cells in rows for cell in cells)
    is_whole = all(len(header) - 1 <= len(cells) <= len(header) for _, cells in filled)
    return Grid(Place(file.name, file.line(1)), header, rows) if is_whole and not is_quoted else None


def read_mqm(table: JudgedTable, grids: list[Grid], mapping: Roles) -> bool:
    """Fill the table with each rater's marks on each segment, if the one table given is an MQM file."""
    if not any(is_mqm(grid.header) for grid in grids):
        return False
    if grids[1:]:
        raise InputError(f"{table.name} holds an MQM file and other tables. Give one MQM file at a time.")
    names = [name.strip().casefold() for name in grids[0].header]
    columns = _columns(table, names, mapping)
    roles = {columns["summary"]: "summary", columns["set"]: "set"}
    table.fields = [
        Field(name, roles.get(plain, ""))
        for name, plain in zip(grids[0].header, names, strict=True)
        if plain in roles or plain not in {*NEEDED, "comment"}
    ]
    answers: defaultdict[tuple[str, ...], list[ErrorRow]] = defaultdict(list)
    for where, cells in grids[0].rows:
        row = dict(zip(names, cells, strict=True))
        key = [row[name] for name in ("rater", columns["set"], columns["summary"], "system")]
        if not all(map(str.strip, key)):
            raise InputError(f"{where}: a row needs its rater, its system and its segment.")
        limits.check(where, len(row["target"]), limits.DOCUMENT_CHARACTERS, "characters in a text")
        answers[tuple(checked_id(where, name.strip()) for name in key)].append(ErrorRow(where, row))
        table.size += 1
    systems, raters = Spellings(), Spellings()
    for (rater, *_, system), rows in answers.items():
        systems.check(rows[0].where, "the system", system)
        raters.check(rows[0].where, "the rater", rater)
    if not answers:
        raise InputError(f"{table.name}: the table is empty.")
    _add_answers(table, answers, is_by_segment=columns["set"] == columns["summary"])
    errors = [row for rows in answers.values() for row in rows if _is_an_error(row)]
    table.declared[KEY], table.questions = _question(errors, mapping.get("levels", ())), [KEY]
    table.is_export, table.read_as, table.continued = True, "MQM errors", table.size - len(answers)
    table.part_noun = "segment"
    if columns["set"] in SEGMENT_COLUMNS:
        table.warnings.append(SEGMENTS_AS_SETS)
    elif (documents := len({key[1] for key in answers})) < FEWEST_SETS:
        segment = columns["summary"]
        weights = {role: names for role, names in mapping.items() if role == "levels"}
        as_sets = {"mapping": {**weights, "set": [segment]}}
        table.offer = QuestionError(
            f"The file has {counted(documents, 'document')}, too few for a verdict. Its segments can serve "
            "as the sets.",
            [OfferedChoice(label="Use the segments as sets", option=f"--set {segment}", arguments=as_sets)],
            advice=f"For that, give “{segment}” the role “set”, as with --set {segment}.",
        )
    return True


def _columns(table: JudgedTable, names: list[str], mapping: Roles) -> dict[str, str]:
    """Choose the columns that name a set and a segment within it."""
    segment = next(name for name in SEGMENT_COLUMNS if name in names)
    ignored = {name.casefold() for name in mapping.get(IGNORE, ())}
    columns = {"set": "doc" if "doc" in {*names} - ignored else segment, "summary": segment}
    for role, given in mapping.items():
        if role == "set" and given[0].casefold() in names:
            columns[role] = given[0].casefold()
        elif (role, given[0].casefold()) == ("summary", segment) or (role == IGNORE and not ignored & NEEDED):
            continue
        elif role != "levels":
            raise MappingError(
                f"{table.name} is an MQM file. It can be told which of its columns is the “set”, "
                f"and the weights of its severities as “levels”, but not {role}={given[0]}.",
                {},
            )
    return columns


def _add_answers(
    table: JudgedTable, answers: Mapping[tuple[str, ...], list[ErrorRow]], *, is_by_segment: bool
) -> None:
    answered = []
    for number, ((judge, set_key, segment, system), rows) in enumerate(answers.items()):
        if len({row.cells.get("doc") for row in rows}) > 1:
            raise InputError(
                f"{rows[-1].where}: two documents have a segment {quoted(segment)}, so it cannot be the set."
            )
        names = set_key, "" if is_by_segment else segment, system
        text = table.texts.setdefault(names, max((TAG.sub("", row.cells["target"]) for row in rows), key=len))
        marks = [_mark(row, text) for row in rows if _is_an_error(row)]
        if len(marks) > MOST_MARKS:
            raise InputError(f"{rows[-1].where}: one answer can have {MOST_MARKS} marks at most.")
        comment = "\n".join(filter(None, dict.fromkeys(row.cells.get("comment", "").strip() for row in rows)))
        grades = {KEY: json.dumps(marks)}
        answered.append(GradeRow(rows[0].where, judge, *names, "", grades, comment=comment, row=number))
    table.rows = answered


def _is_an_error(row: ErrorRow) -> bool:
    return NO_ERROR not in (row.cells[name].strip().casefold() for name in ("category", "severity"))


def _mark(row: ErrorRow, text: str) -> Mark:
    """Make a row's mark. An omission's words are in the source, so it has no place in the text."""
    start = end = None
    if (tagged := MARKED.search(row.cells["target"])) and tagged[1]:
        # Rows about one text can differ in its spaces.
        words, near = tagged[1], tagged.start()
        around = text.rfind(words, 0, near + len(words)), text.find(words, near)
        places = (place for place in around if place >= 0)
        start = min(places, key=lambda place: abs(place - near), default=None)
        end = None if start is None else start + len(words)
    category, severity = row.cells["category"].strip(), row.cells["severity"].strip().casefold()
    return Mark(start=start, end=end, category=checked_id(row.where, category), severity=severity)


def _question(errors: list[ErrorRow], levels: Sequence[str]) -> Marks:
    """Declare the file's categories, with the published weights unless the user gives others."""
    given = {
        name.strip().casefold(): number_in(weight)
        for name, _, weight in (each.rpartition("=") for each in levels)
    }
    weights = WEIGHTS | {name: weight for name, weight in given.items() if weight is not None}
    used = {"minor", "major"}
    for row in errors:
        used.add(severity := row.cells["severity"].strip().casefold())
        if not row.cells["category"].strip() or not severity:
            raise InputError(
                f"{row.where}: an error needs a category and a severity. A text with none has “No-error”."
            )
        if severity not in weights:
            raise QuestionError(
                f"{row.where}: MQM's published weights have none for the severity {quoted(severity)}.",
                advice=f"Give it one, as in --map levels={severity}=10.",
                argument=f"mapping={{'levels': '{severity}=10'}}",
            )
    if (
        None in given.values()
        or not given.keys() <= used
        or min(weights.values()) < 0
        or not weights["major"]
    ):
        raise InputError("An MQM file's “levels” are weights for its own severities, such as critical=10.")
    categories = sorted({row.cells["category"].strip() for row in errors}) or ["Other"]
    if len(categories) > MOST_CATEGORIES:
        raise InputError(f"An MQM file can have {MOST_CATEGORIES} categories at most.")
    others: dict[str, dict[str, float]] = {}
    for category in categories:
        if category.casefold().startswith("non-translation"):
            others[category] = dict.fromkeys(("minor", "major"), NON_TRANSLATION)
        elif category.casefold() == "fluency/punctuation":
            others[category] = {"minor": MINOR_PUNCTUATION}
    severities = {name: weights[name] for name in used}
    return Marks.declared(
        {"key": KEY, "label": "MQM", "marks": categories, "severities": severities, "weights": others}
    )
