"""Format 1's databases and backups open whole. Only commands and HTTP are used, as the schema may change."""

import csv
import html
import json
from types import SimpleNamespace

import pytest

from tests.clients import Browser, RefusedError, SeriatimJudge
from tests.format1.release import FORMS, assert_same_records, records
from tests.format1.stored import FACTS, PEOPLE, STUDIES, stored

REPORTED = ["Finished", "Open", "Imported", "Reimported"]
TABLES = ["answers", "comments", "items", "grades", "references", "repairs"]
COLLECTION = f"/collections/{FACTS['collection']}"
DOWNLOADS = {
    "sets.jsonl": f"{COLLECTION}/download/",
    **{
        f"{study}/{name.rpartition('/')[2]}": f"/studies/{STUDIES[study]}/{name}"
        for study in REPORTED
        for name in (
            *(f"report/raw/{table}.json" for table in TABLES),
            "report/identities.csv",
            "payment.csv",
        )
    },
}


@pytest.fixture(scope="module", params=FORMS)
def opened(request, tmp_path_factory):
    """A running site, and what it exported before any test added to it."""
    folder = tmp_path_factory.mktemp("format1")
    with stored.site(request.param, folder) as site, site.serve("--workers", "1") as server:
        owner = stored.signed_in(site)
        exports = {name: owner.get(path) for name, path in DOWNLOADS.items()}
        yield SimpleNamespace(site=site, server=server, owner=owner, exports=exports)


def assert_same_rows(name, content, *, but=()):
    assert_same_records(records(name, stored.exports[name]), records(name, content), name, but=but)


def answers_of(opened, story):
    rows = json.loads(opened.owner.get(DOWNLOADS["Open/answers.json"]))
    return [row for row in rows if row["participant"] == PEOPLE[story]["pseudonym"]]


@pytest.mark.parametrize("study", ["Finished", "Imported", "Reimported"])
def test_a_finished_study_exports_what_it_did(opened, study):
    for name in (*(f"{table}.json" for table in TABLES), "identities.csv"):
        assert_same_rows(f"{study}/{name}", opened.exports[f"{study}/{name}"])


def test_every_answer_of_the_open_study_is_exported(opened):
    """Format 1 counted unfinished work, so a status may differ."""
    for name in ("Open/answers.json", "Open/items.json", "Open/identities.csv"):
        assert_same_rows(name, opened.exports[name], but=["status"])


def test_everyone_is_paid_for_the_same_work(opened):
    for name in ("Finished/payment.csv", "Open/payment.csv"):
        assert_same_rows(name, opened.exports[name], but=["flags"])


def test_the_texts_and_orderings_are_there_and_the_queued_run_is_done(opened):
    assert_same_rows("sets.jsonl", opened.exports["sets.jsonl"])
    opened.server.printed(rf"Job {FACTS['queued_job']} \(run\): done")
    rows = records("orderings.jsonl", opened.owner.get(f"{COLLECTION}/systems/orderings/"))
    assert len([row for row in rows if row["system"] == "mo"]) == 9
    earlier = "".join(json.dumps(row) + "\n" for row in rows if row["system"] != "mo")
    assert_same_rows("orderings.jsonl", earlier.encode())


def numbers(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(part, (*path, part.get("system", key) if isinstance(part, dict) else key))
    elif isinstance(value, int | float):
        yield path, value


def assert_same_report(site, study):
    then = json.loads(stored.exports[f"{study}/report.json"])
    # The intervals of means are left out: they now come from the model that the paired test uses.
    means = {
        path: value
        for path, value in numbers(then["tables"]["means"], ("tables", "means"))
        if path[-1] == "value"
    }
    then = means | dict(numbers({key: then[key] for key in ("counts", "agreement")}))
    now = dict(numbers(json.loads(site.run("report", study, "--json").stdout)))
    assert len(then) > 30
    assert {path: now.get(path) for path in then} == pytest.approx(then)


def test_the_report_has_the_same_numbers(opened):
    assert_same_report(opened.site, "Finished")


@pytest.mark.parametrize("study", ["Imported", "Reimported"])
def test_imported_grades_give_the_same_numbers(tmp_path, study):
    assert_same_report(stored.data_folder(tmp_path), study)


def test_passwords_and_invitations_work_and_every_page_opens(opened):
    assert b"News" in Browser(opened.site.port).get(FACTS["invitation"])
    colleague = stored.signed_in(opened.site, "colleague")
    for name, number in STUDIES.items():
        assert name.encode() in colleague.get(f"/studies/{number}/")
    for name, number in FACTS["systems"].items():
        assert name.encode() in colleague.get(f"/systems/{number}/")
    assert b"Refit learned" in colleague.get(f"{COLLECTION}/activity/")


def test_links_open_what_they_did(opened):
    for story, person in PEOPLE.items():
        if story in ("Finished/erased", "Open/revoked"):
            with pytest.raises(RefusedError, match="404"):
                Browser(opened.site.port).get(person["link"])
        elif person["link"]:
            assert person["page"].encode() in Browser(opened.site.port).get(person["link"])
    assert b"new-worker" in Browser(opened.site.port).get(f"{FACTS['crowd_link']}?PROLIFIC_PID=new-worker")


@pytest.mark.parametrize(
    ("story", "phrases"),
    [
        ("Finished/last judge", ["Which order reads best?", "Weak", "I agree to take part."]),
        (
            "Open/not started",
            ["pt-BR", "Nota geral", "Inaceitável", "Nenhuma outra ordem", "Gramática", "Muito bom"],
        ),
    ],
)
def test_pages_keep_their_wording(opened, story, phrases):
    browser, page = stored.returning(opened.site, story)
    shown = html.unescape(browser.get(PEOPLE[story]["page"]).decode()) + json.dumps(page, ensure_ascii=False)
    assert [phrase for phrase in phrases if phrase not in shown] == []


def test_a_worker_who_had_finished_still_gets_their_code(opened):
    browser, page = stored.returning(opened.site, "Open/paid worker")
    assert browser.post(page["urls"]["next"], {})["completion"]["code"] == "DONE-1234"


@pytest.mark.parametrize("story", ["Open/offline judge", "Open/offline annotator"])
def test_a_page_that_stayed_open_delivers_its_waiting_answer(opened, story):
    [body] = [json.loads(value) for name, value in PEOPLE[story]["storage"].items() if ":unsent:" in name]
    browser, _ = stored.returning(opened.site, story)
    assert browser.post(f"{PEOPLE[story]['page']}answer/", body)["stored"]
    [row] = answers_of(opened, story)
    sent = body.get("grades") or {"order": [row["shown"][position] for position in body["order"]]}
    assert {key: row[key] for key in (*sent, "ms")} == sent | {"ms": body["ms"]}


def test_the_open_study_goes_on(opened):
    invited = opened.site.run("study", "invite", "Open").stdout
    [newcomer] = csv.DictReader(invited.splitlines())
    assert newcomer["participant"] == "P011"
    for link in (PEOPLE["Open/midway"]["link"], newcomer["link"]):
        judge = SeriatimJudge(opened.site.port, link)
        while judge.tasks:
            judge.round()
        assert judge.browser.post(judge.page["urls"]["next"], {})["progress"] == {"done": 2, "total": 2}
    assert answers_of(opened, "Open/midway")[0]["status"] == "counted"
