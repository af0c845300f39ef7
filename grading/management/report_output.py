"""The commands `agreement` and `report` share these options for where a report goes, and its format."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from grading.report import files
from grading.report.structure import Report
from grading.report.writers.json import report_json
from grading.report.writers.text import report_text
from ordering.output.workbook import Sheet


def add_output_arguments(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--all", action="store_true", help="Print every table, and not only the main ones.")
    where.add_argument("--json", action="store_true", help="Print JSON instead of text.")
    where.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="Write a file instead: .zip (everything), .html, .xlsx, .tex, .json, .csv or .md.",
    )


def write_report(
    command: BaseCommand, options: Mapping[str, Any], report: Report, raw: Callable[[], list[Sheet]] = list
) -> None:
    if path := options["output"]:
        files.write_file(report, raw, path)
        command.stderr.write(f"Wrote {path}.", style_func=str)
    elif options["json"]:
        command.stdout.write(report_json(report))
    else:
        command.stdout.write(report_text(report, brief=not options["all"]))
        if not options["all"]:
            command.stderr.write("For every table, add --all, or --output report.html.", style_func=str)
