"""Import orderings made elsewhere: an outside system's, or people's as references."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from django.db.models import F
from django.urls import reverse

from ordering import corpus
from ordering.corpus import InputError
from ordering.formats.systems.orderings import read_orderings
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import JobPart, Ordering, Source, Summary
from ordering.output.phrases import counted
from ordering.store.imports.outside import Importer
from ordering.store.imports.writing import Writer, importing

READING = ("shuffle", "shuffle_format", "one_based", "record_failures")


def import_part(part: JobPart) -> None:
    """Import a job's orderings. Its arguments are `references`, `name`, and the reader's in READING."""
    with importing(part) as writer:
        importer = OrderingImporter(writer)
        for path in importer.files():
            importer.store_file(path)
        if nulls := importer.counts["null"]:
            importer.notes.insert(0, f"Recorded {counted(nulls, 'failure')}, where the order was null.")
        noun, page = ("reference", "collection") if importer.are_references else ("ordering", "systems")
        writer.finish(importer.outcome(noun), reverse(page, args=[part.job.collection_id]))


class OrderingImporter(Importer):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        self.are_references: bool = self.args["references"]
        self.summaries: dict[str, dict[str, Summary]] = {
            key: {} for key in self.collection.sets.values_list("key", flat=True)
        }
        for row in self.collection.summaries.annotate(set_key=F("document_set__key")):
            self.summaries.setdefault(row.set_key, {})[row.key] = row

    def store_file(self, path: Path) -> None:
        orderings = read_orderings(
            path,
            self._corpus_summaries,
            system=self.args["name"],
            language=self.collection.language,
            on_note=self.notes.append,
            **{name: self.args[name] for name in READING if self.args.get(name) is not None},
        )
        named = [replace(given, system=self.called(given.system)) for given in orderings]
        for batch in in_batches(named, ROWS_PER_WRITE):
            self.writer.create(list(self._new_rows(path, batch)))

    def _corpus_summaries(self, set_key: str) -> list[corpus.Summary] | None:
        rows = self.summaries.get(set_key)
        return None if rows is None else [row.to_corpus() for row in rows.values()]

    def _new_rows(self, path: Path, batch: list[corpus.Ordering]) -> Iterator[Ordering]:
        summaries = [self.summaries[given.set][given.summary] for given in batch]
        stored = self._stored_orders(summaries, {given.system for given in batch})
        for given, summary in zip(batch, summaries, strict=True):
            row = self._row(path, given, summary)
            if not (known := stored.get((summary.id, given.system))):
                self.makers.add(given.system)
                self.counts["new" if row.order else "failed" if given.failure else "null"] += 1
                yield row
            elif known.order == row.order:
                self.writer.hold(Ordering, known.id)
                self.counts["skipped"] += 1
            else:
                raise self.taken(
                    given.system,
                    f"{path.name}: {given.system} already has another ordering of summary {given.summary} "
                    f"in set {given.set}. Orderings never change: undo the earlier import, or use a "
                    "new name.",
                )

    def _stored_orders(self, summaries: list[Summary], names: set[str]) -> dict[tuple[int, str], Ordering]:
        """Return these makers' stored orderings, by summary's id and maker.

        Hidden rows are included, since this import wrote them from its earlier files.
        """
        rows = Ordering.including_hidden.filter(summary__in=summaries)
        if self.are_references:
            rows, maker = rows.filter(source=Source.ANNOTATOR, import_job__isnull=False), "annotator"
        else:
            maker = "system__name"
        found = rows.filter(**{f"{maker}__in": names}).only("summary", "order").annotate(maker=F(maker))
        return {(row.summary_id, row.maker): row for row in found}

    def _row(self, path: Path, given: corpus.Ordering, summary: Summary) -> Ordering:
        order = None if given.order is None else list(given.order)
        if not self.are_references:
            return Ordering(
                summary=summary,
                source=Source.SYSTEM,
                system=self.system(path.name, given.system, Ordering),
                order=order,
                details={"failure": given.failure} if given.failure else {},
            )
        if order is None:
            raise InputError(
                f"{path.name}: {given.system} gives no order for summary {given.summary} in set {given.set}. "
                "A reference cannot be a failure, so leave that row out."
            )
        return Ordering(summary=summary, source=Source.ANNOTATOR, annotator=given.system, order=order)
