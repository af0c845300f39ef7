from argparse import ArgumentParser
from typing import Any

from ordering.management.base import DatabaseCommand
from ordering.management.lookup import find_collection, see_through
from ordering.management.method_arguments import add_method_arguments, read_orderers
from ordering.models import Summary, System
from ordering.output.phrases import counted
from ordering.store.finding import find_sets
from ordering.store.runs import DEFAULT_METHODS, start_run


class Command(DatabaseCommand):
    help = "Run methods on a collection, and store their orderings. Only what is missing is made."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", help="its name or number")
        add_method_arguments(parser, default=",".join(DEFAULT_METHODS))
        parser.add_argument(
            "--set", action="append", metavar="ID", help="only this document set; may be repeated"
        )
        parser.add_argument("--afresh", action="store_true", help="order everything again, under new names")

    def handle(self, **options: Any) -> None:
        collection = find_collection(options["collection"])
        sets = find_sets(collection, options["set"])
        job = start_run(
            collection, read_orderers(options, default=DEFAULT_METHODS), sets=sets, afresh=options["afresh"]
        )
        see_through(job)
        summaries = Summary.objects.filter(document_set__in=sets)
        total = summaries.count()
        for system in System.objects.filter(id__in=job.args["systems"]).order_by("id"):
            ordered = system.orderings.filter(summary__in=summaries).count()
            why = "" if ordered == total else " (the rest have no source documents)"
            self.stdout.write(f"{system.name}: {ordered:,} of {counted(total, 'summary')} ordered{why}")
