"""Read an upload of grades, for its import and for its preview."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from grading.measures.data import StudyData
from grading.questions import Scale
from grading.questions.ready import COMPARISON, QUESTIONS
from grading.report.load.exports import JudgedTable
from grading.report.load.scales import ALL
from grading.report.load.table import Meaning, has_no_scale, read_into, table_data
from grading.terms import Status
from ordering.corpus import NameTakenError
from ordering.formats.judgments.names import GRADE
from ordering.formats.judgments.sources import name_of
from ordering.formats.tabular.mapping import MappingError, Roles, matching
from ordering.jobs import worker
from ordering.models import KEY_LENGTH, Job, JobPart, JobState
from ordering.store.imports import uploads
from ordering.store.imports.proposals import MappedPreview, previewed
from ordering.store.names import free_name

ROWS_SHOWN = 8
MOST_JUDGES_OFFERED = 500


@dataclass
class GradesPreview(MappedPreview):
    questions: list[dict[str, str]] = field(default_factory=list)
    counts: list[tuple[str, int]] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    judges: list[str] = field(default_factory=list)
    # The table itself says that it holds ranks or choices.
    compares: bool = False
    # The keys of the questions that are answered by marks or options.
    unscaled: list[str] = field(default_factory=list)
    # This says why `choices` are offered for a table that could also be imported as it is.
    offer: str = ""

    @property
    def can_be_imported(self) -> bool:
        return not self.problems and not self.question

    @property
    def needs_a_look(self) -> bool:
        return super().needs_a_look or bool(self.problems)

    def add_table(self, table: JudgedTable) -> None:
        self.notes = table.notes
        if table.offer:
            self.offer, self.choices = table.offer.question, table.offer.choices
        self.questions = [{"key": key, "label": key, "scale": ""} for key in table.questions]
        self.unscaled = [key for key in table.questions if has_no_scale(table, key)]
        self.compares = not table.kind.judges_alone
        # A model usually grades everything, so the busiest judges are the ones to offer.
        self.judges = sorted(
            dict(Counter(row.judge for row in table.rows if row.judge).most_common(MOST_JUDGES_OFFERED))
        )
        self.counts = [
            ("Rows", table.size),
            ("Judges", len({row.judge for row in table.rows} - {""})),
            ("Systems", len({row.system for row in table.rows} - {""})),
            ("Sets", len({row.set or row.item for row in table.rows})),
        ]
        for row in table.rows[:ROWS_SHOWN]:
            worded = {
                key: table.kind.in_words(json.loads(str(row.grades[key])), table.declared[key], 0)
                for key in row.grades.keys() & self.unscaled
            }
            grades = (worded.get(key, row.grades.get(key, "")) for key in table.questions)
            if table.holds == "choices":
                is_first = row.system == next(each for each in table.rows if each.screen == row.screen).system
                grades = (
                    each if each == "" else table.kind.in_words(each, COMPARISON, not is_first)
                    for each in grades
                )
            self.rows.append([row.set or row.item, row.system, row.judge, *map(_as_text, grades)])

    def add_meaning(self, data: StudyData) -> None:
        self.notes = list(filter(None, [data.reading, data.left_out, *data.warnings, *self.notes]))
        for shown, question in zip(self.questions, data.questions.values(), strict=True):
            shown["label"] = question.label
            if isinstance(question, Scale):
                shown["scale"] = f"{question.lowest:g} to {question.highest:g}"


def _as_text(grade: float | str) -> str:
    return grade if isinstance(grade, str) else f"{grade:g}"


def read_data(job: Job) -> tuple[StudyData, set[str]]:
    """Return the data to import, and the keys of the questions for which the better end was given."""
    table, meaning = _read(job, job.args.get("mapping", {}), lambda table: None)
    directed = {key for key in table.questions if key in table.declared or {key, ALL} & {*meaning.better}}
    return table_data(table, meaning), directed


def preview_part(part: JobPart) -> None:
    def read(preview: GradesPreview) -> None:
        def show_columns(table: JudgedTable) -> None:
            preview.fields = list(map(asdict, table.fields))

        table, meaning = _read(part.job, preview.mapping, show_columns)
        preview.add_table(table)
        preview.add_meaning(table_data(table, meaning))

    preview = previewed(GradesPreview, part.job.args.get("mapping", {}), read)
    state = JobState.FAILED if preview.problems else JobState.WAITING
    worker.end_job(part, state, "\n".join(preview.problems), result=asdict(preview))


def _read(job: Job, mapping: Roles, on_end: Callable[[JudgedTable], None]) -> tuple[JudgedTable, Meaning]:
    """Read the upload as the job's arguments say. `on_end` gets the table so far, even after an error."""
    args = job.args
    named = {role: [column] for role, column in args.get("columns", {}).items() if column}
    meaning = Meaning(**{each.name: args[each.name] for each in fields(Meaning) if each.name in args})
    meaning = replace(meaning, mapping={**mapping, **named})
    with uploads.unpacked(job) as paths:
        source = paths[0].parent if paths[1:] else paths[0]
        name = args["name"] or paths[0].stem[:KEY_LENGTH]
        for attempt in (attempts := _attempts(meaning, args)):
            table = JudgedTable(name_of(paths[0]))
            try:
                read_into(table, source, attempt, job.collection.language)
            except MappingError:
                if attempt is attempts[-1]:
                    raise
                continue
            finally:
                on_end(table)
            # A question that has a column of its own is not answered by “grade”.
            if attempt is attempts[-1] or not matching(
                args["question"], [each.name for each in table.fields]
            ):
                break
    if "preview" in args:  # A changed mapping may have taken away what the page had asked about.
        meaning = _narrowed_to_table(meaning, table)
    taken = {each.casefold() for each in job.collection.studies.values_list("name", flat=True)}
    is_a_study = any(
        row.status != Status.MODEL and row.judge not in meaning.model_judges for row in table.rows
    )
    if is_a_study and name.casefold() in taken:
        stem = name[: KEY_LENGTH - 10]
        free = stem + free_name(stem.casefold(), taken).removeprefix(stem.casefold())
        refusal = f"The collection already has a study called {name}. Give these another name."
        raise NameTakenError(refusal, free, name=free)
    table.name, table.questions = name, sorted(table.questions, key=lambda key: key != args.get("primary"))
    return table, meaning


def _attempts(meaning: Meaning, args: Mapping[str, Any]) -> list[Meaning]:
    """List the meanings with which to try reading the table, in turn.

    A `column` that is named answers `question`. If none is named, the column “grade” may answer a ready
    question such as q1.
    """
    column, question = args.get("column") or GRADE, args.get("question") or GRADE
    renamed = replace(meaning, questions=(), mapping={**meaning.mapping, question: [column]})
    if column != GRADE:
        return [renamed]
    return [renamed, meaning] if question != GRADE and question in QUESTIONS else [meaning]


def _narrowed_to_table(meaning: Meaning, table: JudgedTable) -> Meaning:
    keys, judges = (ALL, *table.questions), {row.judge for row in table.rows}
    return replace(
        meaning,
        scale={key: ends for key, ends in meaning.scale.items() if key in keys},
        better={key: end for key, end in meaning.better.items() if key in keys},
        model_judges=[name for name in meaning.model_judges if name in judges],
    )
