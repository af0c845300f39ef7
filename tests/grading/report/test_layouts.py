"""The same judgements, in each layout that people keep them in, give the same report."""

import json
import random
import statistics
from itertools import combinations, product

import choix
import numpy as np
import pytest

import seriatim

SYSTEMS = ("oak", "pine", "yew")
CHANCE = random.Random(5)
# Each judge's ranks for the systems in each set.
RANKS = {
    (f"s{key}", judge): dict(
        zip(
            sorted(SYSTEMS, key=lambda name: SYSTEMS.index(name) + CHANCE.gauss(0, 1)), (1, 2, 3), strict=True
        )
    )
    for key, judge in product(range(8), ("j1", "j2"))
}
# The set, the judge, the two systems, and 0 or 1 for the winner, or 2 for a tie.
CHOICES = [
    (key, judge, pair, 2 if CHANCE.random() < 0.2 else int(ranks[pair[1]] < ranks[pair[0]]))
    for (key, judge), ranks in RANKS.items()
    for pair in (CHANCE.sample(two, 2) for two in combinations(SYSTEMS, 2))
]


def report(rows, **meaning):
    return json.loads(seriatim.agreement(rows, **meaning).json())


def column(found, name):
    return {row["system"]: row[name]["value"] for row in found["tables"]["means"]}


def choices(row):
    return [{"set": key, "judge": judge, **row(*pair, won)} for key, judge, pair, won in CHOICES]


CHOICE_LAYOUTS = {
    "arena": (
        lambda a, b, won: {
            "model_a": a,
            "model_b": b,
            "winner": ("model_a", "model_b", "tie (bothbad)")[won],
        },
        {},
    ),
    "ticks": (
        lambda a, b, won: (
            {"model_a": a, "model_b": b}
            | {
                f"winner_{side}": int(place == won)
                for place, side in enumerate(("model_a", "model_b", "tie"))
            }
        ),
        {},
    ),
    "sides": (lambda a, b, won: {"left": a, "right": b, "winner": ("Left", "Right", "tie")[won]}, {}),
    "turned columns": (
        lambda a, b, won: {"sys_right": b, "sys_left": a, "winner": ("left", "right", "tie")[won]},
        {"system": "sys_*"},
    ),
    "names": (
        lambda a, b, won: {"x": a, "y": b, "pick": (a, b, "tie")[won]},
        {"system": ["x", "y"], "winner": "pick"},
    ),
    "own words": (
        lambda a, b, won: {"x": a, "y": b, "pick": ("2", "1", "NA")[won]},
        {"system": ["x", "y"], "winner": "pick", "sides": ["2", "1", "NA"]},
    ),
}


@pytest.mark.parametrize("layout", CHOICE_LAYOUTS)
def test_choices_between_two_give_the_strengths_of_choix(layout):
    wins = np.zeros((3, 3))
    for _, _, pair, won in CHOICES:
        first, second = map(SYSTEMS.index, pair)
        wins[first, second] += (1, 0, 0.5)[won]
        wins[second, first] += (0, 1, 0.5)[won]
    row, mapping = CHOICE_LAYOUTS[layout]

    found = report(choices(row), mapping=mapping)

    expected = dict(zip(SYSTEMS, choix.ilsr_pairwise_dense(wins), strict=True))
    assert column(found, "strength") == pytest.approx(expected, abs=1e-3)
    assert "8 sets, 3 systems and 2 judges, with 48 rows used and none left out" in found["reading"]


def test_a_winner_that_could_be_a_name_or_a_side_is_refused():
    rows = [{"set": 1, "judge": "j", "model_a": "B", "model_b": "A", "winner": "A"}]
    with pytest.raises(seriatim.InputError, match="both a system's name and a side"):
        report(rows)


def test_a_winner_that_is_neither_system_is_refused():
    rows = choices(CHOICE_LAYOUTS["names"][0])
    rows[5]["pick"] = "elm"
    with pytest.raises(seriatim.InputError, match="row 6: the winner “elm”"):
        report(rows, mapping=CHOICE_LAYOUTS["names"][1])


def in_slots(names, ranks):
    return {
        f"system{slot}{part}": value
        for slot, name in enumerate(names, 1)
        for part, value in (("Id", name), ("rank", ranks[name]))
    }


RANK_LAYOUTS = {
    "slots": [
        {"srcIndex": key, "documentId": -1, "judgeId": judge, **in_slots(CHANCE.sample(SYSTEMS, 3), ranks)}
        for (key, judge), ranks in RANKS.items()
    ],
    "pairs": [
        {"srcIndex": key, "judgeId": judge, "rankingID": key + judge, **in_slots(pair, ranks)}
        for (key, judge), ranks in RANKS.items()
        for pair in combinations(SYSTEMS, 2)
    ],
}


@pytest.mark.parametrize("layout", RANK_LAYOUTS)
def test_rankings_in_slots_lose_no_place(layout):
    found = report(RANK_LAYOUTS[layout])
    means = {name: statistics.fmean(ranks[name] for ranks in RANKS.values()) for name in SYSTEMS}
    assert column(found, "rank") == pytest.approx(means)
    assert "none left out" in found["reading"]


def test_a_list_that_cannot_be_used_whole_is_refused():
    mapping = {"system": ["system1Id", "system2Id", "system3Id"], "grade": ["system1rank", "system2rank"]}
    with pytest.raises(seriatim.InputError, match="need a “system” or a “judge” each"):
        report(RANK_LAYOUTS["slots"], mapping=mapping)


