"""Keep an upload as one zip among its job's attachments, so that many files take few writes."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ordering.corpus import InputError
from ordering.formats.inputs.packing import Package, given_names
from ordering.jobs import attachments
from ordering.jobs.batches import short_write
from ordering.models import Job

PIECES_PER_DELETE = 4
ATTACHMENT = "upload"


def keep(job: Job, package: Package) -> None:
    attachments.attach(job, ATTACHMENT, package.content)


def is_kept(job: Job) -> bool:
    return job.attachments.filter(number=0).exists()


@contextmanager
def unpacked(job: Job) -> Iterator[list[Path]]:
    """Unpack a job's upload into a temporary folder, and yield the paths of what the user gave."""
    if not is_kept(job):
        raise InputError("The uploaded files are no longer kept. Upload them again.")
    with tempfile.TemporaryDirectory(prefix="seriatim-upload-") as folder:
        yield _extract(job, folder)


def _extract(job: Job, folder: str) -> list[Path]:
    with tempfile.TemporaryFile() as package:
        package.writelines(attachments.pieces(job, ATTACHMENT))
        with zipfile.ZipFile(package) as archive:
            archive.extractall(folder)
            return [Path(folder, name) for name in given_names(archive)]


def discard(job: Job) -> None:
    # The first piece goes last: while it is there, `tidy` knows that there is more to delete.
    while ids := list(job.attachments.order_by("-number").values_list("id", flat=True)[:PIECES_PER_DELETE]):
        with short_write():
            job.attachments.filter(id__in=ids).delete()
