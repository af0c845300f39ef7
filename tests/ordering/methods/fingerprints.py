"""A few numbers that change when a method's features or fitting do. They are recorded with its weights."""

from pathlib import Path
from unittest.mock import patch

import numpy as np

from ordering.formats import read_sets
from ordering.methods import train
from ordering.methods.hashing import fold_of, stable_hash

FINGERPRINTS = Path(__file__).with_name("fingerprints.json")
FROZEN_SAMPLE = Path(__file__).with_name("format1") / "sets.json"


def fingerprint(method: str) -> list[float]:
    """Random projections of the weights that `train` gives for two fictional sets, as a unit vector."""
    # Each set gets the probes of its id's fold, as the sets that the shipped weights were fitted on did.
    with patch("ordering.methods.learned.fitting.probe_fold", lambda summary: fold_of(summary.sources.id)):
        model = train(method, list(read_sets([FROZEN_SAMPLE]))[:2], folds=False).folds[0]
    directions = np.array([np.random.default_rng(stable_hash(name)).normal(size=8) for name in model])
    weights = np.array(list(model.values()))
    return [round(float(each), 4) for each in weights @ directions / np.linalg.norm(weights)]
