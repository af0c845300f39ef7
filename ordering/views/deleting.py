"""These views delete things, always after a page that says what would go."""

from contextlib import suppress
from typing import cast

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from ordering import signals
from ordering.corpus import InputError
from ordering.forms.stale import Guard, sole_editor
from ordering.models import DocumentSet, Summary
from ordering.output.phrases import counted
from ordering.store import deletion
from ordering.store.imports import undoing
from ordering.store.sets import remove_document
from ordering.views import queries
from ordering.views.access import get_collection
from ordering.views.browsing import get_document, get_set, get_summary
from ordering.views.uploads import get_import


def delete_collection(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    if request.method == "POST" and request.POST.get("name", "").split() == collection.name.split():
        deletion.delete_collection(collection)
        messages.success(request, f"Deleted {collection.name}.")
        return redirect("collections")
    amounts = {
        "set": collection.sets.count(),
        **queries.contents(collection.sets.all()),
        "system": collection.systems.count(),
    }
    for _, theirs in signals.counting_contents.send(collection):
        amounts |= cast(dict[str, int], theirs)
    context = {
        "collection": collection,
        "what": f"the collection {collection.name}",
        "losses": _losses(amounts),
        "asks_name": True,
        "back": reverse("collection", args=[collection.id]),
    }
    return render(request, "texts/delete.html", context)


def delete_set(request: HttpRequest, set_id: int) -> HttpResponse:
    document_set = get_set(request, set_id)
    amounts = queries.contents(DocumentSet.objects.filter(id=set_id))
    return _delete_unless_studied(request, document_set, document_set, amounts)


def delete_document(request: HttpRequest, document_id: int) -> HttpResponse:
    document = get_document(request, document_id)
    document_set = document.document_set
    back = reverse("set", args=[document_set.id])
    if request.method == "POST":
        remove_document(document)
        messages.success(request, f"Deleted document {document.key}.")
        return redirect(back)
    context = {"collection": document_set.collection, "what": f"document {document.key}", "back": back}
    return render(request, "texts/delete.html", context | queries.resting_on_documents(document_set))


def undo_import(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_import(request, job_id)
    if not undoing.undoable(job.collection).filter(id=job.id).exists():
        return redirect("activity", job.collection_id)
    with sole_editor(request):
        losses = undoing.later_losses(job)
        guard = Guard(request.POST or None, {"Later work": repr(losses)})
        if request.method == "POST" and not guard.errors:
            with suppress(InputError):  # The page says why.
                return redirect("job", undoing.start_undo(job, losses).id)
    context = {"job": job, "why_kept": undoing.why_kept(job), "losses": _losses(losses), "guard": guard}
    return render(request, "imports/undo.html", {"collection": job.collection, **context})


def delete_summary(request: HttpRequest, summary_id: int) -> HttpResponse:
    summary = get_summary(request, summary_id)
    amounts = {"sentence": len(summary.sentences), "ordering": summary.orderings.count()}
    return _delete_unless_studied(request, summary, summary.document_set, amounts)


@transaction.atomic
def _delete_unless_studied(
    request: HttpRequest, row: DocumentSet | Summary, document_set: DocumentSet, amounts: dict[str, int]
) -> HttpResponse:
    is_set = row is document_set
    what = f"{'set' if is_set else 'summary'} {row.key}"
    is_studied = deletion.is_studied(type(row).objects.filter(id=row.id))
    is_studied = is_studied or (isinstance(row, Summary) and deletion.has_imported_answers(row))
    back = reverse("set", args=[document_set.id])
    if request.method == "POST" and not is_studied:
        row.delete()
        messages.success(request, f"Deleted {what}.")
        return redirect("collection", document_set.collection_id) if is_set else redirect(back)
    context = {
        "collection": document_set.collection,
        "what": what,
        "losses": _losses(amounts),
        "is_studied": is_studied,
        "back": back,
    }
    return render(request, "texts/delete.html", context)


def _losses(amounts: dict[str, int]) -> list[str]:
    return [counted(number, noun) for noun, number in amounts.items() if number]
