"""Ranks, pairs, sliders, models and metrics."""

import csv
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import choix
import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from grading.measures.data import Design, JudgedItem, Person, Scorer
from grading.report import files
from grading.report.assemble import assemble_report
from grading.report.load.table import table_report
from grading.terms import ParticipantKind
from ordering.corpus import InputError
from ordering.formats.tabular.grids import Rows
from tests.grading.report.made_up import as_json, choices_from, made_up, ranks_from
from tests.grading.report.reading import agreement, by_name
from tests.needs import real_data

ALPHA = "krippendorff_alpha_ordinal"
TASKS = ["grade", "rank", "pair"]


def column(report, table, key):
    return [row[key]["value"] for row in report["tables"][table]]


@pytest.mark.parametrize(
    ("task", "beats"), [("grade", "graded better than"), ("rank", "ranked above"), ("pair", "preferred to")]
)
def test_each_task_finds_the_order_of_merit(task, beats):
    report = as_json(made_up(task))
    assert report["ranking"] == ["good", "fair", "bad"]
    assert (
        report["findings"][0]["claim"]
        == f"good is {beats} fair and bad on “{made_up(task).questions['grade'].label}”."
    )
    assert all(row["wins"] > row["losses"] for row in report["tables"]["comparisons"])
    assert "crossed random effects" in report["methods"]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    "size",
    [
        {"sets": 0},
        {"judges": 0},
        {"sets": 1, "judges": 1},
        {"systems": ["only"]},
        {"systems": []},
        {"noise": 0},
    ],
)
@pytest.mark.filterwarnings("error")
def test_every_task_gives_every_format_with_however_little(task, size):
    written = dict(files.quick_files(assemble_report(made_up(task, **size))))
    assert not {"nan", "None", "inf"} & set(written["report.md"].replace("(", " ").split())


@settings(max_examples=60)
@given(st.sampled_from(TASKS), st.integers(0, 10_000))
@pytest.mark.filterwarnings("error")
def test_any_scraps_of_a_study_give_a_report(task, seed):
    rng = np.random.default_rng(seed)
    sets, judges, noise = int(rng.choice([2, 3, 7])), int(rng.integers(1, 8)), rng.choice([0, 0.5, 5])
    data = made_up(task, sets=sets, judges=judges, noise=noise, design=Design(0, 3), sampled=seed % 2 == 0)
    share = rng.choice([0.05, 0.2, 0.6, 1])
    kept = [each for each in data.judgements if rng.random() < share]
    if task == "rank":
        kept = ranks_from((each.judge, [item for item in each.items if rng.random() < 0.7]) for each in kept)
    kinds = rng.choice(["", "excluded", "model"], judges, p=[0.8, 0.1, 0.1])
    people = [
        Person(
            f"P{n}", kind == "excluded", ParticipantKind.MODEL if kind == "model" else ParticipantKind.PERSON
        )
        for n, kind in enumerate(kinds)
    ]
    report = as_json(replace(data, people=people, judgements=kept))
    for row in report["tables"].get("comparisons", []):
        assert row["p"] is None or 0 <= row["p"] <= 1
        assert row["wins"] + row["ties"] + row["losses"] == row["sets"]


@pytest.mark.parametrize("task", ["rank", "pair"])
def test_controls_are_no_rivals_and_have_a_table_of_their_own(task):
    report = as_json(made_up(task, noise=0))
    assert column(report, "means", "grade") == ([1, 2, 3] if task == "rank" else [1, 0.5, 0])
    assert column(report, "controls", "wins") == [0]
    # Nobody ever upsets the order, yet the strengths are finite and not certain.
    assert all(row["strength"]["high"] - row["strength"]["low"] > 0.1 for row in report["tables"]["means"])


@pytest.mark.parametrize("task", ["rank", "pair"])
def test_systems_that_share_a_text_tie(task):
    data = made_up(task, noise=0)
    items = [replace(item, systems=[0, 3]) if item.systems == [0] else item for item in data.items]
    report = as_json(replace(data, items=items, systems=[*data.systems, "twin"]))
    assert column(report, "means", "grade")[:2] == pytest.approx([1.5 if task == "rank" else 5 / 6] * 2)
    assert report["tables"]["comparisons"][0]["ties"] == 12


def test_strengths_for_pairs_are_those_of_choix():
    data = made_up("pair", noise=1.5)
    wins = np.zeros((4, 4))
    for _, (first, second), values, *_ in data.judgements:
        wins[first % 4, second % 4] += (1 - values["grade"]) / 2
        wins[second % 4, first % 4] += (1 + values["grade"]) / 2
    assert column(as_json(data), "means", "strength") == pytest.approx(
        choix.ilsr_pairwise_dense(wins[:3, :3])
    )


def test_agreement_on_pairs_does_not_hang_on_sides():
    data = made_up("pair")
    rows = np.array([(*each.items, each.judge, each.values["grade"]) for each in data.judgements])
    swapped = np.arange(len(rows)) % 3 == 0
    rows[swapped] = rows[swapped][:, [1, 0, 2, 3]] * [1, 1, 1, -1]
    again = choices_from(rows.tolist())
    assert as_json(replace(data, judgements=again))["agreement"] == as_json(data)["agreement"]
    twice = data.judgements + choices_from(rows.tolist(), repeat=True)
    [repeats] = as_json(replace(data, judgements=twice))["tables"]["repeats"]
    assert (repeats["same"]["value"], repeats["repeats"]) == (1, len(rows))


