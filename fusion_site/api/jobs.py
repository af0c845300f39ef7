"""These routes watch and cancel jobs."""

from typing import Self

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from ordering.corpus import QuestionError
from ordering.jobs import queue, worker
from ordering.models import Job, JobState
from ordering.views.jobs import get_job

router = Router()


class JobStatus(BaseModel):
    id: int
    title: str
    state: JobState
    ended: bool
    progress: float = Field(description="From 0 to 1.")
    activity: str
    message: str = Field(description="What an import did, once it is done.")
    error: str = Field(description="Why it has ended without being done.")

    @classmethod
    def of(cls, job: Job) -> Self:
        is_stalled = job.state == JobState.QUEUED and worker.is_stalled()
        return cls(
            id=job.id,
            title=job.title,
            state=JobState(job.state),
            ended=not job.is_unfinished,
            progress=queue.progress(job),
            activity="The server has no worker running." if is_stalled else job.result.get("activity", ""),
            message=job.result.get("message", ""),
            error=_error_of(job),
        )


def _error_of(job: Job) -> str:
    """Return a job's error. A question is worded afresh, since its stored text names a command's options."""
    if question := job.result.get("question"):
        asked = QuestionError(question, job.result["choices"], argument=job.result.get("argument", ""))
        return asked.for_caller("the import")
    return job.error or "The job was cancelled." * (job.state == JobState.CANCELLED)


@router.get("/jobs/{int:job_id}", response=JobStatus)
def watch_job(request: HttpRequest, job_id: int) -> JobStatus:
    return JobStatus.of(get_job(request, job_id))


@router.post("/jobs/{int:job_id}/cancel", response=JobStatus)
def cancel_job(request: HttpRequest, job_id: int) -> JobStatus:
    job = get_job(request, job_id)
    queue.cancel(job)
    return JobStatus.of(job)
