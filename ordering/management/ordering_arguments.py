"""Declare the options of every command that reads an outside system's orderings."""

from argparse import ArgumentTypeError
from typing import Any

from ordering.formats.systems.indexing import OLD_SHUFFLE_ADVICE, SHUFFLE_FORMAT, Shuffle
from ordering.formats.tabular.records import whole_number

ORDERING_OPTIONS = ("shuffle", "shuffle_format", "one_based", "record_failures")


def add_ordering_arguments(group: Any) -> None:
    """Add the options in ORDERING_OPTIONS, each of which is None unless it is given."""
    group.add_argument(
        "--shuffle",
        type=_shuffle,
        metavar="SEED",
        help="for answers that lost the shuffled file's ids: its seed, or none if it was not shuffled",
    )
    group.add_argument(
        "--shuffle-format",
        type=_shuffle_format,
        metavar=str(SHUFFLE_FORMAT),
        help="with --shuffle SEED: confirms that the shuffled file's ids ended in a mark",
    )
    group.add_argument("--one-based", action="store_true", default=None, help="indices count from 1, not 0")
    group.add_argument(
        "--record-failures",
        action="store_true",
        default=None,
        help="count a row that is not a permutation as the system's failure, instead of stopping",
    )


def _shuffle_format(text: str) -> int:
    if whole_number(text) != SHUFFLE_FORMAT:
        raise ArgumentTypeError(f"only {SHUFFLE_FORMAT} can be read. Leave this out. {OLD_SHUFFLE_ADVICE}")
    return SHUFFLE_FORMAT


def _shuffle(text: str) -> Shuffle:
    if text.casefold() == "none":
        return "none"
    if (seed := whole_number(text)) is None:
        raise ArgumentTypeError("give a whole number, or none")
    return seed
