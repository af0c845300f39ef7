"""Load a study's rows as the data of a report."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import replace
from importlib.metadata import version
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Count, Max, Sum

from grading.bulk import without_garbage_collection
from grading.design import questionnaire
from grading.design.counting import count
from grading.design.joining import summaries_of, written_texts
from grading.design.record import settings_in_force
from grading.kinds import ORDER, REPAIR
from grading.measures.data import TABLE_FACTS, USABLE, Reference, RepairedOrder, StoredAnswer, StudyData
from grading.models import Answer, Consent, Credit, Item, Study, StudyState
from grading.questions.graded import pointing
from grading.report.load.asked_models import model_records, replies_in
from grading.report.load.checks import answered_checks
from grading.report.load.design import design_of, is_sampled
from grading.report.load.rows import Roster, orderings_of
from grading.report.load.scores import scorers_of, scores_of
from grading.report.load.statuses import answers_with_status
from grading.terms import RETRACTED_ITEM, Judgement, ParticipantKind, Status
from ordering.models import SystemText

ANSWER_FIELDS = [
    *("id", "task__kind", "task__assignment__participant", "task__assignment__block__summary"),
    *("task__item", "task__compared", "task__repeat", "values", "order", "flagged"),
]
GONE = (Status.SUPERSEDED, Status.WITHDRAWN)


class _ReadAnswer(NamedTuple):
    """A `_ReadAnswer` holds an answer's status, and then its `ANSWER_FIELDS`."""

    status: Status
    row_id: int
    kind: str
    participant: int
    summary: int
    item: int
    compared: list[int]
    repeat: bool
    values: dict[str, Any]
    order: list[int]
    flagged: bool


def fingerprint(study: Study) -> str:
    """Return a hash that changes whenever the report would.

    Answers, credits and orderings are only ever added or deleted, so their number and last id are enough.
    """
    extent = {"count": Count("id"), "last": Max("id")}
    facts = [
        version("seriatim"),
        (
            study.name,
            study.state,
            study.questions,
            study.pay_rate,
            study.pay_unit,
            study.imported or settings_in_force(study),
        ),
        list(
            study.participants.order_by("id").values_list(
                "id", "pseudonym", "kind", "excluded", "platform_status", "started"
            )
        ),
        list(study.systems.order_by("id").values_list("id", "name")),
        list(summaries_of(study).values_list("id", "key", "document_set__key")),
        list(study.blocks.order_by("id").values_list("document_set__key", flat=True)),
        sorted((key, row.status.value) for key, row in count(study).items()),
        Answer.objects.of_study(study).aggregate(**extent),
        replies_in(study).aggregate(**extent),
        Consent.objects.filter(participant__study=study).aggregate(**extent),
        answered_checks(study).aggregate(Sum("revisions")),
        Credit.objects.filter(item__block__study=study).aggregate(**extent),
        Item.objects.filter(block__study=study, human_control=True).count(),
        orderings_of(study).aggregate(**extent),
        study.imported and SystemText.objects.filter(system__in=study.systems.all()).aggregate(**extent),
        scores_of(study).aggregate(**extent, total=Sum("value")),
    ]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


@without_garbage_collection()
def study_data(study: Study) -> StudyData:
    # Answers first: while people work, whatever an answer refers to is then sure to be read as well.
    answers = list(map(_ReadAnswer._make, answers_with_status(study, ANSWER_FIELDS)))
    judged = [each for each in answers if each.kind not in (ORDER, REPAIR)]
    roster = Roster(study)
    judgements = [
        Judgement(
            roster.person_places[each.participant],
            [roster.item_places.get(shown, RETRACTED_ITEM) for shown in each.compared or [each.item]],
            each.values,
            each.repeat,
        )
        for each in judged
        if each.status in USABLE
    ]
    repairs = _add_orders(roster, [each for each in answers if each.kind in (ORDER, REPAIR)])
    tally = Counter(map(attrgetter("kind", "status"), answers))
    _count_own_answers(roster, answers)
    as_read = study.import_job.args if study.import_job else {}
    scorers, notes = scorers_of(study, roster)
    worked = study.participants.filter(asked=None, excluded=False, assignments__finished_by__isnull=False)
    data = StudyData(
        name=study.name,
        task=study.task,
        questions={question.key: question for question in study.asked},
        **{name: as_read[name] for name in TABLE_FACTS if name in as_read and name != "sampled"},
        summaries=roster.summaries,
        systems=roster.systems,
        items=roster.items,
        people=roster.people,
        judgements=judgements,
        stored_answers=[
            StoredAnswer(each.row_id, each.status, each.compared or [each.item])
            for each in judged
            if each.status not in GONE
        ],
        questionnaire=questionnaire.tallies(study, study.participants.filter(id__in=worked).order_by("id")),
        tally=Counter({(kind, status.value): size for (kind, status), size in tally.items()}),
        withdrawn=_withdrawn(study) if any(status == Status.WITHDRAWN for _, status in tally) else [],
        repairs=repairs,
        flagged=sum(each.status not in GONE for each in answers if each.flagged),
        built_in=roster.built_in,
        scorers=scorers,
        asked_models=model_records(study),
        notes=notes,
        sampled=is_sampled(study),
        design=design_of(study),
        interim=study.state != StudyState.CLOSED,
    )
    for item_id, text in written_texts(study).items() if data.is_small or pointing(study.asked) else ():
        if item_id in roster.item_places:
            data.items[roster.item_places[item_id]].text = text
    return data


def _count_own_answers(roster: Roster, answers: list[_ReadAnswer]) -> None:
    given = defaultdict[int, Counter[Status]](Counter)
    for (participant, status), size in Counter(map(attrgetter("participant", "status"), answers)).items():
        if status not in GONE:
            given[participant][status] = size
    for participant, place in roster.person_places.items():
        roster.people[place] = replace(roster.people[place], answers=given[participant])


def _withdrawn(study: Study) -> list[int]:
    """Count the tasks that each participant who withdrew had answered, however often they revised them."""
    rows = study.participants.exclude(withdrawn=None).order_by("id")
    sizes = rows.annotate(size=Count("assignments__tasks__answers__task", distinct=True))
    return list(sizes.filter(size__gt=0).values_list("size", flat=True))


def _add_orders(roster: Roster, answers: list[_ReadAnswer]) -> list[RepairedOrder]:
    """Give the roster's summaries their annotators' and models' orders, and return the judges' repairs."""
    repairs = []
    for each in answers:
        if each.status not in USABLE:
            continue
        who, given = roster.person_places[each.participant], roster.order(each.summary, each.order)
        if roster.people[who].kind == ParticipantKind.MODEL:
            roster.summary_rows[each.summary].model_orders[who] = given
        elif each.kind == ORDER:
            roster.summary_rows[each.summary].references.append(Reference(who, given))
        else:
            repairs.append(RepairedOrder(who, roster.item_places[each.item], given))
    return repairs
