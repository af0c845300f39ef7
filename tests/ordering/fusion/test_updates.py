import datetime as dt
from dataclasses import replace

import pytest

from ordering.corpus import Document, DocumentSet
from ordering.formats import read_sets
from ordering.fusion import fuse
from ordering.methods.registry import METHODS
from tests.needs import real_data
from tests.ordering.fusion.town import TOWN

TOLL = "At least {} people were killed when a flooded wall fell at Eastmere, officials said."
VERSION = "Maps of flooded roads need version {} to open."
REVISED = [
    (TOLL.format(12), TOLL.format(87)),
    (TOLL.format(87), TOLL.format(12)),
    (TOLL.format("two"), TOLL.format("five")),
    (TOLL.format("1,200"), TOLL.format("1,900")),
    (VERSION.format("3.1"), VERSION.format("3.10")),
    (VERSION.format("1.2.13"), VERSION.format("1.21.3")),
    ("A permit for a flooded cellar costs $40.", "A permit for a flooded cellar costs $55."),
    (
        "Tap water in flooded Eastmere is safe to drink.",
        "Tap water in flooded Eastmere is not safe to drink.",
    ),
    (
        "Engineers can't reopen flooded roads before winter.",
        "Engineers can reopen flooded roads before winter.",
    ),
]
VARIED = [
    ("An inquiry into flooded roads opens on 9 April.", "An inquiry into flooded roads opens on 23 April."),
    (
        "Ines Valdora will lead an inquiry into flooded roads.",
        "Tom Askew will lead an inquiry into flooded roads.",
    ),
    (TOLL.format(12), TOLL.format(87).replace("Eastmere", "Halden")),
]


def reports(*texts, days=(4, 6, 8)):
    dates = [day and dt.date(2024, 3, day) for day in days]
    return DocumentSet("s", tuple(Document(f"r{9 - n}", text, date=dates[n]) for n, text in enumerate(texts)))


@pytest.mark.parametrize(("old", "new"), REVISED)
@pytest.mark.parametrize("options", [{}, {"sentences": "all"}, {"words": 100}, {"query": "flooded"}])
def test_an_update_replaces_what_it_revises(old, new, options):
    assert fuse(reports(old, new), **options).texts == [new]


@pytest.mark.parametrize(("old", "new"), VARIED)
def test_another_name_or_date_may_be_another_event_so_both_stay_with_the_later_preferred(old, new):
    assert fuse(reports(old, new), sentences="all").texts == [old, new]
    assert fuse(reports(old, new), sentences=1).texts == [new]


@pytest.mark.parametrize(("one", "other"), REVISED + VARIED)
@pytest.mark.parametrize("days", [(4, 4), (None, None), (4, None)])
def test_where_time_does_not_settle_it_both_stay(one, other, days):
    assert set(fuse(reports(one, other, days=days), sentences="all").texts) == {one, other}


@pytest.mark.parametrize(
    "same",
    [
        ("12", "twelve"),
        ("1,200", "1200"),
        ("2 million", "2,000,000"),
        ("about 200", "196"),
        ("2", "2.0"),
        ("$3.1", "$3.10"),
        ("2.5 million", "2.50 million"),
        ("2.5%", "2.50%"),
    ],
)
def test_one_figure_in_two_spellings_is_no_disagreement(same):
    texts = [f"Flood water at Eastmere ruined {each} sacks of winter grain." for each in same]
    assert len(fuse(reports(*texts, days=(4, 4))).texts) == 1


@pytest.mark.parametrize("figures", [(12, 40, 87), (12, 87, 12)])
def test_the_latest_of_several_stands(figures):
    assert fuse(reports(*map(TOLL.format, figures))).texts == [TOLL.format(figures[-1])]


@pytest.mark.parametrize("method", [each for each in METHODS if each != "neural"])
def test_an_update_that_does_not_retell_the_story_follows_it(method):
    risen = "Eastmere's death toll rose to 87 as divers reached more cellars."
    story = reports(TOLL.format(12), risen)
    assert fuse(story, method=method).texts == [TOLL.format(12), risen]
    assert fuse(story, method=method, sentences=1).texts == [risen]


def test_other_languages_are_updated_too():
    text = "Beim Hochwasser in Ostheim kamen nach Angaben der Polizei {} Menschen ums Leben."
    assert fuse(reports(text.format(12), text.format(87)), language="de").texts == [text.format(87)]


@pytest.mark.parametrize("count", [1, 2, 5, 30])
def test_in_a_large_set_no_length_gives_the_old_figure_or_one_side_alone(count):
    def fused(days):
        added = reports(TOLL.format(12), TOLL.format(87), days=days).documents
        texts = fuse(replace(TOWN, documents=TOWN.documents + added), sentences=count, query="killed").texts
        return {figure for figure in (12, 87) if TOLL.format(figure) in texts}

    assert fused((4, 6)) == {87}
    assert len(fused((4, 4))) == min(count, 2)


def test_a_small_set_keeps_its_short_its_leaning_and_its_unrelated_sentences():
    first = [
        "Ines Valdora runs a ferry at Eastmere.",
        "She bought it from an uncle.",
        "Tickets cost four pounds.",
    ]
    second = ["A ferry leaves Eastmere every hour.", "Dogs and bicycles travel free."]
    texts = fuse(reports(" ".join(first), " ".join(second)), sentences="all").texts
    assert set(texts) == {*first, *second}
    assert texts.index(first[1]) == texts.index(first[0]) + 1


@pytest.mark.parametrize("options", [{}, {"sentences": "all"}])
def test_the_known_cases_lose_only_their_old_fact(options):
    for each in read_sets([real_data("cases/texts/updated-facts.jsonl")]):
        old, new = each.documents
        texts = fuse(each, **options).texts
        assert len(texts) == 3
        assert new.text.startswith(texts[0])
        assert not any(map(old.text.startswith, texts))
