"""Find a short path through every theme with Yue et al.'s continuous Hopfield network (2017, section 3.2).

Neuron (x, i) says that theme x stands at position i. Arrays are indexed [theme, position, restart], so that
all restarts take a step in the same few array operations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ordering.methods.base import Parameters
from ordering.text.vectors import Floats, Integers

Neurons = NDArray[np.float32]

MOST_NEURONS = 500_000  # over all restarts: a long text gets fewer of them
ENERGY_SAMPLES = 40  # most of them early, while it falls
DEFAULTS = {"annealed": (64, 18, 0.3), "printed": (1, 2000, 0.01)}  # restarts, steps, step size

FEW_THEMES = 14  # up to this many, the last temperature is U0
FIRST_TEMPERATURE = 2.0  # times the last
NOISE = 3.0  # times the first temperature
REPEAT_COSTS = (0.1, 0.45)  # of one theme in two positions running, at the first step and the last


class NetworkParameters(Parameters):
    dynamics: Literal["annealed", "printed"] = Field(
        default="annealed",
        title="Dynamics",
        description="Annealed is quicker and finds shorter paths. Printed follows the paper to the letter.",
    )
    restarts: int | None = Field(
        default=None, ge=1, le=1000, title="Restarts", description="By default 64, or 1 as printed."
    )
    steps: int | None = Field(
        default=None, ge=1, le=20_000, title="Steps", description="By default 18, or 2,000 as printed."
    )
    step_size: float | None = Field(
        default=None, gt=0, le=1, title="Step size ΔT", description="By default 0.3, or 0.01 as printed."
    )
    constraint_weight: float = Field(
        default=1.5,
        ge=0,
        le=1000,
        title="Constraint weight A",
        description="The energy of breaking the rule of one theme a position. Annealing keeps it anyway.",
    )
    distance_weight: float = Field(
        default=1.0, gt=0, le=1000, title="Distance weight D", description="The energy of the path's length."
    )
    softness: float = Field(
        default=0.02, ge=1e-4, le=10, title="Softness U0", description="The width of a neuron's response."
    )
    lean: float = Field(
        default=1.3,
        ge=0,
        le=100,
        title="Lean",
        description="How far annealed restarts begin tilted the way the distances point. 0 is pure noise.",
    )


@dataclass(frozen=True, slots=True)
class PathCost:
    """A `PathCost` says what it costs, from 0 to 1, to go from one theme to another, to start and to end."""

    between: Floats
    first: Floats
    last: Floats

    def lengths(self, paths: Integers) -> Floats:
        """Return the length of each path, which is a row of themes."""
        steps = self.between[paths[:, :-1], paths[:, 1:]].sum(axis=1)
        return np.asarray(self.first[paths[:, 0]] + steps + self.last[paths[:, -1]])


@dataclass(frozen=True, slots=True)
class Settled:
    """`Settled` holds the outputs of the paper's step 9, for the restart whose path is shortest."""

    path: list[int]
    length: float
    iterations: int
    restarts: int
    valid_share: float  # of restarts whose neurons were a permutation matrix before rounding
    energy: list[tuple[int, float]]  # after some of the steps
    neurons: Neurons  # [theme, position], after the last step


