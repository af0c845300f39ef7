"""These command-line options say what a table of grades means."""

from argparse import _ActionsContainer
from collections.abc import Collection, Mapping
from typing import Any

from grading.report.load.scales import by_question
from grading.report.load.texts import REPEATED
from ordering.formats.judgments.names import GRADE_ROLES, NAMING_ROLES
from ordering.formats.tabular.mapping import checked_mapping, parse_mapping

GRADE_OPTIONS = ("question", "scale", "better", "ranks", "model_judge", "repeated", "map", *NAMING_ROLES)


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
    parser.add_argument("--repeated", choices=REPEATED, help="which answer counts where a judge gave two")
    for role in NAMING_ROLES:
        parser.add_argument(f"--{role}", metavar="COLUMN", help=f"the column that names the {role}")


def mapping_option(options: Mapping[str, Any], roles: Collection[str]) -> dict[str, list[str]]:
    """Return the mapping from `--map`, together with the options that each name one role's column."""
    named = {role: options[role] for role in NAMING_ROLES if options[role]}
    return parse_mapping(options["map"], roles) | checked_mapping(named, roles)


def grade_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the command's options into the fields of `Meaning`."""
    return {
        "questions": options["question"] or [],
        "scale": by_question(options["scale"] or []),
        "better": by_question(options["better"] or []),
        "ranks": bool(options["ranks"]),
        "model_judges": options["model_judge"] or [],
        "repeated": options["repeated"] or "",
        "mapping": mapping_option(options, GRADE_ROLES),
    }
