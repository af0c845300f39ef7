"""Declare and read the arguments of the commands that run or train methods."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tqdm import tqdm

from ordering.corpus import DocumentSet, InputError
from ordering.formats.corpora import corpora_in
from ordering.management.inputs import read_input, reading_options
from ordering.methods.folds import Weights, read_weights
from ordering.methods.orderer import Orderer
from ordering.methods.registry import METHODS, check_not_for_training, find_method, method_ids_in
from ordering.output.phrases import listed


def add_parameter_argument(parser: ArgumentParser) -> None:
    defaults = [
        f"{method_id}.{name}" + ("" if field.default is None else f"={field.default}")
        for method_id, method in METHODS.items()
        for name, field in method.parameters.model_fields.items()
    ]
    parser.add_argument(
        "--parameter",
        action="append",
        default=[],
        metavar="[METHOD.]NAME=VALUE",
        help=f"a method's parameter; may be repeated (defaults: {', '.join(defaults)})",
    )


def add_method_arguments(parser: ArgumentParser, *, default: str) -> None:
    parser.add_argument(
        "--method",
        action="append",
        metavar="M[,M…]",
        help=f"any of {', '.join(METHODS)}, or all, which leaves out neural (default: {default})",
    )
    add_parameter_argument(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for random choices (default: 0)")
    parser.add_argument(
        "--weights",
        action="append",
        default=[],
        metavar="FILE",
        help="from `train`, in place of the shipped weights; one file for each method",
    )


def read_orderers(
    options: Mapping[str, Any], *, default: Sequence[str], refits: bool = False
) -> list[Orderer]:
    method_ids = method_ids_in(options["method"]) if options["method"] else default
    parameters = read_parameters(options["parameter"], method_ids)
    for method_id, values in parameters.items():
        if not refits:
            check_not_for_training(method_id, values, advice=" Give its output as --weights.")
    weights = _weights(options["weights"], method_ids)
    return [
        Orderer(method_id, parameters[method_id], seed=options["seed"], weights=weights.get(method_id))
        for method_id in method_ids
    ]


def read_parameters(settings: Sequence[str], method_ids: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return each method's parameters. A setting that names no method goes to every method that has it."""
    fields = {method_id: find_method(method_id).parameters.model_fields for method_id in method_ids}
    values: dict[str, dict[str, str]] = {method_id: {} for method_id in method_ids}
    for setting in settings:
        key, equals, value = setting.partition("=")
        owner, _, name = key.strip().lower().rpartition(".")
        name = name.replace("-", "_")
        if not equals:
            raise InputError(f"--parameter takes NAME=VALUE or METHOD.NAME=VALUE, not {setting!r}.")
        takers = [each for each in method_ids if name in fields[each] and owner in ("", each)]
        if not takers:
            known = ", ".join(f"{each}.{field}" for each in method_ids for field in fields[each]) or "none"
            raise InputError(f"The chosen methods have no parameter {key!r}. They have {known}.")
        for method_id in takers:
            values[method_id][name] = value.strip()
    return values


def _weights(paths: Sequence[str], method_ids: Sequence[str]) -> dict[str, Weights]:
    by_method: dict[str, Weights] = {}
    for path in paths:
        weights = read_weights(path)
        if weights.method not in method_ids:
            raise InputError(f"{path} holds weights for {weights.method}, which --method does not name.")
        if by_method.setdefault(weights.method, weights) is not weights:
            raise InputError(f"{path} is the second weights file for {weights.method}.")
    return by_method


def read_with_progress(options: Mapping[str, Any]) -> Iterator[DocumentSet]:
    """Yield the input's sets. A terminal shows their count, once the work has taken a while."""
    yield from tqdm(read_input(options), unit=" sets", delay=2, leave=False, disable=None)


def read_corpora(options: Mapping[str, Any]) -> dict[str, Iterator[DocumentSet]]:
    corpora = corpora_in(options["paths"], **reading_options(options))
    return {name: read_with_progress({**options, "paths": paths}) for name, paths in corpora.items()}


def needs_sources_message(method_ids: Sequence[str]) -> str:
    others = listed([method_id for method_id, method in METHODS.items() if not method.needs_sources])
    return (
        f"Sets without documents were not ordered by {', '.join(method_ids)}: "
        f"only {others} can do without the source documents."
    )
