import datetime as dt
import json

import numpy as np
import pytest

from ordering.corpus import Document, DocumentSet, Sentence, Summary
from ordering.methods.distances import EQUAL_WEIGHTS, gather_evidence, path_cost
from ordering.methods.orderer import Orderer
from ordering.text.analysis import SetAnalysis

STORY = [
    "A storm formed over the ocean.",
    "Villagers boarded their windows.",
    "Waves wrecked the pier.",
    "Builders started repairs.",
]
ECHO = "Huge waves wrecked the pier."
SOURCES = SetAnalysis(
    DocumentSet(
        "storm",
        tuple(
            Document(f"day{day}", " ".join(texts), date=dt.date(2024, 3, day))
            for day, texts in enumerate([STORY[:2], STORY[1:3], [STORY[3], ECHO]], 1)
        ),
    )
)


def order(texts, **parameters):
    return Orderer("chnno", parameters).order(SOURCES, Summary("A", tuple(map(Sentence, texts))))


@pytest.mark.parametrize("distances", ["fitted", "equal"])
def test_it_tells_a_story_forwards(distances):
    assert order(STORY[2::-1], distances=distances).order == [2, 1, 0]


def test_the_distance_has_a_direction():
    evidence = gather_evidence(SOURCES.analyse(map(Sentence, STORY[:3])))
    cost = path_cost(evidence, EQUAL_WEIGHTS, 4)
    assert cost.between[0, 1] < cost.between[1, 0]
    assert (cost.first.argmin(), cost.last.argmin()) == (0, 2)
    assert np.ptp(cost.between) <= 1


def test_a_theme_stays_together_in_order_of_time():
    result = order([ECHO, *STORY])
    assert [3, 0] in result.groups["themes"]
    assert result.order.index(0) == result.order.index(3) + 1


def test_the_order_is_the_path_of_the_final_neurons():
    result = order(STORY)
    details = json.loads(json.dumps(result.details))
    firing = sorted((place, theme) for theme, place, output in details["neurons"] if output > 0.5)
    assert [theme for _, theme in firing] == details["path"]
    assert [index for theme in details["path"] for index in result.groups["themes"][theme]] == result.order
    assert details["energy"][-1][0] == details["iterations"]


def test_sentences_of_one_theme_need_no_path():
    assert order([ECHO, STORY[2]]).order == [1, 0]
