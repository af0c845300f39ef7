"""Write the report as text for a terminal, or as Markdown."""

from grading.report.structure import Report, Section
from ordering.output.markdown import MARKDOWN, TERMINAL, TextLayout
from ordering.output.tables import Table

MOST_BRIEF_PAIRS = 15


def report_markdown(report: Report) -> str:
    return report_text(report, layout=MARKDOWN)


def report_text(report: Report, *, brief: bool = False, layout: TextLayout = TERMINAL) -> str:
    """Write the report as text. With `brief`, keep only the tables that its findings rest on."""
    blocks = [layout.heading(1, report.title), *[layout.paragraph(report.reading)] * bool(report.reading)]
    blocks += [layout.paragraph(f"Warning: {each}") for each in report.warnings]
    blocks += [layout.paragraph(detail, lead=claim) for claim, detail in report.findings]
    for section in report.sections:
        tables = _main_tables(section) if brief else section.tables
        if tables or section.notes:
            blocks.append(layout.heading(2, section.title))
            blocks += [*map(layout.paragraph, section.notes), *map(layout.table, tables)]
    return "\n\n".join([*blocks, "## Methods", *map(layout.paragraph, report.methods_texts)]) + "\n"


def _main_tables(section: Section) -> list[Table]:
    pairs = [
        each for each in section.tables if each.key == "comparisons" and len(each.rows) <= MOST_BRIEF_PAIRS
    ]
    return section.tables[: bool(section.findings)] + pairs
