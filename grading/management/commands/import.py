# ruff: noqa: N999 (Django names a command after its module)
from pathlib import PurePosixPath
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import CommandParser
from django.db import transaction

from grading.management.grade_arguments import (
    GRADE_OPTIONS,
    add_grade_arguments,
    grade_options,
    mapping_option,
)
from grading.report.load.scales import by_question
from ordering.corpus import InputError
from ordering.formats.dating.dates import DATE_ORDERS
from ordering.formats.judgments.names import GRADE_ROLES
from ordering.formats.systems.system_scores import SCORE_ROLES
from ordering.formats.systems.system_texts import TEXT_ROLES
from ordering.formats.tabular.fields import SET_ROLES
from ordering.formats.tabular.mapping import parse_mapping
from ordering.formats.tabular.records import checked_id
from ordering.jobs import queue
from ordering.management.base import DatabaseCommand
from ordering.management.inputs import add_mapping_argument
from ordering.management.lookup import find_collection, see_through
from ordering.management.ordering_arguments import ORDERING_OPTIONS, add_ordering_arguments
from ordering.models import Collection
from ordering.store.deletion import purge
from ordering.store.imports import starting, uploads
from ordering.text.languages import LANGUAGES, language_code

ROW_OPTIONS = ("map", "set", "summary", "system")
# The options that only some kinds take. Given with another kind, they would silently do nothing.
OPTIONS_OF = {
    "sets": {"date_order", "map"},
    "orderings": {"name", *ORDERING_OPTIONS},
    "references": {"name", *ORDERING_OPTIONS} - {"record_failures"},
    "texts": {"name", *ROW_OPTIONS},
    "scores": {"name", "better", *ROW_OPTIONS},
    "grades": {"name", "column", *GRADE_OPTIONS},
}


class Command(DatabaseCommand):
    help = "Import document sets, orderings, texts, references, scores or grades. It is all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or archives")
        parser.add_argument(
            "--collection", help="its name or number; a new name makes one (default: the first path's name)"
        )
        parser.add_argument(
            "--kind", choices=OPTIONS_OF, default="sets", help="what the files hold (default: sets)"
        )
        parser.add_argument("--language", help="of a new collection, as a name or a code (default: en)")
        parser.add_argument(
            "--owner", help="the researcher who gets a new collection (default: the first account)"
        )
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024")
        parser.add_argument(
            "--name", help="of the system, the annotator or the study of grades (default: the file's name)"
        )
        add_mapping_argument(parser, SET_ROLES | GRADE_ROLES | SCORE_ROLES)
        add_ordering_arguments(parser.add_argument_group("orderings and references"))
        grades = parser.add_argument_group("grades")
        add_grade_arguments(grades)
        grades.add_argument("--column", help="a column that answers --question under another name")

    def handle(self, *args: Any, **options: Any) -> None:
        kind, arguments = _job_for(options)
        with uploads.packed(uploads.files_at(options["paths"])) as package:
            name = options["collection"] or PurePosixPath(package.names[0]).stem
            collection, is_new = _collection(name, options)
            job = starting.start(collection, kind, package, **arguments)
        try:
            see_through(job)
        except (InputError, KeyboardInterrupt):
            queue.cancel(job)
            if is_new and not collection.jobs.exclude(id=job.id).exists() and job.state != "done":
                purge(Collection.objects.filter(id=collection.id))
            raise
        self.stdout.write(f"{collection.name} (collection {collection.id}): {job.result['message']}")


def _job_for(options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    kind = options["kind"]
    for option in sorted(set().union(*OPTIONS_OF.values()) - OPTIONS_OF[kind]):
        if options[option] is not None:
            kinds = " or ".join(other for other, taken in OPTIONS_OF.items() if option in taken)
            raise InputError(f"--{option.replace('_', '-')} goes with --kind {kinds}.")
    name = checked_id("--name", options["name"] or "")
    if kind == "sets":
        return "import", {
            "date_order": options["date_order"],
            "mapping": parse_mapping(options["map"], SET_ROLES),
        }
    if kind == "grades":
        asked = options["question"] or []
        if options["column"] and len(asked) > 1:
            raise InputError("--column goes with one --question.")
        renamed = {"column": options["column"], "question": asked[0] if len(asked) == 1 else None}
        return "import_grades", {"name": name, **renamed, **grade_options(options)}
    if kind == "texts":
        return "import_texts", {"name": name, "mapping": mapping_option(options, TEXT_ROLES)}
    if kind == "scores":
        better, mapping = by_question(options["better"] or []), mapping_option(options, SCORE_ROLES)
        return "import_scores", {"name": name, "better": better, "mapping": mapping}
    reading = {option: options[option] for option in ORDERING_OPTIONS}
    return "import_orderings", {"references": kind == "references", "name": name, **reading}


@transaction.atomic
def _collection(name: str, options: dict[str, Any]) -> tuple[Collection, bool]:
    """The collection, and whether it was made just now. Orderings need one that has their summaries."""
    language = options["language"] and language_code(options["language"])
    owner = _owner(options["owner"])
    is_number = options["collection"] and name.isdecimal()
    is_known = Collection.objects.filter(name=name, provisional=False).exists()
    if is_number or options["kind"] in ("orderings", "references") or is_known:
        collection = find_collection(name)
        if language and language != collection.language:
            raise InputError(
                f"{collection.name} is in {LANGUAGES[collection.language]}. Use another collection."
            )
        if options["owner"]:
            collection.members.add(*owner)
        return collection, False
    collection = Collection.objects.create(name=checked_id("--collection", name), language=language or "en")
    collection.members.add(*owner)
    return collection, True


def _owner(username: str | None) -> list[int]:
    """Nobody, if there is no account yet. The first to be made then adopts the collection."""
    accounts = get_user_model().objects.filter(is_active=True).order_by("id")
    if username is None:
        return list(accounts.values_list("id", flat=True)[:1])
    if found := list(accounts.filter(username=username).values_list("id", flat=True)):
        return found
    known = ", ".join(accounts.values_list("username", flat=True)[:20]) or "none yet"
    raise InputError(f"No researcher is called {username!r}. Accounts: {known}.")
