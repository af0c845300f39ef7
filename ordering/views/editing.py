"""These views edit a collection's settings, a set's or a system's name, a document or a summary."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from ordering.corpus import InputError
from ordering.forms.editing import CollectionForm, DocumentForm, SetForm, SummaryForm, SystemForm
from ordering.forms.stale import sole_editor
from ordering.models import DocumentSet
from ordering.store import summaries
from ordering.text.sentences import split_sentences
from ordering.views import queries
from ordering.views.access import get_collection
from ordering.views.browsing import get_document, get_set, get_summary, in_time_order
from ordering.views.systems import get_system


def collection_settings(request: HttpRequest, collection_id: int) -> HttpResponse:
    with sole_editor(request):
        form = CollectionForm(request.POST or None, instance=get_collection(request, collection_id))
        if form.is_valid():
            form.save()
            messages.success(request, "Saved.")
            return redirect("collection", collection_id)
    return render(
        request, "texts/settings.html", {"collection": get_collection(request, collection_id), "form": form}
    )


def rename_set(request: HttpRequest, set_id: int) -> HttpResponse:
    with sole_editor(request):
        document_set = get_set(request, set_id)
        form = SetForm(request.POST or None, document_set)
        if form.saves():
            return redirect("set", set_id)
    context = {"base": "texts/base.html", "title": "Rename this set", "submit": "Save", "form": form}
    return render(request, "form_page.html", _of_set(document_set) | context)


def rename_system(request: HttpRequest, system_id: int) -> HttpResponse:
    with sole_editor(request):
        system = get_system(request, system_id)
        form = SystemForm(request.POST or None, system)
        if form.saves():
            return redirect("system", system_id)
    context = {"base": "collection_base.html", "title": "Rename this system", "submit": "Save", "form": form}
    return render(request, "form_page.html", {"collection": system.collection, **context})


def document_page(request: HttpRequest, document_id: int) -> HttpResponse:
    document = get_document(request, document_id)
    return _document_form(request, "texts/document.html", document.document_set, document_id)


def edit_document(request: HttpRequest, document_id: int) -> HttpResponse:
    document = get_document(request, document_id)
    return _document_form(request, "texts/document_editor.html", document.document_set, document_id)


def new_document(request: HttpRequest, set_id: int) -> HttpResponse:
    return _document_form(request, "texts/document_editor.html", get_set(request, set_id), None)


def _document_form(
    request: HttpRequest, template: str, document_set: DocumentSet, document_id: int | None
) -> HttpResponse:
    with sole_editor(request):
        document = get_document(request, document_id) if document_id else None
        form = DocumentForm(request.POST or None, document_set, document)
        if form.saves():
            messages.success(request, f"Saved document {form.cleaned_data['key']}.")
            return redirect("set", document_set.id)
    context = {"document": document, "form": form, **queries.resting_on_documents(document_set)}
    return render(request, template, _of_set(document_set) | context)


def _of_set(document_set: DocumentSet) -> dict[str, Any]:
    return {"collection": document_set.collection, "set": document_set}


def document_sentences(request: HttpRequest, document_id: int) -> JsonResponse:
    document = get_document(request, document_id)
    return JsonResponse(
        {"sentences": split_sentences(document.text, document.document_set.collection.language)}
    )


def new_summary(request: HttpRequest, set_id: int) -> HttpResponse:
    return _editor(request, get_set(request, set_id), None)


def edit_summary(request: HttpRequest, summary_id: int) -> HttpResponse:
    return _editor(request, get_summary(request, summary_id).document_set, summary_id)


def _editor(request: HttpRequest, document_set: DocumentSet, summary_id: int | None) -> HttpResponse:
    with sole_editor(request):
        edited = get_summary(request, summary_id) if summary_id else None
        makes_copy = edited is not None and summaries.is_frozen(edited)
        key = edited.key if edited else "picked"
        if makes_copy or not edited:
            key = summaries.free_key(document_set, key)
        initial = {"key": key, "reference": edited and edited.reference}
        stored = {**initial, "Sentences": str(edited.sentences)} if edited and not makes_copy else {}
        form = SummaryForm(request.POST or None, initial=initial, stored=stored)
        if form.is_valid():
            try:
                saved = summaries.save_summary(
                    document_set,
                    form.summary(document_set),
                    replacing=None if "copy" in request.POST else edited,
                )
            except InputError as error:
                form.add_error(None, str(error))
            else:
                messages.success(request, f"Saved summary {saved.key}.")
                return redirect("set", document_set.id)
    context = {
        **_of_set(document_set),
        "edited": edited,
        "makes_copy": makes_copy,
        "form": form,
        "sentences": form.sentences() if form.is_bound else edited and edited.sentences,
        "documents": in_time_order(document_set),
    }
    return render(request, "texts/editor.html", context)
