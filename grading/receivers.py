"""These receivers answer `ordering.signals` on behalf of the studies."""

import datetime as dt
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from grading.models import Answer, Block, Credit, Item, Participant, Study, StudyState
from ordering import signals
from ordering.models import Collection, DocumentSet, Job, Ordering, Score, System
from ordering.naming import TextName

LATELY = dt.timedelta(minutes=1)


@receiver(signals.counting_contents)
def count_studies(sender: Collection, **_: Any) -> dict[str, int]:
    people = Participant.objects.filter(study__collection=sender)
    answers = Answer.objects.filter(task__assignment__participant__in=people)
    return {"study": sender.studies.count(), "participant": people.count(), "answer": answers.count()}


@receiver(signals.about_to_delete)
def shut_studies(sender: Collection, **_: Any) -> None:
    from grading.people.removal import shut  # Only now, because it would lengthen every start.

    shut(sender.studies.all())


@receiver(signals.looking_for_copies)
def is_a_human_control(references: QuerySet[Ordering], **_: Any) -> bool:
    orders = {(summary, str(order)) for summary, order in references.values_list("summary", "order")}
    controls = Item.objects.filter(human_control=True, block__summary__in=references.values("summary"))
    shown = controls.values_list("block__summary", "order")
    return any((summary, str(order)) in orders for summary, order in shown)


@receiver(signals.looking_for_findings)
def studies_reporting_on(
    sender: Job, references: QuerySet[Ordering], scores: QuerySet[Score], **_: Any
) -> list[str]:
    from grading.report.load.scores import scores_of  # Only now, because it would lengthen every start.

    return [
        study.name
        for study in _begun(sender.collection).exclude(state=StudyState.PAUSED).order_by("id")
        if references.filter(summary__studies=study).exists() or (scores & scores_of(study)).exists()
    ]


@receiver(signals.looking_for_begun)
def has_a_study_begun(sender: Collection, **_: Any) -> bool:
    return _begun(sender).exists()


def _begun(collection: Collection) -> QuerySet[Study]:
    return collection.studies.filter(imported=False).exclude(state=StudyState.DRAFT)


@receiver(signals.looking_for_chosen)
def chosen_by_studies(sender: type[System] | type[DocumentSet], **_: Any) -> Q:
    studies = Study.objects.filter(imported=False)
    if sender is System:
        return Q(id__in=Study.systems.through.objects.filter(study__in=studies).values("system"))
    choices = (
        Block.objects.filter(study__in=studies).values("document_set"),
        Study.sets.through.objects.filter(study__in=studies).values("documentset"),
        Study.summaries.through.objects.filter(study__in=studies).values("summary__document_set"),
    )
    return Q(*(Q(id__in=ids) for ids in choices), _connector=Q.OR)


@receiver(signals.looking_for_graded)
def graded_texts(sender: Collection, **_: Any) -> list[TextName]:
    credits = Credit.objects.filter(item__block__study__in=sender.studies.filter(imported=True))
    names = credits.values_list("item__block__document_set", "item__block__summary_key", "system")
    return list(map(TextName._make, names.distinct()))


@receiver(signals.looking_for_people)
def has_anyone_answered_lately(**_: Any) -> bool:
    timed = Answer.objects.exclude(ms=None)  # Imported answers have no time.
    latest = timed.order_by("id").values_list("created", flat=True).last()
    return latest is not None and timezone.now() - latest < LATELY
