"""Export a report as files, and as the zip that has them all."""

import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from grading.bulk import without_garbage_collection
from grading.report.prose import as_latex
from grading.report.sections.stand_in import STAND_IN, recipes
from grading.report.structure import Report
from grading.report.writers.figures import figure_svg
from grading.report.writers.html import report_html
from grading.report.writers.json import json_chunks, report_json
from grading.report.writers.latex import paper_latex, report_latex
from grading.report.writers.spreadsheet import report_csv, report_workbook
from grading.report.writers.text import report_markdown
from ordering.corpus import InputError
from ordering.output.latex import table_latex
from ordering.output.results import format_of
from ordering.output.saving import written_whole
from ordering.output.spreadsheet import csv_chunks
from ordering.output.workbook import Sheet, sheet_csv, table_sheet

WHOLE_REPORT: dict[str, Callable[[Report], str]] = {
    "html": report_html,
    "json": report_json,
    "csv": report_csv,
    "tex": report_latex,
    "md": report_markdown,
}
RAW_FORMATS: dict[str, Callable[[Sequence[str], Iterable[Sequence[Any]]], Iterator[str]]] = {
    "csv": csv_chunks,
    "json": json_chunks,
}

# The zip has each raw table as CSV and JSON. A third copy of a long one would take most of its time.
MOST_ROWS_COPIED = 20_000
PLACES_IN_ZIP = {"report.md": "paper/report.md"}

INTRODUCTION = """\
Start here:
report.html   The whole report, for a browser. It needs nothing else.
report.xlsx   Every table, a sheet each.
paper/        Methods as LaTeX and as text, the main table and figure, and BibTeX. paper.tex sets them in two
              columns, and report.md is the whole report as Markdown.

For programs:
report.json   Every table, and all coefficients of agreement.
report.csv    The main tables in long form, a row for each figure.
report.tex    A LaTeX document with every table.

The details:
tables/       Each table as CSV, and as LaTeX (it needs the package booktabs).
figures/      Each figure as SVG and PDF.
protocol/     What participants were shown, the study file, a Human Evaluation Datasheet and BibTeX.
raw/          A study's answers under pseudonyms, as CSV and JSON.

CSV files are UTF-8. So that no spreadsheet runs it as a formula, text that begins with = + - @ ', a tab or a
carriage return has one ' put before it: remove that to get the text back. In tables/, NAME_low and NAME_high
bound the 95% interval of NAME, NAME_undefined says why it is empty, and shares run from 0 to 1."""


def quick_files(report: Report) -> Iterator[tuple[str, str | bytes]]:
    """Yield the name and content of each file that is quick to write: all but raw tables and workbook."""
    from grading.report.writers.pdf import figure_pdf  # The web process needs none of its libraries.

    for extension, write in WHOLE_REPORT.items():
        yield f"report.{extension}", write(report)
    yield "paper/paper.tex", paper_latex(report)
    yield "paper/methods.tex", as_latex(report.methods_paragraphs)
    yield "paper/methods.txt", report.methods + "\n"
    yield "paper/references.bib", report.protocol["references.bib"]
    if main_table := report.headline_table:
        yield "paper/table.tex", table_latex(main_table, report.stamp)
    for name, text in report.protocol.items():
        yield f"protocol/{name}", text
    for table in report.tables:
        yield f"tables/{table.key}.csv", sheet_csv(table_sheet(table, report.simulated))
        yield f"tables/{table.key}.tex", table_latex(table, report.stamp)
    for figure in report.figures:
        yield f"figures/{figure.key}.svg", figure_svg(figure, report.stamp)
        yield f"figures/{figure.key}.pdf", (pdf := figure_pdf(figure, report.stamp))
        if figure is report.headline_figure:
            yield "paper/figure.pdf", pdf


@without_garbage_collection()
def write_zip(
    report: Report, raw: Sequence[Sheet], file: IO[bytes], progress: Callable[[float], None]
) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("README.txt", _readme(report, raw))
        for name, text in quick_files(report):
            archive.writestr(PLACES_IN_ZIP.get(name, name), text)
        for number, sheet in enumerate(raw):
            progress(0.1 + 0.7 * number / len(raw))
            for extension, chunks in RAW_FORMATS.items():
                with archive.open(f"raw/{sheet.name}.{extension}", "w", force_zip64=True) as member:
                    member.writelines(chunk.encode() for chunk in chunks(list(sheet.columns), sheet.rows))
        progress(0.8)
        stored = zipfile.ZipInfo("report.xlsx", time.localtime()[:6])  # It is compressed already.
        stored.external_attr = archive.getinfo("README.txt").external_attr
        with (
            tempfile.TemporaryFile() as workbook,
            archive.open(stored, "w", force_zip64=True) as member,
        ):
            report_workbook(report, raw, workbook, most_rows=MOST_ROWS_COPIED)
            workbook.seek(0)
            shutil.copyfileobj(workbook, member)


def _readme(report: Report, raw: Sequence[Sheet]) -> str:
    blocks = [report.title, *filter(None, [report.reading]), *report.warnings, INTRODUCTION]
    for sheet in raw:
        columns = [f"  {name}: {meaning}" for name, meaning in sheet.columns.items()]
        blocks.append("\n".join([f"raw/{sheet.name}.csv", f"  {sheet.description}", *columns]))
    for table in report.tables:
        columns = [f"  {column.key}: {column.title}" for column in table.columns]
        about = [f"{table.title}. {table.explanation}", *(recipes(raw) if table.key == STAND_IN else ())]
        blocks.append("\n".join([f"tables/{table.key}.csv", *(f"  {each}" for each in about), *columns]))
    return "\n\n".join(blocks) + "\n"


def write_file(report: Report, raw: Callable[[], list[Sheet]], path: Path) -> None:
    """Write the report in the format that the file's extension names."""
    extension = format_of(path, ["zip", "xlsx", *WHOLE_REPORT])
    try:
        with written_whole(path) as file:
            if extension == "zip":
                write_zip(report, raw(), file, lambda share: None)
            elif extension == "xlsx":
                report_workbook(report, raw(), file)
            else:
                file.write(WHOLE_REPORT[extension](report).encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
