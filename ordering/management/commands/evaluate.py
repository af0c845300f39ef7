import json
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from ordering.corpus import DocumentSet, Ordering
from ordering.evaluation import PAIR_ACCURACY, TAU_WITH_FAILURES, Evaluation, evaluate, markdown_table
from ordering.formats.orderings import read_orderings
from ordering.management.base import FileCommand
from ordering.management.inputs import add_input_arguments
from ordering.management.method_arguments import (
    add_method_arguments,
    needs_sources_message,
    read_orderers,
    read_with_progress,
)
from ordering.methods.registry import METHODS
from ordering.text.languages import language_code

COLUMNS = ("tau", "rho", "continuity", TAU_WITH_FAILURES, PAIR_ACCURACY)


class Command(FileCommand):
    help = "Score methods, or orderings made elsewhere, against the summaries that are references."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_input_arguments(parser)
        add_method_arguments(parser, default="all, or none with --orderings")
        parser.add_argument(
            "--orderings", action="append", default=[], metavar="FILE", help="to score; may be repeated"
        )
        parser.add_argument(
            "--shuffle",
            type=int,
            metavar="SEED",
            help="their indices are into `shuffle --seed SEED`'s output",
        )
        parser.add_argument(
            "--record-failures",
            action="store_true",
            help="count an ordering that is not a permutation as missing, instead of stopping",
        )
        parser.add_argument("--json", action="store_true", help="write JSON, with every metric")

    def handle(self, **options: Any) -> None:
        orderers = read_orderers(options, default=[] if options["orderings"] else list(METHODS))
        sets: Iterable[DocumentSet] = read_with_progress(options)
        orderings = []
        if options["orderings"]:
            sets = [each if orderers else replace(each, documents=()) for each in sets]
            orderings = _read_orderings(options, sets)
        evaluation = evaluate(sets, orderers, orderings=orderings, language=options["language"])
        self.stdout.write(_json(evaluation) if options["json"] else _table(evaluation))
        method_ids = [orderer.method_id for orderer in orderers]
        if incomplete := [each for each in method_ids if evaluation.systems[each].coverage < 1]:
            self.stderr.write(needs_sources_message(incomplete))


def _read_orderings(options: dict[str, Any], sets: Iterable[DocumentSet]) -> list[Ordering]:
    summaries = {document_set.id: document_set.summaries for document_set in sets}
    reading = {name: options[name] for name in ("shuffle", "record_failures")}
    language = language_code(options["language"])
    return [
        ordering
        for path in options["orderings"]
        for ordering in read_orderings(path, summaries.get, language=language, **reading)
    ]


def _table(evaluation: Evaluation) -> str:
    intervals = (
        "with 95% intervals by set" if evaluation.sets > 1 else "with no intervals: they need two sets"
    )
    return (
        f"{markdown_table(evaluation, COLUMNS)}\n\nMeans over the summaries ordered, {intervals}. "
        f"References: {evaluation.summaries}. Sets: {evaluation.sets}."
    )


def _json(evaluation: Evaluation) -> str:
    report = asdict(evaluation)
    for scores in report["systems"].values():
        scores |= scores.pop("estimates")
    return json.dumps(report, indent=2, ensure_ascii=False)
