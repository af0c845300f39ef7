"""Format 2's databases and backups open whole. Only commands and HTTP are used, as the schema may change."""

import html
import json
import re
import subprocess
import sys
import tomllib
from functools import cache
from types import SimpleNamespace

import pytest

from tests.clients import Browser, RefusedError
from tests.format1.release import CHECKOUT, FORMS, assert_same_records, orders, records
from tests.format2 import choices
from tests.format2.figures import figures
from tests.format2.stored import (
    CHOICES,
    COLLECTIONS,
    FACTS,
    PEOPLE,
    REPORTED,
    STUDIES,
    address,
    raw_table_today,
    raw_tables,
    stored,
    study_of,
)
from tests.needs import neural_model
from tests.servers import wait_for

DOWNLOADS = {
    **{
        f"{name}/{file}": f"/collections/{collection['id']}/{path}/"
        for name, collection in COLLECTIONS.items()
        for file, path in (("sets.jsonl", "download"), ("orderings.jsonl", "systems/orderings"))
    },
    **{f"{study}/identities.csv": f"{address(study)}/report/identities.csv" for study in REPORTED},
    **{f"{study}/payment.csv": f"{address(study)}/payment.csv" for study in REPORTED},
}
WITH_UNSENT_ANSWERS = [story for story, person in PEOPLE.items() if person.get("unsent")]


@pytest.fixture(scope="module", params=FORMS)
def opened(request, tmp_path_factory):
    """Gives a running site, and what it exported and reported before any test added to it."""
    folder = tmp_path_factory.mktemp("format2")
    with stored.site(request.param, folder) as site, site.serve("--workers", "1") as server:
        owner = stored.signed_in(site)
        yield SimpleNamespace(
            site=site,
            server=server,
            owner=owner,
            exports={name: owner.get(path) for name, path in DOWNLOADS.items()},
            tables={
                study: {table: raw_table_today(owner, study, table) for table in raw_tables(study)}
                for study in REPORTED
            },
            figures=reported_figures(site),
        )


def reported_figures(site):
    command = [sys.executable, "-m", "tests.format2.reports", *REPORTED]
    printed = subprocess.check_output(command, env=site.env, cwd=CHECKOUT)
    return {
        study: figures(json.loads(line)) for study, line in zip(REPORTED, printed.splitlines(), strict=True)
    }


def text_of(browser, path):
    return html.unescape(browser.get(path).decode())


def test_every_study_is_listed_in_its_state(opened):
    listed = [line.split("\t") for line in opened.site.run("study", "list").stdout.splitlines()]
    assert [row for row in listed if row[-1] != "Queued"] == [
        [str(study["id"]), study["state"], study["collection"], name] for name, study in STUDIES.items()
    ]


def test_texts_orderings_identities_and_payments_are_as_they_were(opened):
    for name, content in opened.exports.items():
        assert_same_records(records(name, stored.exports[name]), records(name, content), name)


def test_the_raw_tables_are_as_they_were(opened):
    """What judges chose on the site is left to the test of choices."""
    for study in REPORTED:
        is_graded_here = STUDIES[study]["task"] == "grade" and not STUDIES[study]["imported"]
        but = list(choices.levels_of(study)) if is_graded_here else []
        for table, then in raw_tables(study).items():
            assert_same_records(then, opened.tables[study][table], f"{study}/{table}", but=but)


def test_every_choice_is_exported_as_it_was_made(opened):
    for study, made in CHOICES.items():
        for choice in made:
            choices.assert_exported(study, choice, opened.tables[study]["answers"])


def test_the_table_of_grades_has_the_values_of_the_latest_answers(opened):
    for study in (name for name in CHOICES if STUDIES[name]["task"] == "grade"):
        tables, keys = opened.tables[study], list(choices.levels_of(study))
        given = {
            (row["participant"], row["item"], row["status"]): row
            for row in tables["answers"]
            if row["kind"] == "grade"
        }
        assert tables["grades"], study
        for row in tables["grades"]:
            answer = given[row["judge"], row["item"], row["status"]]
            assert [row[key] for key in keys] == [answer[key] for key in keys], study


@pytest.mark.parametrize("study", ["Numerals", "Descending", "Worded"])
def test_an_items_page_shows_the_labels_that_its_judges_chose(opened, study):
    @cache
    def rows_on_page(item):
        rows = re.findall(
            r"<tr>(.*?)</tr>", text_of(opened.owner, f"{address(study)}/items/{item}/"), re.DOTALL
        )
        return [[cell.strip() for cell in re.split(r"<[^>]+>", row) if cell.strip()] for row in rows]

    latest = {(each["participant"], each["item"], each["repeat"]): each["chose"] for each in CHOICES[study]}
    for (judge, item, _), chose in latest.items():
        labels = "\t".join(shown if isinstance(shown, str) else f"{shown:g}" for shown in chose.values())
        rows = ["\t".join(row) + "\t" for row in rows_on_page(item) if judge in row]
        assert any(f"\t{labels}\t" in row for row in rows), (labels, rows)


def test_reports_have_the_same_counts_and_rankings(opened):
    for study, now in opened.figures.items():
        assert STUDIES[study]["counts"].items() <= now["counts"].items(), study
        assert now["ranking"] == STUDIES[study]["ranking"], study


@pytest.mark.parametrize("figure", ["means", "agreement"])
def test_reports_have_the_same_figures(opened, figure):
    for study, now in opened.figures.items():
        for name, then in STUDIES[study][figure].items():
            assert {key: now[figure][name][key] for key in then} == pytest.approx(then), (study, name)


