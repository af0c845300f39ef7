"""Of two forms that are sent at the same moment, one is saved and the other comes back."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from ordering.forms.stale import EditForm
from tests.factories import make_study, make_summary
from tests.pages import main_form

# By page: the row that it edits, a field, and two values.
EDITS = {
    "collection_settings": ("collection", "name", "One", "Two"),
    "set_rename": ("set", "title", "One", "Two"),
    "system_rename": ("system", "name", "One", "Two"),
    "document_edit": ("document", "title", "One", "Two"),
    "summary_edit": ("summary", "text", "One.", "Two."),
    "study_design": ("study", "name", "One", "Two"),
    "study_wording": ("study", "consent", "One", "Two"),
    "study_questions": ("study", "form-0-prompt", "One?", "Two?"),
    "crowd": ("study", "completion_code", "One", "Two"),
    "pay": ("study", "pay_rate", "1", "2"),
}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("page", EDITS)
def test_neither_change_is_lost_unseen(owner, collection, monkeypatch, page):
    study, summary = make_study(collection, sets=1, opened=False), make_summary(collection)
    rows = {"collection": collection, "study": study, "system": study.systems.first(), "summary": summary}
    rows |= {"set": summary.document_set, "document": summary.document_set.documents.first()}
    row, field, *values = EDITS[page]
    clients = [Client(), Client()]
    for client in clients:
        client.force_login(owner)
    forms = [main_form(client.get(reverse(page, args=[rows[row].id]))) for client in clients]
    both_checked, check = threading.Barrier(2), EditForm.full_clean

    def check_and_wait_for_the_other(form):
        check(form)
        with suppress(threading.BrokenBarrierError):
            both_checked.wait(timeout=0.3)

    def send(client, form, value):
        try:
            return form.send(client, **{field: value})
        finally:
            connection.close()

    monkeypatch.setattr(EditForm, "full_clean", check_and_wait_for_the_other)
    with ThreadPoolExecutor(2) as pool:
        refused, saved = sorted(pool.map(send, clients, forms, values), key=lambda each: each.status_code)

    assert (refused.status_code, saved.status_code) == (200, 302)
    assert "Nothing was saved" in refused.text
