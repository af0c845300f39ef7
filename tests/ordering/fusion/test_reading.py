import datetime as dt
from functools import partial

import pytest

from ordering import fusion
from ordering.corpus import Document, DocumentSet, Sentence
from ordering.fusion.article import article_of
from ordering.fusion.mentions import MentionFinder
from ordering.methods.registry import METHODS
from ordering.text.analysis import SetAnalysis

fuse = partial(fusion.fuse, sentences="all")

FIRE = "A fire destroyed a grain warehouse in the port of Eastmere on Monday."
CAUSE = "The fire started in a drying shed and spread along a conveyor belt."
MAYOR = "Mayor Ines Valdora promised on Tuesday to rebuild a grain terminal for Eastmere."
COST = "Valdora said fire damage in Eastmere would cost insurers nine million pounds or more."
SECOND = "A fire broke out aboard a trawler moored at Eastmere on Friday, injuring two cooks."
RETOLD = "Fire gutted a grain store at Eastmere docks on Monday, harbour police said."


@pytest.fixture
def only_the_best(monkeypatch):
    """Leave out the sentences that only make up a number."""
    monkeypatch.setattr("ordering.fusion.choosing._Chooser.needs_more", False)


def dated(key, day, *sentences):
    return Document(key, " ".join(sentences), date=dt.date(2024, 3, 1) + dt.timedelta(day - 1))


PORT = DocumentSet("port", (dated("a", 4, FIRE, CAUSE), dated("b", 5, MAYOR, COST), dated("c", 50, SECOND)))


@pytest.mark.parametrize("method", [each for each in METHODS if each != "neural"])
def test_whatever_the_method_nothing_comes_before_what_it_needs(method):
    texts = fuse(PORT, method=method).texts
    assert texts[:2] == [FIRE, CAUSE]  # After the trawler, "The fire" would be the wrong one.
    assert texts.index(MAYOR) < texts.index(COST)
    assert texts.index(MAYOR) < texts.index(SECOND)


@pytest.mark.parametrize("most", range(1, 5))
def test_a_sentence_is_chosen_only_with_its_antecedent(most):
    texts = fuse(PORT, sentences=most).texts
    assert len(texts) == most
    assert CAUSE not in texts or FIRE in texts
    assert COST not in texts or MAYOR in texts


def test_a_large_set_is_ordered_by_the_cited_documents_alone(monkeypatch):
    expected = fuse(PORT, method="co")
    monkeypatch.setattr("ordering.fusion.fusing.MOST_DOCUMENTS_COMPARED", 1)
    assert fuse(PORT, method="co") == expected


@pytest.mark.usefixtures("only_the_best")
def test_another_storys_fire_is_no_antecedent():
    unusable = "He saw a fire at the port of Eastmere."
    late = DocumentSet("port", (dated("c", 1, SECOND), dated("a", 40, unusable, CAUSE)))
    assert fuse(late).texts == [SECOND]


@pytest.mark.parametrize(
    "opening", ["Insurers met here", "Insurers met in this port", "The trade ministry met insurers"]
)
@pytest.mark.usefixtures("only_the_best")
def test_a_place_that_only_the_dateline_names_is_not_pointed_at(opening):
    pointing = f"EASTMERE (Wire) -- {opening} on Friday to count what a grain fire had cost."
    assert fuse(DocumentSet("port", (dated("a", 4, FIRE), dated("b", 8, pointing)))).texts == [FIRE]


def test_a_number_is_made_up_with_what_dangles_but_not_with_what_is_all_said():
    dangling = "Fire crews also saved a chandler's shop in Eastmere from a wall of flame."
    fuller = FIRE.replace("a grain", "a big grain")
    port = DocumentSet("port", (dated("a", 4, FIRE, "It was hot.", dangling), dated("b", 5, fuller)))
    assert fuse(port, sentences=1).texts == [fuller]
    assert set(fuse(port, sentences=3).texts) == {fuller, dangling}


@pytest.mark.usefixtures("only_the_best")
def test_a_later_turn_of_events_is_no_repeat():
    began = "Tram drivers in Port Halden went on strike on Monday over a new timetable for night shifts."
    ended = "Port Halden's tram drivers voted on Wednesday to end their long strike."
    assert fuse(DocumentSet("strike", (dated("a", 4, began), dated("b", 13, ended)))).texts == [began, ended]


@pytest.mark.usefixtures("only_the_best")
def test_an_event_that_is_recalled_by_its_date_is_a_repeat():
    recalled = (
        "On March 4, flames gutted a grain warehouse at Eastmere port, as many older dockers remember well."
    )
    assert fuse(
        DocumentSet("port", (dated("a", 4, FIRE), dated("c", 50, "It is calm.", recalled)))
    ).texts == [FIRE]


def test_a_recalled_event_goes_by_its_own_day():
    recalled = "On March 20, inspectors fined Eastmere harbour for storing fuel near a warehouse."
    later = "Eastmere harbour reopened on Thursday with a new warehouse and stricter fire rules."
    port = DocumentSet(
        "port", (dated("a", 4, FIRE), dated("b", 49, later), dated("c", 50, "It is calm.", recalled))
    )
    assert fuse(port, method="co").texts == [FIRE, recalled, later]


@pytest.mark.usefixtures("only_the_best")
def test_two_reports_of_one_event_give_one_sentence():
    texts = fuse(DocumentSet("port", (*PORT.documents, dated("d", 5, RETOLD)))).texts
    assert len({FIRE, RETOLD} & set(texts)) == 1


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        (COST, {"Valdora"}),
        ("Mrs. Valdora asked the HRA for help.", {"Valdora", "HRA"}),
        ("Ines Valdora said she would ask the Harbour Rescue Agency (HRA).", set()),
        ("Nobody died in the fire.", {"fire"}),
        ("The fire grew quickly.", {"fire", "leans"}),
        ("The owner of a ferry blamed the government.", set()),
        ("Smoke also closed a school.", {"leans"}),
        ("According to police, it began at noon.", {"leans"}),
        ("At noon his boat sank.", {"leans"}),
        ("Born in Eastmere, he built a boat.", {"leans"}),
        ("Ines asked for help.", {"Ines"}),
        ("At that point a wall fell.", {"leans"}),
        ("Port Halden has done so already.", {"leans"}),
        ("Dockers rejected that proposal.", {"leans"}),
        ("Dockers said that smoke was thick.", set()),
        ("The biggest one sank.", {"leans"}),
        ("The Eastmere company lost a ship.", {"leans"}),
    ],
)
def test_what_a_sentence_takes_as_known(text, needs):
    article = dated("a", 4, FIRE, MAYOR, "The Harbour Rescue Agency sent boats.", text)
    found = MentionFinder(SetAnalysis(DocumentSet("port", (article,)))).mentions(text, 0, 3)
    assert {*found.short_names, *found.known_nouns, *["leans"] * found.leans} == needs


def test_paragraphs_break_between_stories_and_sources_are_numbered_as_met():
    order = [(MAYOR, "b"), (COST, "b"), (FIRE, "a"), (CAUSE, "a"), (SECOND, "c"), ("Nobody knows.", None)]
    article = article_of("Port", [Sentence(*each) for each in order], PORT.documents)
    assert [[line.note for line in each] for each in article.paragraphs] == [[1, 1, 2, 2], [3, None]]
    assert [source.id for source in article.sources] == ["b", "a", "c"]
    assert article.text.endswith(
        "\n\n" + SECOND.replace("Friday", "Friday [19 April 2024]") + " Nobody knows."
    )
