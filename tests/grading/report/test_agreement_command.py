import io

import krippendorff
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from grading.report.files import quick_files
from grading.report.load.table import table_report
from tests.grading.report.reading import agreement
from tests.needs import real_data

ALPHA = "krippendorff_alpha_ordinal"


@pytest.fixture
def table(tmp_path):
    def write(header, *rows):
        path = tmp_path / "grades.csv"
        path.write_text("\n".join([header, *rows]))
        return path

    return write


def two_judges(*pairs):
    return [
        f"{item},{judge},{grade}"
        for item, pair in enumerate(pairs)
        for judge, grade in zip("ab", pair, strict=True)
    ]


def test_an_alpha_that_only_rounds_up_to_the_minimum_is_said_to_be_under_it(table):
    rows = two_judges(*[(1, 1)] * 6, *[(2, 2)] * 9, *[(1, 2)] * 3)
    findings = str(agreement(table("item,judge,grade", *rows), "--scale", "1-2")["findings"])
    assert "agree too little" in findings
    assert "is just under 0.67" in findings


def test_choices_among_too_many_systems_get_no_advice_that_would_be_refused(table):
    rows = (f"s{number},s{number + 1},model_a,ann,p{number}" for number in range(200))
    with pytest.raises(CommandError, match=r"201 systems, and a report compares at most 200\.$"):
        agreement(table("model_a,model_b,winner,judge,set", *rows))


def test_the_declared_scale_counts_though_a_level_is_unused(table):
    rows = two_judges((1, 1), (1, 1), (1, 2), (2, 2), (2, 4), (4, 2), (4, 4), (4, 4))
    found = agreement(table("item,judge,grade", *rows))["agreement"]["grade"]
    assert found["cohen_kappa_quadratic"]["value"] == pytest.approx(0.654, abs=5e-4)
    assert found["gwet_ac1"]["value"] == pytest.approx(0.518, abs=5e-4)


def test_other_columns_and_scales_can_be_named(table):
    path = table("item,who,fluency", *two_judges((0, 0), (6, 6), (3, ""), (2, 2)))
    report = agreement(path, "--judge", "who", "--question", "fluency", "--scale", "0-6")
    assert report["agreement"]["fluency"][ALPHA]["value"] == 1
    assert report["tables"]["means"][0]["fluency"]["value"] == 2.75


def test_high_raw_agreement_with_low_alpha_is_explained(table):
    report = agreement(table("item,judge,grade", *two_judges(*[(4, 4)] * 118, *[(4, 3)] * 5, *[(3, 4)] * 2)))
    assert report["agreement"]["grade"]["cohen_kappa"]["value"] == pytest.approx(-0.023, abs=5e-4)
    assert "agree 94% of the time, but 97% of the grades are “4”" in report["findings"][0]["detail"]


def test_a_difference_that_only_these_judges_show_is_called_that(table):
    grades = {"fan": (4, 1), "cool": (2, 2), "colder": (2, 2)}
    rows = [
        f"{number},{system},{judge},{grade}"
        for number in range(8)
        for judge, given in grades.items()
        for system, grade in zip("xy", given, strict=True)
    ]
    report = agreement(table("set,system,judge,grade", *rows))
    assert report["findings"][0]["claim"] == "x is graded better than y by these 3 judges."
    assert report["tables"]["comparisons"][0]["verdict"] == "better for these judges"


