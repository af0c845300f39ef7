"""Reversing a scale together with its direction changes no ranking, and no sign of a correlation."""

from dataclasses import replace

import pytest

from tests.laws.generated import ANSWERS, World, numbers_in


def conclusions(report):
    tables = report["tables"]
    pairs = [*tables["comparisons"], *tables["other_comparisons"]]
    verdicts = [
        (row.get("question"), row["system"], row["against"], row["verdict"], row["wins"]) for row in pairs
    ]
    tracking = [tables["tracking_automatic"], tables.get("tracking_other_questions", [])]
    return report["ranking"], verdicts, numbers_in([tracking, report["agreement"]])


def assert_same(ours, theirs):
    assert ours[:2] == theirs[:2]
    assert ours[2] == pytest.approx(theirs[2], abs=1e-8)


@pytest.mark.parametrize(("task", "seed"), [("grade", 2), ("grade", 5), *((task, 7) for task in ANSWERS)])
def test_in_a_study_with_a_metric_and_a_model_imported_apart(desk, task, seed):
    def report_of(world, sign):
        study = desk.study(world, task)
        lower = ["--better=lower"] * (sign < 0)
        desk.bring(study.collection_id, "scores", desk.lines(world.scores(sign)), *lower)
        model = world.judges[-1]
        options = [*world.grade_options(directed=False), f"--model-judge={model}"]
        desk.bring(study.collection_id, "grades", desk.table(world.grades([model])), *options)
        return desk.report(study)

    world = replace(World.drawn(seed), settings={"controls": False})
    assert_same(conclusions(report_of(world.mirrored(), -1)), conclusions(report_of(world, 1)))


@pytest.mark.parametrize("seed", range(8))
def test_in_a_table(desk, seed):
    def report_of(world):
        options = [*world.grade_options(), f"--model-judge={world.judges[-1]}"]
        return desk.agreement(desk.table(world.grades()), *options)

    assert_same(
        conclusions(report_of(World.drawn(seed).mirrored())), conclusions(report_of(World.drawn(seed)))
    )
