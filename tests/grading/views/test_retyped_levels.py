"""A level never takes over another's value or meaning unseen."""

import pytest

from grading.design import rules
from tests.factories import make_study, question
from tests.grading.views.test_questions_page import Editor

ERRORS = question(
    "errors",
    "Errors",
    "How bad?",
    ("None", "Minor", "Major"),
    values=(0, 1, 5),
    meanings=("Clean", "Slips", "Wrong"),
    better="lower",
)


@pytest.fixture
def study(collection):
    study = make_study(collection, sets=1)
    return rules.save(study, {"questions": [*study.questions[:2], ERRORS.as_json()]})


@pytest.fixture
def editor(study, owner_client):
    return Editor(owner_client, study)


def lines(words):
    return words.replace(" ", "\r\n")


def stored(study, place=2):
    asked = study.locked().asked[place]
    return asked.values, " ".join(asked.meanings)


def doubted(editor, place=2):
    return set(editor.page.context["formset"][place].errors)


@pytest.mark.parametrize(
    ("levels", "values", "meanings"),
    [
        ("Major Minor None", (5, 1, 0), "Wrong Slips Clean"),
        ("major none", (5, 0), "Wrong Clean"),
        ("None Minr Major", (0, 1, 5), "Clean Slips Wrong"),
    ],
)
def test_values_and_meanings_follow_their_levels(study, editor, levels, values, meanings):
    assert "are saved" in editor.press("save", q2_levels=lines(levels))
    assert stored(study) == (values, meanings)


def test_they_follow_through_other_buttons_and_refusals(study, editor):
    editor.press("save", q2_levels=lines("Major Minor None"), q1_low=1)
    editor.press("up 2", q1_low="")
    editor.press("save")
    assert stored(study, 1) == ((5, 1, 0), "Wrong Slips Clean")


def test_new_levels_are_refused_once_for_each_way_of_typing_them(study, editor):
    assert "Bad = 0; Fair = 1; Fine = 5" in editor.press("save", q2_levels=lines("Bad Fair Fine"))
    assert (doubted(editor), study.locked().asked[2]) == ({"values", "meanings"}, ERRORS)
    assert "Fine = 0; Fair = 1; Bad = 5" in editor.press("save", q2_levels=lines("Fine Fair Bad"))
    assert "are saved" in editor.press("save")
    assert stored(study) == ((0, 1, 5), "Clean Slips Wrong")


def test_a_box_that_was_only_partly_retyped_is_doubted(editor):
    editor.press("save", q2_levels=lines("Minor None Major"), q2_meanings=lines("Clean Slips False"))
    assert doubted(editor) == {"meanings"}


def test_a_level_is_added_with_its_value_and_meaning(study, editor):
    more = {"q2_values": "0 1 5 9", "q2_meanings": lines("Clean Slips Wrong Harmful")}
    assert "are saved" in editor.press("save", q2_levels=lines("None Minor Major Grave"), **more)


def test_numerals_count_as_themselves(study, editor):
    editor.press("save", q2_levels=lines("1 2 3"), q2_meanings="")
    assert stored(study) == ((1, 2, 3), "")
    assert "count as those numbers" in editor.press("save", q2_values="0 1 5")
    assert stored(study) == ((1, 2, 3), "")


def test_ready_meanings_go_with_the_ready_levels(study, editor):
    assert "are saved" in editor.press("save", q0_prompt="How true?", q0_levels=lines("None Poor Most All"))
    assert stored(study, 0) == ((1, 2, 3, 4), "")


def test_a_scale_is_not_turned_over_unseen(study, editor):
    page = editor.press("save", q0_levels=lines("Perfect Acceptable Poor Unacceptable"))
    assert "“Unacceptable” was worse than “Perfect”, and would now be better" in page
    assert "are saved" in editor.press("save", q0_better="lower")
    editor.press("save", q2_levels=lines("Major Minor None"), q2_better="higher")
    assert doubted(editor) == {"better"}
