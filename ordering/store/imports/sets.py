"""Import document sets, by comparing them with the collection's and storing what is new."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from django.db import transaction
from django.urls import reverse

from ordering import corpus
from ordering.corpus import InputError
from ordering.formats import read_sets
from ordering.formats.documents.pasted import read_pasted
from ordering.formats.inputs.problems import OnNote, OnProblem, ignore, quoted, stop
from ordering.formats.tabular.fields import SYSTEM
from ordering.formats.tabular.mapping import IGNORE, Field, Roles
from ordering.formats.tabular.records import plain_name
from ordering.jobs.batches import in_batches
from ordering.models import Collection, Document, DocumentSet, Job, JobPart, Summary
from ordering.output.phrases import counted, listed
from ordering.store.imports import uploads
from ordering.store.imports.writing import Writer, importing
from ordering.store.sets import document_row
from ordering.store.summaries import author_ordering, summary_row

MOST_NOTES_TOLD = 8
SETS_PER_BATCH = 100
CHARACTERS_PER_BATCH = 4_000_000
SYSTEM_NAMES = {plain_name(name) for name in SYSTEM if name != "annotator"}
ROLES_LIKE_TEXTS = {"", IGNORE, "set", "summary", "text", "summary-text"}


@dataclass(frozen=True, slots=True)
class Arrival:
    """An `Arrival` is a set from the upload, compared with the collection's set of the same id."""

    given: corpus.DocumentSet
    stored: DocumentSet | None
    new_summaries: tuple[corpus.Summary, ...]
    conflict: str = ""
    new_documents: tuple[corpus.Document, ...] = ()

    @property
    def new_title(self) -> str:
        """Return the upload's title, if the set is already stored without one."""
        return self.given.title if self.stored and not self.stored.title else ""

    @property
    def is_known(self) -> bool:
        news = self.new_summaries, self.new_documents, self.new_title, self.conflict
        return self.stored is not None and not any(news)


def import_part(part: JobPart) -> None:
    added: Counter[str] = Counter()
    notes: list[str] = []
    titled: list[DocumentSet] = []
    met: list[Field] = []
    with importing(part) as writer, uploads.unpacked(part.job) as paths:
        for arrivals in read_arrivals(
            part.job, paths, part.job.args.get("mapping", {}), on_note=notes.append, on_field=met.append
        ):
            if conflicts := [arrival.conflict for arrival in arrivals if arrival.conflict]:
                raise InputError(f"{conflicts[0]} Nothing was imported.")
            added += _store(writer, arrivals)
            titled += [
                DocumentSet(id=each.stored.id, title=each.new_title)
                for each in arrivals
                if each.stored and each.new_title
            ]
            writer.progress += share_of_upload(part.job, arrivals)
        if option := part.job.args.get("kind_option"):  # Nobody has said that these are sets.
            _refuse_systems_texts(met, option)
        added["title"] = len(titled)
        message = " ".join([_outcome(added), *notes[:MOST_NOTES_TOLD]])
        if untold := len(notes[MOST_NOTES_TOLD:]):
            message += f" A preview, or converting the files, shows {counted(untold, 'more note')}."
        with transaction.atomic():
            DocumentSet.objects.bulk_update(titled, ["title"], batch_size=SETS_PER_BATCH)
            writer.finish(message, reverse("collection", args=[part.job.collection_id]))


def systems_column(met: list[Field]) -> Field | None:
    """Return the column of systems in a table that has only what systems' texts have, if there is one."""
    for file in dict.fromkeys(each.file for each in met):
        fields = [each for each in met if each.file == file and each.kind in ("column", "key")]
        systems = [each for each in fields if not each.role and plain_name(each.name) in SYSTEM_NAMES]
        if systems and {each.role for each in fields} <= ROLES_LIKE_TEXTS:
            return systems[0]
    return None


def _refuse_systems_texts(met: list[Field], option: str) -> None:
    """Refuse what may be systems' texts, since as sets they would lose their systems."""
    if column := systems_column(met):
        raise InputError(
            f"{column.file or 'This table'} has a column {quoted(column.name)}, so it may hold texts that "
            f"systems wrote. If so, give {option} texts. If it holds documents or summaries, give "
            f"{option} sets. Nothing was imported."
        )


def read_arrivals(
    job: Job,
    paths: list[Path],
    mapping: Roles,
    on_problem: OnProblem = stop,
    on_note: OnNote = ignore,
    on_field: Callable[[Field], None] = ignore,
) -> Iterator[list[Arrival]]:
    options: dict[str, Any] = {
        "language": job.collection.language,
        "date_order": job.args["date_order"],
        "on_note": on_note,
    }
    sets: Iterable[corpus.DocumentSet]
    if job.args.get("pasted"):
        sets = [read_pasted(**json.loads(paths[0].read_bytes()), **options)]
    else:
        sets = read_sets(paths, **options, mapping=mapping, on_problem=on_problem, on_field=on_field)
    for batch in in_batches(sets, SETS_PER_BATCH, size_of=characters, full_at=CHARACTERS_PER_BATCH):
        yield _compare(job.collection, batch)


