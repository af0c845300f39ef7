"""A report says what is true of a study in which most summaries had one judge."""

import pytest

from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from tests.factories import make_participant, make_study


def report_after(collection, turns, **design):
    study = make_study(collection, sets=12, annotators_per_summary=0, **design)
    for assignments in turns:
        simulate(make_participant(study), assignments=assignments)
    return assemble_report(study_data(study))


def notes_of(report):
    return " ".join(note for section in report.sections for note in section.notes)


@pytest.mark.parametrize(("task", "units"), [("grade", "6 of 24"), ("rank", "6 of 24"), ("pair", "3 of 12")])
def test_methods_and_the_datasheet_say_what_agreement_rests_on(collection, task, units):
    report = report_after(collection, [None] * 3, overlap=0.25, task=task)
    for text in (report.methods, report.protocol["datasheet.md"]):
        assert "3 of the study's 12 summaries was to have 3 judges each, and the rest one" in text
        assert f"over the {units} " in text
        assert "had two judges or more (from 3 document sets)" in text
    assert any(f"That rests on the {units} " in finding.detail for finding in report.findings)
    assert "overlap = 0.25" in report.protocol["study.toml"]
    assert "fewer" not in notes_of(report)
    assert not any("weigh" in warning for warning in report.warnings)


def test_an_unfinished_study_counts_only_what_falls_short_of_its_design(collection):
    report = report_after(collection, [None, 1], overlap=0.25, judges_per_summary=2)
    assert "Of 24 orderings under test, 12 had fewer judges than that." in notes_of(report)
    assert any("P001 makes up 94% of the means" in warning for warning in report.warnings)


def test_a_study_without_it_says_nothing_of_it(collection):
    report = report_after(collection, [None] * 3)
    assert "had two judges or more" not in report.methods
    assert "By design" not in report.methods + notes_of(report) + report.protocol["datasheet.md"]
