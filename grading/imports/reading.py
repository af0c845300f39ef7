"""Reading an upload of grades, for its import and for its preview."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from grading.measures.data import StudyData
from grading.questions import Scale
from grading.questions.ready import QUESTIONS
from grading.report.load.exports import JudgedTable
from grading.report.load.scales import ALL
from grading.report.load.table import Meaning, read_table, table_data
from ordering.corpus import InputError
from ordering.formats.judgments.grade_columns import GRADE
from ordering.formats.tabular.mapping import MappingError, Roles, matching
from ordering.jobs import worker
from ordering.models import KEY_LENGTH, Job, JobPart, JobState
from ordering.store.imports import uploads
from ordering.store.imports.proposals import MappedPreview, previewed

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

    @property
    def can_be_imported(self) -> bool:
        return not self.problems and not self.question

    @property
    def needs_a_look(self) -> bool:
        return super().needs_a_look or bool(self.problems)

    def add_table(self, table: JudgedTable) -> None:
        self.fields = list(map(asdict, table.fields))
        self.notes = table.notes
        self.questions = [{"key": key, "label": key, "scale": ""} for key in table.questions]
        self.compares = not table.kind.judges_alone
        # A model usually grades everything, so the busiest judges are the ones to offer.
        self.judges = sorted(dict(Counter(row.judge for row in table.rows).most_common(MOST_JUDGES_OFFERED)))
        self.counts = [
            ("Grades", len(table.rows)),
            ("Judges", len({row.judge for row in table.rows})),
            ("Systems", len({row.system for row in table.rows} - {""})),
            ("Sets", len({row.set or row.item for row in table.rows})),
        ]
        for row in table.rows[:ROWS_SHOWN]:
            grades = (row.grades.get(key, "") for key in table.questions)
            self.rows.append([row.set or row.item, row.system, row.judge, *map(_as_text, grades)])

    def add_meaning(self, data: StudyData) -> None:
        self.notes = list(filter(None, [data.left_out, *self.notes]))
        for shown, question in zip(self.questions, data.questions.values(), strict=True):
            shown["label"] = question.label
            if isinstance(question, Scale):
                shown["scale"] = f"{question.lowest:g} to {question.highest:g}"


def _as_text(grade: float | str) -> str:
    return grade if isinstance(grade, str) else f"{grade:g}"


def read_data(job: Job) -> tuple[StudyData, set[str]]:
    """Give what an import stores, and the questions for which it was said which end is better.

    Of the job's arguments, `mapping` and those of `Meaning` say how to read it.
    """
    table = _table(job, job.args.get("mapping", {}))
    meaning = _meaning(job.args, table)
    directed = {key for key in table.questions if key in table.declared or {key, ALL} & {*meaning.better}}
    return table_data(table, meaning), directed


def preview_part(part: JobPart) -> None:
    def read(preview: GradesPreview) -> None:
        preview.add_table(table := _table(part.job, preview.mapping))
        preview.add_meaning(table_data(table, _meaning(part.job.args, table)))

    preview = previewed(GradesPreview, part.job.args.get("mapping", {}), read)
    state = JobState.FAILED if preview.problems else JobState.WAITING
    worker.end_job(part, state, "\n".join(preview.problems), result=asdict(preview))


def _meaning(args: Mapping[str, Any], table: JudgedTable) -> Meaning:
    scale, better, models = args.get("scale", {}), args.get("better", {}), args.get("model_judges", ())
    if "preview" in args:  # A changed mapping may have taken away what the page had asked about.
        keys = (ALL, *table.questions)
        scale, better = ({key: each[key] for key in keys if key in each} for each in (scale, better))
        models = [name for name in models if any(row.judge == name for row in table.rows)]
    return Meaning(scale, better, args.get("ranks", False), models)


def _table(job: Job, mapping: Roles) -> JudgedTable:
    with uploads.unpacked(job) as paths:
        name = job.args["name"] or paths[0].stem[:KEY_LENGTH]
        if len(paths) > 1:
            raise InputError("Give one table, folder or archive of grades at a time. Each becomes a study.")
        named = {role: [column] for role, column in job.args.get("columns", {}).items() if column}
        table = _read(paths[0], job.args, {**mapping, **named}, job.collection.language)
    taken = {each.casefold() for each in job.collection.studies.values_list("name", flat=True)}
    makes_study = any(
        not row.model and row.judge not in job.args.get("model_judges", ()) for row in table.rows
    )
    if makes_study and name.casefold() in taken:
        raise InputError(f"The collection already has a study called {name}. Give these another name.")
    primary = job.args.get("primary")
    return replace(table, name=name, questions=sorted(table.questions, key=lambda key: key != primary))


def _read(path: Path, args: Mapping[str, Any], mapping: Roles, language: str) -> JudgedTable:
    """The column `column` answers `question`, unless that question has a column of its own."""
    column, question = args.get("column") or GRADE, args.get("question") or GRADE
    read = partial(read_table, path, language=language, model_judges=args.get("model_judges", ()))
    if column != GRADE:
        return read(mapping={**mapping, question: [column]})
    if question != GRADE and question in QUESTIONS:
        with suppress(MappingError):
            table = read(mapping={**mapping, question: [GRADE]})
            if not matching(question, [each.name for each in table.fields]):
                return table
    return read(questions=args.get("questions", ()), mapping=mapping)
