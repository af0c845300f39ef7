from argparse import ArgumentParser
from typing import Any

from ordering.corpus import InputError
from ordering.management.base import DatabaseCommand
from ordering.management.lookup import find_collection, see_through
from ordering.output.phrases import counted, listed
from ordering.store.imports import undoing


class Command(DatabaseCommand):
    help = "Take an import back. With no import named, list those that can be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", help="its name or number")
        parser.add_argument("number", nargs="?", metavar="IMPORT", help="its number in the list, or last")
        parser.add_argument(
            "--with-later-work", action="store_true", help="also delete what was added to its sets since"
        )

    def handle(self, **options: Any) -> None:
        collection, number = find_collection(options["collection"]), options["number"]
        imports = list(undoing.undoable(collection))
        if not imports:
            raise InputError(f"{collection.name} has no import to undo.")
        if number is None:
            for job in imports:
                told = f"{job.title}: {job.result['message']}"
                self.stdout.write(f"{job.id}\t{job.created:%Y-%m-%d %H:%M}\t{told}")
            return
        if not (chosen := next((job for job in imports if number in ("last", str(job.id))), None)):
            known = listed([str(job.id) for job in imports])
            raise InputError(f"{collection.name} has no import {number} to undo. It has {known}.")
        losses = undoing.later_losses(chosen)
        if losses and not options["with_later_work"] and not undoing.why_kept(chosen):
            amounts = listed([counted(count, noun) for noun, count in losses.items()])
            raise InputError(f"Later work would go with it: {amounts}. To go on, add --with-later-work.")
        see_through(undoing.start_undo(chosen, losses))
        self.stdout.write(f"Undone: {chosen.title}.")
