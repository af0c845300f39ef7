"""These routes give a study's raw tables and its report."""

import mimetypes
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import BaseModel, Field
from pydantic_core import to_json

from fusion_site.api.bodies import Body, Name
from fusion_site.api.jobs import JobStatus
from grading.report import builds
from grading.report.load.raw import raw_tables
from grading.report.load.records import Records
from grading.views.access import get_study
from ordering.corpus import InputError
from ordering.models import JobState
from ordering.output.columns import ROWS_PER_CHUNK

router = Router()


class ListedTable(BaseModel):
    name: str
    description: str
    columns: list[str]


class WholeTable(ListedTable):
    rows: list[list[Any]] = Field(description="Each row has a cell for each column.")


class WantedReport(Body):
    file: Name = Field("report.json", description="report.zip, or a file of it that is not under raw/.")


@router.get("/studies/{int:study_id}/tables", response=list[ListedTable])
def list_tables(request: HttpRequest, study_id: int) -> list[ListedTable]:
    study = get_study(request, study_id)
    return [
        ListedTable(name=name, description=table.description, columns=table.header(study))
        for name, table in raw_tables(study).items()
    ]


@router.get("/studies/{int:study_id}/tables/{name}", response=WholeTable)
def read_table(request: HttpRequest, study_id: int, name: str) -> StreamingHttpResponse:
    study = get_study(request, study_id)
    if (table := raw_tables(study).get(name)) is None:
        raise InputError(f"This study has no table {name!r}. It has {', '.join(raw_tables(study))}.")
    head = {"name": name, "description": table.description, "columns": table.header(study)}
    return StreamingHttpResponse(_streamed(head, table.rows(Records(study))), content_type="application/json")


def _streamed(head: dict[str, Any], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """Write one JSON object in pieces, so that a table which is cut short cannot pass for a whole one."""
    yield to_json(head).removesuffix(b"}") + b',"rows":['
    remaining, separator = iter(rows), b""
    while chunk := list(islice(remaining, ROWS_PER_CHUNK)):
        yield separator + to_json(chunk)[1:-1]
        separator = b","
    yield b"]}"


@router.post("/studies/{int:study_id}/reports", response=JobStatus)
def build_report(request: HttpRequest, study_id: int, asked: WantedReport) -> JobStatus:
    """Return the job that builds this file from the study as it is now. It may be done already."""
    study = get_study(request, study_id)
    return JobStatus.of(builds.current_build(study, builds.scope_of(asked.file), may_lag=False))


@router.get("/studies/{int:study_id}/reports/{int:job_id}/{path:file}")
def read_report(request: HttpRequest, study_id: int, job_id: int, file: str) -> StreamingHttpResponse:
    """Download a file that the job has built."""
    build = get_object_or_404(
        builds.builds_of(get_study(request, study_id), builds.scope_of(file)), id=job_id
    )
    if build.state != JobState.DONE:
        raise InputError(f"This report is not built: its job is {build.state}.")
    if (content := builds.read_file(build, file)) is None:
        raise Http404
    return StreamingHttpResponse(content, content_type=mimetypes.guess_type(file)[0] or "text/plain")
