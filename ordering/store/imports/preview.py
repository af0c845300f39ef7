"""Read an upload of sets to the end without storing it, to show what an import would do."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ordering import corpus
from ordering.corpus import InputError
from ordering.formats.judgments.names import USUAL_NAMES
from ordering.formats.sets.jsonl import published
from ordering.formats.systems.system_scores import NUMBER
from ordering.formats.tabular.fields import SYSTEM, is_prose
from ordering.formats.tabular.records import plain_name
from ordering.jobs import worker
from ordering.models import JobPart, JobState
from ordering.store.imports import uploads
from ordering.store.imports.proposals import MappedPreview, previewed
from ordering.store.imports.sets import (
    Arrival,
    characters,
    import_part,
    read_arrivals,
    share_of_upload,
    systems_column,
)

MOST_SETS_LISTED = 1000
SETS_SHOWN = 3
DOCUMENTS_SHOWN = 3
SENTENCES_SHOWN = 6
MOST_UNDATED_LISTED = 100
OPENING_CHARACTERS = 140


@dataclass
class Preview(MappedPreview):
    """A `Preview` says what an upload of sets holds.

    Its dates are ISO strings, since it is stored as JSON.
    """

    sets: int = 0
    skipped: int = 0
    documents: int = 0
    dated: int = 0
    summaries: int = 0
    references: int = 0
    characters: int = 0
    first: str = ""
    last: str = ""
    rows: list[dict[str, Any]] = field(default_factory=list)
    undated_examples: list[dict[str, str]] = field(default_factory=list)
    as_read: list[dict[str, Any]] = field(default_factory=list)

    @property
    def undated(self) -> int:
        return self.documents - self.dated

    @property
    def can_be_imported(self) -> bool:
        return not self.problems and not self.question and self.sets > self.skipped

    @property
    def likelier_kind(self) -> str:
        """Return the kind of import that could use a column which this one leaves out, if there is one."""
        unused = {plain_name(each.name): each.example.split(", ") for each in self.met if not each.role}
        if not unused.keys().isdisjoint(map(plain_name, USUAL_NAMES["judge"])):
            return "grades"
        if unused.keys().isdisjoint(map(plain_name, SYSTEM)):
            return ""
        has_prose = self.sets or any(is_prose(value) for values in unused.values() for value in values)
        has_numbers = any(all(map(NUMBER.fullmatch, values)) for name, values in unused.items() if name)
        return "scores" if has_numbers and not has_prose else "texts"

    @property
    def is_misplaced(self) -> bool:
        """Tell whether the upload cannot be read as sets and seems to be of another kind, to offer first."""
        return bool(self.likelier_kind and self.question and not self.choices and not self.mapping)

    @property
    def is_in_doubt(self) -> bool:
        """Tell whether the upload can be read as sets, but a command would refuse it as systems' texts."""
        return self.can_be_imported and systems_column(self.met) is not None

    @property
    def needs_a_look(self) -> bool:
        return super().needs_a_look and not self.is_misplaced

    @property
    def state(self) -> JobState:
        if self.question or self.can_be_imported:
            return JobState.WAITING
        return JobState.FAILED if self.problems else JobState.DONE

    def add(self, arrival: Arrival) -> None:
        given = arrival.given
        dates = sorted(document.date.isoformat() for document in given.documents if document.date)
        self.sets += 1
        self.skipped += arrival.is_known
        self.documents += len(given.documents)
        self.dated += len(dates)
        self.summaries += len(given.summaries)
        self.references += sum(summary.reference for summary in given.summaries)
        self.characters += characters(given)
        if dates:
            self.first, self.last = min(self.first or dates[0], dates[0]), max(self.last, dates[-1])
        undated = [{"set": given.id, "document": each.id} for each in given.documents if not each.date]
        self.undated_examples += undated[: MOST_UNDATED_LISTED - len(self.undated_examples)]
        if len(self.rows) < MOST_SETS_LISTED:
            self.rows.append(_row(arrival, dates))
        if len(self.as_read) < SETS_SHOWN:
            self.as_read.append(_as_read(given))
        if arrival.conflict:
            self.add_problem(InputError(arrival.conflict))


def preview_or_import(part: JobPart) -> None:
    """Import the upload or, if the job has the argument `preview`, read it and wait for the user."""
    (_preview if part.job.args.get("preview") else import_part)(part)


def _preview(part: JobPart) -> None:
    def read(preview: Preview) -> None:
        progress = 0.0
        with uploads.unpacked(part.job) as paths:
            listeners = preview.add_problem, preview.add_note, preview.add_field
            for arrivals in read_arrivals(part.job, paths, preview.mapping, *listeners):
                for arrival in arrivals:
                    preview.add(arrival)
                progress += share_of_upload(part.job, arrivals)
                worker.report_progress(part, min(progress, 0.99))

    preview = previewed(Preview, part.job.args.get("mapping", {}), read)
    error = "\n".join(preview.problems) if preview.state == JobState.FAILED else ""
    worker.end_job(part, preview.state, error, result=asdict(preview))


def _row(arrival: Arrival, dates: list[str]) -> dict[str, Any]:
    given = arrival.given
    return {
        "id": given.id,
        "about": _about(given)[:OPENING_CHARACTERS],
        "documents": len(given.documents),
        "undated": len(given.documents) - len(dates),
        "first": dates[0] if dates else "",
        "last": dates[-1] if dates else "",
        "summaries": len(given.summaries),
        "fate": _fate(arrival),
    }


def _as_read(given: corpus.DocumentSet) -> dict[str, Any]:
    documents = [
        {
            "when": (published(each) or "").replace("T", " ")[:16],
            "title": each.title[:OPENING_CHARACTERS],
            "text": each.text[: OPENING_CHARACTERS + 1],
        }
        for each in given.documents[:DOCUMENTS_SHOWN]
    ]
    summaries = [
        {
            "id": each.id,
            "reference": each.reference,
            "sentences": [text[: OPENING_CHARACTERS + 1] for text in each.texts[:SENTENCES_SHOWN]],
            "more": len(each.sentences[SENTENCES_SHOWN:]),
        }
        for each in given.summaries[:1]
    ]
    return {
        "id": given.id,
        "documents": documents,
        "more_documents": len(given.documents) - len(documents),
        "summaries": summaries,
        "more_summaries": len(given.summaries) - len(summaries),
    }


def _about(given: corpus.DocumentSet) -> str:
    if given.title not in ("", given.id):
        return given.title
    if given.documents:
        return given.documents[0].title or given.documents[0].text
    return given.summaries[0].sentences[0].text


def _fate(arrival: Arrival) -> str:
    if arrival.conflict:
        return "Conflict"
    if arrival.is_known:
        return "Already here"
    if arrival.stored:
        news = {"New documents": arrival.new_documents, "New summaries": arrival.new_summaries}
        return next((fate for fate, rows in news.items() if rows), "New title")
    return "New"
