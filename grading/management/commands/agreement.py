from argparse import ArgumentParser
from typing import Any

from grading.management.grade_arguments import add_grade_arguments, grade_options
from grading.management.report_output import add_output_arguments, write_report
from grading.report.load.table import table_report
from ordering.formats.judgments.names import GRADE_ROLES
from ordering.management.base import FileCommand
from ordering.management.inputs import add_language_argument, add_mapping_argument
from ordering.text.languages import language_code


class Command(FileCommand):
    help = "Report on a table of grades or ranks: which systems differ, and how far the judges agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "table",
            help="CSV, TSV, XLSX or JSON, with a row for each judge and text, or a study's own export",
        )
        add_grade_arguments(parser)
        add_mapping_argument(parser, GRADE_ROLES)
        add_language_argument(parser)
        add_output_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        language = language_code(options["language"])
        report = table_report(options["table"], language=language, **grade_options(options))
        write_report(self, options, report)
