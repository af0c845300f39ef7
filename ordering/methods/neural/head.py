"""This probe turns the encoder's vector for a pair into the odds of a few facts, in two ways.

A network with one hidden layer learns from every kind of text. A linear map learns from news alone, of which
there is too little for the network to do better. Their errors differ, so the model gets both.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ordering.methods.probes import Array, Probe
from ordering.text.vectors import Booleans, Integers

PROBE = "pairs"
FACTS = ("a before b", "a just before b", "b just before a", "a first", "b first", "a last", "b last")

HIDDEN = 128
EMPHASIS = 4  # how many times "a before b" counts in the network's loss
ROUNDS, PAIRS_IN_ROUND = 200, 2048
DROPOUT = 0.4
NETWORK_PENALTY = 2.0

FIRST_TOKEN = 768  # the channels that the linear map reads
LINEAR_PENALTY = 3000.0
ODDS_PER_CHANCE = 5  # puts the linear map's chances on about the scale of log odds


class ReadReference(NamedTuple):
    is_read: Booleans  # [a, b]
    vectors: Array  # one for each pair that was read
    order: Integers
    is_news: bool
    verbatim: float  # the share of its sentences

    def facts(self) -> Booleans:
        places, last = self.order.argsort(), len(self.order) - 1
        a, b = places[np.argwhere(self.is_read)].T
        return np.stack([a < b, a + 1 == b, b + 1 == a, a == 0, b == 0, a == last, b == last], axis=1)

    def weight(self) -> float:
        """Return the weight in training of each of this reference's pairs.

        Long texts weigh less since they have many pairs, and extracts since they follow their dates more than
        their wording.
        """
        return (1 - 0.6 * self.verbatim) / len(self.order)


def log_odds(probe: Probe, vectors: Array) -> dict[str, Array]:
    """Return the log odds at [pair, fact], once by the network and once by the linear map."""
    inputs = (vectors - probe["centre"]) / probe["spread"]
    hidden = np.maximum(inputs @ probe["in"] + probe["in bias"], 0)
    linear = inputs[:, :FIRST_TOKEN] @ probe["linear"]
    return {"network": hidden @ probe["out"] + probe["out bias"], "linear": linear - linear.mean(axis=0)}


def fit_probe(references: Sequence[ReadReference]) -> Probe:
    sample = np.array([each.vectors[0] for each in references], np.float32)
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    linear = _fit_linear([each for each in references if each.is_news], spread[:FIRST_TOKEN])
    return {"centre": centre, "spread": spread, "linear": linear, **_fit_network(references, centre, spread)}


def _fit_linear(references: Sequence[ReadReference], spread: Array) -> Array:
    """Fit the linear map by ridge regression on how the pairs of one text differ."""

    def centred(values: Array | Booleans, reference: ReadReference) -> Array:
        values = values.astype(np.float32)
        return np.asarray((values - values.mean(axis=0)) * np.float32(np.sqrt(5 * reference.weight())))

    rows = np.concatenate([centred(each.vectors[:, :FIRST_TOKEN], each) / spread for each in references])
    facts = np.concatenate([centred(each.facts(), each) for each in references])
    slopes = np.linalg.solve(rows.T @ rows + LINEAR_PENALTY * np.eye(FIRST_TOKEN), rows.T @ facts)
    return np.asarray(ODDS_PER_CHANCE * slopes, np.float32)


def _fit_network(references: Sequence[ReadReference], centre: Array, spread: Array) -> Probe:
    """Fit the network by Adam on random pairs, with dropout, and average the later rounds' weights."""
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(0)
    vectors = [vector for reference in references for vector in reference.vectors]
    facts = np.concatenate([reference.facts() for reference in references])
    facts = np.hstack([facts, facts[:, [0] * (EMPHASIS - 1)]])
    chances = np.concatenate([np.full(len(each.vectors), each.weight()) for each in references])
    rounds = random.choice(len(vectors), (ROUNDS, PAIRS_IN_ROUND), p=chances / chances.sum())
    # The rows are random, so one mask serves every round.
    kept = (random.random((PAIRS_IN_ROUND, len(spread))) > DROPOUT) / spread / np.float32(1 - DROPOUT)
    network = MLPClassifier(HIDDEN, alpha=NETWORK_PENALTY, batch_size=256, shuffle=False, random_state=0)
    states = []
    for number, rows in enumerate(rounds):
        inputs = (np.array([vectors[row] for row in rows], np.float32) - centre) * kept
        network.partial_fit(inputs, facts[rows], classes=np.arange(facts.shape[1]))
        if number >= ROUNDS // 3:
            states.append([values.copy() for values in (*network.coefs_, *network.intercepts_)])
    into, out, in_bias, out_bias = (np.mean(values, axis=0) for values in zip(*states, strict=True))
    return {"in": into, "in bias": in_bias, "out": out[:, : len(FACTS)], "out bias": out_bias[: len(FACTS)]}
