"""Write the report as the body of the site's page, and as a page that stands alone."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe

from grading.measures.data import FEW_ANSWERS, FEW_TEXTS
from grading.report.structure import Figure, Report
from grading.report.writers.figures import figure_svg
from grading.report.writers.html_texts import TextPages
from ordering.output.cells import print_table
from ordering.output.tables import FigureLink, Table

STYLE_SHEETS = ("css/base.css", "css/site.css", "css/report.css")
# In this section, a system's name leads to its orderings, and elsewhere to its judged texts.
ON_ORDERINGS = "orderings"


class Addresses(NamedTuple):
    """`Addresses` says where links lead: to a list of texts, an item, or a system's own page, if any."""

    texts: Callable[[FigureLink], str] = lambda link: ""
    item: Callable[[int], str] = lambda row_id: ""
    systems: Mapping[str, str] = {}


NO_ADDRESSES = Addresses()


def site_addresses(study_id: int, build: int, system_ids: Mapping[str, int]) -> Addresses:
    page = reverse("report_texts", args=[study_id])

    def texts(link: FigureLink) -> str:
        named = {name: each for name, each in link._asdict().items() if each}
        return f"{page}?{urlencode({'build': build, **named})}"

    systems = {name: reverse("system", args=[system_id]) for name, system_id in system_ids.items()}
    return Addresses(texts, lambda row_id: reverse("report_item", args=[study_id, row_id]), systems)


def report_body(
    report: Report,
    addresses: Addresses = NO_ADDRESSES,
    *,
    study_id: int | None = None,
    build: int | None = None,
) -> str:
    """Write the report's body as HTML. With `study_id` and `build`, it links to that build's files."""
    verdict, table, figure = next(iter(report.findings), None), report.headline_table, report.headline_figure
    data = report.measures[0].data if report.measures else None
    judged = {data.systems[system] for system in {*data.makers[1].tolist()}} if data else ()
    tables = {
        each.key: _table(each, addresses, () if section.key == ON_ORDERINGS else judged)
        for section in report.sections
        for each in section.tables
    }
    sections: list[dict[str, Any]] = [
        {
            "section": section,
            "findings": [each for each in section.findings if each is not verdict],
            "figures": [_figure(each) for each in section.figures if each is not figure],
            "tables": [tables[each.key] for each in section.tables if each is not table],
        }
        for section in report.sections
    ]
    context = {
        "report": report,
        "verdict": verdict,
        "headline_table": table and tables[table.key],
        "headline_figures": [_figure(figure)] if figure else [],
        "sections": [part for part in sections if part["tables"] or part["figures"] or part["section"].notes],
        "all_texts": data and data.judgements and addresses.texts(FigureLink()),
    }
    return render_to_string("report/body.html", context | {"study_id": study_id, "build": build})


def _figure(figure: Figure) -> tuple[Figure, str]:
    return figure, mark_safe(figure_svg(figure))


def _table(table: Table, addresses: Addresses, judged: Collection[str]) -> dict[str, Any]:
    printed, rows = print_table(table), []
    for place, cells in enumerate(printed.rows):
        links = table.links[place] if table.links else {}
        whole = {column.key: cell for column, cell in zip(table.columns, table.rows[place], strict=True)}
        row: list[tuple[str, str, bool, str]] = []
        for column, cell in zip(printed.columns, cells, strict=True):
            address = ""
            if link := links.get(column.key):
                # Where no text has what is counted, there is nothing to lead to.
                is_none = link.only and getattr(whole[column.key], "value", whole[column.key]) == 0
                address = "" if is_none else addresses.texts(link)
            elif column.key in ("system", "against") and not cell.is_number:
                is_judged = cell.text in judged
                address = (
                    addresses.texts(FigureLink(cell.text))
                    if is_judged
                    else addresses.systems.get(cell.text, "")
                )
            elif not row and table.item_ids and (row_id := table.item_ids[place]):
                address = addresses.item(row_id)
            row.append((*cell, address))
        rows.append(row)
    return {"table": table, "columns": printed.columns, "rows": rows, "notes": printed.notes}


def report_html(report: Report) -> str:
    styles = "".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in STYLE_SHEETS)
    data = report.measures[0].data if report.measures else None
    pages = TextPages(report.measures) if data and data.judgements and data.is_small else None
    body = report_body(report, Addresses(pages.address, pages.item_address) if pages else NO_ADDRESSES)
    context = {
        "report": report,
        "styles": mark_safe(styles),
        "body": mark_safe(body),
        # This comes after the body, whose links say which lists are needed.
        "texts": pages and mark_safe(pages.html()),
        "limits": data and not data.is_small and (FEW_TEXTS, FEW_ANSWERS),
    }
    return render_to_string("report/standalone.html", context)
