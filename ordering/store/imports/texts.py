"""Importing the texts that systems wrote themselves."""

from collections.abc import Iterator
from pathlib import Path

from django.urls import reverse

from ordering.corpus import Choice, InputError, QuestionError
from ordering.formats.systems import system_texts
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import DocumentSet, JobPart, SystemText
from ordering.naming import TextName
from ordering.output.phrases import counted, listed
from ordering.store.imports.outside import Importer, unmarked
from ordering.store.imports.writing import Writer, importing

MAKE_SETS = Choice(label="Add as new, with no documents", option="make-sets", arguments={"ask": False})


def import_texts(part: JobPart) -> None:
    """The job's arguments are `name`, and whether to `ask` before making sets that are not here."""
    with importing(part) as writer:
        importer = TextImporter(writer)
        for path in importer.files():
            importer.store_file(path)
        if made := importer.made_sets:
            sets, keys = counted(len(made), "set"), listed(made, most=5)
            if part.job.args.get("ask"):
                raise QuestionError(
                    f"These texts name {sets} that the collection lacks: {keys}.", [MAKE_SETS]
                )
            importer.notes.insert(0, f"Made, with no documents, {sets} that the collection lacked: {keys}.")
        writer.finish(importer.outcome("text"), reverse("systems", args=[part.job.collection_id]))


class TextImporter(Importer):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        self.sets = {row.key: row for row in self.collection.sets.all()}
        self.summary_keys = set(self.collection.summaries.values_list("key", flat=True))
        self.made_sets: list[str] = []

    def store_file(self, path: Path) -> None:
        for batch in in_batches(system_texts.read_texts(path, **self.reading), ROWS_PER_WRITE):
            sets = self._sets([unmarked(given.set, self.sets) for given in batch])
            rows = [
                SystemText(
                    system=self.system(path, given.system, SystemText),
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

    def _new(self, batch: list[system_texts.SystemText], rows: list[SystemText]) -> Iterator[SystemText]:
        near = SystemText.including_hidden.filter(
            document_set__in={row.document_set_id for row in rows}, system__in={row.system_id for row in rows}
        )
        columns = near.values_list("document_set", "summary_key", "system", "text")
        stored = {TextName._make(name): text for *name, text in columns}
        for given, row in zip(batch, rows, strict=True):
            key = TextName(row.document_set_id, row.summary_key, row.system_id)
            if key not in stored:
                stored[key] = row.text
                self.makers.add(given.system)
                self.counts["new"] += 1
                yield row
            elif stored[key] == row.text:
                self.counts["skipped"] += 1
            else:
                raise InputError(
                    f"{given.where}: {given.system} already has another text for set {given.set}. Tell its "
                    "texts apart with “summary”, use a new name, or undo the earlier import."
                )
