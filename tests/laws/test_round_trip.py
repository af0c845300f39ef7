"""A study's export gives that study's verdict, means and agreement, with no option."""

import zipfile
from statistics import fmean

import pytest

from grading.models import Study
from tests.laws.generated import ANSWERS, World, numbers_in

CASES = [("grade", seed) for seed in range(8)] + [(task, 1) for task in ANSWERS if task != "grade"]
TABLES = ["means", "comparisons", "other_comparisons", "agreement", "repeats", "distribution", "controls"]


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

    assert_same(desk.agreement(path), original, [*TABLES, "tracking_automatic", "automatic_means"])

    alone = desk.agreement(zipfile.ZipFile(path).extract(f"raw/{task}s.csv", desk.folder))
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
