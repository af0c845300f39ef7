"""Methods, the main table and the datasheet, as they go into a paper."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from grading.measures.data import BuiltIn
from grading.questions.ready import DUC, MQM
from grading.report import files
from grading.report.assemble import assemble_report
from grading.report.paper.material import METHOD_CLAUSES
from grading.report.prose import Cite, as_latex, as_text, works
from grading.terms import Judgement
from ordering.methods.registry import METHODS
from ordering.output.latex import table_latex
from tests.factories import question
from tests.grading.report.made_up import choices_from, made_up
from tests.grading.report.test_print import NAMES, run
from tests.grading.report.test_truth import with_grades

PDFLATEX = "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"
ERROR = {"start": None, "end": None, "category": "Style", "severity": "minor"}


def asking(asked, answer, **changes):
    """Makes a study of this question, whose answers come from the made-up grades."""
    data = made_up(questions={asked.key: asked}, **changes)
    given = [
        Judgement(each.judge, each.items, {asked.key: answer(each.values["grade"])})
        for each in data.judgements
    ]
    return replace(data, judgements=given)


def marking(**changes):
    return asking(MQM, lambda grade: [ERROR] * int(4 - grade), **changes)


def zip_of(data):
    file = io.BytesIO()
    files.write_zip(assemble_report(data), [], file, lambda share: None)
    return zipfile.ZipFile(file)


def emphasis_of(data, column="grade"):
    """Gives the main table's bold systems, its marked ones with their marks, and its legend."""
    table = assemble_report(data).headline_table
    found = table.emphasis
    bold = {table.rows[row][0] for row, key in found.bold if key == column}
    return (
        bold,
        {table.rows[row][0]: mark for row, mark in found.marks.get(column, {}).items()},
        found.legend,
    )


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst", "marks", "imported"])
def test_the_folder_for_a_paper_compiles_in_two_columns_with_its_citations(task, tmp_path):
    names = {"systems": ["co", NAMES[2], NAMES[6]], "built_in": {"co": BuiltIn("co", "Chronological")}}
    special = {"marks": marking(**names), "imported": made_up(design=None, **names)}
    zip_of(special.get(task) or made_up(task, **names)).extractall(tmp_path)
    folder = tmp_path / "paper"
    run(*PDFLATEX, "-draftmode", folder=folder)
    assert "Warning" not in run("bibtex", "paper", folder=folder)
    run(*PDFLATEX, "-draftmode", folder=folder)
    assert not re.search("Overfull|undefined", run(*PDFLATEX, folder=folder))
    page = " ".join(run("pdftotext", "paper.pdf", "-", folder=folder).split())
    assert re.search(r"Seriatim [\d.]+ \[\d+\]", page)
    assert all(text in page for text in ("Regina Barzilay", "Sture Holm", "†"))


def test_the_top_of_the_zip_has_only_the_report_and_folders():
    top = {name.partition("/")[0] for name in zip_of(made_up()).namelist()}
    reports = {f"report.{extension}" for extension in ("html", "xlsx", "json", "csv", "tex")}
    assert top == {"README.txt", *reports, "paper", "tables", "figures", "protocol"}


def test_a_citation_is_a_name_in_text_and_a_command_in_latex_which_no_words_can_forge():
    paragraph = [r"See \cite{x}", Cite("calderon2025", then=","), "", "and", Cite("bradley1952", then=".")]
    assert as_text(paragraph) == r"See \cite{x} (Calderon et al. 2025), and (Bradley and Terry 1952)."
    assert re.findall(r"\\cite\{(\w+)", as_latex([paragraph])) == ["calderon2025", "bradley1952"]


def test_every_built_in_method_has_a_clause_and_a_known_source():
    assert METHOD_CLAUSES.keys() == METHODS.keys()
    assert {source for _, source in METHOD_CLAUSES.values()} - {""} <= works().keys()


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_the_best_is_bold_and_the_marks_are_the_verdicts(task):
    bold, marks, legend = emphasis_of(made_up(task))
    assert (bold, marks) == ({"good"}, {"fair": "†", "bad": "†"})
    assert "†: significantly worse" in legend


def test_the_lowest_is_bold_where_lower_is_better():
    assert emphasis_of(marking(), "errors")[:2] == ({"good"}, {"fair": "†", "bad": "†"})


def test_tied_systems_are_both_bold_and_a_better_control_is_not():
    data = made_up(systems="abc")
    grades = [3, 3, 1, 4]
    given = [
        Judgement(each.judge, each.items, {"grade": grades[each.items[0] % 4]}) for each in data.judgements
    ]
    bold, marks, legend = emphasis_of(replace(data, judgements=given))
    assert (bold, marks) == ({"a", "b"}, {"c": "†"})
    assert "controls aside" in legend


