"""A study's export gives that study's verdict, means and agreement, with no option."""

import zipfile
from statistics import fmean

import pandas as pd
import pytest
from django.core.management import CommandError

from grading.models import Study
from tests.laws.generated import ANSWERS, World, numbers_in

CASES = [("grade", seed) for seed in range(8)] + [
    (task, seed) for task in ANSWERS if task != "grade" for seed in (1, 5)
]
TABLES = ["means", "comparisons", "other_comparisons", "agreement", "repeats", "distribution", "controls"]
TABLES += ["error_categories", "error_counts", "shares_of_one", "shares_of_several", "agreement_on_several"]


def assert_same(ours, theirs, tables=TABLES):
    for part in ("ranking", "holds_for", "findings", "agreement"):
        assert ours[part] == theirs[part], part
    for table in tables:
        assert ours["tables"].get(table) == theirs["tables"].get(table), table


@pytest.mark.parametrize(("task", "seed"), CASES)
def test_a_studys_zip_and_its_table_give_its_report(desk, task, seed):
    world = World.drawn(seed).renamed() if seed % 2 else World.drawn(seed)
    study = desk.study(world, task)
    desk.bring(study.collection_id, "scores", desk.lines(world.scores()))
    if seed % 3 == 1:
        desk.run("study", "exclude", study.id, "P002")
        study.participants.filter(pseudonym="P001").update(worker_id="worker")
    original = desk.report(study)
    desk.run("report", study.id, "--output", path := desk.path(".zip"))

    assert_same(
        desk.agreement(path),
        original,
        [*TABLES, "agreement_on_words", "tracking_automatic", "automatic_means"],
    )

    alone = desk.agreement(zipfile.ZipFile(path).extract(f"raw/{study.judging.export.name}.csv", desk.folder))
    for name in ("words_alpha_nominal", "words_marked_by_both") if task == "grade" else ():
        # The table alone has no texts, and so no words.
        assert "not on record" in alone["agreement"]["marks"][name]["undefined"]
        alone["agreement"]["marks"][name] = original["agreement"]["marks"][name]
    assert (alone["ranking"], alone["agreement"]) == (original["ranking"], original["agreement"])
    for table in TABLES:
        assert numbers_in(alone["tables"].get(table)) == numbers_in(original["tables"].get(table)), table

    desk.bring(study.collection_id, "grades", path, "--name", "Again")
    assert_same(desk.report(Study.objects.get(name="Again")), original)


@pytest.mark.parametrize("seed", range(0, 8, 3))
def test_a_studys_means_are_those_of_the_values_that_judges_saw(desk, seed):
    world = World.drawn(seed)
    means = {row["system"]: row for row in desk.report(desk.study(world, "grade"))["tables"]["means"]}
    for system in world.systems:
        for key in world.keys:
            given = [row[key] for row in world.grades() if row["system"] == system]
            assert means[system][key]["value"] == pytest.approx(fmean(given))


@pytest.fixture
def export(desk):
    """Gives a study with several questions, its report, and its table of grades as a data frame."""
    study = desk.study(next(each for each in map(World.drawn, range(20)) if each.keys[1:]), "grade")
    desk.run("report", study.id, "--output", path := desk.path(".zip"))
    table = pd.read_csv(
        zipfile.ZipFile(path).extract("raw/grades.csv", desk.folder), keep_default_na=False, dtype=str
    )
    return study, desk.report(study), table


def report_on(desk, table):
    table.to_csv(path := desk.path(".csv"), index=False)
    return desk.agreement(path)


def test_the_verdict_stays_on_its_question_however_the_columns_are_moved(desk, export):
    study, original, table = export
    desk.run("report", study.id, "--output", workbook := desk.path(".xlsx"))

    for again in (report_on(desk, table[table.columns[::-1]]), desk.agreement(workbook)):
        assert numbers_in(again["tables"]["comparisons"]) == numbers_in(original["tables"]["comparisons"])
    with pytest.raises(CommandError, match="--question"):
        report_on(desk, table.drop(columns=study.asked[0].key))


def test_a_question_that_lost_its_scale_is_named_as_unused(desk, export):
    study, _, table = export
    key = study.asked[1].key
    assert f"not used: “{key}”." in report_on(desk, table.drop(columns=f"{key}.scale"))["reading"]


@pytest.mark.parametrize("role", ["set", "system"])
def test_a_name_that_was_blanked_is_refused(desk, export, role):
    table = export[2]
    with pytest.raises(CommandError, match=f"“{role}” is empty, though other rows"):
        report_on(desk, table.replace({role: {table[role].max(): ""}}))
