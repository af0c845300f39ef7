"""Headers, compression, error pages and logs."""

import errno
import gzip
import logging
import sqlite3

import psycopg
import pytest
from django.db import OperationalError
from django.templatetags.static import static
from django.test import Client
from django.urls import reverse

from fusion_site.accounts import invitations
from fusion_site.accounts.views.entry import SignIn
from fusion_site.server.logs import RedactingFormatter
from grading.design.wording import DEFAULTS
from grading.people.participants import link
from grading.work import protocol
from tests.factories import make_participant, make_study


@pytest.fixture
def judge(collection):
    """A judge's browser, and the address at which it asks for work."""
    participant = make_participant(make_study(collection))
    browser = Client(raise_request_exception=False)
    browser.get(link(participant.token))
    return browser, reverse("next_work", args=[participant.key])


def database_error(cause, **attributes):
    vars(cause).update(attributes)
    error = OperationalError(str(cause))
    error.__cause__ = cause
    return error


@pytest.mark.parametrize("path", ["/sign-in/", "/no-such-page/"])
def test_pages_allow_only_our_own_scripts_and_tell_other_sites_nothing(client, db, path):
    response = client.get(path)
    policy = dict(rule.split(" ", 1) for rule in response["Content-Security-Policy"].split("; "))
    assert policy["script-src"] == policy["style-src"] == "'self'"
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert response["Referrer-Policy"] == "same-origin"


def test_pages_and_static_files_are_compressed(client, db, settings):
    page = client.get("/sign-in/", headers={"Accept-Encoding": "gzip"})
    assert b"<h1>Sign in</h1>" in gzip.decompress(page.content)
    sheet = client.get(static("css/base.css"), headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(sheet.getvalue()) == (settings.ASSETS / "static/css/base.css").read_bytes()
    assert "immutable" in sheet["Cache-Control"]


def test_participants_scripts_come_without_their_comments(client):
    script = client.get(static("js/work/kinds/repair.js"))
    code = script.getvalue()
    assert code.startswith(b"import{paragraphs,say}from")
    assert int(script["Content-Length"]) == len(code)


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (database_error(sqlite3.OperationalError(), sqlite_errorname="SQLITE_FULL"), 507, "disk is full"),
        (database_error(psycopg.errors.DiskFull()), 507, "disk is full"),
        (OSError(errno.ENOSPC, "No space left on device"), 507, "disk is full"),
        (database_error(psycopg.errors.AdminShutdown()), 503, "database is not available"),
        (KeyError("a private detail"), 500, "Something went wrong"),
    ],
)
def test_a_fault_is_explained_to_scripts_and_to_people(judge, monkeypatch, error, status, words):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(protocol, "next_state", fail)
    browser, url = judge
    to_script, to_participant = browser.post(url, {}, content_type="application/json"), browser.post(url)
    monkeypatch.setattr(SignIn, "get", fail)
    to_person = browser.get("/sign-in/")
    assert to_script.status_code == to_participant.status_code == to_person.status_code == status
    assert DEFAULTS["trouble"] in to_participant.text
    assert words in to_script.json()["error"]
    assert f"{words}</h1>" in to_person.text
    assert "private" not in to_script.text + to_participant.text + to_person.text


def test_an_unknown_host_is_told_of_the_setting(client):
    response = client.get("/sign-in/", headers={"Host": "elsewhere.example"})
    assert (response.status_code, "SERIATIM_URL" in response.text) == (400, True)


def test_a_stranger_cannot_send_a_large_body(client, db):
    assert client.post("/sign-in/", {"username": "x" * 2**20}).status_code == 413


def test_a_participants_request_leaves_the_session_alone(judge):
    browser, url = judge
    assert not hasattr(browser.post(url, {}, content_type="application/json").wsgi_request, "session")
    assert not browser.post(url, {}).wsgi_request.session.accessed


def test_no_links_secret_reaches_the_log(client, owner, collection, caplog):
    caplog.handler.setFormatter(RedactingFormatter())
    links = [
        invitations.sign_in_link(owner),
        invitations.reset_link(owner),
        invitations.invite(collection, owner),
        link("f00d" * 8),
        reverse("join", args=["cafe" * 8]),
    ]
    for path in links:
        client.get(f"{path}mistyped/")
        try:
            raise ValueError(path)
        except ValueError:
            logging.getLogger(__name__).exception("It failed.")
    assert caplog.text.count("[secret]") == 2 * len(links)
    assert not [path for path in links if path.split("/")[-2] in caplog.text]
