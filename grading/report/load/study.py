"""A study's rows as the data of a report."""

import hashlib
from collections import Counter
from importlib.metadata import version

from django.db.models import Count, Max, Q, Sum

from grading.bulk import uncollected
from grading.design import questionnaire
from grading.design.counting import count
from grading.design.joining import summaries_of, written_texts
from grading.design.record import settings_in_force
from grading.kinds import ORDER, REPAIR
from grading.measures.data import TABLE_FACTS, Reference, RepairedOrder, StoredAnswer, StudyData
from grading.models import Answer, Consent, Credit, Item, Study, StudyState
from grading.questions.graded import pointing
from grading.report.load.asked_models import model_records, replies_in
from grading.report.load.checks import answered_checks
from grading.report.load.design import design_of, is_sampled
from grading.report.load.rows import Roster, orderings_of
from grading.report.load.scores import scorers_of, scores_of
from grading.report.load.statuses import USABLE, answers_with_status
from grading.terms import RETRACTED_ITEM, Judgement, ParticipantKind, Status
from ordering.models import SystemText

PARTICIPANT = "task__assignment__participant"


def fingerprint(study: Study) -> str:
    """Changes whenever the report would. Answers, credits and orderings are only ever added or deleted."""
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
        list(study.participants.order_by("id").values_list("id", "pseudonym", "kind", "excluded", "started")),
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


@uncollected()
def study_data(study: Study) -> StudyData:
    # Answers first: while people work, whatever an answer refers to is then sure to be read as well.
    is_sorting = Q(task__kind__in=[ORDER, REPAIR])
    judged_fields = ["task__kind", "task__repeat", "task__item", PARTICIPANT, "task__compared", "values"]
    judged = list(answers_with_status(study, [*judged_fields, "id"], ~is_sorting))
    sorted_fields = ["task__kind", PARTICIPANT, "task__assignment__block__summary", "task__item", "order"]
    ordered = list(answers_with_status(study, sorted_fields, is_sorting))
    roster = Roster(study)
    repairs = []
    for status, kind, participant, summary, item, order in ordered:
        if status not in USABLE:
            continue
        who, given = roster.person_places[participant], roster.order(summary, order)
        if roster.people[who].kind == ParticipantKind.MODEL:
            roster.summary_rows[summary].model_orders[who] = given
        elif kind == ORDER:
            roster.summary_rows[summary].references.append(Reference(who, given))
        else:
            repairs.append(RepairedOrder(who, roster.item_places[item], given))
    flagged = Answer.objects.of_study(study).filter(
        flagged=True, task__assignment__participant__withdrawn=None
    )
    judgements = [
        Judgement(
            roster.person_places[judge],
            [roster.item_places.get(shown, RETRACTED_ITEM) for shown in compared or [item]],
            values,
            repeat,
        )
        for status, _, repeat, item, judge, compared, values, _ in judged
        if status in USABLE
    ]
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
            StoredAnswer(answer_id, status, compared or [item])
            for status, _, _, item, _, compared, _, answer_id in judged
            if status not in (Status.SUPERSEDED, Status.WITHDRAWN)
        ],
        questionnaire=questionnaire.tallies(study, study.participants.filter(id__in=worked).order_by("id")),
        tally=Counter((kind, status.value) for status, kind, *_ in (*judged, *ordered)),
        repairs=repairs,
        flagged=flagged.current().count(),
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