def test_text_says_what_is_undefined_and_why(table):
    printed = io.StringIO()
    call_command("agreement", table("set,system,judge,grade", "a,x,j,Poor", "a,y,j,Perfect"), stdout=printed)
    assert "The reason: no text has two ratings." in printed.getvalue()


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["1,a,5"], [], "line 2.*from 1 to 4.*--scale LOW-HIGH"),
        (["1,a,5", "1,b,0", "2,a,7"], [], "values run from 0 to 7"),
        (["1,a,2"], ["--judge", "who"], "no column “who”"),
        (["1,a,2.5"], [], "whole numbers"),
        (["1,a,2"], ["--scale", "5-1"], "A scale is its lowest"),
        (["1,a,100.5"], ["--scale", "0-100"], "runs from 0 to 100.*--scale LOW-HIGH"),
        (["1,a,2"], ["--better", "more"], "“higher” or “lower”"),
        (["1,a,2"], ["--scale", "mood=1-5"], "no question “mood”"),
        (["1,a,2"], ["--model-judge", "b"], "no judge “b”"),
        (["1,a,2"], ["--ranks"], "no judge has ranked two systems"),
        (["1,a,2"], ["--question", "mood"], "no column “mood”"),
        (["1,a,2"], ["--question", "grade", "--question", "q4"], "no column “q4”"),
    ],
)
def test_bad_input_gets_its_cause(table, rows, options, message):
    with pytest.raises(CommandError, match=message):
        agreement(table("item,judge,grade", *rows), *options)


def test_a_table_with_other_names_is_told_which_options_to_give(table):
    path = table("story,engine,who,score", "s,x,a,7")
    with pytest.raises(CommandError, match="--map judge=who --map system=engine --map set=story"):
        agreement(path, "--scale", "1-7")
    options = ["--judge=who", "--set=story", "--system=engine", "--question=score", "--scale=1-7"]
    assert agreement(path, *options)["tables"]["means"][0]["score"]["value"] == 7


def test_the_language_picks_the_code_page(tmp_path):
    (tmp_path / "a.csv").write_bytes("set,system,judge,grade\ns,Łąka,j,1".encode("cp1250"))
    assert agreement(tmp_path / "a.csv", "--language", "Polish")["tables"]["means"][0]["system"] == "Łąka"


def test_real_tables():
    path = real_data("ratings/summeval-coherence.csv")
    grades = np.loadtxt(path, delimiter=",", skiprows=1, usecols=3).reshape(-1, 3)
    expected = krippendorff.alpha(grades.T, level_of_measurement="ordinal")
    assert agreement(path, "--scale", "1-5")["agreement"]["grade"][ALPHA]["value"] == pytest.approx(expected)
    multiling = agreement(real_data("ratings/multiling2011-english-grades.csv"), "--scale", "1-5")
    assert multiling["counts"]["sets"] == 10


def test_plain_numbers_get_no_names_and_no_citation(table):
    report = table_report(table("item,judge,grade,q1", "1,a,1,5", "1,b,2,5", "2,a,3,4", "2,b,4,1"))
    written = " ".join(str(text) for _, text in quick_files(report))
    assert not [
        word for word in ("cceptable", "Perfect", "Grammaticality", "Very Good", "Yue") if word in written
    ]


def test_worded_grades_keep_their_names_on_a_scale_from_zero(table):
    rows = two_judges(("Unacceptable", "Poor"), ("Acceptable", 3))
    [means] = agreement(table("item,judge,grade", *rows), "--scale", "0-3")["tables"]["means"]
    assert (means["grade"]["value"], means["acceptable_or_better"]["value"]) == (1.5, 0.5)


def test_a_declared_level_called_none_is_an_answer():
    options = ["--question", "errors", "--map", "levels=None,Minor,Major", "--better", "lower"]
    report = agreement(real_data("cases/judgments/level-called-none.csv"), *options)
    assert (report["counts"]["grades"], report["ranking"][0]) == (120, "good")


def test_an_earlier_export_keeps_its_first_question_whatever_it_is_called():
    report = agreement(real_data("cases/judgments/own-export.csv"), "--scale", "1-4")
    assert list(report["agreement"]) == ["sentence_order", "fluency"]


def test_uneven_values_count_by_their_distances(table):
    given = np.array([(0, 0), (0, 1), (1, 1), (1, 5), (5, 5), (0, 5), (5, 5)])
    path = table("item,judge,grade", *two_judges(*given))
    found = agreement(path, "--map", "levels=0,1,5")["agreement"]["grade"]["krippendorff_alpha_interval"]
    assert found["value"] == pytest.approx(krippendorff.alpha(given.T, level_of_measurement="interval"))