def test_systems_that_never_met_get_no_single_order():
    rows = [
        {"set": key, "judge": judge, "system": f"{name}{key % 2}", "rank": rank}
        for key, judge, (rank, name) in product(range(12), "ab", enumerate("xy", 1))
    ]
    found = report(rows, ranks=True)
    assert (found["ranking"], found["groups"]) == ([], [["x0", "y0"], ["x1", "y1"]])
    assert found["findings"][0]["claim"] == "The systems cannot be put in one order."


@pytest.mark.parametrize(("repeated", "mean"), [("first", 1), ("last", 4)])
def test_the_user_says_which_of_two_answers_counts(repeated, mean):
    rows = [{"set": "s", "system": "x", "judge": "j", "grade": grade} for grade in (1, 4)]
    with pytest.raises(seriatim.InputError, match=r"row 2: .* differently at The table, row 1"):
        report(rows)
    assert column(report(rows, repeated=repeated), "grade") == {"x": mean}


def test_a_table_with_no_judge_gives_means_and_claims_nothing_of_judges():
    rows = [
        {"set": key, "system": name, "grade": 2 + place + key % 2}
        for key in range(8)
        for place, name in enumerate("xy")
    ]
    found = report(rows)
    assert column(found, "grade") == {"x": 2.5, "y": 3.5}
    assert "no named judges" in found["reading"]
    assert "names no judges" in found["findings"][0]["detail"]


def test_every_unused_column_is_named():
    row = {"set": "s", "system": "x", "judge": "j", "grade": 3, "seconds": 12, "day": "2024-03-05"}
    assert report([row])["reading"].endswith("Columns that were not used: “seconds”, “day”.")


def test_a_table_with_no_header_goes_by_numbers(tmp_path):
    (path := tmp_path / "a.csv").write_text("j,x,1,70\nj,y,1,20\nj,x,2,90\nj,y,2,40\n")
    with pytest.raises(seriatim.InputError, match="has no header"):
        report(path)
    found = report(path, scale=(0, 100), mapping={"judge": "1", "system": "2", "set": "3", "grade": "4"})
    assert column(found, "grade") == {"x": 80, "y": 30}


def test_a_folder_may_name_the_system_and_a_text_the_set(tmp_path):
    for name, grade in (("x", 4), ("y", 2)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "grades.csv").write_text(f"source,judge,grade\n{'It rained. ' * 40},j,{grade}\n")
    found = report(tmp_path, mapping={"set": "source"})
    assert column(found, "grade") == {"x": 4, "y": 2}
    assert "1 set," in found["reading"]


def test_both_orders_of_a_pair_are_refused_until_the_user_says_that_both_count():
    rows = [
        {"set": key, "judge": "j", "model_a": first, "model_b": second, "winner": "model_a"}
        for key, (first, second) in product(range(8), ("xy", "yx"))
    ]
    with pytest.raises(seriatim.InputError, match=r"row 2: .* also judged these texts at The table, row 1"):
        report(rows)
    assert column(report(rows, mapping={"summary": "row number"}), "winner") == {"x": 0.5, "y": 0.5}
    assert "16 rows used (8 only as repeats)" in report(rows, repeated="first")["reading"]
    assert "8 left out (8 repeating another)" in report(rows[::2] * 2)["reading"]


@pytest.mark.parametrize(("name", "meaning"), [("pick", {"better": "lower"}), ("is_worse", {})])
def test_a_column_that_may_name_the_worse_system_is_not_read_as_the_winner(name, meaning):
    rows = [{"set": 1, "judge": "j", "left": "x", "right": "y", name: "left"}]
    with pytest.raises(seriatim.InputError, match="worst"):
        report(rows, mapping={"winner": name}, **meaning)
    assert column(report(rows, mapping={"worst": name}), name) == {"x": 0, "y": 1}


@pytest.mark.parametrize("name", ["rank", "position"])
def test_a_column_of_ranks_that_is_mapped_as_the_grade_is_asked_about(name):
    rows = [{"set": 1, "judge": "j", "system": each, name: at} for at, each in enumerate("xy", 1)]
    with pytest.raises(seriatim.InputError, match="look like ranks"):
        report(rows, mapping={"grade": name})


def test_where_both_folders_and_files_differ_the_user_says_which_is_the_system(tmp_path):
    for judge, (name, grade) in product("ab", (("x", 4), ("y", 2))):
        (tmp_path / judge).mkdir(exist_ok=True)
        (tmp_path / judge / f"{name}.csv").write_text(f"set,judge,grade\ns,{judge},{grade}\n")
    with pytest.raises(seriatim.InputError, match=r"no column names the system.*“file name” \(x\)"):
        report(tmp_path)
    assert column(report(tmp_path, mapping={"system": "file name"}), "grade") == {"x": 4, "y": 2}


def test_a_table_of_words_with_no_header_loses_no_row(tmp_path):
    lines = [f"{key},{judge},{a},{b},{'ABT'[won].replace('T', 'tie')}" for key, judge, (a, b), won in CHOICES]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    found = report(path, mapping={"set": 1, "judge": 2, "system": [3, 4], "winner": 5})
    assert "48 rows used" in found["reading"]


def test_winners_and_losers_give_the_report_of_the_same_choices_by_side():
    decided = [(key, judge, pair, won) for key, judge, pair, won in CHOICES if won < 2]
    by_side = [
        {"set": key, "judge": judge, "left": pair[0], "right": pair[1], "winner": pair[won]}
        for key, judge, pair, won in decided
    ]
    by_outcome = [
        {"set": key, "judge": judge, "winner": pair[won], "loser": pair[1 - won]}
        for key, judge, pair, won in decided
    ]
    found, expected = report(by_outcome), report(by_side)
    assert found["tables"]["means"] == expected["tables"]["means"]
    assert found["agreement"] == expected["agreement"]
