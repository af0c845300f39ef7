"""Find the jobs that build a study's report, and read their files. `grading.report.job` does the work.

What is slow is built only when it is asked for, so a build has a scope: the page with its quick files, the
zip, the workbook, or the whole structure for a script.
"""

import io
import zipfile
from collections.abc import Iterator
from enum import StrEnum

from django.db.models import QuerySet
from django.urls import reverse

from grading.models import Study
from grading.report.behind.ledger import Ledger
from grading.report.load.study import fingerprint
from ordering.jobs import attachments, queue
from ordering.models import UNFINISHED, Job, JobState

PAGE, ZIP, WORKBOOK, STRUCTURE = "page.html", "report.zip", "report.xlsx", "structure.json"
# Small files are kept in one attachment, so that storing them takes the write lock once.
SMALL_FILES = "small files.zip"
LEDGER = "ledger.npz"


class Scope(StrEnum):
    PAGE = "page"
    ZIP = "zip"
    WORKBOOK = "workbook"
    STRUCTURE = "structure"


def scope_of(name: str) -> Scope:
    return {ZIP: Scope.ZIP, WORKBOOK: Scope.WORKBOOK, STRUCTURE: Scope.STRUCTURE}.get(name, Scope.PAGE)


def builds_of(study: Study, scope: Scope) -> QuerySet[Job]:
    """Return the study's builds of this scope, newest first."""
    return study.collection.jobs.filter(
        kind="report", args__study=study.id, args__scope=scope.value
    ).order_by("-id")


def latest_done(study: Study, scope: Scope) -> Job | None:
    return builds_of(study, scope).filter(state=JobState.DONE).first()


def is_current(study: Study, build: Job) -> bool:
    return bool(build.result.get("fingerprint") == fingerprint(study))


def current_build(study: Study, scope: Scope, *, may_lag: bool = True) -> Job:
    """Return a build of the study as it is now: one that is finished or under way, or else a new one.

    A running build may have read the study before its latest change, so it serves only with `may_lag`.
    """
    done = latest_done(study, scope)
    if done and is_current(study, done):
        return done
    if (
        under_way := builds_of(study, scope)
        .filter(state__in=UNFINISHED if may_lag else [JobState.QUEUED])
        .first()
    ):
        return under_way
    title, url = f"The report on {study.name}", reverse("report", args=[study.id])
    return queue.start(
        queue.create(study.collection, "report", title, result_url=url, study=study.id, scope=scope.value)
    )


def remove_older(study: Study, scope: Scope, build: Job) -> None:
    """Delete the builds before this one, except the last good one, which someone may still be reading."""
    older = builds_of(study, scope).filter(id__lt=build.id).exclude(state__in=UNFINISHED)
    if previous := older.filter(state=JobState.DONE).first():
        older = older.exclude(id=previous.id)
    older.delete()


def page_body(build: Job) -> str:
    return b"".join(attachments.pieces(build, PAGE)).decode()


def ledger_in(build: Job) -> Ledger | None:
    """Return what lies behind a build's figures. A build from an earlier version has no ledger."""
    content = b"".join(attachments.pieces(build, LEDGER))
    return Ledger.read(content) if content else None


def read_file(build: Job, name: str) -> Iterator[bytes] | None:
    if scope_of(name) != Scope.PAGE:
        return attachments.pieces(build, name)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(attachments.pieces(build, SMALL_FILES))))
    return iter([archive.read(name)]) if name in archive.namelist() else None