def test_scores_and_models_grades_have_the_same_means(opened):
    """The columns go by their values, since their names only describe them."""
    for study, now in opened.figures.items():
        for system, then in STUDIES[study]["automatic_means"].items():
            for metric, mean in then.items():
                if mean is not None:
                    assert pytest.approx(mean) in list(now["automatic_means"][system].values()), (
                        study,
                        metric,
                    )


def test_study_files_say_what_they_did(opened):
    for study in (name for name, facts in STUDIES.items() if not facts["imported"]):
        then = tomllib.loads(stored.exports[f"{study}/study.toml"].decode())
        now = tomllib.loads(opened.owner.get(f"{address(study)}/study.toml").decode())
        assert {key: now[key] for key in then} == then, study


def test_passwords_and_invitations_work_and_every_page_opens(opened):
    assert b"News" in Browser(opened.site.port).get(FACTS["invitation"])
    assert b"Default" in stored.signed_in(opened.site, "colleague").get(f"{address('Default')}/")
    for name, study in STUDIES.items():
        for page in ("",) if study["imported"] else ("", "design/", "questions/", "participants/"):
            assert name in text_of(opened.owner, f"{address(name)}/{page}")
    for name, collection in COLLECTIONS.items():
        for page in ("", "systems/", "studies/", "activity/"):
            assert name in text_of(opened.owner, f"/collections/{collection['id']}/{page}")
        for system, number in collection["systems"].items():
            assert system in text_of(opened.owner, f"/systems/{number}/")


def test_a_report_that_was_built_before_shows_todays_means(opened):
    def built():
        return (page := text_of(opened.owner, f"{address('Numerals')}/report/")) and f"{mean:.2f}" in page

    mean = opened.figures["Numerals"]["means"]["co"]["quality"]
    assert wait_for(built, "the report")


def test_links_open_what_they_did(opened):
    for story, person in PEOPLE.items():
        if story in ("Default/erased", "Open numerals/revoked"):
            with pytest.raises(RefusedError, match="404"):
                Browser(opened.site.port).get(person["link"])
        elif person["link"]:
            assert person["page"].encode() in Browser(opened.site.port).get(person["link"])
    assert b"new-worker" in Browser(opened.site.port).get(f"{FACTS['crowd_link']}?PROLIFIC_PID=new-worker")


def test_replies_to_the_questionnaire_stay_with_their_questions(opened):
    for person in (each for each in PEOPLE.values() if "replies" in each):
        page = " ".join(
            re.sub(r"<[^>]+>", " ", text_of(opened.owner, f"/participants/{person['id']}/")).split()
        )
        assert [pair for pair in person["replies"].items() if " ".join(pair) not in page] == []


@pytest.mark.parametrize(
    ("worker", "code"), [("paid worker", "DONE-1234"), ("worker sent away", "EARLY-5678")]
)
def test_a_worker_still_gets_the_code_that_they_left_with(opened, worker, code):
    browser, page = stored.returning(opened.site, f"Crowd/{worker}")
    completion = browser.post(page["urls"]["next"], {})["completion"]
    assert completion == PEOPLE[f"Crowd/{worker}"]["completion"]
    assert completion["code"] == code


@pytest.mark.parametrize("story", WITH_UNSENT_ANSWERS)
def test_a_page_that_stayed_open_delivers_its_waiting_answers(opened, story):
    """Such a page still runs the release's script, so it sends them exactly as they are stored."""
    browser, _ = stored.returning(opened.site, story)
    person = PEOPLE[story]
    for name in sorted(name for name in person["storage"] if ":unsent:" in name):
        assert browser.post(f"{person['page']}answer/", json.loads(person["storage"][name]))["stored"]
    answers = raw_table_today(opened.owner, study_of(story), "answers")
    for choice in person["unsent"]:
        choices.assert_exported(study_of(story), choice, answers)


def test_the_queued_import_is_done_with_the_meaning_that_it_was_given(opened):
    opened.server.printed(rf"Job {FACTS['queued_job']} \(import_grades\): done")
    report = figures(json.loads(opened.site.run("report", "Queued", "--json").stdout))
    errors = [report["means"][system]["errors"] for system in report["ranking"]]
    assert report["counts"]["grades"] == 12
    assert errors == sorted(errors) != errors[::-1]


def test_refitted_systems_keep_their_weights(opened):
    for method, name in FACTS["refitted"].items():
        now = json.loads(opened.owner.get(f"/systems/{COLLECTIONS['News']['systems'][name]}/weights/"))
        then = json.loads(
            stored.unpacked(f"weights/{method}-refitted.json.gz", opened.site.home).read_bytes()
        )
        assert then.items() <= now.items()


@pytest.mark.parametrize("method", FACTS["refitted"])
def test_a_refitted_system_orders_a_new_set_as_it_would_have(opened, method):
    if method == "neural":
        neural_model()
    system = f"/systems/{COLLECTIONS['News']['systems'][FACTS['refitted'][method]]}"
    then = orders((stored.data / f"weights/{method}-refitted-orders.jsonl").read_text())
    new = {key: order for key, order in then.items() if key[0] == "satellite"}

    def ordered():
        now = orders(opened.owner.get(f"{system}/orderings/"))
        return new.keys() <= now.keys() and {key: now[key] for key in new}

    opened.owner.submit(f"{system}/fill/")
    assert wait_for(ordered, "the run") == new
