from argparse import ArgumentParser
from typing import Any

from ordering.corpus import InputError, Ordering, Summary
from ordering.formats.sets.jsonl import dump_ordering
from ordering.management.base import FileCommand
from ordering.management.inputs import add_input_arguments
from ordering.management.method_arguments import (
    add_method_arguments,
    needs_sources_message,
    read_orderers,
    read_with_progress,
)
from ordering.text.analysis import SetAnalysis

DEFAULT_METHOD = "learned"


class Command(FileCommand):
    help = "Order the sentences of each summary. Writes orderings as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_input_arguments(parser)
        add_method_arguments(parser, default=DEFAULT_METHOD)
        parser.add_argument("--text", action="store_true", help="write the ordered texts instead")

    def handle(self, **options: Any) -> None:
        orderers = read_orderers(options, default=[DEFAULT_METHOD])
        ordered, lacked_sources = 0, dict[str, None]()
        for document_set in read_with_progress(options):
            sources = SetAnalysis(document_set, options["language"])
            for summary in document_set.summaries:
                for orderer in orderers:
                    if orderer.lacks_sources(sources):
                        order = lacked_sources[orderer.method_id] = None
                    else:
                        order = tuple(orderer.order(sources, summary).order)
                        ordered += 1
                    ordering = Ordering(document_set.id, summary.id, orderer.method_id, order)
                    self.stdout.write(
                        _text(ordering, summary) if options["text"] else dump_ordering(ordering)
                    )
        if not ordered and not lacked_sources:
            raise InputError("There are no summaries to order. `seriatim fuse` makes one from the documents.")
        if not ordered:
            raise InputError(needs_sources_message(list(lacked_sources)))
        if lacked_sources:
            self.stderr.write(needs_sources_message(list(lacked_sources)))


def _text(ordering: Ordering, summary: Summary) -> str:
    """Return an ordered summary as a heading, a line for each sentence, and a blank line."""
    heading = f"# {ordering.set} / {ordering.summary} / {ordering.system}"
    if ordering.order is None:
        return f"{heading}: not ordered\n\n"
    lines = [" ".join(summary.sentences[index].text.split()) for index in ordering.order]
    return "\n".join([heading, *lines]) + "\n\n"
