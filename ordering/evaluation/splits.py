"""Split texts into those to train on and those to test on, in place of the five folds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from ordering.corpus import DocumentSet, InputError
from ordering.evaluation.signature import DataDigest
from ordering.evaluation.trial import references_in
from ordering.methods.hashing import stable_hash
from ordering.methods.seen import Catalogue, families, fingerprints_in
from ordering.output.phrases import counted
from ordering.text.fingerprints import of_sentences


@dataclass(frozen=True)
class Split:
    """A `Split` holds the sets to train on, and each corpus's sets to test on.

    `left_out` counts the training texts that were dropped because the test has most of their sentences too.
    """

    train: list[DocumentSet]
    test: dict[str, list[DocumentSet]]
    left_out: int

    @classmethod
    def of(
        cls,
        corpora: Mapping[str, Iterable[DocumentSet]],
        train: Iterable[DocumentSet] | None,
        test_share: float | None,
        seed: int,
    ) -> Self:
        test = {name: [each for each in sets if references_in(each)] for name, sets in corpora.items()}
        if train is None:
            train, test = _held_out(test, test_share or 0, seed)
        elif test_share is not None:
            raise InputError("Give either the summaries to train on or a share to test on, not both.")
        tested = Catalogue(
            (of_sentences(summary.texts), None)
            for sets in test.values()
            for each in sets
            for summary in each.summaries
        )
        kept, left_out = [], 0
        for document_set in train:
            references = references_in(document_set)
            unseen = tuple(each for each in references if not tested.copies(of_sentences(each.texts)))
            left_out += len(references) - len(unseen)
            kept += [replace(document_set, summaries=unseen)] if unseen else []
        if not kept:
            raise InputError(
                "There is nothing to train on: no reference is given that the test does not have too."
            )
        return cls(kept, test, left_out)

    @property
    def tests_sources(self) -> bool:
        return any(each.documents for sets in self.test.values() for each in sets)

    def signature(self) -> str:
        digest = DataDigest()
        for document_set in self.train:
            digest.add(document_set)
        return f"train:{digest.hash()}"

    def notes(self) -> list[str]:
        summaries = counted(self.left_out, "summary")
        note = f"Left out of training, since the test has most or all of the same sentences: {summaries}."
        return [note] if self.left_out else []


def _held_out(
    corpora: dict[str, list[DocumentSet]], share: float, seed: int
) -> tuple[list[DocumentSet], dict[str, list[DocumentSet]]]:
    """Draw a share of the sets for the test, and return the sets to train on and to test on.

    Copies of a set stay on one side. Where there is only one set, its summaries are drawn instead.
    """
    if not 0 < share < 1:
        raise InputError(f"The share to test on must be between 0 and 1, such as 0.2. It is {share:g}.")
    pieces = [(name, each) for name, sets in corpora.items() for each in sets]
    keys = families([fingerprints_in(each) or [""] for _, each in pieces])
    if len(set(keys)) == 1:
        pieces = [
            (name, replace(each, summaries=(one,))) for name, each in pieces for one in references_in(each)
        ]
        keys = families([[of_sentences(each.summaries[0].texts)] for _, each in pieces])
    distinct = sorted(set(keys), key=lambda key: stable_hash(seed, key))
    if len(distinct) < 2:
        raise InputError(
            "A split needs two different references or more: one to train on, and one to test on."
        )
    drawn = set(distinct[: min(max(round(share * len(distinct)), 1), len(distinct) - 1)])
    train: list[DocumentSet] = []
    test: dict[str, list[DocumentSet]] = {name: [] for name in corpora}
    for (name, each), key in zip(pieces, keys, strict=True):
        (test[name] if key in drawn else train).append(each)
    return train, test
