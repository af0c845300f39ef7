"""Import the texts that systems wrote themselves."""

from collections.abc import Iterator
from dataclasses import replace

from django.urls import reverse

from ordering.formats.systems import system_texts
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import DocumentSet, JobPart, SystemText
from ordering.naming import TextName
from ordering.output.phrases import counted, listed
from ordering.store.imports.outside import Importer, unmarked
from ordering.store.imports.rows import preview_rows, read_rows
from ordering.store.imports.writing import Writer, importing


def import_texts(part: JobPart) -> None:
    """Import a job's texts, by its arguments `name` and `mapping`.

    With `preview`, only read them and wait.
    """
    if part.job.args.get("preview"):
        preview_rows(
            part, system_texts.read_texts, lambda _, rows: [row.text or "(Empty text)" for row in rows]
        )
        return
    with importing(part) as writer:
        importer, mapping = TextImporter(writer), part.job.args.get("mapping", {})
        importer.store(read_rows(part.job, system_texts.read_texts, mapping, {}, importer.notes.append))
        if made := importer.made_sets:
            sets, keys = counted(len(made), "set"), listed(made, most=5)
            importer.notes.insert(0, f"Made, with no documents, {sets} that the collection lacked: {keys}.")
        writer.finish(importer.outcome("text"), reverse("systems", args=[part.job.collection_id]))


class TextImporter(Importer):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        self.sets = {row.key: row for row in self.collection.sets.all()}
        self.summary_keys = set(self.collection.summaries.values_list("key", flat=True))
        self.made_sets: list[str] = []

    def store(self, texts: list[system_texts.TextRow]) -> None:
        texts = [replace(given, system=self.called(given.system)) for given in texts]
        for number, batch in enumerate(in_batches(texts, ROWS_PER_WRITE)):
            self.writer.progress = number * ROWS_PER_WRITE / len(texts)
            sets = self._sets([unmarked(given.set, self.sets) for given in batch])
            rows = [
                SystemText(
                    system=self.system(given.where, given.system, SystemText),
                    document_set=document_set,
                    summary_key=unmarked(given.summary, self.summary_keys),
                    text=given.text,
                    sentences=given.sentences,
                )
                for given, document_set in zip(batch, sets, strict=True)
            ]
            self.writer.create(list(self._new(batch, rows)))

    def _sets(self, keys: list[str]) -> list[DocumentSet]:
        new = {key: DocumentSet(collection=self.collection, key=key) for key in keys if key not in self.sets}
        self.writer.create(new.values())
        self.sets |= new
        self.made_sets += new
        return [self.sets[key] for key in keys]

    def _new(self, batch: list[system_texts.TextRow], rows: list[SystemText]) -> Iterator[SystemText]:
        near = SystemText.including_hidden.filter(
            document_set__in={row.document_set_id for row in rows}, system__in={row.system_id for row in rows}
        )
        stored = {TextName(row.document_set_id, row.summary_key, row.system_id): row for row in near}
        for given, row in zip(batch, rows, strict=True):
            key = TextName(row.document_set_id, row.summary_key, row.system_id)
            if key not in stored:
                stored[key] = row
                self.makers.add(given.system)
                self.counts["new"] += 1
                yield row
            elif stored[key].text == row.text:
                self.writer.hold(SystemText, stored[key].id)
                self.counts["skipped"] += 1
            else:
                raise self.taken(
                    given.system,
                    f"{given.where}: {given.system} already has another text for set {given.set}. Tell its "
                    "texts apart with “summary”, use a new name, or undo the earlier import.",
                )
