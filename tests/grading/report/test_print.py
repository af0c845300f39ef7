"""Tables and figures as they come out in a two-column paper."""

import re
import subprocess
from itertools import combinations

import pytest

from grading.report import files
from grading.report.assemble import assemble_report
from grading.report.drawing import FONT_SIZE, WIDTH, Label, text_width
from grading.report.writers.pdf import figure_pdf
from ordering.output.latex import COLUMN, table_latex
from tests.grading.report.made_up import made_up
from tests.needs import program

# This many of TeX's points make one of PDF's.
TEX_POINTS = 72.27 / 72
LONG = "meta-llama/Llama-3.1-70B-Instruct-temperature-0.7-seed-"
NAMES = [
    "λ-rank Ωμέγα",
    "Жук",
    "Łąka café",
    f"{LONG}1",
    f"{LONG}2",
    "漢字 😀",
    r"[\input{x}] 100% a_b #1 ~^$",
    "W" * 30,
]
PAPER = r"""\documentclass[twocolumn,a4paper]{article}
\usepackage[margin=2.5cm,columnsep=0.6cm]{geometry}\usepackage{booktabs,graphicx}\pagestyle{empty}
\pdfcompresslevel=0
\begin{document} BODY \end{document}"""


def run(name, *arguments, folder):
    done = subprocess.run(
        [program(name), *arguments], cwd=folder, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def test_tables_and_figures_compile_in_two_columns_at_seven_points_or_more(tmp_path):
    body = []
    for name, content in files.quick_files(assemble_report(made_up(systems=NAMES))):
        path = tmp_path / name.replace("/", "-")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if name.endswith(".pdf"):
            body.append(rf"\noindent\includegraphics[width=\columnwidth]{{{path.name}}}\par")
        elif re.fullmatch(r"tables/.*\.tex", name):
            body.append(rf"\input{{{path.name}}}")
    (tmp_path / "paper.tex").write_text(PAPER.replace("BODY", "\n".join(body)))
    assert "too large" not in run(
        "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex", folder=tmp_path
    )
    layout = run("pdftohtml", "-xml", "-stdout", "-i", "-zoom", "1", "paper.pdf", folder=tmp_path)
    assert min(map(int, re.findall(r'size="(\d+)" family="\w+\+Roboto"', layout))) >= 7
    # Poppler only guesses the size of a bitmap font, so TeX's own sizes are read from the pages.
    sizes = re.findall(rb"/F\d+ ([\d.]+) Tf", (tmp_path / "paper.pdf").read_bytes())
    assert round(min(map(float, sizes)) * TEX_POINTS, 2) >= 7
    spans = [
        (int(left), int(width))
        for left, width in re.findall(r'<text top="\d+" left="(\d+)" width="(\d+)"', layout)
    ]
    assert min(left for left, _ in spans) >= 70
    assert max(left + width for left, width in spans) <= 526
    assert "Zhuk" in layout


@pytest.mark.parametrize("task", ["grade", "pair", "best-worst"])
def test_the_main_table_of_one_question_fits_one_column(task, tmp_path):
    latex = table_latex(assemble_report(made_up(task)).headline_table)
    (tmp_path / "paper.tex").write_text(PAPER.replace("BODY", rf"\columnwidth={COLUMN}pt {latex}"))
    run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex", folder=tmp_path)
    assert "table*" not in latex
    layout = run("pdftohtml", "-xml", "-stdout", "-i", "-zoom", "1", "paper.pdf", folder=tmp_path)
    spans = re.findall(r'<text top="\d+" left="(\d+)" width="(\d+)"', layout)
    assert (
        max(int(left) + int(width) for left, width in spans) - min(int(left) for left, _ in spans) <= COLUMN
    )


def test_a_pdf_figure_has_greek_cyrillic_and_accents_as_text(tmp_path):
    figure = assemble_report(made_up(systems=NAMES)).headline_figure
    (tmp_path / "a.pdf").write_bytes(figure_pdf(figure, "Interim results."))
    text = run("pdftotext", "a.pdf", "-", folder=tmp_path)
    assert all(name in text for name in [*NAMES[:3], "HanZi", "Interim results."])
    assert re.search(
        r"Roboto-Regular +CID TrueType +Identity-H +yes", run("pdffonts", "a.pdf", folder=tmp_path)
    )


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
@pytest.mark.parametrize("names", [NAMES, [f"system {number}" for number in range(20)]], ids=["long", "many"])
def test_no_label_meets_another_or_leaves_its_figure(task, names):
    for figure in assemble_report(made_up(task, systems=names, sets=6, judges=3)).figures:
        boxes = []
        for label in (shape for shape in figure.drawing.shapes if isinstance(shape, Label)):
            width = text_width(label.text)
            left = label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
            assert 0 <= left <= left + width <= WIDTH, label
            boxes.append((left, left + width, label.y))
        for one, other in combinations(boxes, 2):
            assert abs(one[2] - other[2]) >= FONT_SIZE or one[1] <= other[0] or other[1] <= one[0]
