from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from ordering.corpus import DocumentSet, InputError
from ordering.evaluation import evaluate
from ordering.evaluation.measures import MEASURES
from ordering.formats.corpora import orderings_of
from ordering.management.base import FileCommand
from ordering.management.inputs import add_input_arguments
from ordering.management.method_arguments import (
    add_method_arguments,
    needs_sources_message,
    read_corpora,
    read_orderers,
)
from ordering.management.ordering_arguments import ORDERING_OPTIONS, add_ordering_arguments
from ordering.methods.registry import USUAL_METHODS
from ordering.output.results import FORMATS, format_of
from ordering.text.languages import language_code


class Command(FileCommand):
    help = "Score methods, or orderings made elsewhere, against the summaries that are references."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_input_arguments(parser)
        add_method_arguments(parser, default="all, or none with --orderings")
        outside = parser.add_argument_group("your own system")
        outside.add_argument(
            "--orderings", action="append", default=[], metavar="FILE", help="to score; may be repeated"
        )
        add_ordering_arguments(outside)
        split = parser.add_argument_group(
            "a plain split, in place of the shipped weights and their five folds"
        )
        split.add_argument(
            "--train", action="append", metavar="PATH", help="fit the methods on these sets; may be repeated"
        )
        split.add_argument(
            "--test-share",
            type=float,
            metavar="SHARE",
            help="test on this share of the sets, and fit on the rest",
        )
        results = parser.add_argument_group("results")
        results.add_argument(
            "--measure",
            action="append",
            default=[],
            metavar="M[,M…]",
            help=f"to print and test: any of {', '.join(MEASURES)}, or all "
            "(default: those usual for such summaries)",
        )
        results.add_argument(
            "--table",
            choices=["scores", "differences", "texts"],
            default="scores",
            help="the systems' scores (the default), all their paired differences, or each summary's scores",
        )
        where = results.add_mutually_exclusive_group()
        where.add_argument("--json", action="store_true", help="write JSON, with every measure")
        where.add_argument(
            "--output", type=Path, metavar="FILE", help="write a file: .tex, .csv, .xlsx, .json or .md"
        )

    def handle(self, **options: Any) -> None:
        if path := options["output"]:
            format_of(path, FORMATS)
        refits = bool(options["train"]) or options["test_share"] is not None
        if refits and options["weights"]:
            raise InputError("--train and --test-share fit the methods afresh, so they take no --weights.")
        orderers = read_orderers(
            options, default=[] if options["orderings"] else USUAL_METHODS, refits=refits
        )
        corpora: Mapping[str, Iterable[DocumentSet]] = read_corpora(options)
        orderings = []
        if options["orderings"]:
            corpora = {name: list(sets) for name, sets in corpora.items()}
            reading = {name: options[name] for name in ORDERING_OPTIONS if options[name] is not None}
            reading["on_note"] = lambda note: self.stderr.write(note, str)
            language = language_code(options["language"])
            orderings = orderings_of(corpora, options["orderings"], language=language, **reading)
        train = options["train"] and chain(*read_corpora(options | {"paths": options["train"]}).values())
        evaluation = evaluate(
            corpora,
            orderers,
            orderings=orderings,
            measures=options["measure"],
            train=train,
            **{name: options[name] for name in ("language", "seed", "test_share")},
        )
        result = evaluation if options["table"] == "scores" else getattr(evaluation, options["table"])
        if path:
            result.save(path)
            self.stderr.write(f"Wrote {path}.", str)
        else:
            self.stdout.write(result.json() if options["json"] else str(result))
        method_ids = [orderer.method_id for orderer in orderers]
        if incomplete := [each for each in method_ids if evaluation.systems[each].coverage < 1]:
            self.stderr.write(needs_sources_message(incomplete))
