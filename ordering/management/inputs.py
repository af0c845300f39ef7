"""Declare and read the arguments of every command that reads document sets."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ordering.corpus import DocumentSet
from ordering.formats import read_sets
from ordering.formats.dating.dates import DATE_ORDERS
from ordering.formats.tabular.fields import SET_ROLES
from ordering.formats.tabular.mapping import parse_mapping
from ordering.text.languages import language_code


def add_input_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="JSON Lines, a table, a folder or an archive of document sets",
    )
    add_language_argument(parser)
    parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024")
    add_mapping_argument(parser, SET_ROLES)


def add_mapping_argument(parser: ArgumentParser, roles: Iterable[str]) -> None:
    parser.add_argument(
        "--map",
        action="append",
        metavar="ROLE=NAME",
        help=f"which columns, keys or subfolders play a role, once for each ({', '.join(roles)})",
    )


def add_language_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--language", default="en", help="of the texts, as a name or a code (default: en)")


def reading_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "language": language_code(options["language"]),
        "date_order": options["date_order"],
        "mapping": parse_mapping(options["map"], SET_ROLES),
    }


def read_input(options: Mapping[str, Any]) -> Iterator[DocumentSet]:
    return read_sets(options["paths"], **reading_options(options), on_note=_print_note)


def _print_note(note: str) -> None:
    print(note, file=sys.stderr)