def settle(cost: PathCost, parameters: NetworkParameters, random: np.random.Generator) -> Settled:
    """Run every restart, round each to its nearest permutation, and keep the shortest path."""
    from scipy.optimize import linear_sum_assignment

    size = len(cost.first)
    restarts, steps, step_size = DEFAULTS[parameters.dynamics]
    restarts = max(1, min(parameters.restarts or restarts, MOST_NEURONS // size**2))
    steps, step_size = parameters.steps or steps, parameters.step_size or step_size
    noise = 2 * random.random((size, size, restarts), dtype=np.float32) - 1
    dynamics = _printed if parameters.dynamics == "printed" else _annealed
    sampled = set(np.geomspace(1, steps, ENERGY_SAMPLES).round().tolist())
    evolution = zip(range(1, steps + 1), dynamics(cost, parameters, noise, steps, step_size), strict=True)
    states = {step: outputs for step, outputs in evolution if step in sampled}

    final = states[steps]
    paths = np.array([linear_sum_assignment(neurons, maximize=True)[1] for neurons in final.T])
    lengths = cost.lengths(paths)
    best = int(lengths.argmin())
    energies = energy(cost, parameters, np.stack([state[..., best] for state in states.values()], axis=-1))
    firing = final > 0.5
    is_valid = (firing.sum(axis=0) == 1).all(axis=0) & (firing.sum(axis=1) == 1).all(axis=0)
    return Settled(
        path=paths[best].tolist(),
        length=float(lengths[best]),
        iterations=steps,
        restarts=restarts,
        valid_share=float(is_valid.mean()),
        energy=list(zip(states, energies.tolist(), strict=True)),
        neurons=final[..., best],
    )


def energy(cost: PathCost, parameters: NetworkParameters, outputs: Neurons) -> Floats:
    """Return the energy of each state along the last axis: equation 5, with the costs of the two ends."""
    broken = ((outputs.sum(axis=0) - 1) ** 2).sum(axis=0) + ((outputs.sum(axis=1) - 1) ** 2).sum(axis=0)
    distances = _Distances(cost, repeat_cost=0 if parameters.dynamics == "printed" else REPEAT_COSTS[-1])
    length = (distances.ahead(outputs) * outputs).sum(axis=(0, 1)) + cost.first @ outputs[:, 0]
    return np.asarray((parameters.constraint_weight * broken + parameters.distance_weight * length) / 2)


class _Distances:
    """`_Distances` are the network's connections: what each neuron would add to the path, given the rest."""

    def __init__(self, cost: PathCost, repeat_cost: float) -> None:
        self.between = cost.between.astype(np.float32)
        self.first, self.last = cost.first.astype(np.float32)[:, None], cost.last.astype(np.float32)[:, None]
        self.set_repeat_cost(repeat_cost)

    def set_repeat_cost(self, repeat_cost: float) -> None:
        self.between.flat[:: len(self.between) + 1] = repeat_cost

    def ahead(self, outputs: Neurons) -> Neurons:
        """Return each neuron's distance to the next position, which is the last term of equation 6."""
        restarts = outputs.shape[-1]
        field = np.empty(outputs.shape, np.float32)
        rows = field.reshape(len(field), -1)
        np.matmul(self.between, outputs.reshape(rows.shape)[:, restarts:], out=rows[:, :-restarts])
        field[:, -1] = self.last
        return field

    def both_ways(self, outputs: Neurons) -> Neurons:
        """Add to `ahead` the distance from the position before, which equation 6's gradient leaves out."""
        restarts = outputs.shape[-1]
        field = self.ahead(outputs)
        rows = field.reshape(len(field), -1)
        rows[:, restarts:] += self.between.T @ outputs.reshape(rows.shape)[:, :-restarts]
        field[:, 0] += self.first
        return field


def _printed(
    cost: PathCost, parameters: NetworkParameters, noise: Neurons, steps: int, step_size: float
) -> Iterator[Neurons]:
    """Yield the neurons' outputs after each step, following the paper's steps 3 to 6 as it prints them."""
    distances = _Distances(cost, repeat_cost=0)
    softness = parameters.softness
    potentials = noise + np.float32(softness / 2 * np.log(max(len(noise) - 1, 1)))
    outputs = (1 + np.tanh(potentials / softness)) / 2
    for _ in range(steps):
        field = distances.ahead(outputs)
        field[:, 0] += distances.first
        crowding = outputs.sum(axis=1, keepdims=True) + outputs.sum(axis=0) - 2
        potentials -= step_size * (
            parameters.constraint_weight * crowding + parameters.distance_weight * field
        )
        outputs = (1 + np.tanh(potentials / softness)) / 2
        yield outputs


def _annealed(
    cost: PathCost, parameters: NetworkParameters, noise: Neurons, steps: int, step_size: float
) -> Iterator[Neurons]:
    """Yield the neurons' outputs after each step of mean-field annealing.

    Neurons compete within their row and column, and sharpen as the network cools.
    """
    distances = _Distances(cost, REPEAT_COSTS[0])
    # With more themes the steps between neighbours are shorter, and only a colder network tells them apart.
    coldest = parameters.softness * min(1, (FEW_THEMES / len(noise)) ** 0.5)
    temperatures = (coldest * FIRST_TEMPERATURE ** np.linspace(1, 0, steps)).tolist()
    potentials = temperatures[0] * (NOISE * noise - parameters.lean * _misplacement(cost, noise.shape[-1]))
    by_position = np.ones(noise.shape[1:], np.float32)
    for temperature, repeat_cost in zip(temperatures, np.linspace(*REPEAT_COSTS, steps), strict=True):
        outputs, by_position = _compete(potentials / temperature, by_position)
        yield outputs
        distances.set_repeat_cost(repeat_cost)
        potentials *= 1 - step_size
        potentials -= step_size * parameters.distance_weight * distances.both_ways(outputs)


def _misplacement(cost: PathCost, restarts: int) -> Neurons:
    """Return how far each position is from where the distances point each theme.

    The first restart gets this in full, and later ones less and less, down to 0. Neurons feel only their
    neighbours, so from noise alone, stretches of a long path freeze in wrong places.
    """
    lateness = (cost.between - cost.between.T).mean(axis=1) + cost.first - cost.last
    offsets = np.abs(lateness.argsort(kind="stable").argsort()[:, None] - np.arange(len(lateness)))
    return np.asarray(offsets[..., None] * np.linspace(1, 0, restarts), np.float32)


def _compete(drive: Neurons, by_position: Neurons) -> tuple[Neurons, Neurons]:
    """Return exp(drive), scaled so that rows and columns sum to about 1 (Sinkhorn), and the column scales."""
    drive -= drive.max(axis=1, keepdims=True)
    # The floors keep float32 clear of zero, and of the slow numbers just above it.
    outputs = np.exp(np.maximum(drive, -30, out=drive), out=drive)
    for _ in range(2):
        by_theme = 1 / np.einsum("xir,ir->xr", outputs, by_position)
        by_position = 1 / np.einsum("xir,xr->ir", outputs, by_theme)
    outputs *= by_theme[:, None]
    outputs *= by_position
    return outputs, np.maximum(by_position / by_position.max(axis=0), 1e-12)