def test_a_place_among_fewer_does_not_set_the_order():
    data = made_up("rank", noise=0)
    items = data.items + [JudgedItem(summary, [3], late=True) for summary in range(12)]
    first = [(judge, range(4 * summary, 4 * summary + 3)) for summary in range(12) for judge in range(6)]
    later = [(judge, [4 * summary + 2, 48 + summary]) for summary in range(12) for judge in range(6)]
    report = as_json(
        replace(data, items=items, systems=[*data.systems, "worst"], judgements=ranks_from(first + later))
    )
    assert report["ranking"] == ["good", "fair", "bad", "worst"]
    assert [row["system"] for row in report["tables"]["comparisons"] if row["against"] == "worst"] == ["bad"]
    assert "worst joined late" in report["warnings"][0]
    assert "worst joined late" in report["methods"]


def test_real_ranks_match_other_libraries():
    path = real_data("ratings/steen2021-coherence-ranks.csv")
    report, screens, units = agreement(path, "--ranks"), defaultdict(dict), defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        screens[row["annotator"], row["document"]][report["ranking"].index(row["system"])] = int(row["rank"])
        units[row["document"], row["system"]].append(int(row["rank"]))
    duels = [pair for own in screens.values() for pair in combinations(sorted(own, key=own.get), 2)]
    assert column(report, "means", "strength") == pytest.approx(choix.ilsr_pairwise(5, duels), abs=1e-6)
    means = [1 + np.mean([own[system] for own in screens.values()]) for system in range(5)]
    assert column(report, "means", "rank") == pytest.approx(means)
    expected = krippendorff.alpha(np.array(list(units.values())).T, level_of_measurement="ordinal")
    assert report["agreement"]["rank"][ALPHA]["value"] == pytest.approx(expected)


def rows_of(name, values):
    """From an array of sets by judges by systems."""
    return Rows(
        [
            {"set": f"s{at[0]}", "judge": f"j{at[1]}", "system": "abc"[at[2]], name: value}
            for at, value in np.ndenumerate(values)
        ]
    )


def test_a_slider_where_lower_is_better():
    values = np.random.default_rng(0).normal([60, 20, 40], 6, (8, 3, 3)).round(1)
    report = table_report(rows_of("effort", values), questions=["effort"], scale=(0, 100), better="lower")
    assert report.ranking == ["b", "c", "a"]
    assert report.headline_table.rows[0][1].value == pytest.approx(values[..., 1].mean())
    assert "where lower is better. b leads c by 2" in report.findings[0].detail.replace(" by 19", " by 2")
    expected = krippendorff.alpha(values.swapaxes(0, 1).reshape(3, -1), level_of_measurement="interval")
    assert report.agreement["effort"]["krippendorff_alpha_interval"].value == pytest.approx(expected)
    assert f"interval α is {expected:.2f}" in report.findings[2].detail


@pytest.mark.parametrize("name", ["rank", "grade"])
def test_ranks_are_not_taken_for_grades(name):
    rows = rows_of(name, 1 + np.random.default_rng(0).normal([0, 1, 2], 1, (8, 2, 3)).argsort().argsort())
    with pytest.raises(InputError, match="look like ranks"):
        table_report(rows, scale="1-3")
    assert table_report(rows, ranks=True).ranking == ["a", "b", "c"]
    assert table_report(rows, scale="1-3", better="higher").ranking == ["c", "b", "a"]


@pytest.mark.parametrize("task", TASKS)
def test_a_model_is_never_pooled_with_people(task):
    data = made_up(task, judges=4)
    with_model = as_json(replace(data, people=[*data.people[:3], Person("gpt", kind=ParticipantKind.MODEL)]))
    without = as_json(replace(data, people=[*data.people[:3], Person("P3", excluded=True)]))
    assert with_model["agreement"] == without["agreement"]
    assert with_model["tables"]["means"] == without["tables"]["means"]
    tracking = by_name(with_model["tables"]["tracking_automatic"])
    assert list(tracking) == ["gpt (model)", "One person, against the others"]
    assert all(row["by_ordering"]["value"] > 0.5 < row["by_system"]["value"] for row in tracking.values())


def test_a_metric_is_set_against_the_peoples_means():
    data = made_up()
    scores = np.random.default_rng(1).normal([[3], [1], [2]], 1, (3, 12))
    people = (
        np.array([each.values["grade"] for each in data.judgements]).reshape(12, 6, 4).mean(axis=1)[:, :3].T
    )
    row = as_json(replace(data, scorers=[Scorer("rouge", scores)]))["tables"]["tracking_automatic"][0]
    assert row["by_ordering"]["value"] == pytest.approx(spearmanr(scores.ravel(), people.ravel()).statistic)
    assert row["by_system"]["value"] == pytest.approx(0.5)