def share_of_upload(job: Job, arrivals: list[Arrival]) -> float:
    """Estimate these sets' share of the upload, whose size is in bytes until a preview counts characters."""
    size: int = job.args["size"]
    return sum(characters(arrival.given) for arrival in arrivals) / max(size, 1)


def characters(document_set: corpus.DocumentSet) -> int:
    return sum(len(document.text) for document in document_set.documents) + sum(
        len(sentence.text) for summary in document_set.summaries for sentence in summary.sentences
    )


def _compare(collection: Collection, batch: list[corpus.DocumentSet]) -> list[Arrival]:
    rows = collection.sets.filter(key__in=[given.id for given in batch])
    stored = {row.key: row for row in rows.prefetch_related("documents", "summaries")}
    return [_arrival(given, stored.get(given.id)) for given in batch]


def _arrival(given: corpus.DocumentSet, row: DocumentSet | None) -> Arrival:
    if row is None:
        return Arrival(given, None, given.summaries, new_documents=given.documents)
    stored = row.to_corpus()
    new_documents = () if stored.documents else given.documents
    # A set's parts may come apart, in any order, so each side is compared as the whole that it would make.
    as_given = replace(given, documents=given.documents or stored.documents).without_absent_sources()
    as_stored = replace(stored, documents=stored.documents or given.documents).without_absent_sources()
    if difference := next(_differences(as_given, as_stored), None):
        conflict = (
            f"The collection already has a set called {given.id} with other content: {difference}. "
            "Give it another id, or delete the one that is there."
        )
        return Arrival(given, row, (), conflict)
    known = {summary.id for summary in stored.summaries}
    new_summaries = tuple(summary for summary in given.summaries if summary.id not in known)
    return Arrival(given, row, new_summaries, new_documents=new_documents)


def _differences(given: corpus.DocumentSet, stored: corpus.DocumentSet) -> Iterator[str]:
    """Yield each way in which an uploaded set conflicts with the stored one.

    A summary that only one of them has is no conflict, since sets gain summaries after their import.
    """
    documents = {document.id: document for document in stored.documents}
    for document in given.documents:
        if (known := documents.pop(document.id, None)) is None:
            yield f"document {document.id} is not in it"
        # Earlier releases stored times in UTC, and no addresses.
        elif replace(known.in_utc(), url=document.url) != document.in_utc():
            same_but_date = (known.title, known.text) == (document.title, document.text)
            yield f"document {document.id} has another {'date' if same_but_date else 'text or title'}"
    yield from (f"the upload lacks its document {key}" for key in documents)
    summaries = {summary.id: summary for summary in stored.summaries}
    yield from (f"summary {new.id} differs" for new in given.summaries if summaries.get(new.id, new) != new)
    if given.title and stored.title and given.title != stored.title:
        yield "its title differs"


def _store(writer: Writer, arrivals: list[Arrival]) -> Counter[str]:
    sets, titled, documents, summaries = [], [], [], []
    for arrival in arrivals:
        row = arrival.stored
        if row is None:
            row = DocumentSet(collection=writer.collection, key=arrival.given.id, title=arrival.given.title)
            sets.append(row)
        else:
            _hold_known(writer, arrival.given, row)
        if arrival.given.title:
            titled.append(row)
        documents += [document_row(row, document) for document in arrival.new_documents]
        summaries += [summary_row(row, summary) for summary in arrival.new_summaries]
    writer.create(sets)
    for row in titled:
        writer.hold_title(row)
    writer.create(documents)
    writer.create(summaries)
    writer.create(author_ordering(summary) for summary in summaries if summary.reference)
    skipped = sum(arrival.is_known for arrival in arrivals)
    return Counter(set=len(sets), document=len(documents), summary=len(summaries), skipped=skipped)


def _hold_known(writer: Writer, given: corpus.DocumentSet, stored: DocumentSet) -> None:
    writer.hold(DocumentSet, stored.id)
    documents = {row.key: row.id for row in stored.documents.all()}
    summaries = {row.key: row.id for row in stored.summaries.all()}
    for document in given.documents:
        writer.hold(Document, documents.get(document.id))
    for summary in given.summaries:
        writer.hold(Summary, summaries.get(summary.id))


def _outcome(added: Counter[str]) -> str:
    amounts = [counted(added[noun], noun) for noun in ("set", "document", "summary", "title") if added[noun]]
    message = f"Imported {listed(amounts)}." if amounts else "Nothing was new."
    if added["skipped"]:
        message += f" Skipped {counted(added['skipped'], 'set')} that the collection already had."
    return message
