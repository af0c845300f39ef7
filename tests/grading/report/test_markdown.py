"""A study's own words stay text in each Markdown file of its report."""

from dataclasses import replace

import pytest

from grading.measures.data import Design
from grading.report.assemble import assemble_report
from grading.report.files import WHOLE_REPORT
from grading.report.writers.text import report_text
from seriatim.results import Agreement
from tests.factories import question
from tests.grading.report.made_up import made_up
from tests.rendering import EVERY_SAMPLE, assert_stays_text, rendered

WORDS = f"A {' '.join(EVERY_SAMPLE.split())} z"


def report_with(text, task="grade"):
    names = tuple(f"{text} {letter}" for letter in "abcd")
    scale = {"levels": names, "meanings": names} if task == "grade" else {}
    design = Design(0, 6, wording={text: f"{text}\n\n{text}"}, facts={"payment": text, "language": text})
    data = made_up(task, systems=names[:3], sets=6, name=text, design=design)
    return assemble_report(replace(data, questions={"grade": question("grade", text, text, **scale)}))


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_every_markdown_file_keeps_text_as_text(task, tmp_path):
    def files(text):
        report = report_with(text, task)
        Agreement(report).save(tmp_path / "saved.md")
        protocol = [content for name, content in report.protocol.items() if name.endswith(".md")]
        return "\n".join([WHOLE_REPORT["md"](report), (tmp_path / "saved.md").read_text("utf-8"), *protocol])

    assert_stays_text(files, WORDS)


def test_the_datasheet_still_marks_what_is_left_to_fill_in():
    datasheet = rendered(report_with("*a*").protocol["datasheet.md"])
    assert "Paper:</strong> <em>For the authors to fill in.</em>" in datasheet
    assert "Payment: *a*. <em>For the authors to fill in.</em>" in datasheet


def test_a_terminal_gets_no_backslashes():
    report = report_with("<a>|*b*")
    assert "\\" not in report_text(report) + repr(Agreement(report))
