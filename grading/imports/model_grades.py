"""Import a table that has only models' answers. It makes no study, and any study of its texts uses it."""

from collections.abc import Collection

from grading.kinds import JUDGING_KINDS
from grading.measures.data import StudyData
from ordering.corpus import InputError
from ordering.formats.systems.system_scores import ScoreRow
from ordering.models import KEY_LENGTH
from ordering.store.imports.scores import ScoreImporter
from ordering.store.imports.writing import Writer


def store_models_answers(writer: Writer, table: StudyData, directed: Collection[str]) -> str:
    """Store the models' answers as scores that name their question, and return a message for the user.

    `directed` has the keys of the questions for which someone has said which end is better.
    """
    measure_class, scores = JUDGING_KINDS[table.task].measure_class(), []
    for key, question in table.questions.items():
        if not question.has_number:
            continue
        measure = measure_class(table, question)
        better = measure.scale.better if key in directed or not measure.is_absolute else ""
        marks = measure.marks_by(~table.excluded)
        for item, judge, value in zip(
            *(each.tolist() for each in (marks.items, marks.judges, marks.values)), strict=True
        ):
            summary, model = (
                table.summaries[table.items[item].summary],
                table.people[judge].label[:KEY_LENGTH],
            )
            scores += [
                ScoreRow(
                    table.name,
                    summary.set,
                    summary.key,
                    table.systems[system],
                    model,
                    value,
                    better,
                    key[:KEY_LENGTH],
                )
                for system in table.items[item].systems
            ]
    if not scores:
        raise InputError(
            "A model's grades need the column “system”, so that they can be matched with people's."
        )
    importer = ScoreImporter(writer)
    importer.store(scores)
    importer.notes.append(
        "The report of any study with these texts sets each answer against the people's to the same question."
    )
    return importer.outcome("grade")
