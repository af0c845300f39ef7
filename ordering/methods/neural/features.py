"""Gather `learned`'s evidence, and add what the probe makes of each pair of sentences."""

import numpy as np

from ordering.methods.learned.features import gather_evidence
from ordering.methods.learned.model import Evidence, Table
from ordering.methods.neural.head import FACTS, PROBE, log_odds
from ordering.methods.neural.pairs import read_pairs
from ordering.methods.probes import Array, read_probe
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans, Floats


def gather_with_encoder(summary: SummaryAnalysis, fold: int) -> Evidence:
    is_read, vectors = read_pairs(summary)
    evidence = gather_evidence(summary, fold)
    for name, odds in log_odds(read_probe(PROBE, fold), vectors).items():
        evidence = evidence.plus(_evidence(name, odds, is_read))
    return evidence


def _evidence(name: str, odds: Array, is_read: Booleans) -> Evidence:
    """Turn the probe's log odds into features, with a guess for the pairs that were not read.

    A pair is read both ways round, so each fact has two estimates.
    """
    by_fact = np.zeros((len(FACTS), *is_read.shape))
    by_fact[:, is_read] = odds.T
    before, just_before, just_after, a_first, b_first, a_last, b_last = by_fact

    def row_means(values: Floats) -> Floats:
        return np.asarray(values.mean(axis=1, where=is_read))

    def named(features: Table) -> Table:
        return {f"probe of {feature} ({name})": values for feature, values in features.items()}

    lead = row_means((before - before.T) / 2)
    direction = np.where(is_read, (before - before.T) / 2, lead[:, None] - lead)
    next_to = (just_before + just_after.T) / 2
    usual = row_means(next_to.T)  # some sentences could follow anything
    next_to = np.where(is_read, next_to, usual - next_to.std(where=is_read) / 2)
    first, last = row_means(a_first + b_first.T) / 2, row_means(a_last + b_last.T) / 2
    sentence = named({"first": first, "last": last, "lead": lead})
    pair = named(
        {"order": direction, "sure order": np.tanh(direction / 2), "next": next_to, "previous": next_to.T}
    )
    follows = pair | named({"next, beyond the usual": next_to - usual})
    return Evidence(opens=sentence, early=sentence, precedes=pair, follows=follows, echoes=pair, skips={})
