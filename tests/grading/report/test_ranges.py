"""No interval leaves its figure's range, and no sentence tells apart systems that are the same."""

from dataclasses import replace

import numpy as np
import pytest

from grading.design.studies import open_study
from grading.measures.data import Scorer
from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from ordering.intervals import Estimate
from tests.factories import make_participant, make_study, make_system, make_writer
from tests.grading.report.made_up import as_json, made_up
from tests.grading.report.test_stand_in import with_a_model

UNBOUNDED = ("icc_1", "icc_2", "icc_3_k", "gwet_ac2", "fleiss")
MARKS = {"grade": (1, 4), "rank": (1, 3), "pair": (0, 1), "best-worst": (-1, 1)}


def range_of(table, column, task):
    low, high = MARKS[task]
    if column.style == "share":
        return 0, 1
    if column.key in ("difference", "mean_difference"):
        return low - high, high - low
    if table.key == "means" and column.key == "grade":
        return low, high
    is_open = (
        column.key in ("strength", "effect_size")
        or column.key.startswith(UNBOUNDED)
        or table.key == "further_agreement"
    )
    return (-np.inf, np.inf) if is_open else (-1, 1)


@pytest.mark.parametrize("task", MARKS)
@pytest.mark.parametrize("seed", range(12))
def test_every_interval_holds_its_figure_and_stays_in_its_range(task, seed):
    rng, sets = np.random.default_rng(seed), 2 + seed % 6
    contrary = Scorer("contrary", rng.normal([[0], [1], [2]], 0.1 + seed / 10, (3, sets)))
    data = made_up(task, sets=sets, judges=3 + seed % 5, noise=[0, 0.3, 3, 30][seed % 4], scorers=[contrary])
    report = assemble_report(with_a_model(data))
    figures = [
        (cell, range_of(table, column, task), table.key, column.key)
        for table in report.tables
        for row in table.rows
        for cell, column in zip(row, table.columns, strict=True)
        if isinstance(cell, Estimate)
    ]
    figures += [
        (each, (-np.inf if name.startswith(UNBOUNDED) else -1, 1), name)
        for name, each in report.agreement["grade"].items()
    ]
    spans = [each for each in figures if each[0].low is not None]
    assert len(spans) > 5
    for cell, (low, high), *where in spans:
        assert low - 1e-9 <= cell.low <= cell.value + 1e-9 <= cell.high + 2e-9 <= high + 3e-9, where


def test_systems_with_the_very_same_orders_are_level(collection):
    study = make_study(collection, sets=4, systems=(), opened=False, annotators_per_summary=0)
    study.systems.set(
        [make_system(collection, name, study.summaries.all(), [1, 0, 2, 3, 5, 4]) for name in "ab"]
    )
    study.systems.add(make_writer(collection, "writer", collection.sets.all()))
    open_study(study)
    simulate(make_participant(study))
    report = as_json(study_data(study))
    twins = next(
        row for row in report["tables"]["comparisons"] if {row["system"], row["against"]} == {"a", "b"}
    )
    for row in (twins, *report["tables"]["differences_author"]):
        assert (row["difference"]["value"], row["difference"]["low"]) == (0, None)
    assert "a and b gave the very same orders" in str(report["findings"])
    assert "has the highest" not in str(report["findings"])
    assert not any("ordered all" in warning for warning in report["warnings"])


def test_graded_systems_that_share_no_set_get_no_single_order():
    data = made_up(systems="abcd")
    kept = [each for each in data.judgements if (each.items[0] % 5 < 2) == (each.items[0] < 30)]
    report = as_json(replace(data, judgements=kept))
    assert (report["ranking"], report["groups"]) == ([], [["a", "b"], ["c", "d"]])
    assert report["findings"][0]["claim"] == "The systems cannot be put in one order on “Overall grade”."
