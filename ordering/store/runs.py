"""Start and do the jobs that run methods, fuse articles and refit weights.

A run or a fusion has one part for each set.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from ordering import corpus
from ordering.corpus import InputError
from ordering.fusion import DEFAULT_METHOD, FUSED, FusionOptions, NothingToFuseError, fused_summary
from ordering.jobs import queue, worker
from ordering.jobs.batches import short_write
from ordering.methods.base import Method, Result
from ordering.methods.orderer import Orderer
from ordering.methods.registry import find_method
from ordering.methods.training import train
from ordering.models import Collection, Document, DocumentSet, Job, JobPart, Ordering, Source, Summary, System
from ordering.output.phrases import counted, listed
from ordering.store.deletion import graded
from ordering.store.references import references_of
from ordering.store.sets import out_of_date
from ordering.store.summaries import free_key, store_summary
from ordering.store.systems import orderer_of, system_for
from ordering.text.analysis import SetAnalysis

DEFAULT_METHODS = ("ro", "co", "mo", "pro", "chnno", "learned")
CHANCE = "ro"  # the one method that reads no documents
SUMMARIES_PER_WRITE = 10
OTHERS_ARE_STORED = " The other methods of this run have stored their orderings."


@transaction.atomic
def start_run(
    collection: Collection,
    methods: Sequence[str | Orderer],
    *,
    sets: QuerySet[DocumentSet] | None = None,
    afresh: bool = False,
) -> Job:
    """Run each method's system on the sets (by default, all). With `afresh`, every system is a new one."""
    orderers = [Orderer(method) if isinstance(method, str) else method for method in methods]
    systems = [system_for(collection, orderer, afresh=afresh) for orderer in orderers]
    return start_systems(collection, systems, collection.sets.all() if sets is None else sets)


@transaction.atomic
def start_systems(collection: Collection, systems: Sequence[System], sets: QuerySet[DocumentSet]) -> Job:
    """Order the summaries of these sets that the systems lack, or ordered before a document changed."""
    methods = [orderer_of(system).method for system in systems]
    for method in methods:
        method.check_usable(collection.language)
    set_ids = _ids_of_sets_with(Summary, sets)
    if not set_ids:
        raise InputError("There are no summaries to order. Import some, or fuse the documents first.")
    if all(method.needs_sources for method in methods) and not _ids_of_sets_with(Document, sets):
        raise InputError("These sets have no documents, and every chosen method needs the source documents.")
    job = queue.create(
        collection,
        "run",
        f"Run {listed([system.name for system in systems])} on {counted(len(set_ids), 'set')}",
        result_url=reverse("systems", args=[collection.id]),
        systems=[system.id for system in systems],
    )
    return queue.start(job, [{"set": set_id} for set_id in set_ids])


def _ids_of_sets_with(model: type[Summary] | type[Document], sets: QuerySet[DocumentSet]) -> list[int]:
    rows = model.objects.filter(document_set__in=sets).order_by("document_set")
    return list(rows.values_list("document_set", flat=True).distinct())


def run_part(part: JobPart) -> None:
    systems = list(System.objects.filter(id__in=part.job.args["systems"]).order_by("id"))
    if not systems:
        raise InputError("The systems of this run have been deleted. Press Run methods to make new ones.")
    orderings = Ordering.including_hidden.filter(summary__document_set=part.args["set"], system__in=systems)
    replaced = _replaceable(orderings)
    done = set(orderings.exclude(id__in=replaced).values_list("summary", "system"))
    summaries = Summary.objects.filter(document_set=part.args["set"]).select_related("document_set")
    lacking = [row for row in summaries if any((row.id, system.id) not in done for system in systems)]
    if not lacking:
        return
    sources = analyse_sources(lacking[0].document_set, part.job.collection.language)
    wanted = [system for system in systems if any((row.id, system.id) not in done for row in lacking)]
    orderers, problem = _ready_to_run(part, wanted)
    replaceable = orderings.filter(system__in=[system for system, _ in orderers])
    for start in range(0, len(lacking), SUMMARIES_PER_WRITE):
        batch = lacking[start : start + SUMMARIES_PER_WRITE]
        rows = [
            _ordering(summary, system, orderer.order(sources, summary.to_corpus()))
            for summary in batch
            for system, orderer in orderers
            if (summary.id, system.id) not in done and not orderer.lacks_sources(sources)
        ]
        with short_write():
            worker.report_progress(part, start / len(lacking))
            if replaced:
                Ordering.objects.filter(id__in=_replaceable(replaceable.filter(summary__in=batch))).delete()
            # The researcher may have deleted a summary meanwhile, or started the same run twice.
            left = set(summaries.filter(id__in=[row.summary_id for row in rows]).values_list("id", flat=True))
            Ordering.objects.bulk_create(
                [row for row in rows if row.summary_id in left], ignore_conflicts=True
            )
    if problem:
        raise worker.PartLeftUndoneError(problem)


