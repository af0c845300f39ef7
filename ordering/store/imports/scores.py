"""Import the scores that metrics or models gave to systems' texts. The texts may come before or after."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.urls import reverse

from ordering import signals
from ordering.corpus import InputError
from ordering.formats.inputs.problems import quoted
from ordering.formats.systems import system_scores
from ordering.models import Collection, JobPart, Ordering, Score, SystemText
from ordering.naming import TextName, same_texts
from ordering.output.phrases import counted, listed
from ordering.store.imports.outside import Importer, unmarked
from ordering.store.imports.rows import ROWS_SHOWN, RowsPreview, preview_rows, read_rows
from ordering.store.imports.writing import Writer, importing

DIRECTIONS = ("higher", "lower")
ALL = ""


def import_part(part: JobPart) -> None:
    """Import or preview a job's scores.

    Its arguments are `name`, `mapping` and `better`, which has each metric's direction, and under "" that of
    the other metrics.
    """
    if part.job.args.get("preview"):
        preview_rows(part, system_scores.read_scores, _described)
        return
    with importing(part) as writer:
        importer, mapping = ScoreImporter(writer), part.job.args.get("mapping", {})
        given = read_rows(part.job, system_scores.read_scores, mapping, {}, importer.notes.append)
        importer.store(_with_directions(given, part.job.args.get("better", {})))
        writer.finish(importer.outcome("score", "of"), reverse("systems", args=[part.job.collection_id]))


def _described(preview: RowsPreview, scores: list[system_scores.ScoreRow]) -> list[str]:
    preview.metrics = list(dict.fromkeys(score.metric for score in scores))
    return [f"{score.metric}: {score.value:g}" for score in scores[:ROWS_SHOWN]]


def _with_directions(
    scores: list[system_scores.ScoreRow], better: Mapping[str, str]
) -> list[system_scores.ScoreRow]:
    metrics = {score.metric.casefold(): score.metric for score in scores}
    if unknown := [name for name in better if name.casefold() not in (ALL, *metrics)]:
        raise InputError(f"There is no metric {quoted(unknown[0])}. There are {listed([*metrics.values()])}.")
    ends = {name.casefold(): end.strip().lower() for name, end in better.items()}
    return [
        replace(each, better=ends.get(each.metric.casefold(), ends.get(ALL, each.better))) for each in scores
    ]


class ScoreImporter(Importer):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        rows = Score.objects.filter(system__collection=self.collection)
        self.stored = {_key(row): row for row in rows}
        self.directions = {(row.metric, row.question): row.better for row in rows if row.better}

    def store(self, scores: Sequence[system_scores.ScoreRow]) -> None:
        """Store the scores that are new, and note how many of them are about no text that is here yet."""
        set_keys = set(self.collection.sets.values_list("key", flat=True))
        summary_keys = set(self.collection.summaries.values_list("key", flat=True))
        sets = self.writer.sets_named(dict.fromkeys(unmarked(each.set, set_keys) for each in scores))
        systems = self.writer.systems_named(dict.fromkeys(each.system for each in scores))
        rows = []
        for given in scores:
            row = Score(
                document_set=sets[unmarked(given.set, set_keys)],
                summary_key=unmarked(given.summary, summary_keys),
                system=systems[given.system],
                **{name: getattr(given, name) for name in ("metric", "question", "better", "value")},
            )
            if self._is_new(given, row):
                rows.append(row)
        self.writer.create(rows)
        self._note_unmatched(rows)

    def _is_new(self, given: system_scores.ScoreRow, row: Score) -> bool:
        if row.better not in ("", *DIRECTIONS):
            raise InputError(f"The better end of a metric is “higher” or “lower”, not {quoted(row.better)}.")
        earlier = self.stored.setdefault(_key(row), row)
        if earlier.value != row.value:
            raise InputError(
                f"{given.where}: {given.system} already has another {given.metric} for set {given.set}. "
                "Tell its scores apart with “summary”, give them another name, or undo the earlier import."
            )
        better = row.better and self.directions.setdefault((row.metric, row.question), row.better)
        if better != row.better or row.better not in ("", earlier.better):
            raise InputError(
                f"{row.metric} was imported before without saying that {row.better} is better. "
                "Undo that import first."
            )
        self.writer.hold(Score, earlier.id)
        self.counts["new" if earlier is row else "skipped"] += 1
        if earlier is row:
            self.makers.add(row.metric)
        return earlier is row

    def _note_unmatched(self, rows: list[Score]) -> None:
        matched = {
            name
            for known in _names_of_texts(self.collection)
            for name in same_texts(known, map(_name, rows)).values()
        }
        if unmatched := [row for row in rows if _name(row) not in matched]:
            first = unmatched[0]
            where = f"set {first.document_set.key}" + f", summary {first.summary_key}" * bool(
                first.summary_key
            )
            self.notes.insert(
                0,
                f"No text, ordering or grade in the collection fits {counted(len(unmatched), 'score')}, such "
                f"as that of {first.system.name} for {where}. They are kept, and count in no report until "
                "one does. If a name is mistyped, or a summary must be named, undo this import.",
            )


def _name(row: Score) -> TextName:
    return TextName(row.document_set_id, row.summary_key, row.system_id)


def _key(row: Score) -> tuple[TextName, str, str]:
    return _name(row), row.metric, row.question


def _names_of_texts(collection: Collection) -> list[Iterable[TextName]]:
    texts = SystemText.objects.filter(system__collection=collection)
    orderings = Ordering.objects.filter(system__collection=collection)
    graded: list[Any] = [names for _, names in signals.looking_for_graded.send(collection)]
    return [
        map(TextName._make, texts.values_list("document_set", "summary_key", "system")),
        map(TextName._make, orderings.values_list("summary__document_set", "summary__key", "system")),
        *graded,
    ]
