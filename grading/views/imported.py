"""These pages import grades that were collected elsewhere."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from grading.forms.imported import GradesForm, MeaningForm
from grading.imports.reading import GradesPreview
from ordering.jobs import queue
from ordering.store.imports import uploads
from ordering.views.uploads import get_import, takes_uploads, upload_page


@takes_uploads
def import_grades(request: HttpRequest, collection_id: int) -> HttpResponse:
    return upload_page(request, collection_id, GradesForm, "import_grades", "imports/grades.html")


def preview_grades(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_import(request, job_id)
    if not (job.kind == "import_grades" and job.args.get("preview") and job.result):
        return redirect("import", job.id)
    preview = GradesPreview(**job.result)
    form = MeaningForm(request.POST if request.method == "POST" else None, preview, job.args)
    if form.is_valid():
        if "remap" in request.POST or form.has_changed():  # nothing is imported that has not been seen
            queue.resume(job, **form.arguments())
        elif preview.can_be_imported:
            queue.resume(job, preview=False, mapping=preview.mapping)
        return redirect("import", job.id)
    context = {"collection": job.collection, "job": job, "preview": preview, "mapping_form": form}
    return render(request, "imports/grades_preview.html", {**context, "is_kept": uploads.is_kept(job)})
