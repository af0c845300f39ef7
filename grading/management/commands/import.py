# ruff: noqa: N999 (Django names a command after its module)
from pathlib import PurePosixPath
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import CommandParser
from django.db import transaction
from django.db.models import QuerySet

from grading.imports.options import OPTIONS_OF, ROLES_OF, ImportOptions
from grading.management.grade_arguments import (
    add_grade_arguments,
    mapping_option,
)
from grading.report.load.scales import by_question
from ordering.corpus import InputError
from ordering.formats.dating.dates import DATE_ORDERS
from ordering.formats.inputs import packing
from ordering.formats.judgments.names import GRADE_ROLES, NAMING_ROLES
from ordering.formats.systems.system_scores import SCORE_ROLES
from ordering.formats.tabular.fields import SET_ROLES
from ordering.formats.tabular.records import checked_id
from ordering.jobs import queue
from ordering.management.base import DatabaseCommand
from ordering.management.inputs import add_mapping_argument
from ordering.management.lookup import find_collection, find_researcher, see_through
from ordering.management.ordering_arguments import add_ordering_arguments
from ordering.models import Collection
from ordering.store.deletion import purge
from ordering.store.finding import check_language, check_new_name, named_nearly
from ordering.store.imports import starting
from ordering.text.languages import language_code

# The flags of the options that a script knows by another name.
FLAGS = {"mapping": ("map", *NAMING_ROLES), "questions": ("question",), "model_judges": ("model_judge",)}
ALL_ROLES = SET_ROLES | GRADE_ROLES | SCORE_ROLES


class Command(DatabaseCommand):
    help = "Import document sets, orderings, texts, references, scores or grades. It is all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or archives")
        parser.add_argument(
            "--collection", help="its name or number; a new name makes one (default: the first path's name)"
        )
        parser.add_argument("--kind", choices=OPTIONS_OF, help="what the files hold (default: sets)")
        parser.add_argument("--language", help="of a new collection, as a name or a code (default: en)")
        parser.add_argument(
            "--owner", help="the researcher who gets a new collection (default: the first account)"
        )
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024")
        parser.add_argument(
            "--name", help="of the system, the annotator or the study of grades (default: the file's name)"
        )
        add_mapping_argument(parser, ALL_ROLES)
        add_ordering_arguments(parser.add_argument_group("orderings and references"))
        grades = parser.add_argument_group("grades")
        add_grade_arguments(grades)
        grades.add_argument("--column", help="a column that answers --question under another name")

    def handle(self, *args: Any, **options: Any) -> None:
        kind, arguments = _job_for(options)
        with packing.packed(packing.files_at(options["paths"])) as package:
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
        if is_new and (near := named_nearly(_collections().exclude(id=collection.id), name)):
            self.stderr.write(
                f"This is a new collection. To add to {near!r}, give that as --collection.", str
            )


def _collections() -> QuerySet[Collection]:
    return Collection.objects.filter(provisional=False)


def _job_for(options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    def flag_of(option: str) -> str:
        flags = FLAGS.get(option, (option,))
        return "--" + next((flag for flag in flags if options[flag]), flags[0]).replace("_", "-")

    given = {name: options[FLAGS.get(name, (name,))[0]] for name in ImportOptions.model_fields}
    given |= {name: given[name] and by_question(given[name]) for name in ("scale", "better")}
    given["mapping"] = mapping_option(options, ROLES_OF.get(options["kind"] or "sets", ALL_ROLES)) or None
    return ImportOptions(**{name: each for name, each in given.items() if each is not None}).job(flag_of)


@transaction.atomic
def _collection(name: str, options: dict[str, Any]) -> tuple[Collection, bool]:
    """Find or create the collection, and tell whether it is new. Orders need one that already exists."""
    language = options["language"] and language_code(options["language"])
    owner = _owner(options["owner"])
    is_number = options["collection"] and name.isdecimal()
    is_known = _collections().filter(name=name).exists()
    if is_number or options["kind"] in ("orderings", "references") or is_known:
        collection = find_collection(name)
        check_language(collection, language)
        if options["owner"]:
            collection.members.add(*owner)
        return collection, False
    if options["collection"]:
        check_new_name(_collections(), name)
    collection = Collection.objects.create(name=checked_id("--collection", name), language=language or "en")
    collection.members.add(*owner)
    return collection, True


def _owner(username: str | None) -> list[int]:
    """List the id of the named researcher, or else of the first account.

    The list is empty if there is no account yet. The first account to be made then adopts the collection.
    """
    accounts = get_user_model().objects.filter(is_active=True).order_by("id")
    return (
        list(accounts.values_list("id", flat=True)[:1]) if username is None else [find_researcher(username)]
    )
