from argparse import ArgumentParser
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs.files import File
from ordering.forms.editing import ChangeForm, DocumentForm, SetForm, SystemForm
from ordering.forms.stale import sole_editor
from ordering.management.base import DatabaseCommand
from ordering.management.lookup import find_collection
from ordering.store.finding import find_named, find_sets
from ordering.store.sets import remove_document

OPTIONS_OF = {
    "set": {"rename", "title"},
    "system": {"rename"},
    "document": {"text", "title", "date", "time", "remove"},
}


class Command(DatabaseCommand):
    help = "Rename a set or a system, or add, change or remove a document."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", help="its name or number")
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--set", metavar="ID")
        what.add_argument("--system", metavar="NAME")
        parser.add_argument("--rename", metavar="NAME", help="the new id of the set, or name of the system")
        parser.add_argument("--title", help="of the set, or of the document")
        document = parser.add_argument_group("a document of the set")
        document.add_argument("--document", metavar="ID", help="a new id adds one")
        document.add_argument("--text", metavar="FILE", help="a file that holds its text")
        document.add_argument("--date", metavar="YYYY-MM-DD", help="empty to leave it undated")
        document.add_argument("--time", metavar="HH:MM")
        document.add_argument("--remove", action="store_true", default=None)

    @sole_editor()
    def handle(self, **options: Any) -> None:
        noun = "system" if options["set"] is None else "set" if options["document"] is None else "document"
        given = {name for name in set().union(*OPTIONS_OF.values()) if options[name] is not None}
        if not given or given - OPTIONS_OF[noun] or (noun == "system" and options["document"]):
            raise InputError(f"To change a {noun}, give --{' or --'.join(sorted(OPTIONS_OF[noun]))}.")
        collection = find_collection(options["collection"])
        if noun == "system":
            system = find_named(collection.systems.all(), options["system"], "system")
            return self.save(SystemForm, system, name=options["rename"])
        document_set = find_sets(collection, [options["set"]]).get()
        if noun == "set":
            return self.save(SetForm, document_set, key=options["rename"], title=options["title"])
        document = document_set.documents.filter(key=options["document"]).first()
        if not document and (options["remove"] or not options["text"]):
            raise InputError(
                f"Set {document_set.key} has no document {options['document']}. --text adds one."
            )
        if document and options["remove"]:
            remove_document(document)
            return self.stdout.write(f"Removed {document.key}.")
        changes = {name: options[name] for name in ("title", "date", "time")}
        text = options["text"] and File.at(options["text"], collection.language).text()
        return self.save(DocumentForm, document_set, document, key=options["document"], text=text, **changes)

    def save(self, form_class: Any, *rows: Any, **changes: str | None) -> None:
        """Save the changes through the page's form, so that the command keeps to the same rules."""
        given = {name: value for name, value in changes.items() if value is not None}
        form: ChangeForm = form_class(form_class(None, *rows).initial | given, *rows)
        if not form.saves():
            raise InputError(" ".join(str(error) for errors in form.errors.values() for error in errors))
        self.stdout.write("Saved.")
