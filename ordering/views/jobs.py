"""These views list jobs of every kind, show their progress, and cancel or repeat them."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from ordering.jobs import queue
from ordering.models import Job, JobState
from ordering.store.imports.undoing import undoable
from ordering.store.imports.writing import KINDS
from ordering.views.access import get_collection
from ordering.views.paging import page_of


def get_job(request: HttpRequest, job_id: int) -> Job:
    rows = Job.objects.select_related("collection")
    return get_object_or_404(rows, id=job_id, collection__members=request.user.pk)


def activity(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    rows = collection.jobs.exclude(kind="report").defer("args", "result").order_by("-id")
    page = page_of(request, rows)
    listed = undoable(collection).filter(id__in=[job.id for job in page])
    context = {"page": page, "undoable": set(listed.values_list("id", flat=True))}
    return render(request, "jobs/list.html", {"collection": collection, **context})


def detail(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_job(request, job_id)
    if job.result_url and (job.state == JobState.DONE or job.kind in KINDS):
        return redirect(job.result_url)
    context = {"collection": job.collection, "job": job, "progress": queue.progress(job)}
    return render(request, "jobs/detail.html", context)


def status(request: HttpRequest, job_id: int) -> JsonResponse:
    job = get_job(request, job_id)
    status = {"state": job.state, "progress": queue.progress(job), "ended": not job.is_unfinished}
    return JsonResponse(status | {"activity": job.result.get("activity", "")})


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    queue.cancel(get_job(request, job_id))
    return redirect("job", job_id)


@require_POST
def run_again(request: HttpRequest, job_id: int) -> HttpResponse:
    """Resume a stopped job, with the user's answer to its question if the form has a `choice`."""
    job = get_job(request, job_id)
    if "choice" not in request.POST:
        queue.resume(job)
    for choice in job.result.get("choices", ()):
        if choice["option"] == request.POST.get("choice"):
            queue.resume(job, **choice["arguments"])
    return redirect("job", job_id)
