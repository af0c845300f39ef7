"""These views take uploaded files, from the home page's form through the preview to the import."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from ordering.corpus import InputError
from ordering.formats.dating.dates import DATE_ORDERS
from ordering.formats.inputs import packing
from ordering.forms.imports import (
    NewCollectionForm,
    OrderingsForm,
    PreviewedRowsForm,
    ReferencesForm,
    TextsForm,
    UploadForm,
)
from ordering.forms.mapping import SetsMappingForm
from ordering.forms.row_ids import is_row_id
from ordering.forms.rows import ROLES_BY_KIND, RowsForm
from ordering.jobs import queue
from ordering.jobs.attachments import MOST_UPLOAD_BYTES
from ordering.models import KEY_LENGTH, Collection, DocumentSet, Job, JobState
from ordering.store.imports import starting, uploads
from ordering.store.imports.preview import Preview
from ordering.store.imports.rows import RowsPreview
from ordering.store.imports.undoing import undoable
from ordering.store.imports.writing import KINDS
from ordering.store.names import free_name
from ordering.views.access import get_collection
from ordering.views.jobs import get_job
from ordering.views.paging import page_of

ROOM_FOR_A_NUMBER = 5

View = Callable[..., HttpResponse]
Form = TypeVar("Form", bound=UploadForm)


def takes_uploads(view: View) -> View:
    """Have a view refuse too large an upload by its stated length, before the CSRF check reads the body."""
    protected = csrf_protect(view)

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **ids: Any) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MOST_UPLOAD_BYTES:
            return render(request, "imports/too_large.html", {"limit": MOST_UPLOAD_BYTES}, status=413)
        return protected(request, **ids)

    return guarded


def _bound(request: HttpRequest, form_class: type[Form]) -> Form:
    """Return the form with what was posted or, after `?again=JOB`, with what was typed for that job."""
    if request.method == "POST":
        return form_class(request.POST, request.FILES)
    again = request.GET.get("again", "")
    return form_class(initial=starting.typed_for(get_import(request, int(again))) if is_row_id(again) else {})


def upload_page(
    request: HttpRequest, collection_id: int, form_class: type[UploadForm], kind: str, template: str
) -> HttpResponse:
    collection = get_collection(request, collection_id)
    form = _bound(request, form_class)
    if form.is_valid():
        try:
            with packing.packed(form.files_sent()) as package:
                return redirect("import", starting.start(collection, kind, package, **form.arguments()).id)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, template, {"collection": collection, "form": form})


@takes_uploads
def home(request: HttpRequest) -> HttpResponse:
    form = _bound(request, NewCollectionForm)
    if form.is_valid():
        try:
            return _start_collection(request, form)
        except InputError as error:
            form.add_error(None, str(error))
    sets = DocumentSet.objects.filter(collection=OuterRef("id")).values("collection").annotate(n=Count("id"))
    rows = Collection.objects.filter(members=request.user.pk).annotate(set_count=Subquery(sets.values("n")))
    context = {
        "form": form,
        "page": page_of(request, rows.filter(provisional=False).order_by("-id")),
        "waiting": starting.waiting_jobs(rows.filter(provisional=True)),
    }
    return render(request, "texts/home.html", context)


def _start_collection(request: HttpRequest, form: NewCollectionForm) -> HttpResponse:
    def create(name: str, **fields: Any) -> Collection:
        own = Collection.objects.filter(members=request.user.pk, provisional=False)
        taken = set(own.values_list("name", flat=True))
        if name in taken:  # Refusing the name would cost them the upload.
            asked, name = name, free_name(name[: KEY_LENGTH - ROOM_FOR_A_NUMBER], taken)
            messages.warning(
                request,
                f"You already have a collection called “{asked}”, so this one is “{name}”. "
                "To add to the first, import the files on its own page.",
            )
        collection = Collection.objects.create(name=name, language=form.cleaned_data["language"], **fields)
        collection.members.add(request.user.pk)  # type: ignore[arg-type]
        return collection

    if not form.has_files() and not form.is_pasted():
        return redirect("collection", create(form.cleaned_data["name"]).id)
    with packing.packed(form.files_sent()) as package:
        collection = create(form.name_for(package.names[0]), provisional=True)
        return redirect("import", starting.start(collection, "import", package, **form.arguments()).id)


@takes_uploads
def texts(request: HttpRequest, collection_id: int) -> HttpResponse:
    return upload_page(request, collection_id, TextsForm, "import", "imports/texts.html")


@takes_uploads
def orderings(request: HttpRequest, collection_id: int) -> HttpResponse:
    return upload_page(request, collection_id, OrderingsForm, "import_orderings", "imports/orderings.html")


@takes_uploads
def references(request: HttpRequest, collection_id: int) -> HttpResponse:
    return upload_page(request, collection_id, ReferencesForm, "import_orderings", "imports/references.html")


@takes_uploads
def system_texts(request: HttpRequest, collection_id: int) -> HttpResponse:
    return upload_page(request, collection_id, PreviewedRowsForm, "import_texts", "imports/system_texts.html")


@takes_uploads
def scores(request: HttpRequest, collection_id: int) -> HttpResponse:
    return upload_page(request, collection_id, PreviewedRowsForm, "import_scores", "imports/scores.html")


def get_import(request: HttpRequest, job_id: int) -> Job:
    job = get_job(request, job_id)
    if job.kind not in KINDS:
        raise Http404
    return job


def outcome(request: HttpRequest, job_id: int) -> HttpResponse:
    """Show an import's progress, then its preview or what it imported."""
    job = get_import(request, job_id)
    context = {"collection": job.collection, "job": job, "is_kept": uploads.is_kept(job)}
    if job.args.get("preview") and job.result:
        if job.kind != "import":
            return redirect("rows_preview" if job.kind in ROLES_BY_KIND else "grades_preview", job.id)
        preview = Preview(**job.result)
        context |= {
            "preview": preview,
            "mapping_form": None
            if job.args.get("pasted")
            else SetsMappingForm(None, preview.met, preview.mapping),
            "date_order": DATE_ORDERS.get(job.args["date_order"]),
            "date_orders": DATE_ORDERS,
            "page": page_of(request, preview.rows),
        }
        return render(request, "imports/preview.html", context)
    if job.state == JobState.DONE:
        message = job.result["message"]
        if not undoable(job.collection).filter(id=job.id).exists():
            messages.info(request, f"{message} The collection now holds nothing from this import.")
            return redirect("collection", job.collection_id)
        undo = reverse("import_undo", args=[job.id])
        messages.success(request, format_html('{} <a href="{}">Undo…</a>', message, undo))
        return redirect(job.result["url"])
    return render(request, "imports/progress.html", {**context, "progress": queue.progress(job)})


