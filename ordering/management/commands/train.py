import json
from argparse import ArgumentParser
from typing import Any

from ordering.management.base import FileCommand
from ordering.management.inputs import add_input_arguments
from ordering.management.method_arguments import add_parameter_argument, read_parameters, read_with_progress
from ordering.methods.registry import METHODS
from ordering.methods.training import train


class Command(FileCommand):
    help = "Fit a method on the summaries that are references. Writes weights as JSON, for --weights."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_input_arguments(parser)
        fitted = ", ".join(method_id for method_id, method in METHODS.items() if method.fitted)
        parser.add_argument("--method", required=True, type=str.lower, metavar="M", help=f"one of {fitted}")
        add_parameter_argument(parser)

    def handle(self, **options: Any) -> None:
        method_id = options["method"]
        parameters = read_parameters(options["parameter"], [method_id])[method_id]
        groups = _corpora(options["paths"])
        sets = (each for paths in groups for each in read_with_progress(options | {"paths": paths}))
        weights = train(method_id, sets, parameters=parameters, language=options["language"])
        self.stdout.write(json.dumps(weights.model_dump(), indent=1))
        self.stderr.write(
            f"Fitted {method_id} on {weights.references} references from {weights.sets} sets.", str
        )


def _corpora(paths: list[str]) -> list[list[str]]:
    """JSON files are read apart, since one may hold a set's abstracts and another its extracts."""
    are_json = all(path.lower().endswith((".json", ".jsonl")) for path in paths)
    return [[path] for path in dict.fromkeys(paths)] if are_json else [paths]
