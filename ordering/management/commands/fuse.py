from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import fields, replace
from typing import Any

from ordering.corpus import DocumentSet, InputError, Summary
from ordering.formats.sets.jsonl import dump_set
from ordering.fusion import FusionOptions, NothingToFuseError, fused_article, fused_summary
from ordering.fusion.writers import FORMATS
from ordering.management.base import FileCommand
from ordering.management.inputs import add_input_arguments
from ordering.management.method_arguments import read_with_progress
from ordering.methods.registry import METHODS
from ordering.output.phrases import listed
from ordering.store.names import free_name


class Command(FileCommand):
    help = "Add to each set an ordered summary made from its documents. Writes the sets as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_input_arguments(parser)
        values: dict[str, dict[str, Any]] = {"method": {"choices": METHODS}, "query": {"metavar": "TEXT"}}
        for option in fields(FusionOptions):
            parser.add_argument(
                f"--{option.name}",
                type=option.metadata["read"],
                default=option.default,
                help=option.metadata["help"] + f" The default is {option.default}." * bool(option.default),
                **values.get(option.name, {"metavar": "N"}),
            )
        parser.add_argument("--format", choices=FORMATS, help="write the texts, with footnotes, instead")
        parser.add_argument("--text", action="store_const", const="text", dest="format", help="--format text")

    def handle(self, **options: Any) -> None:
        settings = {option.name: options[option.name] for option in fields(FusionOptions)}
        FusionOptions(**settings)  # A bad option is refused before any file is read.
        settings["language"], written = options["language"], FORMATS.get(options["format"])
        count, unfused = 0, defaultdict(list)
        for document_set in read_with_progress(options):
            try:
                if written:
                    self.stdout.write(written.part(fused_article(document_set, **settings), count + 1))
                else:
                    self.stdout.write(
                        dump_set(_with_summary(document_set, fused_summary(document_set, **settings)))
                    )
                count += 1
            except NothingToFuseError as error:
                unfused[str(error)].append(document_set.id)
                if not written:
                    self.stdout.write(dump_set(document_set))
        message = " ".join(f"Nothing was fused for {listed(ids)}. {why}" for why, ids in unfused.items())
        if not count:
            raise InputError(message)
        if unfused:
            self.stderr.write(message)


def _with_summary(document_set: DocumentSet, fused: Summary) -> DocumentSet:
    if any(summary.texts == fused.texts for summary in document_set.summaries):
        return document_set
    key = free_name(fused.id, {summary.id for summary in document_set.summaries})
    return replace(document_set, summaries=(*document_set.summaries, replace(fused, id=key)))
