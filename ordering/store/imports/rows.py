"""Read an upload of systems' texts or of scores, for its import and for its preview."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol, TypeVar

from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnNote, stop
from ordering.formats.inputs.walking import Walker
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.mapping import Field, Roles
from ordering.jobs import worker
from ordering.models import Job, JobPart, JobState
from ordering.output.phrases import counted, listed
from ordering.shuffling import split_mark
from ordering.store.imports import uploads
from ordering.store.imports.proposals import MappedPreview, previewed

ROWS_SHOWN = 8
OPENING_CHARACTERS = 140


class Named(Protocol):
    @property
    def set(self) -> str: ...
    @property
    def summary(self) -> str: ...
    @property
    def system(self) -> str: ...


Row = TypeVar("Row", bound=Named, covariant=True)


class Reader(Protocol[Row]):
    def __call__(
        self, files: Sequence[File], mapping: Roles, met: dict[str, Field], *, system: str, on_note: OnNote
    ) -> Iterator[Row]: ...


@dataclass
class RowsPreview(MappedPreview):
    counts: list[tuple[str, int]] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)

    @property
    def can_be_imported(self) -> bool:
        return not self.problems and not self.question


def read_rows(
    job: Job, read: Reader[Row], mapping: Roles, met: dict[str, Field], on_note: OnNote
) -> list[Row]:
    with uploads.unpacked(job) as paths, TemporaryDirectory(prefix="seriatim-") as scratch:
        walker = Walker(Path(scratch), stop)
        found = (file for path in paths for file in sorted(walker.files(path), key=lambda file: file.name))
        files = [replace(file, language=job.collection.language) for file in found]
        rows = list(read(files, mapping, met, system=job.args["name"], on_note=on_note))
    account = Account(mapping, on_note)
    for each in met.values():
        account.add(each.file, each.kind, each.name, each.role, each.example)
    account.check_mapping(job.title.removeprefix("Import "), [file.name for file in files])
    return rows


def preview_rows(
    part: JobPart, read: Reader[Row], describe: Callable[[RowsPreview, list[Row]], list[str]]
) -> None:
    """Read the upload, and wait for the user. `describe` gives what to show of the first rows."""

    def fill(preview: RowsPreview) -> None:
        met: dict[str, Field] = {}
        try:
            rows = read_rows(part.job, read, preview.mapping, met, preview.add_note)
        finally:
            preview.fields = list(map(asdict, met.values()))
        sets = dict.fromkeys(row.set for row in rows)
        preview.counts = [
            ("Scores" if part.job.kind == "import_scores" else "Texts", len(rows)),
            ("Sets", len(sets)),
            ("Systems", len({row.system for row in rows})),
        ]
        known = set(part.job.collection.sets.values_list("key", flat=True))
        if known and (new := [key for key in sets if split_mark(key)[0] not in known and key not in known]):
            preview.add_note(
                f"This names {counted(len(new), 'set')} that the collection lacks, and that the import would "
                f"make with no documents: {listed(new, most=5)}."
            )
        shown = zip(rows[:ROWS_SHOWN], describe(preview, rows), strict=False)
        preview.rows = [[row.set, row.summary, row.system, told[:OPENING_CHARACTERS]] for row, told in shown]

    preview = previewed(RowsPreview, part.job.args.get("mapping", {}), fill)
    state = JobState.FAILED if preview.problems else JobState.WAITING
    worker.end_job(part, state, "\n".join(preview.problems), result=asdict(preview))
