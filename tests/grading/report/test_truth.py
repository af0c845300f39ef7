"""A report says only what happened."""

from dataclasses import replace

import numpy as np
import pytest

from grading.measures.data import Design, JudgedSummary, Person, Scorer
from grading.report.assemble import assemble_report
from grading.report.writers.html import report_body
from grading.report.writers.text import report_text
from tests.factories import question
from tests.grading.report.made_up import as_json, choices_from, grades_from, made_up, ranks_from
from tests.grading.report.reading import agreement
from tests.needs import real_data


def with_grades(grades, **changes):
    """From an array of sets by judges by systems."""
    sets, judges, systems = grades.shape
    data = made_up(sets=sets, judges=judges, systems="abcde"[:systems], **changes)
    rows = [(at[0] * (systems + 1) + at[2], at[1], grade) for at, grade in np.ndenumerate(grades)]
    return replace(data, judgements=grades_from(row for row in rows if not np.isnan(row[2])))


def test_the_same_answers_get_the_test_of_their_design():
    fixed, crowd = as_json(made_up(judges=3)), as_json(made_up(judges=3, sampled=True))
    assert (fixed["holds_for"], crowd["holds_for"]) == ("these judges", "other judges")
    assert "so it holds for these 3 judges" in fixed["methods"]
    assert "crossed random effects" in crowd["methods"]
    assert [row["p"] for row in crowd["tables"]["comparisons"]] == [
        row["p_other_judges"] for row in fixed["tables"]["comparisons"]
    ]


def test_a_system_that_wins_nearly_every_real_set_is_called_better():
    rows = agreement(real_data("ratings/summeval-coherence.csv"), "--scale", "1-5")["tables"]["comparisons"]
    assert max(row["p"] for row in rows if row["wins"] > 90) < 0.001


def test_the_banner_on_exclusions_heeds_the_verdict_for_these_judges():
    grades = np.full((10, 3, 2), 2.0)
    grades[:, 0, 0] = 4
    report = as_json(with_grades(grades, people=[Person("fan", excluded=True), Person("b"), Person("c")]))
    assert report["warnings"][0].endswith("With their answers, the lead of a over b would be significant.")


def test_an_interval_that_leaves_out_zero_beside_a_large_p_is_explained():
    grades = np.full((10, 1, 5), 2.0)
    grades[:4, 0, 0] = 3
    report = assemble_report(with_grades(grades))
    assert report.findings[0].claim.startswith("No system has been shown")
    for text in (report.findings[0].detail, report.tables[1].explanation):
        assert "p allows for having tested 10" in text


def test_methods_counts_who_was_shown_what():
    people = [Person(f"P{n}", shown=frozenset(["sources", *["practice"] * (n < 2)])) for n in range(6)]
    methods = as_json(made_up(people=people))["methods"]
    assert "2 of the 6 judges had a practice round." in methods
    assert "source" not in methods
    assert "consent" not in methods
    assert "definitions that judges read are Seriatim's" in methods
    summaries = [JudgedSummary(f"set{number}", "", has_sources=number < 3) for number in range(12)]
    methods = as_json(made_up(people=people, summaries=summaries))["methods"]
    assert "The judges could read the source articles of the sets that have any." in methods


def test_methods_leaves_out_a_system_that_nobody_judged():
    data = made_up()
    assert (
        "3 systems: good, fair and bad." in as_json(replace(data, systems=[*data.systems, "idle"]))["methods"]
    )


def test_systems_that_had_different_judges_are_pointed_out():
    grades = np.full((8, 2, 2), np.nan)
    grades[:, 0, 0], grades[:, 1, 1] = 4, 2
    assert "mostly judged by different people" in as_json(with_grades(grades))["warnings"][0]