def _ready_to_run(part: JobPart, systems: Sequence[System]) -> tuple[list[tuple[System, Orderer]], str]:
    """Return the systems that can run, with their orderers, and a message on what the others lack."""
    ready, problem = [], ""
    for system in systems:
        orderer = orderer_of(system)
        if orderer.method.fetch and (problem or part.job.error):  # Each set would wait for the network again.
            problem = problem or part.job.error
            continue
        try:
            _fetch(part, orderer.method)
        except InputError as error:
            problem = str(error) + OTHERS_ARE_STORED * (len(part.job.args["systems"]) > 1)
        else:
            ready.append((system, orderer))
    return ready, problem


def _fetch(part: JobPart, method: Method[Any]) -> None:
    """Download what the method lacks, while the job's page shows how far that is."""
    if method.fetch:
        method.check_usable(part.job.collection.language)
        try:
            method.fetch(partial(worker.report_activity, part))
        finally:
            worker.report_activity(part, "")


def _replaceable(orderings: QuerySet[Ordering]) -> list[int]:
    """Return the ids of those of these orderings that are out of date, and that no study uses."""
    old = out_of_date(orderings)
    ids = list(old.values_list("id", flat=True))
    return ids and list(old.exclude(id__in=graded(old)).values_list("id", flat=True))


def analyse_sources(document_set: DocumentSet, language: str) -> SetAnalysis:
    documents = tuple(document.to_corpus() for document in document_set.documents.all())
    return SetAnalysis(corpus.DocumentSet(document_set.lasting_key, documents), language)


def _ordering(summary: Summary, system: System, result: Result) -> Ordering:
    return Ordering(
        summary=summary,
        system=system,
        source=Source.SYSTEM,
        order=result.order,
        details=result.details | result.groups,
        set_revision=None if system.method == CHANCE else summary.document_set.revision,
    )


@transaction.atomic
def start_fusion(collection: Collection, *, sets: QuerySet[DocumentSet] | None = None, **given: Any) -> Job:
    """Fuse each of the sets (by default, all) that has documents. `given` has fields of `FusionOptions`."""
    options = FusionOptions(**given)
    find_method(options.method).check_usable(collection.language)
    set_ids = _ids_of_sets_with(Document, collection.sets.all() if sets is None else sets)
    if not set_ids:
        raise InputError("There are no documents to fuse. Import some first.")
    job = queue.create(
        collection, "fuse", f"Fuse the documents of {counted(len(set_ids), 'set')}", **asdict(options)
    )
    job.result_url = reverse("fused", args=[job.id])
    job.save(update_fields=["result_url"])
    return queue.start(job, [{"set": set_id} for set_id in set_ids])


def fuse_part(part: JobPart) -> None:
    """Fuse one set, and add to the part's arguments the new `summary`'s id, or else `why_nothing`."""
    sets = DocumentSet.objects.filter(id=part.args["set"])
    if not (row := sets.first()):
        return
    _fetch(part, find_method(part.job.args.get("method", DEFAULT_METHOD)))
    try:
        fused = fused_summary(row.to_corpus(), language=part.job.collection.language, **part.job.args)
    except NothingToFuseError as error:
        JobPart.objects.filter(id=part.id).update(args={**part.args, "why_nothing": str(error)})
        return
    with short_write():
        worker.report_progress(part, 1)
        if row := sets.select_for_update(no_key=True, of=["self"]).first():
            twin = next((each for each in row.summaries.all() if each.texts == fused.texts), None)
            stored = twin or store_summary(row, replace(fused, id=free_key(row, FUSED)))
            JobPart.objects.filter(id=part.id).update(args={**part.args, "summary": stored.id})


@transaction.atomic
def start_training(collection: Collection, orderer: Orderer) -> Job:
    """Refit a method on the references that count, and then run it on every set, as a new system."""
    orderer.method.check_usable(collection.language)
    if not references_of(collection).exists():
        raise InputError("There are no references to fit on. Import some, or collect them in a study.")
    method, parameters = orderer.method_id, orderer.parameters.model_dump(mode="json")
    return queue.start(
        queue.create(collection, "train", f"Refit {method}", method=method, parameters=parameters)
    )


def train_part(part: JobPart) -> None:
    job = part.job
    _fetch(part, find_method(job.args["method"]))
    references: dict[tuple[str, str], list[Any]] = defaultdict(list)
    rows = references_of(job.collection).order_by("id")
    sets = job.collection.sets.filter(id__in=rows.values("summary__document_set"))
    for set_key, key, order in rows.values_list("summary__document_set__key", "summary__key", "order"):
        references[set_key, key].append(order)
    weights = train(
        sets=_sets_with_progress(part, sets),
        references=references,
        language=job.collection.language,
        **job.args,
    )
    with transaction.atomic():
        worker.report_progress(part, 1)
        if not Job.objects.get(id=job.id).result_url:
            run = start_run(job.collection, [Orderer(**job.args, weights=weights)])
            Job.objects.filter(id=job.id).update(result_url=reverse("job", args=[run.id]))


def _sets_with_progress(part: JobPart, sets: QuerySet[DocumentSet]) -> Iterator[corpus.DocumentSet]:
    """Yield one set at a time and report progress, so that memory stays small and the job can be stopped."""
    rows = list(sets.order_by("id"))
    for done, row in enumerate(rows):
        worker.report_progress(part, done / (len(rows) + 1))
        yield row.to_corpus()
