"""The options that say what a table of grades means."""

from argparse import _ActionsContainer
from collections.abc import Mapping
from typing import Any

from grading.report.load.scales import by_question
from ordering.formats.judgments.grade_columns import GRADE_ROLES
from ordering.formats.judgments.grades import NAMING_ROLES
from ordering.formats.tabular.mapping import checked_mapping, parse_mapping

GRADE_OPTIONS = ("question", "scale", "better", "ranks", "model_judge", "map", *NAMING_ROLES)


def add_grade_arguments(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--question",
        metavar="COLUMN",
        help="a column of answers; repeat it for more, the primary one first",
        action="append",
    )
    parser.add_argument(
        "--scale",
        metavar="[COLUMN=]LOW-HIGH",
        help="such as 0-100, for all questions or for one (default: 1-4 for grade, 1-5 for q1 to q5)",
        action="append",
    )
    parser.add_argument(
        "--better",
        metavar="[COLUMN=]higher|lower",
        help="which end of a scale or a metric is better (default: higher)",
        action="append",
    )
    parser.add_argument(
        "--ranks",
        action="store_true",
        default=None,
        help="each judge ranked a set's systems, and the lowest number is best",
    )
    parser.add_argument(
        "--model-judge",
        metavar="NAME",
        help="a judge who is a model: set against the people, and never pooled with them",
        action="append",
    )
    for role in NAMING_ROLES:
        parser.add_argument(f"--{role}", metavar="COLUMN", help=f"the column that names the {role}")


def grade_options(options: Mapping[str, Any]) -> dict[str, Any]:
    columns = checked_mapping({role: options[role] for role in NAMING_ROLES}, GRADE_ROLES)
    return {
        "questions": options["question"] or [],
        "scale": by_question(options["scale"] or []),
        "better": by_question(options["better"] or []),
        "ranks": bool(options["ranks"]),
        "model_judges": options["model_judge"] or [],
        "mapping": parse_mapping(options["map"], GRADE_ROLES) | columns,
    }
