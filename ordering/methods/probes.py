"""Store probes, which are large arrays that turn text into a few scores for a method's weights to weigh.

They need far more references than a study has, so `train` leaves them alone. `benchmarks.refit` fits them.
Stored weights depend on them. A better probe must therefore be added under a new name, beside the old one.
"""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]
Probe: TypeAlias = Mapping[str, Array]

SHIPPED = Path(__file__).with_name("weights")
LEVELS = 31  # on each side of 0, for each column of a matrix


@functools.cache
def read_probe(name: str, fold: int) -> Probe:
    with np.load(SHIPPED / f"{name}.npz") as file:
        parts = [key.split("/")[1] for key in file if key.startswith(f"{fold}/") and key.endswith("/steps")]
        return {
            part: np.multiply(file[f"{fold}/{part}/steps"].T, file[f"{fold}/{part}/unit"], order="C")
            for part in parts
        }


def write_probes(name: str, by_fold: Sequence[Probe]) -> None:
    arrays: dict[str, NDArray[np.generic]] = {}
    for fold, probe in enumerate(by_fold):
        for part, values in probe.items():
            unit = np.abs(values).max(axis=0) / LEVELS if values.ndim > 1 else values
            steps = np.rint(values / np.where(unit == 0, 1, unit)).astype(np.int8)
            arrays |= {f"{fold}/{part}/steps": steps.T.copy(), f"{fold}/{part}/unit": unit.astype(np.float32)}
    np.savez_compressed(SHIPPED / f"{name}.npz", allow_pickle=False, **arrays)
    read_probe.cache_clear()
