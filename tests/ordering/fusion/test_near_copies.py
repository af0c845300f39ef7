import random
from dataclasses import replace

import pytest

from ordering.fusion import fuse
from tests.ordering.fusion.test_updates import reports
from tests.ordering.fusion.town import TOWN


def pair(language, frame, old, new):
    return language, *(" ".join(frame.format(*each.split("|")).split()) for each in (old, new))


REPLACED = [
    pair("de", "Der Lokführer stand nach Angaben der Polizei {} unter Alkoholeinfluss.", "", "nicht"),
    pair("de", "Der Minister wird nach dem Skandal {} von seinem Amt zurücktreten.", "", "nicht"),
    pair("de", "Die Polizei hat {} Verdächtigen nach dem Brand in Kassel festgenommen.", "einen", "keinen"),
    pair("de", "Die Brücke ist für Lastwagen {} gesperrt.", "nicht", ""),
    pair("fr", "Le parquet {} privilégie {} la piste criminelle dans cette affaire.", "|", "ne|plus"),
    pair("es", "El puente {} está abierto al tráfico.", "", "ya no"),
    pair("en", "Overnight the temperature fell to {} degrees.", "4", "-4"),
    pair("fi", "Silta {} ole auki liikenteelle.", "", "ei"),
    pair("en", "In the final {} beat {} after extra time.", "Halden|Eastmere", "Eastmere|Halden"),
]
BOTH_KEPT = [
    pair(
        "en", "The minister {} will resign over the tax scandal{}.", "|, her office said", "denied that she|"
    ),
    pair("fr", "L'incendie de Marseille a fait au moins {} morts, selon la préfecture.", "trois", "sept"),
    pair("de", "Bei einem Zugunglück nahe Kassel sind {} Menschen verletzt worden.", "zwölf", "zwanzig"),
    pair("es", "El incendio dejó al menos {} muertos, según la policía.", "tres", "siete"),
    pair("en", "The earthquake {} people in the province of Van.", "killed 45", "injured 300"),
    pair("en", "{} should take {} mg of the drug every six hours.", "Adults|500", "Children|250"),
    pair("en", "The {} plan costs ${} per month and includes email support.", "basic|5", "premium|20"),
    pair("en", "The {} plan costs ${} per month and includes email support.", "|5", "premium|20"),
    pair("en", "The {} final was watched by {} fans in the stadium.", "women's|40,000", "men's|65,000"),
    pair("en", "The {} train to the coast leaves at {}.", "first|5:10", "last|23:40"),
    pair("de", "Der {} Zug nach Kassel fährt um {} Uhr ab.", "erste|5", "zweite|9"),
    pair("fr", "Le billet pour {} coûte {} euros au guichet.", "adultes|12", "enfants|6"),
    pair("en", "The council has {} the plan to build a stadium in Riverside Park.", "approved", "rejected"),
    pair("en", "The jury found the former mayor guilty of {} in the housing case.", "fraud", "bribery"),
    pair("en", "Room {} has {} seats for students.", "12|40", "14|60"),
    pair("en", "Dogs are {} allowed in the {}.", "|park", "not|park cafe"),
    pair("en", "The bridge is {}.", "closed", "open again"),
    pair("en", "Patients should take the tablets {} meals.", "before", "after"),
    pair("en", "A ticket for the ferry costs {}40.", "$", "€"),
    pair("es", "El juez dejó al acusado en libertad {} fianza.", "con", "sin"),
    pair("zh", "市议会{}了在河边公园修建体育场的计划。", "批准", "否决"),
    (
        "en",
        "The death toll from the Dhaka textile factory fire rose to 31 on Tuesday.",
        "Officials lowered the death toll from the Dhaka factory fire to 27 on Thursday, "
        "saying four bodies had been counted twice.",
    ),
    (
        "en",
        "Nine workers are still missing after the Dhaka factory fire.",
        "All the missing workers have now been found alive.",
    ),
]
SENTENCES = {
    "en": "Police said that the driver of the bus was under the influence of alcohol before the crash.",
    "de": "Nach Angaben der Polizei wurden bei dem Brand in Kassel zwölf Menschen aus dem Haus gerettet.",
    "fr": "Selon la préfecture, trois habitants ont quitté la ville avant le début de la crue.",
    "es": "Según la policía, el conductor del tren estaba en la cabina con dos pasajeros.",
}
OTHER_WORDS = {
    "en": "not never no after over seven 12 few all without denied Halden Friday ferry",
    "de": "nicht nie keine ohne zwanzig 12 kaum alle vor Bremen Freitag bestritten",
    "fr": "pas plus jamais sans sept 12 peu tous après Lyon vendredi nié",
    "es": "no nunca sin siete 12 pocos todos tras Lugo viernes negó",
}


