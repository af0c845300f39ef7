import json
from argparse import ArgumentParser
from itertools import chain
from typing import Any

from ordering.management.base import FileCommand
from ordering.management.inputs import add_input_arguments
from ordering.management.method_arguments import add_parameter_argument, read_corpora, read_parameters
from ordering.methods.registry import METHODS
from ordering.methods.training import train
from ordering.output.phrases import counted


class Command(FileCommand):
    help = "Fit a method on the summaries that are references. Writes weights as JSON, for --weights."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_input_arguments(parser)
        fitted = ", ".join(method_id for method_id, method in METHODS.items() if method.fitted)
        parser.add_argument("--method", required=True, type=str.lower, metavar="M", help=f"one of {fitted}")
        add_parameter_argument(parser)
        parser.add_argument(
            "--no-folds",
            dest="folds",
            action="store_false",
            help="fit one model on all the texts, even of one set; it can order only other texts",
        )

    def handle(self, **options: Any) -> None:
        method_id = options["method"]
        parameters = read_parameters(options["parameter"], [method_id])[method_id]
        sets = chain(*read_corpora(options).values())
        weights = train(
            method_id, sets, parameters=parameters, language=options["language"], folds=options["folds"]
        )
        self.stdout.write(json.dumps(weights.model_dump(), indent=1))
        self.stderr.write(
            f"Fitted {method_id} on {counted(weights.references, 'reference')} "
            f"from {counted(weights.sets, 'set')}.",
            str,
        )
