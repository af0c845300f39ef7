"""Import answers that were collected elsewhere as a closed study, on which the usual report works."""

import re
from collections import defaultdict
from itertools import compress

from django.urls import reverse

from grading.design.joining import found_texts
from grading.design.rules import TAKEN_KEYS
from grading.imports.model_grades import store_models_answers
from grading.imports.reading import preview_part, read_data
from grading.kinds import JUDGING_KINDS
from grading.measures.data import TABLE_FACTS, StudyData
from grading.models import (
    Answer,
    Assignment,
    AssignmentState,
    Block,
    Credit,
    Item,
    Participant,
    Study,
    StudyState,
    Task,
)
from grading.people.participants import pseudonym
from grading.terms import Judgement, ParticipantKind
from ordering.jobs.batches import ROWS_PER_WRITE
from ordering.models import Job, JobPart, System
from ordering.output.phrases import counted
from ordering.store.imports.writing import Writer, importing


def preview_or_import(part: JobPart) -> None:
    (preview_part if part.job.args.get("preview") else import_part)(part)


def import_part(part: JobPart) -> None:
    with importing(part) as writer:
        table, directed = read_data(part.job)
        if table.models.all():
            message = store_models_answers(writer, table, directed)
            writer.finish(message, reverse("systems", args=[writer.collection.id]))
            return
        study, systems = _create_study(writer, table), list(writer.systems_named(table.systems).values())
        writer.create(Study.systems.through(study=study, system=system) for system in systems)
        items = _create_items(writer, table, _create_blocks(writer, study, table), systems)
        _create_answers(writer, _create_judges(writer, study, table), table, items)
        # The study's report needs these too.
        facts = {name: getattr(table, name) for name in TABLE_FACTS}
        Job.objects.filter(id=part.job_id).update(args=part.job.args | facts)
        writer.finish(_outcome(table, study), reverse("study", args=[study.id]))


def _stored_key(key: str) -> str:
    """Rename a question such as “order” or “time”, whose key is a column that exports already have."""
    return f"{key}_answer" if key.casefold() in TAKEN_KEYS else key


def _create_study(writer: Writer, table: StudyData) -> Study:
    study = Study(
        collection=writer.collection,
        name=table.name,
        state=StudyState.CLOSED,
        imported=True,
        task=table.task,
        questions=[each.as_json() | {"key": _stored_key(key)} for key, each in table.questions.items()],
        annotators_per_summary=0,
        repairs=False,
        practice=False,
        controls=False,
    )
    writer.create([study])
    return study


def _create_blocks(writer: Writer, study: Study, table: StudyData) -> list[Block]:
    sets = writer.sets_named(dict.fromkeys(summary.set for summary in table.summaries))
    blocks = [
        Block(
            study=study,
            document_set=sets[summary.set],
            summary_key=summary.key,
            kind=study.task,
            rank=rank,
            places_left=0,
        )
        for rank, summary in enumerate(table.summaries)
    ]
    writer.create(blocks)
    return blocks


def _create_items(writer: Writer, table: StudyData, blocks: list[Block], systems: list[System]) -> list[Item]:
    items = [
        Item(
            block=blocks[each.summary],
            sentences=[each.text] * bool(each.text or each.is_empty),
            random_control=each.random_control,
            human_control=each.human_control,
        )
        for each in table.items
    ]
    writer.create(items)
    writer.create(
        Credit(item=item, system=systems[system])
        for item, judged in zip(items, table.items, strict=True)
        for system in judged.systems
    )
    return items


def _create_judges(writer: Writer, study: Study, table: StudyData) -> list[Participant]:
    """Create the judges. A person gets a pseudonym, and their name becomes a note that exports omit.

    A model keeps its name. So does everyone in a study's own export, whose names are pseudonyms already.
    """
    people = [person.name for person in table.people if person.kind != ParticipantKind.MODEL]
    kept = {person.name for person in table.people if not re.fullmatch("P[0-9]+", person.name)} - {*people}
    if all(re.fullmatch("P[0-9]+", name) for name in people):
        kept = {person.name for person in table.people}
    judges = [
        Participant(
            study=study,
            pseudonym=person.name if person.name in kept else pseudonym(number),
            label="" if person.name in kept else person.name,
            judges=True,
            excluded=person.excluded,
            kind=person.kind,
        )
        for number, person in enumerate(table.people, 1)
    ]
    writer.create(judges)
    return judges


def _create_answers(writer: Writer, judges: list[Participant], table: StudyData, items: list[Item]) -> None:
    by_block: defaultdict[tuple[int, int], list[Judgement]] = defaultdict(list)
    for judgement in table.judgements:
        by_block[judgement.judge, items[judgement.items[0]].block_id].append(judgement)
    work = list(by_block.items())
    for start in range(0, len(work), ROWS_PER_WRITE):
        writer.progress = start / len(work)
        assignments, tasks, answers = [], [], []
        for (judge, block_id), judgements in work[start : start + ROWS_PER_WRITE]:
            assignment = Assignment(
                participant=judges[judge], block_id=block_id, state=AssignmentState.DONE, finished_by=0
            )
            assignments.append(assignment)
            for position, judgement in enumerate(sorted(judgements, key=lambda each: each.repeat)):
                task = Task(
                    assignment=assignment, kind=table.task, position=position, repeat=judgement.repeat
                )
                if JUDGING_KINDS[table.task].judges_alone:
                    task.item = items[judgement.items[0]]
                else:
                    task.compared = [items[place].id for place in judgement.items]
                tasks.append(task)
                values = {_stored_key(key): value for key, value in judgement.values.items()}
                answers.append(Answer(task=task, values=values, comment=judgement.comment))
        writer.create(assignments)
        writer.create(tasks)
        writer.create(answers)


def _outcome(table: StudyData, study: Study) -> str:
    who = counted(len(table.people), "judge") if table.names_judges else "judges who are not named"
    message = (
        f"Imported {counted(len(table.judgements), study.judging.answer_noun)} of "
        f"{counted(len(table.items), 'text')} by {who}."
    )
    came_with_text = sum(bool(item.text) for item in compress(table.items, table.under_test))
    if lacking := int(table.under_test.sum()) - (came_with_text or len(found_texts(study))):
        message += (
            f" The collection lacks {lacking:,} of these texts. Their answers count all the same, and are "
            "joined to the texts or orderings if you import them."
        )
    return f"{message} {table.reading} {table.left_out}".strip()
