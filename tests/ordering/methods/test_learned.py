import datetime as dt
import itertools
from collections import Counter

import numpy as np
import pytest

from ordering.evaluation import evaluate
from ordering.formats import read_sets
from ordering.methods.folds import shipped_weights
from ordering.methods.learned.features import gather_evidence
from ordering.methods.learned.fitting import weights_for
from ordering.methods.learned.mentions import SummaryMentions
from ordering.methods.learned.model import choices, sample_orders
from ordering.methods.learned.timeline import event_day
from tests.needs import real_data
from tests.ordering.methods.news import FLOOD, FLOOD_DOCUMENTS, analyse, ordered


def test_it_restores_an_extract():
    assert ordered("learned", FLOOD[::-1], FLOOD_DOCUMENTS) == FLOOD


def test_sources_read_a_document_at_a_time_give_the_same_evidence(monkeypatch):
    summary = analyse(FLOOD, FLOOD_DOCUMENTS)
    whole = gather_evidence(summary, 0)
    monkeypatch.setattr("ordering.methods.learned.provenance.CELLS_AT_ONCE", 1)
    monkeypatch.setattr("ordering.text.vectors.CELLS_AT_ONCE", 1)
    in_parts = gather_evidence(analyse(FLOOD, FLOOD_DOCUMENTS), 0)
    for table in ("opens", "precedes", "follows"):
        for name, values in getattr(whole, table).items():
            assert np.allclose(getattr(in_parts, table)[name], values), name


def test_it_restores_an_abstract():
    abstract = [
        "On March 4, 2024 the river Aune flooded 300 homes in Millbrook.",
        "Soldiers with boats then rescued people.",
        "Repairs, however, will take a year.",
    ]
    assert ordered("learned", abstract[::-1], FLOOD_DOCUMENTS) == abstract


def test_it_orders_bare_sentences_by_their_wording():
    story = [
        "Ilse Varga, a Millbrook engineer, was born in May 1950.",
        "Varga became mayor in 1991.",
        "She will finally retire.",
    ]
    assert ordered("learned", story[::-1]) == story


def test_orders_are_drawn_with_the_probabilities_that_training_assumes():
    summary = analyse(FLOOD[1:5], FLOOD_DOCUMENTS)
    evidence, weights = (
        gather_evidence(summary, 0),
        weights_for(shipped_weights("learned").folds[0], summary, 0),
    )
    weights = {name: weight / 3 for name, weight in weights.items()}  # so that many orders occur
    vector = np.array([weights[name] for name in evidence.names()])
    stated = np.zeros((4, 4), dtype=bool)
    drawn = Counter(map(tuple, sample_orders(evidence, weights, 20_000, np.random.default_rng(0), stated)))
    for order in itertools.permutations(range(4)):
        steps = [np.exp(step @ vector) for step in choices(evidence, list(order))]
        probability = np.prod([step[0] / step.sum() for step in steps])
        assert drawn[order] / 20_000 == pytest.approx(probability, abs=0.01)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It fell on Sept. 2, 1998.", dt.date(1998, 9, 2)),
        ("It fell on 2 September 1998.", dt.date(1998, 9, 2)),
        ("It fell in June of 2001.", dt.date(2001, 6, 15)),
        ("It fell in 1971.", dt.date(1971, 7, 1)),
        ("It fell on December 30.", dt.date(2023, 12, 30)),
        ("It opens on April 2nd.", dt.date(2024, 4, 2)),
        ("It fell on Friday.", dt.date(2024, 3, 1)),
        ("It fell on Monday.", dt.date(2024, 3, 4)),
        ("It cost $1999, or 21999 pence, and may rise.", None),
    ],
)
def test_dates_are_resolved_against_publication(text, expected):
    day = event_day(text, dt.date(2024, 3, 4))
    assert (None if np.isnan(day) else dt.date.fromordinal(day)) == expected


@pytest.mark.parametrize(
    ("feature", "first", "second"),
    [
        ("full name, then last name", "They elected Ilse Varga.", "They thanked Varga."),
        ("fuller name", "They met Varga, the mayor.", "They thanked Varga."),
        ("a, then the", "They built a bridge.", "They closed the bridge."),
        ("defines an acronym", "They called the River Guard (RG).", "They paid the RG."),
    ],
)
def test_the_fuller_mention_introduces_the_other(feature, first, second):
    introduces = SummaryMentions(analyse([second, first])).introductions()[feature]
    assert introduces[1, 0] > 0 == introduces[0, 1]


def test_it_beats_chronology_on_real_abstracts():
    sets = list(read_sets([real_data("corpora/duc2003.jsonl")]))[::4]
    systems = evaluate(sets, ["co", "learned"]).systems
    assert systems["learned"].estimates["tau"].value > systems["co"].estimates["tau"].value + 0.15
