"""Load a study's answers and texts as records, under pseudonyms, without anyone who withdrew."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.db.models import Q

from grading.design.joining import Found, found_texts, shown_texts, summary_keys, written_texts
from grading.formatted import written
from grading.kinds import JUDGING_KINDS, KINDS, ORDER, REPAIR
from grading.kinds.base import for_each_system
from grading.measures.data import USABLE
from grading.models import Assignment, Consent, Credit, Item, Study
from grading.questions import Graded
from grading.report.load.design import is_sampled
from grading.report.load.exports import CROWD, PRIMARY, SCALE
from grading.report.load.rows import imported_pseudonyms, imported_references
from grading.report.load.scores import placed_scores
from grading.report.load.statuses import answers_with_status
from grading.terms import EMPTY_OUTPUT, ParticipantKind, Status
from ordering.models import System

Record = dict[str, Any]

ANSWER_FIELDS = {
    **{
        name: f"task__{name}"
        for name in ("assignment", "kind", "item", "compared", "repeat", "position", "shown")
    },
    **{name: name for name in ("values", "revision", "order", "skipped", "flagged", "comment", "ms")},
    "time": "created",
}
NO_ITEM: Record = {"item": None, "systems": [], "control": ""}


class Records:
    """`Records` yields the rows of a study's raw tables.

    With `keep`, the answers are read once for all tables. Without it, they are read as a table is written.
    """

    def __init__(self, study: Study, *, keep: bool = False) -> None:
        self.study = study
        graded = [each for each in study.asked if isinstance(each, Graded) and study.judging.judges_alone]
        self._with_cells = [each for each in graded if each.further_columns]
        self._kept = list(self._read(Q())) if keep else None

    @cached_property
    def _meaning(self) -> Record:
        """Return the columns that say what the values mean.

        Every row has them, since it may be copied alone.
        """
        scales = {each.key + SCALE: self.study.judging.outline(each) for each in self.study.asked}
        return {**scales, PRIMARY: self.study.primary.key, CROWD: is_sampled(self.study)}

    @cached_property
    def _summary_keys(self) -> defaultdict[int, str]:
        return defaultdict(str, summary_keys(self.study))

    @cached_property
    def _found(self) -> dict[int, Found]:
        return found_texts(self.study)

    @cached_property
    def _items(self) -> dict[int, Record]:
        """Return each item's columns by its id.

        They include its own set and summary, because a hidden repeat is shown in another summary's block.
        """
        credits = Credit.objects.filter(item__block__study=self.study).values_list("item", "system__name")
        systems = defaultdict(list)
        for item, system in sorted(credits):
            systems[item].append(system)
        rows = Item.objects.filter(block__study=self.study).exclude(block__kind=ORDER)
        return {
            item: {
                "item": item,
                "set": set_key,
                "summary": self._summary_keys[block],
                "systems": systems[item],
                "control": "+".join(["random"] * random + ["human"] * human),
                "shown": (self._found[item].order if item in self._found else order) or [],
            }
            for item, set_key, block, random, human, order in rows.values_list(
                "id",
                "block__document_set__key",
                "block",
                "random_control",
                "human_control",
                "order",
            )
        }

    @cached_property
    def _assignments(self) -> dict[int, Record]:
        rows = Assignment.objects.filter(participant__study=self.study).values_list(
            "id",
            "participant__pseudonym",
            "participant__kind",
            "block__document_set__key",
            "block",
        )
        return {
            assignment: {
                **dict.fromkeys(("participant", "judge", "annotator"), name),
                "judge_kind": kind,
                "simulated": kind != ParticipantKind.PERSON,
                "set": set_key,
                "summary": self._summary_keys[block],
            }
            for assignment, name, kind, set_key, block in rows
        }

    def _read(self, where: Q) -> Iterator[Record]:
        names = ["status", *ANSWER_FIELDS]
        for row in answers_with_status(self.study, list(ANSWER_FIELDS.values()), where):
            if row[0] is not Status.WITHDRAWN:
                record = dict(zip(names, row, strict=True))
                record["status"], record["time"] = str(row[0]), record["time"].isoformat(timespec="seconds")
                record |= self._assignments[record["assignment"]]
                record |= self._items.get(record["item"], NO_ITEM)
                record |= (values := record["values"]) | self._meaning
                for question in self._with_cells if values else ():
                    record |= question.cells(values[question.key]) if question.key in values else {}
                yield record

    def _of_kind(self, *kinds: str) -> Iterable[Record]:
        if self._kept is None:
            return self._read(Q(task__kind__in=kinds))
        return (record for record in self._kept if record["kind"] in kinds)

    def _usable(self) -> Iterator[Record]:
        # These tables mark a repeat only by its status, so excluded people's and models' repeats stay out.
        return (
            record
            for record in self._of_kind(self.study.task)
            if record["status"] in USABLE and record["repeat"] == (record["status"] == Status.REPEAT)
        )

    def parts(self, question: Graded) -> Iterator[Record]:
        """Yield the rows of the table that a question has for the parts of its answers."""
        texts = written_texts(self.study)
        for record in for_each_system(self._usable()):
            if question.key in record["values"]:
                parts = question.parts(record["values"][question.key], texts.get(record["item"], ""))
                yield from (record | part for part in parts)

    def judgements(self) -> Iterator[Record]:
        """Yield the rows of the kind's own table."""
        kind, usable = self.study.judging, self._usable()
        retracted = Item.objects.filter(block__study=self.study, retracted=True).values_list("id", flat=True)
        return kind.exported(
            usable, {item: self._items[item] for item in self._items.keys() - set(retracted)}
        )

    def by_system(self) -> Iterator[Record]:
        return self.study.judging.rows_by_system(self.judgements(), [each.key for each in self.study.asked])

    def _counted(self, kind: str) -> Iterator[Record]:
        """Yield the counted answers of this kind, with the column that `import` needs to read orders back."""
        records = (record for record in self._of_kind(kind) if record["status"] == Status.COUNTED)
        return (record | {"shuffle": "none"} for record in records)

    def answers(self) -> Iterable[Record]:
        for record in self._of_kind(*KINDS):
            if record["compared"]:
                kind, values = JUDGING_KINDS[record["kind"]], record["values"].items()
                yield record | {key: kind.in_log(value, record["compared"]) for key, value in values}
            else:
                yield record

    def comments(self) -> Iterable[Record]:
        """Return the answers that have a comment, or a reply to a question that is as private."""
        private = [each.key for each in self.study.asked if each.is_private]
        records = self._read(Q() if private else ~Q(comment="")) if self._kept is None else self._kept
        return (each for each in records if each["comment"] or any(map(each["values"].get, private)))

    def references(self) -> Iterator[Record]:
        yield from self._counted(ORDER)
        pseudonyms, rows = imported_pseudonyms(self.study), imported_references(self.study).order_by("id")
        for set_key, key, name, order in rows.values_list(
            "summary__document_set__key", "summary__key", "annotator", "order"
        ):
            whose = {"set": set_key, "summary": key, "annotator": pseudonyms[name], "simulated": False}
            yield whose | {"order": order, "shuffle": "none"}

    def repairs(self) -> Iterator[Record]:
        return self._counted(REPAIR)

    def items(self) -> Iterator[Record]:
        items = Item.objects.filter(block__study=self.study, retracted=False).exclude(block__kind=ORDER)
        for item, shown in shown_texts(self.study, items, self._found):
            if facts := self._items.get(item):
                text = "\n".join(sentence.removesuffix("\n") for sentence in shown.sentences)
                yield facts | {
                    "order": facts["shown"],
                    "text": text,
                    "written": written(*shown),
                    "empty": shown.sentences == EMPTY_OUTPUT,
                }

    def questions(self) -> Iterable[Record]:
        empty: Record = {"levels": [], "meanings": [], "values": []}
        return [
            empty | each.as_json() | {"settings": json.dumps(each.declaration(), ensure_ascii=False)}
            for each in self.study.asked
        ]

    def scores(self) -> Iterator[Record]:
        set_keys = dict(self.study.blocks.values_list("document_set", "document_set__key"))
        names = dict(System.objects.filter(collection=self.study.collection_id).values_list("id", "name"))
        for scores in placed_scores(self.study):
            meaning = {"metric": scores.metric, "question": scores.question, "better": scores.better}
            for (set_id, key, system_id), value in scores.values.items():
                yield meaning | {
                    "set": set_keys[set_id],
                    "summary": key,
                    "system": names[system_id],
                    "value": value,
                }

    def consents(self) -> Iterator[Record]:
        rows = Consent.objects.filter(participant__study=self.study, participant__withdrawn=None).order_by(
            "id"
        )
        for name, agreed, created, text in rows.values_list(
            "participant__pseudonym", "agreed", "created", "text"
        ):
            time = created.isoformat(timespec="seconds")
            yield {"participant": name, "agreed": agreed, "time": time, "consent": text}
