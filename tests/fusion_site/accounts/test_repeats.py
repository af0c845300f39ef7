"""Twice is the same as once."""

import base64
import datetime as dt
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy

import pytest
from django.contrib.auth import get_user
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse
from django.utils import timezone

from fusion_site.accounts import invitations, repeats
from fusion_site.accounts.receipts import Outcome, SentForm
from fusion_site.models import Invitation, Receipt, Researcher
from tests.fusion_site.world import named_patterns, populate
from tests.pages import PageForm, forms_in, main_form

PASSWORD = "seven herons in a row"
# What 0.2.0 stored for the form {"note": "Noor"} at /account/, under the secret key "known".
OLD_KEY = "83bb76de79468beb9fbefa59a43940542c151ce0e4092220d0022c3ccfa43ceb"
OLD_SEAL = (
    "b24dd5059d5ff528c7e85b2772686f9f0155d965f05657dd0ff1fc17acc315205913957c1d7c4c5cde417c02da372305b9a4"
    "35b9778f10de4d04112a2e34c8c9e9b425f063af9edd1578595885862c0f38efdd905cda0267fa441a0bf85b435d4ca97bcf"
)


def browser(researcher=None):
    client = Client(enforce_csrf_checks=True)
    if researcher:
        client.force_login(researcher)
    return client


def twin(client):
    """The same browser before it has seen the response, as on a double click."""
    other = browser()
    other.cookies = deepcopy(client.cookies)
    return other


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(repeats, "DOUBLE_CLICK", dt.timedelta(hours=1))


@pytest.fixture
def inviting(owner, collection):
    client = browser(owner)
    return client, main_form(client.get(reverse("members", args=[collection.id])))


@contextmanager
def writes():
    found = []
    with CaptureQueriesContext(connection) as queries:
        yield found
    changes = (query["sql"] for query in queries if re.match("INSERT|UPDATE|DELETE", query["sql"]))
    found += [sql for sql in changes if "fusion_site_receipt" not in sql and "fusion_site_tally" not in sql]


def every_form(world, client):
    """Each form on each page with each of its buttons, and an empty one for every other address."""
    urls = [world.url(*pattern) for pattern in named_patterns()]
    urls = [url for url in urls if getattr(resolve(url).func, "login_required", True)]
    forms = {}
    for url in urls:
        page = client.get(url)
        for form in (
            forms_in(page)
            if page.get("Content-Type", "").startswith("text/html") and not page.streaming
            else []
        ):
            filled = {name: [PASSWORD] for name in form.required if not any(form.values.get(name, []))}
            for button in form.buttons:
                forms[form.action, str(button)] = PageForm(form.action, form.values | filled | button)
    token = {"csrfmiddlewaretoken": next(iter(forms.values())).values["csrfmiddlewaretoken"]}
    return [*forms.values(), *(PageForm(url, token) for url in set(urls) - {action for action, _ in forms})]


def test_no_address_acts_twice(db, tmp_path):
    world = populate(tmp_path, reports=False)
    client, acted = browser(world.owner), set()
    for form in every_form(world, client):
        with transaction.atomic():
            with writes() as first_writes:
                first = form.send(twin(client))
            with writes() as second_writes:
                second = form.send(twin(client))
            transaction.set_rollback(True)
        assert second_writes == [], form.action
        assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
        if first_writes:
            acted.add(resolve(form.action.partition("?")[0]).url_name)
            assert (second.content, second.cookies.output()) == (first.content, first.cookies.output())
    assert acted >= {
        "members",
        "participants",
        "run",
        "delete_study",
        "sign_out",
        "account",
    }


@pytest.mark.django_db(transaction=True)
def test_a_request_that_comes_during_the_first_waits_for_its_outcome(inviting, monkeypatch):
    client, form = inviting
    both_looked, claim = threading.Barrier(2), SentForm.claim

    def claim_together(submission):
        both_looked.wait(30)
        return claim(submission)

    def send(sender):
        try:
            return form.send(sender).text
        finally:
            connection.close()

    monkeypatch.setattr(SentForm, "claim", claim_together)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(send, [twin(client), twin(client)])
    assert first == second
    assert Invitation.objects.count() == 1


