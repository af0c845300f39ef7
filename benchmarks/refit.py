"""Fits shipped weights again. docs/methods.md lists each method's corpora.

python -m benchmarks.refit CORPUS... --method M... [--probes]

`neural` or --probes takes about 35 minutes of one core, for the encoder, and 4 GB of memory. Other methods
take under a minute. New probes change what stored weights mean, so released ones must stay as they are.
"""

import argparse
import gzip
import json
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from ordering.corpus import DocumentSet
from ordering.formats import read_sets
from ordering.methods.hashing import FOLDS, fold_of
from ordering.methods.learned import phrases
from ordering.methods.neural import head
from ordering.methods.neural.encoder import shared_encoder
from ordering.methods.neural.pairs import read_pairs
from ordering.methods.probes import SHIPPED, Probe, write_probes
from ordering.methods.registry import METHODS
from ordering.methods.seen import SHIPPED_TEXTS, fingerprints_in, shipped_texts
from ordering.methods.training import reference_orders, train
from tests.ordering.methods.fingerprints import FINGERPRINTS, fingerprint

Example = TypeVar("Example")


def ship_fingerprints(sets: Sequence[DocumentSet]) -> None:
    """One record serves all methods, so it only grows."""
    known = json.loads(gzip.decompress(SHIPPED_TEXTS.read_bytes()))
    rows = {*map(tuple, known), *((prints, each.id) for each in sets for prints in fingerprints_in(each))}
    SHIPPED_TEXTS.write_bytes(gzip.compress(json.dumps(sorted(rows)).encode(), mtime=0))
    shipped_texts.cache_clear()


def ship_probes(sets: Sequence[DocumentSet]) -> None:
    references = [reference for each in sets for reference in reference_orders(each)]
    folds = [fold_of(summary.sources.id) for summary, _ in references]

    def ship(name: str, fit: Callable[[Sequence[Example]], Probe], examples: Sequence[Example]) -> None:
        placed = list(zip(folds, examples, strict=True))
        write_probes(name, [fit([each for own, each in placed if own != fold]) for fold in range(FOLDS)])

    ship(phrases.PROBE, phrases.fit_probe, references)
    shared_encoder().remembered_pairs = sys.maxsize  # `train` will ask for them again
    read = [
        head.ReadReference(
            *read_pairs(each), order, bool(each.sources.documents), each.alignment.verbatim.mean()
        )
        for each, order in references
    ]
    ship(head.PROBE, head.fit_probe, read)


def ship_weights(method_id: str, sets: Sequence[DocumentSet]) -> None:
    weights = train(method_id, sets, fold_of_set=fold_of).model_copy(update={"seen": None})
    (SHIPPED / f"{method_id}.json").write_text(json.dumps(weights.model_dump(), indent=1) + "\n")
    fingerprints = json.loads(FINGERPRINTS.read_text()) | {method_id: fingerprint(method_id)}
    FINGERPRINTS.write_text(json.dumps(fingerprints, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--method", nargs="+", choices=METHODS, required=True)
    parser.add_argument("--probes", action="store_true")
    options = parser.parse_args()
    # Each file is read apart, since one may hold a set's abstracts and another its extracts.
    sets = [each for path in sorted(options.paths) for each in read_sets([path])]
    ship_fingerprints(sets)
    if options.probes:
        ship_probes(sets)
    for method_id in options.method:
        ship_weights(method_id, sets)


if __name__ == "__main__":
    main()
