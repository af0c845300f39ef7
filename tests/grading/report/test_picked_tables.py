"""Tables of winners and losers, and of the best and the worst, as people name their columns."""

import shlex
from itertools import permutations

import pytest
from django.core.management import CommandError

from tests.laws.generated import Desk

SHOWN = list(permutations(["ours", "bart", "lead"]))
PAIRS = [("ours", "bart"), ("ours", "lead"), ("bart", "lead"), ("lead", "bart"), ("ours", "bart")]


@pytest.fixture
def means(tmp_path):
    def means(header, rows, options="", key="set"):
        lines = [f"d{n},{judge},{','.join(row)}" for n, row in enumerate(rows) for judge in ("ann", "bo")]
        (path := tmp_path / "a.csv").write_text("\n".join([f"{key},judge,{header}", *lines]))
        report = Desk(tmp_path).agreement(path, *shlex.split(options))
        return [list(row.values()) for row in report["tables"]["means"]]

    return means


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("chosen,rejected", ""),
        ("Preferred,Rejected", ""),
        ("chosen_model,rejected_model", ""),
        ("best,worst", ""),
        ("chosen,rejected", "--map winner=chosen"),
        ("chosen,rejected", "--map loser=rejected"),
        ("chosen,rejected", "--map winner=chosen --map system=chosen,rejected"),
        ("kept,rejected", "--map winner=kept --map loser=rejected"),
        ("kept,dropped", "--map winner=kept --map system=dropped,kept"),
    ],
)
def test_winners_and_losers_go_by_their_usual_names(means, header, options):
    assert means(header, PAIRS, options) == means("winner,loser", PAIRS)


def test_rejected_is_still_a_status_beside_one_system(means):
    rows = [("ours", "4", "no", "no"), ("bart", "2", "yes", "no"), ("lead", "1", "no", "yes")]
    assert means("system,grade,chosen,rejected", rows) == means("system,grade", [row[:2] for row in rows[:2]])


def picks(marks):
    return [(*shown, *(marks[shown.index(name)] for name in ("ours", "lead"))) for shown in SHOWN]


NAMED = [(*shown, "ours", "lead") for shown in SHOWN]
OPTIONS = "Option A,Option B,Option C,Best,Worst"


@pytest.mark.parametrize(
    ("header", "marks", "options"),
    [
        (OPTIONS, "ABC", ""),
        (OPTIONS, "123", ""),
        (OPTIONS, ["Option A", "option b", "Option C"], ""),
        (OPTIONS, "ABC", "--map 'system=Option C,Option A,Option B'"),
        (OPTIONS, ["left", "middle", "right"], "--map sides=left,middle,right"),
        ("system0,system1,system2,best,worst", "012", ""),
        ("system3,system1,system2,best,worst", "cab", ""),
        ("x,y,z,top,flop", "ABC", "--map system=x,y,z --map winner=top --map loser=flop"),
    ],
)
def test_the_best_and_the_worst_may_be_sides(means, header, marks, options):
    assert means(header, picks(marks), options) == means("system1,system2,system3,best,worst", NAMED)


def test_a_proposal_names_only_the_users_columns(means):
    with pytest.raises(CommandError, match=r"add: --map best=top --map worst=flop --map set=Article$"):
        means("model1,model2,model3,top,flop", NAMED, "--map best=top --map worst=flop", key="Article")


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("chosen,rejected", [("It rained all day in town.", "It was dry all day long.")], "hold texts"),
        (OPTIONS, [(*(f"It rained for {n} whole days." for n in "234"), "A", "C")], "hold texts"),
        ("x,y,z,best,worst", picks("ABC"), "“best” holds sides"),
        ("x,y,z,best,worst", NAMED, "“x”, “y”, “z” name systems too"),
        (OPTIONS, picks("ABD"), "the pick “D” is not .* --map sides="),
        (OPTIONS, [("B", "C", "A", "A", "B")], "both a system's name and a side"),
        ("Option A,Option B,Option C,top,flop", picks("ABC"), "Say what the columns are"),
    ],
)
def test_what_could_be_misread_is_refused(means, header, rows, message):
    with pytest.raises(CommandError, match=message):
        means(header, rows)
