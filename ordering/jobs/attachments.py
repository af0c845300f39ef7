"""Keep a job's files in pieces, so that no write is long and no read is large."""

from collections.abc import Iterator
from typing import IO

from ordering.jobs.batches import let_judges_write
from ordering.models import Job

MOST_UPLOAD_BYTES = 1024**3
PIECE_BYTES = 512 * 1024


def attach(job: Job, name: str, file: IO[bytes]) -> None:
    job.attachments.filter(name=name).delete()
    # An empty file still needs a piece, or it would not be listed.
    job.attachments.create(name=name, number=0, content=file.read(PIECE_BYTES))
    for number, content in enumerate(iter(lambda: file.read(PIECE_BYTES), b""), start=1):
        let_judges_write()
        job.attachments.create(name=name, number=number, content=content)


def names(job: Job) -> list[str]:
    return list(job.attachments.filter(number=0).order_by("id").values_list("name", flat=True))


def pieces(job: Job, name: str) -> Iterator[bytes]:
    for piece_id in list(job.attachments.filter(name=name).order_by("number").values_list("id", flat=True)):
        yield bytes(job.attachments.get(id=piece_id).content)
