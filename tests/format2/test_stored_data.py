"""Format 2's databases and backups open whole. Only commands and HTTP are used, as the schema may change."""

import html
import json
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from functools import cache
from statistics import fmean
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
NOW_WITH_TEXTS = ["Before the texts", "After the texts"]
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


def is_imported_ranking(study):
    """Its ranks were stored as a grade for each text, and are now a ranking for each screen."""
    return STUDIES[study]["imported"] and STUDIES[study]["task"] == "rank"


def test_texts_orderings_identities_and_payments_are_as_they_were(opened):
    """A download now leaves out the sets that have nothing to download."""
    for name, content in opened.exports.items():
        then = [
            row for row in records(name, stored.exports[name]) if row.get("documents", 1) or row["summaries"]
        ]
        but = ["items_done"] * (name.endswith("payment.csv") and is_imported_ranking(name.split("/")[0]))
        assert_same_records(then, records(name, content), name, but=but)


def test_the_raw_tables_are_as_they_were(opened):
    """What judges chose on the site is left to the test of choices, and the scales to that of study files."""
    for study in REPORTED:
        is_graded_here = STUDIES[study]["task"] == "grade" and not STUDIES[study]["imported"]
        but = list(choices.levels_of(study)) if is_graded_here else []
        but += ["text"] * (study in NOW_WITH_TEXTS) + ["better"] * is_graded_here
        for table, then in raw_tables(study).items():
            if table != "answers" or not is_imported_ranking(study):
                ends = ["range"] * (table == "questions" and STUDIES[study]["imported"])
                assert_same_records(then, opened.tables[study][table], f"{study}/{table}", but=but + ends)


@pytest.mark.parametrize("study", NOW_WITH_TEXTS)
def test_imported_grades_have_found_their_texts(opened, study):
    assert all(row["text"] for row in opened.tables[study]["items"])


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


def test_means_move_only_to_the_numbers_that_judges_saw(opened):
    for study, now in opened.figures.items():
        values = choices.exported_levels(study)
        for system, then in STUDIES[study]["means"].items():
            for key, mean in then.items():
                first, second, *_ = own = values.get(key, [1, 2])
                if mean is not None and own == [first + (second - first) * step for step in range(len(own))]:
                    expected = first + (second - first) * (mean - 1)
                    assert now["means"][system][key] == pytest.approx(expected), (study, system, key)


def test_agreement_moves_only_where_levels_are_unevenly_spaced(opened):
    by_distance = {"krippendorff_alpha_interval", "gwet_ac2", "cohen_kappa_linear", "cohen_kappa_quadratic"}
    for study, now in opened.figures.items():
        for key, then in STUDIES[study]["agreement"].items():
            if choices.exported_levels(study).get(key) == [0, 1, 5]:
                then = {
                    name: value
                    for name, value in then.items()
                    if name not in by_distance and "icc" not in name
                }
            assert {name: now["agreement"][key][name] for name in then} == pytest.approx(then), (study, key)


def test_scores_and_models_grades_have_the_same_means(opened):
    """The release gave systems that share a text the last one's score, so those are only looked for."""
    for study in REPORTED:
        scores = defaultdict(lambda: defaultdict(list))
        for row in raw_table_today(opened.owner, study, "scores"):
            scores[row["system"]][row["metric"], row["question"]].append(row["value"])
        sharing = {
            name for row in opened.tables[study]["items"] for name in row["systems"] if row["systems"][1:]
        }
        for system, then in STUDIES[study]["automatic_means"].items():
            known = [mean for mean in then.values() if mean is not None]
            now = [
                *map(fmean, scores[system].values()),
                *opened.figures[study]["automatic_means"].get(system, {}).values(),
            ]
            assert scores[system] or system in sharing or list(then) == ["mean_robot (model)"], (
                study,
                system,
            )
            assert system in sharing or all(pytest.approx(mean) in now for mean in known), (study, system)


def test_study_files_say_what_they_did(opened):
    """“Higher” meant a later level. Where the later levels have lower numbers, the same end stays better."""
    for study in (name for name, facts in STUDIES.items() if not facts["imported"]):
        then = tomllib.loads(stored.exports[f"{study}/study.toml"].decode())
        now = tomllib.loads(opened.owner.get(f"{address(study)}/study.toml").decode())
        for question in then["question"]:
            if question.get("levels") == list("54321"):
                question["better"] = "lower" if question["better"] == "higher" else "higher"
        # Judges of this study were told that its reworded question is about order, and the record must hold.
        assert now["question"][0].pop("about_order", False) == (study == "Reworded"), study
        assert {key: now[key] for key in then} == then, study


@pytest.mark.parametrize(
    "study", ["Numerals", "Descending", "Worded", "Ranks", "Pairs", "Tied ranks", "From zero"]
)
def test_the_releases_zip_reads_back_as_its_study_now_reports(opened, study, tmp_path):
    (path := tmp_path / "report.zip").write_bytes(stored.exports[f"{study}/report.zip"])
    again = figures(json.loads(opened.site.run("agreement", path, "--json").stdout))
    for figure in ("ranking", "means", "agreement"):
        assert again[figure] == opened.figures[study][figure], figure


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