def test_a_later_reload_shows_the_same_link_and_says_so(inviting, monkeypatch):
    client, form = inviting
    link = re.search(r"/invitation/([\w-]+)/", form.send(client).text)[1]
    monkeypatch.setattr(repeats, "DOUBLE_CLICK", dt.timedelta(0))
    again = form.send(client).text
    assert link in again
    assert repeats.NOTICE in again
    assert link.encode() not in base64.urlsafe_b64decode(Receipt.objects.get().sealed)


def test_the_next_person_at_the_browser_is_not_shown_the_link(inviting):
    client, form = inviting
    form.send(client)
    client.logout()
    assert form.send(client).status_code == 403


def test_other_content_or_a_fresh_page_acts_again(inviting):
    client, form = inviting
    form.send(client)
    form.send(client, note="Noor")
    main_form(client.get(form.action)).send(client)
    assert Invitation.objects.count() == 3


def test_uploads_are_told_apart_by_their_content(owner, collection):
    client = browser(owner)
    form = main_form(client.get(reverse("upload", args=[collection.id])))
    sent = [
        form.send(client, uploads=SimpleUploadedFile("a.txt", text))["Location"]
        for text in (b"A.", b"A.", b"B.")
    ]
    assert sent[0] == sent[1] != sent[2]


def test_a_form_whose_first_sending_was_cut_short_is_not_repeated(inviting):
    client, form = inviting
    form.send(client)
    Receipt.objects.update(sealed="", changed=timezone.now() - repeats.LONGEST_WAIT)
    assert (form.send(client).status_code, Invitation.objects.count()) == (409, 1)


def test_a_form_finds_the_receipt_that_an_earlier_version_stored(db, rf, settings):
    settings.SECRET_KEY = "known"
    Receipt.objects.create(key=OLD_KEY, sealed=OLD_SEAL, changed=timezone.now())
    assert not SentForm(rf.post("/account/", {"note": "Noor"})).claim()


@pytest.mark.parametrize("spoil", [lambda _: OLD_SEAL, lambda seal: seal[:40] + seal[44:], lambda _: "é"])
def test_a_form_whose_seal_does_not_open_is_not_repeated(inviting, spoil):
    client, form = inviting
    form.send(client)
    Receipt.objects.update(sealed=spoil(Receipt.objects.get().sealed))
    for _ in range(2):
        again = form.send(client)
        assert (again.status_code, Invitation.objects.count()) == (409, 1)
        assert "Nothing was done again." in again.text


def test_only_the_same_form_opens_a_receipt(db, rf):
    own, other = (SentForm(rf.post("/account/", {"note": note})) for note in ("Noor", "Mira"))
    outcome = Outcome(200, {}, [], "A secret link", ["", ""])
    own.claim()
    own.record(outcome)
    assert (own.open(own.receipt()), other.open(own.receipt())) == (outcome, None)


def test_a_double_click_that_makes_an_account_signs_in(db):
    client = browser()
    form = main_form(client.get(invitations.first_account_link()))
    answers = {"username": "mira", "password1": PASSWORD, "password2": PASSWORD}
    form.send(twin(client), **answers)
    assert form.send(client, **answers)["Location"] == "/"
    assert get_user(client) == Researcher.objects.get()
    assert form.send(client, **answers)["Location"] == "/"


def test_signing_out_in_a_second_tab_leads_to_signing_in(owner):
    client = browser(owner)
    first, second = (forms_in(client.get("/account/"))[0] for _ in range(2))
    first.send(client)
    page = client.post(second.action, second.values, headers={"Referer": "http://testserver/account/"})
    assert page.url == "/sign-in/?next=/account/"
