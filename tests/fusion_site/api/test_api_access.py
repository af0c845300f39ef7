"""Who may use each route of the OpenAPI document. A new route is tried without being listed here."""

import json
import logging
import re
import secrets

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from fusion_site.accounts import throttle, tokens
from fusion_site.models import ApiToken, Receipt, Tally
from fusion_site.server.logs import RedactingFormatter
from fusion_site.storage.backups import our_models
from grading.people.participants import link
from grading.report import builds
from ordering.jobs import worker
from tests.factories import make_participant, make_study
from tests.pages import main_form

# The least that each route needs, so that it is not refused for its body alone.
BODIES = {
    "/api/collections": {"name": "Mine"},
    "/api/collections/{collection_id}/studies": {"name": "Main"},
    "/api/studies/{study_id}/state": {"state": "paused"},
    "/api/studies/{study_id}/invitations": {"judges": 1},
    "/api/studies/{study_id}/models/standing": {"name": "mine"},
    "/api/studies/{study_id}/models/screens": {"name": "mine"},
    "/api/studies/{study_id}/models/replies": {"name": "mine", "replies": []},
}


def send(method, url, token=None, body=None, browser=None, key=None):
    headers = {"Idempotency-Key": key or secrets.token_hex(4)}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    browser = browser or Client(enforce_csrf_checks=True)
    if url.endswith("/imports"):
        file = SimpleUploadedFile("texts.csv", b"set,system,text\nflood,mine,It rained.\n")
        return browser.post(url, {"options": '{"kind": "texts"}', "files": file}, headers=headers)
    return browser.generic(method, url, json.dumps(body or {}), "application/json", headers=headers)


@pytest.fixture
def study(collection):
    return make_study(collection)


@pytest.fixture
def routes(study):
    build = builds.current_build(study, builds.Scope.PAGE)
    worker.drain()
    ids = {"collection_id": study.collection_id, "study_id": study.id, "job_id": build.id}
    paths = Client().get("/api/openapi.json").json()["paths"]
    assert len(paths) > 10
    return [
        (method.upper(), path.format(**ids, name="grades", file="report.json"), BODIES.get(path))
        for path, operations in paths.items()
        for method in operations
    ]


def rows_stored():
    kept = set(our_models()) - {ApiToken, Receipt, Tally}
    return {model: list(model._base_manager.order_by("pk").values()) for model in kept}


def test_a_member_may_use_every_route(routes, owner):
    token = tokens.issue(owner)
    for method, url, body in routes:
        response = send(method, url, token, body)
        assert response.status_code == 200, (url, response.content)
        assert "no-store" in response["Cache-Control"]


def test_no_route_lets_in_anyone_without_a_live_token(routes, study, owner, owner_client, outsider):
    revoked, of_inactive = tokens.issue(owner), tokens.issue(outsider)
    owner_client.post(reverse("revoke_token", args=[owner.tokens.get().id]))
    study.collection.members.add(outsider)
    outsider.is_active = False
    outsider.save()
    judge, judges_browser = make_participant(study), Client()
    judges_browser.get(link(judge.token))
    visitors = [
        {},
        {"token": revoked},
        {"token": of_inactive},
        {"token": ApiToken.objects.get().token_hash},
        {"browser": owner_client},
        {"browser": judges_browser},
        {"token": judge.token},
    ]
    before = rows_stored()
    for method, url, body in routes:
        Tally.objects.all().delete()
        for visitor in visitors:
            response = send(method, url, body=body, **visitor)
            assert (response.status_code, [*response.json()]) == (401, ["error"]), (url, visitor)
    assert rows_stored() == before


def test_to_a_non_member_nothing_exists(routes, outsider):
    token, before = tokens.issue(outsider), rows_stored()
    for method, url, body in routes:
        if url != "/api/collections":
            response, absent = (
                send(method, each, token, body) for each in (url, re.sub(r"\d+", "9999", url))
            )
            assert (response.status_code, response.json()) == (404, absent.json()), url
    assert rows_stored() == before
    assert send("GET", "/api/collections", token).json() == []
    assert "News" not in send("GET", "/api/collections?name=Other", token).json()["error"]
    assert (
        send("POST", "/api/collections", token, {"name": "News"}).json()["id"]
        == outsider.collections.get().id
    )


def test_a_report_is_read_only_through_its_own_study(study, outsider):
    build = builds.current_build(study, builds.Scope.PAGE)
    worker.drain()
    own = make_study(outsider.collections.create(name="Own"), sets=1)
    url = f"/api/studies/{own.id}/reports/{build.id}/report.json"
    assert send("GET", url, tokens.issue(outsider)).status_code == 404