def test_the_protocol_has_the_record_and_cites_what_was_used():
    design = Design(
        0, 6, study_file='task = "rank"\n', wording={"Consent": "Do you\nagree?"}, facts={"seed": "7"}
    )
    protocol = assemble_report(made_up("rank", design=design)).protocol
    assert protocol["study.toml"] == design.study_file
    assert all(
        text in protocol["protocol.md"] for text in ("> Do you\n> agree?", "Seed: 7", "Seriatim 0", "Which?")
    )
    assert "**3.2.1 Number:** 6 judges" in protocol["datasheet.md"]
    assert "{bradley1952," in protocol["references.bib"]
    assert "{yue2017," not in protocol["references.bib"]


def test_the_page_opens_on_one_table_and_one_figure_and_has_no_empty_section():
    first_screen, rest = report_body(assemble_report(made_up(judges=1))).split("<details", 1)
    assert (first_screen.count("<table"), first_screen.count("<svg")) == (1, 1)
    assert not any(f'id="{key}"' in rest for key in ("agreement", "orderings", "repairs", "tracking"))


def in_words(data):
    return " ".join(report_text(assemble_report(data)).split())


def test_the_banner_on_exclusions_does_not_call_a_wider_reach_another_verdict():
    grades = np.full((12, 4, 2), 2.0)
    grades[:, :, 0] = 4
    people = [Person("a"), *(Person(name, excluded=True) for name in "bcd")]
    assert as_json(with_grades(grades, people=people))["warnings"][0].endswith(
        "With their answers, the same leads would be significant. They change only whether other "
        "judges are shown to agree on the lead of a over b."
    )


def test_the_shares_of_sides_leave_out_pairs_with_a_control():
    rows = [(0, 1, 0, -1), (0, 2, 0, 1), (1, 2, 0, 0), (1, 2, 1, 0), *((own, 3, 0, -1) for own in range(3))]
    text = in_words(made_up("pair", judgements=choices_from(rows)))
    assert "first text in 25% of comparisons without a control, the second in 25%, and neither in 50%" in text
    assert "Of the 7 choices, 3 involved a control." in text


def test_two_rankings_of_one_set_are_promised_no_intervals_and_no_tests():
    data = made_up("rank", judgements=ranks_from([(0, [0, 1, 2, 3]), (1, [2, 0, 1, 3])]))
    report = assemble_report(data)
    assert "allow for this noise" not in in_words(data)
    assert "only one was judged" in in_words(data)
    for each in (*report.tables, *report.figures):
        assert "95%" not in each.explanation
    assert "allow for this noise" in in_words(made_up("rank", noise=3))


def test_methods_says_how_many_grades_went_to_controls():
    assert "Of the 288 grades, 72 went to controls." in as_json(made_up())["methods"]


@pytest.mark.parametrize(
    ("signs", "claim"),
    [
        ((1, 1), "m0 and m1 each have a correlation of 1.00 with the people's judgements."),
        ((1, -1), "m0 has a correlation of 1.00 with the people's judgements."),
        ((1, 1, 0), "m0 and m1 each have a correlation of 1.00 with the people's judgements, jointly the"),
        ((1, 0), "m0 has a correlation of 1.00 with the people's judgements, the strongest of 2."),
        ((-1, 0), "m0 has a correlation of −1.00 with the people's judgements, the furthest from 0 of 2."),
    ],
)
def test_only_a_metric_that_leads_alone_is_called_the_strongest(signs, claim):
    grades = np.random.default_rng(0).integers(1, 5, (8, 1, 3)).astype(float)
    noise = np.random.default_rng(1).random((3, 8))
    scorers = [Scorer(f"m{n}", sign * grades[:, 0].T if sign else noise) for n, sign in enumerate(signs)]
    assert claim in in_words(with_grades(grades, scorers=scorers))


def test_a_level_that_shows_its_number_is_not_numbered_again():
    asked = question("errors", "Errors", levels=["0 – none", "1 – some", "2 – many"])
    assert asked.how_answered == "used a scale from “0 – none” to “2 – many”"
    assert "from 1 (None) to 2 (Some)" in question("errors", "Errors", levels=["None", "Some"]).how_answered