def test_too_few_sets_give_no_marks_and_the_caption_says_why():
    bold, marks, legend = emphasis_of(made_up(sets=3))
    assert (bold, marks) == ({"good"}, {})
    assert "No difference from it was tested." in legend


def test_a_best_mean_that_comes_of_easier_sets_is_shown_up():
    grades = np.full((30, 2, 3), np.nan)
    grades[:8, :, 0], grades[8:16, :, 0] = 2, 4
    grades[:8, :, 1], grades[16:, :, 1] = 3, 1
    grades[16:, :, 2] = 1
    bold, marks, legend = emphasis_of(with_grades(grades))
    assert (bold, marks) == ({"a"}, {"b": "‡", "c": "◦"})
    assert "‡: significantly better" in legend


def test_groups_that_never_met_have_no_best():
    rows = [(5 * text + first, 5 * text + first + 1, 0, -1) for text in range(8) for first in (0, 2)]
    chosen = made_up("pair", systems="abcd", sets=8, judgements=choices_from(rows))
    grades = np.full((16, 2, 4), np.nan)
    grades[:8, :, :2], grades[8:, :, 2:] = (4, 3), (2, 1)
    for data in (chosen, with_grades(grades)):
        latex = table_latex(assemble_report(data).headline_table)
        assert "never compared" in latex
        assert not re.search("textbf|dagger", latex)


def entries_of(data):
    return dict(re.findall(r"\*\*(4\.3\.\d+) [^*]*\*\* (.*)", assemble_report(data).protocol["datasheet.md"]))


@pytest.mark.parametrize(
    ("data", "starts"),
    [
        (made_up(), ("4.", "1 (Unacceptable), 2 (Poor)", "Multiple-choice", "Not applicable")),
        (made_up("pair"), ("3.", "A better, neither, B better", "Multiple-choice", "Not applicable")),
        (made_up("rank"), (*["Not applicable"] * 3, "Judges ranked")),
        (made_up("best-worst"), (*["Not applicable"] * 3, "Judges picked")),
        (marking(), (*["Not applicable"] * 3, "Judges marked")),
        (asking(question("s", "S", range=(0, 100)), int), ("101.", "0 to 100", "Slider", "Not applicable")),
        (
            asking(question("s", "S", range=(0, 100)), int, design=None),
            ("*For", "0 to 100", "*For", "Not app"),
        ),
        (
            asking(question("o", "O", options=["x", "y"], several=True), lambda _: ["x"]),
            ("2.", "x; y", "Check-boxes", "Not applicable"),
        ),
    ],
)
def test_the_datasheet_has_a_rating_instrument_or_else_a_task(data, starts):
    entries = entries_of(data)
    for number, start in enumerate(starts, 3):
        assert entries[f"4.3.{number}"].replace("\\", "").startswith(start)


def test_the_datasheet_has_each_judges_agreement_with_themself():
    data = made_up(judges=2)
    again = [
        Judgement(
            each.judge, each.items, {"grade": 1 + (each.values["grade"] - 1 + each.judge) % 4}, repeat=True
        )
        for each in data.judgements[:16]
    ]
    entry = entries_of(replace(data, judgements=data.judgements + again))["4.3.11"]
    assert "On 16 repeated texts, judges gave the same grade again 50% of the time" in entry
    assert "P0 on 8 of 8 and P1 on 0 of 8" in entry
    assert "with themself: not measured" in entries_of(data)["4.3.11"]


def test_ducs_questions_are_said_to_be_paraphrased():
    report = assemble_report(asking(DUC[0], int))
    for text in (report.methods, report.protocol["datasheet.md"]):
        assert "Q1 Grammaticality is Seriatim's paraphrase of DUC's (Dang 2005)" in text
    assert "version 1.0 of the datasheet" in report.protocol["datasheet.md"]
    assert "paraphrase" not in assemble_report(made_up()).methods


def test_methods_admits_that_a_control_which_a_system_made_is_in_its_figures():
    data = made_up()
    assert "nor the agreement between judges." in assemble_report(data).methods
    items = [replace(item, human_control=item.systems == [0]) for item in data.items]
    assert "except that a control which a system also" in assemble_report(replace(data, items=items)).methods


@pytest.mark.parametrize(("key", "criterion"), [("winner", ""), ("preference", ""), ("wit", " for “wit”")])
def test_methods_takes_no_column_of_winners_for_a_criterion(key, criterion):
    data = made_up("pair", design=None, questions={key: question(key, key, "")})
    given = [each._replace(values={key: each.values["grade"]}) for each in data.judgements]
    assert f"Judges compared texts{criterion}." in assemble_report(replace(data, judgements=given)).methods
