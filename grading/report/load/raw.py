"""These are a study's raw tables, with what their columns mean."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from grading.bulk import without_garbage_collection
from grading.design.questionnaire import private_replies
from grading.kinds import KINDS
from grading.measures.data import USABLE
from grading.models import Study
from grading.questions import Graded, Question, Scale
from grading.report.load.asked_models import REPLY_COLUMNS, replies_in, reply_records
from grading.report.load.checks import check_records
from grading.report.load.exports import CROWD, PRIMARY, SCALE, SCREEN
from grading.report.load.records import Record, Records
from grading.report.load.rows import imported_pseudonyms
from grading.terms import Status
from ordering.output.phrases import one_line
from ordering.output.workbook import Sheet

MEANINGS = {
    "set": "The document set.",
    "summary": "The summary within that set.",
    "item": "One text that was judged. Rows with the same item and judge are one grade.",
    "system": "A system that made the item. Empty for a control that no system made.",
    "against": "The system that it was compared with.",
    "systems": "Every system that made the item.",
    "control": "random, human, random+human, or empty if the item is no control.",
    "participant": "A pseudonym.",
    "judge": "A pseudonym.",
    "annotator": "A pseudonym. Those that begin with R made references that were imported.",
    "simulated": "Whether a program gave the answer.",
    "judge_kind": "person, model or simulated. A model's answers are in no figure of people's.",
    "shuffle": "Always none: the indices point into the summary as it is stored.",
    "kind": f"The kind of task: {', '.join(KINDS)}. An order is an annotator's reference.",
    "status": f"What became of the answer: {', '.join(USABLE)}. The table answer_counts explains each. "
    "Answers that no figure uses, such as surplus and unfinished ones, are only in the table answers.",
    "repeat": "Whether this was a hidden second showing.",
    "position": "The task's place in its assignment, from 0.",
    "revision": "0 for the first answer to a task; each change adds 1.",
    "shown": "The sentences as first shown: the annotator's recorded shuffle, or the item's order.",
    "order": "Indices into the summary's sentences, from 0, first sentence first.",
    "text": "The item as judges read it, a sentence on each line.",
    "written": (
        "The item as one string. A system's own text stands here as it was imported: without spaces at "
        "its ends, and with a line feed for each line break."
    ),
    "empty": "Whether the system wrote nothing.",
    "settings": "The whole question as a study file declares it, in JSON.",
    "skipped": "Whether the participant skipped the task. The comment gives the reason.",
    "flagged": "Whether the participant reported a problem.",
    "comment": "The participant's own words.",
    "ms": "Active time on this revision, in milliseconds.",
    "time": "When the answer was stored (ISO 8601).",
    "first_item": "The text that was shown first.",
    "first_systems": "Every system that made it.",
    "first_control": "As control, for that text.",
    "second_item": "The text that was shown second.",
    "second_systems": "Every system that made it.",
    "second_control": "As control, for that text.",
    "compared": "The items on a screen that compared texts, as first shown.",
    "key": "The question's column in the other tables.",
    "label": "Its name, as judges saw it.",
    "prompt": "Its wording, as judges saw it.",
    "levels": "Its levels, as they were shown.",
    "values": "The number that stands for each level in the other tables.",
    "about_order": "Whether it was declared to reword or translate the usual question on order.",
    "check": "The check's place in the study file, from 1.",
    "use": "practice, entry or hidden.",
    "passed": "Whether the answer was right. It is empty for a skip.",
    "given": "The answer, by question. For a comparison, it goes by the sides as they were shown.",
    "metric": "The name of a metric, or of a model whose answers were imported on their own.",
    "question": "The question that a model answered. It is empty for a metric.",
    "value": "The score, or the model's answer.",
    PRIMARY: "The question that the verdict is about.",
    CROWD: "Whether the study's judges came by a crowd link, which decides the verdict's test.",
    SCREEN: "Rows with the same one were on one screen.",
    "meanings": "What judges were told that each level means.",
    "range": "The ends of its slider.",
    "better": "Whether a higher or a lower value is better. For a score, it is empty if nobody said.",
    "agreed": "Whether they agreed to the text, or refused it.",
    "consent": "The text, as they saw it.",
}
EXPORTED = [status for status in Status if status != Status.WITHDRAWN]
ANY_STATUS = {
    "status": f"What became of the answer: {', '.join(EXPORTED)}. The table answer_counts explains each."
}


@dataclass(frozen=True, slots=True)
class RawTable:
    """A `RawTable` describes one exported table, whose `columns` are names with spaces between them.

    Three words there stand for several columns: `questions` for the answers that may be published, `scales`
    for what their values mean, and `replies` for the answers that are as private as comments.
    """

    description: str
    columns: str
    records: Callable[[Records], Iterable[Record]]
    own_meanings: dict[str, str] = field(default_factory=dict)

    @property
    def has_answers(self) -> bool:
        return not {"questions", "replies"}.isdisjoint(self.columns.split())

    def header(self, study: Study) -> list[str]:
        public = [question for question in study.asked if not question.is_private]
        several = {
            "questions": [name for question in public for name in _meanings_of(question, study)],
            "scales": [question.key + SCALE for question in public],
            "replies": [question.key for question in study.asked if question.is_private],
        }
        return [column for name in self.columns.split() for column in several.get(name, [name])]

    def rows(self, source: Records) -> Iterator[tuple[Any, ...]]:
        header = self.header(source.study)
        return (tuple(map(record.get, header)) for record in self.records(source))


COMMON_TABLES = {
    "answers": RawTable(
        "Every answer and revision, with its status, shuffle, timing and comment.",
        "participant simulated kind status set summary item systems control repeat position revision shown "
        f"order questions replies skipped flagged comment ms time compared judge_kind {CROWD} "
        f"{PRIMARY} scales",
        Records.answers,
        ANY_STATUS,
    ),
    "references": RawTable(
        "The annotators' orders that count.",
        "set summary annotator simulated order shown ms shuffle",
        Records.references,
    ),
    "repairs": RawTable(
        "The judges' repairs that count.",
        "set summary item systems control judge simulated shown order ms shuffle",
        Records.repairs,
    ),
    "comments": RawTable(
        "Comments, replies in words, and the reasons for skips and flags. People may have named "
        "themselves in them.",
        "participant simulated kind status set summary item systems skipped flagged comment replies time",
        Records.comments,
        ANY_STATUS,
    ),
    "items": RawTable(
        "The texts that were judged.",
        "set summary item systems control order text written empty",
        Records.items,
    ),
    "questions": RawTable(
        "What judges were asked.",
        "key label prompt levels meanings range better values about_order settings",
        Records.questions,
    ),
    "scores": RawTable(
        "What automatic metrics, and models whose answers were imported on their own, made of the texts.",
        "set summary system metric question better value",
        Records.scores,
    ),
    "checks": RawTable(
        "The answers to texts with known answers, which no result uses.",
        "participant check use passed given skipped flagged comment ms",
        lambda source: check_records(source.study),
    ),
    "model_replies": RawTable(
        "Every call to a model that was asked here, with its raw reply.",
        " ".join(REPLY_COLUMNS),
        lambda source: reply_records(source.study),
        REPLY_COLUMNS,
    ),
    "consents": RawTable(
        "Who agreed to which consent text, and when.", "participant agreed time consent", Records.consents
    ),
}


def raw_tables(study: Study) -> dict[str, RawTable]:
    export = study.judging.export
    own = RawTable(export.description, f"{export.columns} {CROWD} {PRIMARY} scales", Records.judgements)
    tables = {"answers": COMMON_TABLES["answers"], export.name: own}
    if by_system := study.judging.by_system:
        tables[by_system.name] = RawTable(by_system.description, by_system.columns, Records.by_system)
    for question in study.asked:
        if isinstance(question, Graded) and (parts := question.parts_table):
            columns = f"set summary system item judge status control simulated {' '.join(parts.columns)}"
            records = partial(Records.parts, question=question)
            tables[parts.name] = RawTable(parts.description, columns, records, parts.columns)
    tables |= COMMON_TABLES
    applies = {"repairs": study.judging.judges_alone, "checks": bool(study.checks)}
    applies["model_replies"] = replies_in(study).exists()
    return {name: table for name, table in tables.items() if applies.get(name, True)}


@without_garbage_collection()
def raw_sheets(study: Study) -> list[Sheet]:
    """Make every raw table from one reading of the answers, so that all the formats agree."""
    source = Records(study, keep=True)
    meanings: dict[str, str] = {}
    for question in study.asked:
        meanings |= _meanings_of(question, study)
        meanings[question.key + SCALE] = (
            f"What the values of {question.key} are, so that the table reads back."
        )
    return [
        Sheet(
            name,
            table.description,
            {
                key: meanings[key]
                if key in meanings and table.has_answers
                else (MEANINGS | table.own_meanings)[key]
                for key in table.header(study)
            },
            list(table.rows(source)),
        )
        for name, table in raw_tables(study).items()
    ]


def _meanings_of(question: Question, study: Study) -> dict[str, str]:
    """Say what each of a question's columns holds."""
    scale, further = "", {}
    if isinstance(question, Scale) and study.judging.judges_alone:
        low, high = (
            f"{end:g}" + f" ({question.in_words(end)})" * question.is_worded
            for end in (question.lowest, question.highest)
        )
        scale = f"{low} to {high}; {question.better} is better."
    elif isinstance(question, Graded) and study.judging.judges_alone:
        scale, further = f"The answer: {question.in_brief}.", question.further_columns
    return {
        question.key: one_line(" ".join(filter(None, (f"{question.label}:", question.prompt, scale)))),
        **further,
    }


def identities(study: Study) -> tuple[list[str], list[tuple[str, ...]]]:
    """Say who is behind each pseudonym, and what they wrote about themselves. No other export has that."""
    participants = study.participants.order_by("id").values_list("pseudonym", "label", "worker_id")
    imported = [(pseudonym, name, "") for name, pseudonym in imported_pseudonyms(study).items()]
    replies = private_replies(study)
    rows = [
        (*who, *(each.get(who[0], "") for each in replies.values())) for who in (*participants, *imported)
    ]
    return ["pseudonym", "note", "worker_id", *replies], rows
