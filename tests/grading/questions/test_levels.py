import importlib

import pytest

from grading.questions.levels import Levels, implied_values

MIGRATION = importlib.import_module("grading.migrations.0008_values_as_shown")


@pytest.mark.parametrize("rule", [implied_values, MIGRATION.implied_values], ids=["today", "migration"])
@pytest.mark.parametrize(
    ("levels", "values"),
    [
        ("0;1;2", [0, 1, 2]),
        ("5;3;1", [5, 3, 1]),
        ("−1;0;+1", [-1, 0, 1]),
        ("0;0,5;1.0", [0, 0.5, 1]),
        ("٠;١;٢", [0, 1, 2]),
        ("0%;50%;100%", [0, 50, 100]),
        ("0 – none;1: some;5 (many)", [0, 1, 5]),
        ("Bad (-1);Fair (0);Good (1)", [-1, 0, 1]),
        ("Not at all;1;2;Fully", [0, 1, 2, 3]),
        ("3 Good;2 Fair;1 Bad", [3, 2, 1]),
        ("0;1;2+", [0, 1, 2]),
        ("None;Minor;Major", [1, 2, 3]),
        ("0;1-2;3 or more", [1, 2, 3]),
        ("30 seconds;2 minutes;1 hour", [1, 2, 3]),
        ("2 minutes;1 hour", [1, 2]),
        ("10;100;1,000", [1, 2, 3]),
    ],
)
def test_a_level_has_the_number_that_it_shows_and_others_count_from_one(rule, levels, values):
    assert list(rule(levels.split(";"))) == values


def declared(levels, values=()):
    return Levels.declared({"key": "k", "label": "K", "levels": levels.split(";"), "values": values})


@pytest.mark.parametrize(("levels", "values"), [("1;2;3", (0, 1, 5)), ("1;2", (2, 1)), ("10;100;1,000", ())])
def test_numerals_can_have_no_other_values(levels, values):
    assert "count as those numbers" in declared(levels, values).problem()


def test_judges_see_the_values_as_keys_unless_the_researcher_gave_others():
    for plain in map(declared, ("Poor;Fair;Good", "5;3;1", "None;1;2")):
        assert plain.for_page()["keys"] == [*map(str, plain.values)]
    assert declared("None;Minor;Major", (0, 1, 5)).for_page()["keys"] == ["1", "2", "3"]
