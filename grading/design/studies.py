"""Move a study between draft, open, paused and closed, and add summaries and work to it."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from grading.design.blocks import build_blocks
from grading.design.plans import Subject, spread_over_sets
from grading.models import Study, StudyState
from ordering.corpus import InputError
from ordering.jobs import queue
from ordering.models import (
    UNFINISHED,
    Collection,
    DocumentSet,
    Job,
    JobPart,
    Ordering,
    Summary,
    System,
    SystemText,
)

NEXT_STATES = {
    StudyState.DRAFT: [StudyState.OPEN],
    StudyState.OPENING: [StudyState.OPEN, StudyState.PAUSED, StudyState.CLOSED],
    StudyState.OPEN: [StudyState.PAUSED, StudyState.CLOSED],
    StudyState.PAUSED: [StudyState.OPEN, StudyState.CLOSED],
    StudyState.CLOSED: [StudyState.OPEN],
}


def next_states(study: Study) -> list[StudyState]:
    return [] if study.imported else NEXT_STATES[StudyState(study.state)]


def check_designed(study: Study) -> None:
    if study.imported:
        raise InputError(
            "This study's grades were collected elsewhere. It has only a report and participants."
        )


def change_state(study: Study, state: str) -> None:
    ask_for_state(study, state)
    if state == StudyState.OPEN:
        update_work(study)


def open_study(study: Study) -> None:
    change_state(study, StudyState.OPEN)


@transaction.atomic
def ask_for_state(study: Study, state: str, seen: str = "") -> None:
    """Move the study to this state, or raise `InputError`.

    A study that is to open waits as `opening` until `update_work` has run, and the researcher can still pause
    or close it meanwhile. `seen` is the state that the researcher's page showed.
    """
    study.state = study.locked().state
    if state == study.state:
        return
    if study.state == StudyState.CLOSED and seen not in ("", study.state):
        raise InputError("The study was closed after you opened that page, and it stays closed.")
    if state not in next_states(study):
        raise InputError(f"This study is {study.state}, and cannot become {state}.")
    if study.state == StudyState.DRAFT and study.judges_per_summary and is_running(study.collection):
        raise InputError(
            "A run is still making orderings, and judges would get only some of them. "
            "Wait for it to end, or cancel it under Activity."
        )
    study.state = StudyState.OPENING if state == StudyState.OPEN else state
    study.save(update_fields=["state"])


@transaction.atomic
def pause_draft(study: Study) -> bool:
    """Pause a draft, which fixes its design and lets nobody in. Tell whether the study was a draft.

    The caller must then run `update_work`.
    """
    if was_draft := study.locked().state == StudyState.DRAFT:
        ask_for_state(study, StudyState.OPEN)
        ask_for_state(study, StudyState.PAUSED)
    return was_draft


def update_work(study: Study) -> None:
    """Build the blocks that a study lacks, unless it is a draft. Then open it, if it is `opening`."""
    if study.state == StudyState.DRAFT:
        return
    build_blocks(study)
    has_work = study.blocks.exists()
    with transaction.atomic():
        study.state = study.locked().state
        if study.state != StudyState.OPENING:
            return
        # The time for which the study was not open must not count as anyone's idleness.
        study.participants.update(seen=timezone.now())
        study.state = StudyState.OPEN if has_work else StudyState.DRAFT
        study.save(update_fields=["state"])
    if not has_work:
        raise InputError(
            "There is no work to hand out. Choose summaries of two or more sentences, "
            "and ask for annotators, or for judges and systems that have ordered them."
        )


def start_updating(study: Study, *, result_url: str) -> Job:
    title = f"Preparing the work of {study.name}"
    return queue.start(queue.create(study.collection, "study", title, result_url=result_url, study=study.id))


def build_part(part: JobPart) -> None:
    if study := Study.objects.filter(id=part.job.args["study"]).first():
        update_work(study)


def is_running(collection: Collection) -> bool:
    return collection.jobs.filter(kind="run", state__in=UNFINISHED).exists()


def systems_with_output(collection: Collection) -> QuerySet[System]:
    """Return the systems that have orderings or texts, or every system while a run may still add some."""
    systems = collection.systems.defer("weights").order_by("id")
    has_ordering = Exists(Ordering.objects.filter(system=OuterRef("id"), order__isnull=False))
    has_text = Exists(SystemText.objects.filter(system=OuterRef("id")))
    return systems if is_running(collection) else systems.filter(has_ordering | has_text)


def sets_with_texts(collection: Collection) -> QuerySet[DocumentSet]:
    return collection.sets.filter(Exists(SystemText.objects.filter(document_set=OuterRef("id"))))


def sets_of_texts(collection: Collection) -> QuerySet[DocumentSet]:
    """Return the sets that have systems' own texts, and no summary by which they could be chosen."""
    return sets_with_texts(collection).exclude(id__in=collection.summaries.values("document_set"))


def sets_on_offer(study: Study) -> QuerySet[DocumentSet]:
    """Return the sets that can be chosen for their texts. A chosen one stays so if it gains a summary."""
    return sets_of_texts(study.collection) | study.collection.sets.filter(id__in=study.sets.all())


def choices_of(collection: Collection) -> set[Subject]:
    return _subjects(collection.summaries, sets_of_texts(collection))


def chosen_for(study: Study) -> set[Subject]:
    return _subjects(study.summaries.all(), study.sets.all())


def add_summaries(study: Study, count: int | None = None) -> None:
    """Add all the collection's other summaries, or a seeded sample that is spread over its sets."""
    chosen = chosen_for(study)
    choose(study, spread_over_sets(choices_of(study.collection) - chosen, study.seed, chosen)[:count])


def choose(study: Study, subjects: list[Subject]) -> None:
    study.summaries.add(*(each.summary_id for each in subjects if each.summary_id))
    study.sets.add(*(each.set_id for each in subjects if not each.summary_id))


def _subjects(summaries: QuerySet[Summary], sets: QuerySet[DocumentSet]) -> set[Subject]:
    of_summaries = (Subject(*row) for row in summaries.values_list("document_set", "id"))
    return {*of_summaries, *(Subject(set_id, None) for set_id in sets.values_list("id", flat=True))}