def test_a_token_opens_no_page(owner):
    response = Client().get(reverse("account"), headers={"Authorization": f"Bearer {tokens.issue(owner)}"})
    assert response["Location"].startswith(reverse("sign_in"))


def test_wrong_tokens_are_limited_and_lock_out_nobody(owner):
    most = throttle.WRONG_TOKENS_FROM_ADDRESS.most
    replies = [send("GET", "/api/collections", f"wrong{number}") for number in range(most + 1)]
    assert [reply.status_code for reply in replies] == [401] * most + [429]
    assert replies[-1]["Retry-After"] == "600"
    assert send("GET", "/api/collections", tokens.issue(owner)).status_code == 200


def test_a_token_is_shown_once_and_dies_with_its_account(owner, owner_client):
    page = owner_client.post(reverse("make_token"), {"note": "Laptop"})
    [token] = re.findall(r"seriatim_\w+", page.text)
    assert send("GET", "/api/collections", token).status_code == 200
    account = owner_client.get(reverse("account"))
    assert ("Laptop" in account.text, token in account.text, "Never" in account.text) == (True, False, False)
    assert "old_password" in main_form(account).values
    assert token.removeprefix("seriatim_") not in str(list(ApiToken.objects.values()))
    owner.delete()
    assert send("GET", "/api/collections", token).status_code == 401


def test_the_command_prints_only_a_token(owner, capsys):
    call_command("token", "owner")
    assert tokens.holder_of(capsys.readouterr().out.strip()) == owner
    with pytest.raises(CommandError, match=r"No researcher is called 'ownr'\. Accounts: owner"):
        call_command("token", "ownr")


def test_a_token_in_an_address_stays_out_of_the_log(owner, caplog):
    token = tokens.issue(owner)
    caplog.handler.setFormatter(RedactingFormatter())
    with caplog.at_level(logging.DEBUG):
        assert send("GET", f"/api/{token}", token).status_code == 404
    assert "/api/[secret]" in caplog.text
    assert token not in caplog.text


def test_a_request_that_is_sent_twice_acts_once_and_its_links_are_sealed(study, owner):
    token, url = tokens.issue(owner), f"/api/studies/{study.id}/invitations"
    first, again = (send("POST", url, token, {"judges": 2}, key="a").json() for _ in range(2))
    assert (again, study.participants.count()) == (first, 2)
    assert first[0]["link"].split("/")[-2] not in str(list(Receipt.objects.values()))
    others = [
        (token, {"judges": 2}, "b"),
        (token, {"judges": 1}, "a"),
        (tokens.issue(owner), {"judges": 2}, "a"),
    ]
    for sender, body, key in others:
        assert send("POST", url, sender, body, key=key).json()[0] != first[0]


def test_a_request_that_was_cut_short_is_not_done_again(study, owner):
    token, url = tokens.issue(owner), f"/api/studies/{study.id}/invitations"
    send("POST", url, token, {"judges": 2}, key="a")
    Receipt.objects.update(sealed="", changed="2020-01-01T00:00Z")
    assert send("POST", url, token, {"judges": 2}, key="a").status_code == 409
    assert study.participants.count() == 2


@pytest.mark.parametrize(
    ("body", "headers", "status", "words"),
    [
        ('{"name": "A"}', {"Idempotency-Key": ""}, 400, "needs the header Idempotency-Key"),
        ('{"name": ', {}, 400, "Cannot parse"),
        ('{"name": "\\ud800"}', {}, 400, "Cannot parse"),
        ('{"name": "a\\u0000"}', {}, 400, "name: "),
        ("[]", {}, 400, "dictionary"),
        ('{"name": "A", "langauge": "de"}', {}, 400, "no option “langauge”"),
        ('{"name": "A", "language": "Elvish"}', {}, 400, "Elvish"),
        (" " * 3_000_000, {}, 413, "at most 2,621,440 bytes"),
        ("{}", {"Content-Length": str(2**31)}, 413, "at most 2,621,440 bytes"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_told_why_and_stores_nothing(owner, body, headers, status, words):
    headers = {"Authorization": f"Bearer {tokens.issue(owner)}", "Idempotency-Key": "a", **headers}
    response = Client().post("/api/collections", body, "application/json", headers=headers)
    assert response.status_code == status
    assert words in response.json()["error"]
    assert (owner.collections.count(), Receipt.objects.count()) == (0, 0)