def preview_rows(request: HttpRequest, job_id: int) -> HttpResponse:
    """Show how systems' texts or scores were read, and import them once that has been seen."""
    job = get_import(request, job_id)
    if not (job.kind in ROLES_BY_KIND and job.args.get("preview") and job.result):
        return redirect("import", job.id)
    preview = RowsPreview(**job.result)
    form = RowsForm(request.POST if request.method == "POST" else None, preview, job)
    if form.is_valid():
        if "remap" in request.POST or form.has_changed():  # nothing is imported that has not been seen
            queue.resume(job, **form.arguments())
        elif preview.can_be_imported:
            queue.resume(job, preview=False, **form.directions())
        return redirect("import", job.id)
    context = {"collection": job.collection, "job": job, "preview": preview, "mapping_form": form}
    return render(request, "imports/rows_preview.html", {**context, "is_kept": uploads.is_kept(job)})


def _form_name(job: Job) -> str:
    if job.args.get("references"):
        return "upload_references"
    return job.kind if job.kind == "import_grades" else job.kind.replace("import", "upload")


@require_POST
def decide(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_import(request, job_id)
    if "discard" in request.POST and not job.is_unfinished and "message" not in job.result:
        starting.set_aside(job)
        page = "collections" if job.collection.provisional else _form_name(job)
        url = reverse(page, args=[] if job.collection.provisional else [job.collection_id])
        return redirect(f"{url}?again={job.id}")
    if (holds := request.POST.get("other_kind")) in starting.READINGS and not job.args.get("pasted"):
        starting.start_again_as(job, holds)
    elif job.kind == "import" and job.args.get("preview") and job.result:
        preview = Preview(**job.result)
        form = SetsMappingForm(request.POST, preview.met, preview.mapping)
        if (date_order := request.POST.get("date_order", "")) in DATE_ORDERS:
            queue.resume(job, date_order=date_order)
        elif "remap" in request.POST or form.has_changed():  # nothing is imported that has not been seen
            if form.is_valid():
                queue.resume(job, mapping=form.chosen())
        elif preview.can_be_imported:
            queue.resume(job, preview=False, mapping=preview.mapping, size=preview.characters)
    return redirect("import", job.id)
