"""Take people's work out of a study for good, by withdrawal, by erasure or by deleting the study."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from grading.kinds.sequences import in_order
from grading.models import Answer, Item, Participant, Study, StudyState
from grading.people import participants
from ordering.models import Ordering
from ordering.store.deletion import purge
from ordering.store.references import references_of
from ordering.store.scrubbing import scrub


def withdraw(participant: Participant) -> None:
    """Stop all use and export of a participant's answers. Their rows stay, so they can still be paid."""
    with transaction.atomic():
        participants.set_excluded(participant, True)
        participant.withdrawn = participant.withdrawn or timezone.now()
        participant.background = {}
        participant.save(update_fields=["withdrawn", "background"])
    _retract_controls(participant)


def erase(participant: Participant) -> None:
    """Remove a participant and all that they gave, also from reports already made. Their places reopen."""
    participants.revoke(participant)
    withdraw(participant)
    purge(_references(Answer.objects.filter(task__assignment__participant=participant)))
    purge(Participant.objects.filter(id=participant.id))
    scrub()


def delete_study(study: Study) -> None:
    """Remove the study with its answers, and the references that its annotators made."""
    shut(Study.objects.filter(id=study.id))
    _forget_reports(study)
    references = _references(Answer.objects.of_study(study))
    # If the deletion is cut short, no reference is left counting without its answer.
    references.update(counts=False)
    purge(references)
    purge(Study.objects.filter(id=study.id))
    scrub()


@transaction.atomic
def shut(studies: QuerySet[Study]) -> None:
    """Close the studies and stop all their links at once, so that nobody meets one that is half deleted."""
    studies.update(state=StudyState.CLOSED, crowd_token="")
    holders = Participant.objects.filter(study__in=studies).exclude(token_hash="")
    holders.update(former_token_hash=F("token_hash"), token_hash="")


def _references(answers: QuerySet[Answer]) -> QuerySet[Ordering]:
    return Ordering.objects.filter(id__in=answers.values("reference"))


def _forget_reports(study: Study) -> None:
    study.collection.jobs.filter(kind="report", args__study=study.id).delete()


def _retract_controls(participant: Participant) -> None:
    """Withdraw an annotator's orders wherever a study shows one as its human control.

    The reports of those studies, and of the annotator's own, are deleted.
    """
    own = _references(Answer.objects.filter(task__assignment__participant=participant))
    standing = references_of(participant.study.collection)
    touched = {participant.study}
    controls = Item.objects.filter(human_control=True, block__summary__in=own.values("summary"))
    for item in controls.select_related("block__summary", "block__study"):
        if _is_among(item, own) and not _is_among(item, standing):
            item.human_control = False
            if not item.random_control and not item.credits.exists():
                # A judge who has it in hand still finds a text there, but not this person's.
                item.retracted, item.order, item.sentences = True, None, sorted(item.sentences)
            item.save()
            touched.add(item.block.study)
    for study in touched:
        _forget_reports(study)


def _is_among(item: Item, references: QuerySet[Ordering]) -> bool:
    assert item.block.summary
    texts = item.block.summary.texts
    orders = references.filter(summary=item.block.summary).values_list("order", flat=True)
    return any(in_order(texts, order or []) == in_order(texts, item.order or []) for order in orders)
