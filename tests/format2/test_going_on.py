"""What was begun under format 2 can be carried on."""

import csv
import json

import pytest

from tests.clients import SeriatimJudge
from tests.format2.stored import FACTS, PEOPLE, raw_table_today, stored


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    with stored.site(request.param, tmp_path_factory.mktemp("format2")) as site, site.serve("--workers", "0"):
        yield site


def invited(site, study):
    [newcomer] = csv.DictReader(site.run("study", "invite", study).stdout.splitlines())
    return newcomer


def work_to_the_end(site, link):
    judge = SeriatimJudge(site.port, link)
    while judge.tasks:
        judge.round()
    return judge.browser.post(judge.page["urls"]["next"], {})["progress"]


@pytest.mark.parametrize("study", ["Open repairs", "Open ranks", "Open pairs"])
def test_an_open_study_takes_a_newcomer_and_goes_on_with_a_judge(site, study):
    newcomer = invited(site, study)
    known = [person["pseudonym"] for story, person in PEOPLE.items() if story.startswith(f"{study}/")]
    assert newcomer["participant"] == f"P{len(known) + 1:03}"
    for link in (PEOPLE[f"{study}/first"]["link"], newcomer["link"]):
        assert work_to_the_end(site, link) == {"done": 3, "total": 3}


@pytest.mark.parametrize("study", ["Draft ranks", "Draft pairs"])
def test_a_draft_opens_and_is_judged(site, study):
    site.run("study", "open", study)
    assert work_to_the_end(site, invited(site, study)["link"]) == {"done": 3, "total": 3}


def test_a_draft_with_its_own_questions_opens_with_them(site):
    site.run("study", "open", "Draft")
    asked = SeriatimJudge(site.port, invited(site, "Draft")["link"]).page["questions"]
    assert [question["key"] for question in asked] == ["quality", "falling", "errors", "use", "share"]
    assert asked[3]["prompt"] == "Read it once.\nWhat would you do with it?"
    assert "Drop | rewrite" in json.dumps(asked[3])


@pytest.mark.parametrize("kind", ["texts", "scores"])
def test_files_that_were_imported_add_nothing_when_they_come_again(site, tmp_path, kind):
    """No export holds systems' texts or scores, but an import refuses any that differ from those stored."""
    for collection in ("News", "Texts"):
        names = [
            each["file"]
            for each in FACTS["imports"]
            if (each["collection"], each["kind"]) == (collection, kind)
        ]
        for name in names:
            (tmp_path / name).write_bytes(stored.exports[f"given/{name}"])
        told = site.run(
            "import", *(tmp_path / name for name in names), "--collection", collection, "--kind", kind
        )
        assert "Nothing was new." in told.stdout


def test_undoing_an_import_spares_another_on_the_same_absent_sets(site):
    owner = stored.signed_in(site)
    before = raw_table_today(owner, "Plain grades", "grades")
    [line] = [line for line in site.run("undo", "Elsewhere").stdout.splitlines() if "Shared item" in line]
    site.run("undo", "Elsewhere", line.split("\t")[0])
    assert "Shared item" not in site.run("study", "list").stdout
    assert raw_table_today(owner, "Plain grades", "grades") == before