@pytest.mark.parametrize(("language", "old", "new"), REPLACED)
def test_a_later_copy_with_all_the_words_of_the_earlier_replaces_it(language, old, new):
    assert fuse(reports(old, new), language=language).texts == [new]


@pytest.mark.parametrize(("language", "old", "new"), BOTH_KEPT)
def test_if_each_has_words_of_its_own_both_stay_and_the_later_is_preferred(language, old, new):
    for options in ({}, {"sentences": "all"}, {"words": 100}):
        assert fuse(reports(old, new), language=language, **options).texts == [old, new]
    assert fuse(reports(old, new), language=language, sentences=1).texts == [new]


@pytest.mark.parametrize(("language", "one", "other"), REPLACED + BOTH_KEPT)
def test_without_dates_both_stay(language, one, other):
    assert set(fuse(reports(one, other, days=(None, None)), language=language).texts) == {one, other}


@pytest.mark.parametrize("others", [(), TOWN.documents])
def test_a_query_gets_its_own_matter_but_no_outdated_answer(others):
    def answer(old, new, query, count):
        story = reports(old, new)
        return fuse(replace(story, documents=story.documents + others), query=query, sentences=count).texts

    _, adults, children = pair("en", "{} should take {} mg every six hours.", "Adults|500", "Children|250")
    assert answer(adults, children, "dose for adults", 1) == [adults]
    _, old, new = pair("en", "A city council has {} a plan to build a stadium.", "approved", "rejected")
    assert answer(old, new, "Was the stadium approved?", 1) == [new]
    assert answer(old, new, "Was the stadium approved?", 2) == [old, new]


@pytest.mark.parametrize("days", [(4, 6), (None, None)])
def test_a_large_set_keeps_both_versions_of_a_short_phrase(days):
    _, old, new = pair(
        "en",
        "A ferry captain {} at flooded Eastmere after a long night of questions.",
        "was arrested",
        "has been released",
    )
    story = reports(old, new, days=days)
    story = replace(story, documents=story.documents + TOWN.documents)
    assert {old, new} <= set(fuse(story, query="ferry captain", sentences="all").texts)


def changed(text, language, draw):
    """Replace, add or drop one word, though not the first, which may make a sentence lean on another."""
    words = text.removesuffix(".").split()
    place, word = draw.randrange(1, len(words)), draw.choice(OTHER_WORDS[language].split())
    words[place : place + 1] = draw.choice([[word], [word, words[place]], []])
    return " ".join(words) + "."


@pytest.mark.parametrize("language", SENTENCES)
@pytest.mark.parametrize("is_large", [False, True])
def test_changing_one_word_of_a_later_copy_never_leaves_the_earlier_alone(language, is_large):
    draw, old = random.Random(0), SENTENCES[language]
    for _ in range(20):
        new = changed(old, language, draw)
        story = reports(old, new)
        story = replace(story, documents=story.documents + TOWN.documents * is_large)
        options = draw.choice([{}, {"sentences": 1}, {"sentences": 2}, {"sentences": "all"}, {"words": 30}])
        query = old if is_large else ""
        texts = fuse(story, language=language, method="co", query=query, **options).texts
        assert new in texts, (new, options)
        assert old not in texts or texts.index(old) < texts.index(new)


def test_all_is_never_less_than_the_default():
    small = reports(*(" ".join(each) for each in zip(*(each[1:] for each in BOTH_KEPT[4:7]), strict=True)))
    for story in (TOWN, small):
        assert set(fuse(story).texts) <= set(fuse(story, sentences="all").texts)
