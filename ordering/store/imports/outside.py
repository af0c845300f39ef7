"""This module holds what the imports of outside systems' orderings, texts and scores share."""

from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path

from ordering.corpus import InputError, NameTakenError
from ordering.models import KEY_LENGTH, Ordering, System, SystemText
from ordering.output.phrases import counted, listed
from ordering.shuffling import split_mark
from ordering.store.imports import uploads
from ordering.store.imports.writing import Writer
from ordering.store.names import free_name

MOST_NOTES_TOLD = 5


class Importer:
    """An `Importer` counts what it stores, and the `makers` of that: systems, annotators or metrics."""

    def __init__(self, writer: Writer) -> None:
        self.writer, self.collection, self.args = writer, writer.collection, writer.job.args
        self.systems = {system.name: system for system in self.collection.systems.defer("weights")}
        self.makers: set[str] = set()
        self.names_in_files: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []

    def files(self) -> Iterator[Path]:
        with uploads.unpacked(self.writer.job) as paths:
            files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
            for number, path in enumerate(files):
                self.writer.progress = number / len(files)
                yield path

    def system(self, where: str, name: str, maker_of: type[Ordering] | type[SystemText]) -> System:
        """Find or make the outside system with this name.

        A system has either orderings or texts, so that its grades mean one thing.
        """
        if name not in self.systems:
            self.systems[name] = System(collection=self.collection, name=name)
            self.writer.create([self.systems[name]])
        system = self.systems[name]
        if name not in self.makers:
            other, noun = (system.texts, "texts") if maker_of is Ordering else (system.orderings, "orderings")
            if system.method or other.exists():
                whose = "a built-in method's run" if system.method else f"a system that has {noun}"
                raise self.taken(
                    name,
                    f"{where}: {name} is the name of {whose} in this collection. Give this another name.",
                )
        return system

    def called(self, name: str) -> str:
        """Return the name to store for a system or annotator in the files, after any renaming by the user."""
        self.names_in_files.add(name)
        return str(self.args.get("renamed", {}).get(name, name))

    def taken(self, name: str, message: str) -> InputError:
        """Make the error for a name that is taken.

        It offers a free name, unless the clash is within the files.
        """
        renamed = self.args.get("renamed", {})
        in_files = next((old for old, new in renamed.items() if new == name), name)
        references = Ordering.objects.filter(summary__document_set__collection=self.collection)
        annotators = references.values_list("annotator", flat=True).distinct()
        if name not in annotators and not self.collection.systems.filter(name=name).exists():
            return InputError(message)
        free = free_name(in_files[: KEY_LENGTH - 10], {*self.systems, *annotators, *self.names_in_files})
        return NameTakenError(message, free, renamed=renamed | {in_files: free})

    def outcome(self, noun: str, by: str = "by") -> str:
        told = ["Nothing was new."]
        if self.makers:
            told = [f"Imported {counted(self.counts['new'], noun)} {by} {listed(sorted(self.makers))}."]
        if self.counts["skipped"]:
            told.append(f"Skipped {counted(self.counts['skipped'], noun)} that the collection already had.")
        return " ".join([*told, *self.notes[:MOST_NOTES_TOLD]])


def unmarked(key: str, known: Container[str]) -> str:
    """Take the mark of shuffling off an id, since a system may have been given the shuffled file."""
    return key if key in known else split_mark(key)[0]
