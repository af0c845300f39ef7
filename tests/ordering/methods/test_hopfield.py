import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordering.methods.hopfield import NetworkParameters, PathCost, energy, settle


def random_cost(size, seed):
    random = np.random.default_rng(seed)
    return PathCost(random.random((size, size)) * (1 - np.eye(size)), *random.random((2, size)))


def run(cost, **parameters):
    return settle(cost, NetworkParameters(**parameters), np.random.default_rng(0))


def test_it_follows_the_one_free_path():
    between = np.ones((4, 4))
    between[[0, 2, 1], [2, 1, 3]] = 0
    settled = run(PathCost(between, np.zeros(4), np.zeros(4)))
    assert (settled.path, settled.length) == ([0, 2, 1, 3], 0)
    assert settled.neurons.round().tolist() == np.eye(4)[[0, 2, 1, 3]].tolist()
    assert settled.energy[-1][1] < settled.energy[0][1]
    assert settled.energy[-1][0] == settled.iterations
    assert settled.valid_share > 0.5


def test_it_mostly_finds_what_brute_force_finds():
    paths = np.array(list(itertools.permutations(range(7))))
    costs = [random_cost(7, seed) for seed in range(30)]
    assert sum(run(cost).length == cost.lengths(paths).min() for cost in costs) >= 24


def test_energy_is_half_the_length_for_a_path_and_counts_broken_rules():
    cost, parameters = random_cost(3, 1), NetworkParameters()
    states = np.dstack([np.eye(3), np.zeros((3, 3))]).astype(np.float32)
    length = cost.lengths(np.array([[0, 1, 2]]))[0]
    assert energy(cost, parameters, states) == pytest.approx([length / 2, 1.5 / 2 * 6])


def test_printed_dynamics_are_the_papers_steps_3_to_6():
    size, softness, cost = 4, 0.5, random_cost(4, 2)
    noise = 2 * np.random.default_rng(0).random((size, size), dtype=np.float32) - 1
    potentials = softness / 2 * np.log(size - 1) + noise
    for _ in range(20):
        outputs = (1 + np.tanh(potentials / softness)) / 2
        for x, i in np.ndindex(size, size):
            onward = cost.between[x] @ outputs[:, i + 1] if i + 1 < size else cost.last[x]
            crowding = outputs[x].sum() - 1 + outputs[:, i].sum() - 1
            potentials[x, i] -= 0.01 * (1.5 * crowding + onward + (i == 0) * cost.first[x])
    settled = run(cost, dynamics="printed", steps=20, softness=softness)
    np.testing.assert_allclose(settled.neurons, (1 + np.tanh(potentials / softness)) / 2, atol=1e-5)


def test_printed_means_one_start_of_2000_steps():
    settled = run(random_cost(3, 0), dynamics="printed")
    assert (settled.restarts, settled.iterations) == (1, 2000)


@pytest.mark.filterwarnings("error")
@given(
    size=st.integers(1, 20),
    parameters=st.fixed_dictionaries(
        {
            "dynamics": st.sampled_from(["annealed", "printed"]),
            "steps": st.integers(1, 40),
            "restarts": st.integers(1, 4),
            "step_size": st.sampled_from([1e-9, 1]),
            "softness": st.sampled_from([1e-4, 10]),
            "distance_weight": st.sampled_from([1e-9, 1000]),
            "constraint_weight": st.sampled_from([0, 1000]),
            "lean": st.sampled_from([0, 100]),
        }
    ),
)
def test_extreme_settings_still_give_a_path(size, parameters):
    settled = run(random_cost(size, size), **parameters)
    assert sorted(settled.path) == list(range(size))
    assert np.isfinite(settled.energy).all()
