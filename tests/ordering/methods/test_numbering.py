import random

import numpy as np
import pytest

from ordering.methods.learned.numbering import Numbering
from tests.ordering.methods.news import analyse, document, ordered

STEPS = [
    "let it cool, and serve it with cream",
    "it then bakes for another hour",
    "heat the oven, as Nadia Varga did one day",
    "stir in the flour",
    "melt the butter",
]
LISTS = {
    "ordinals": ["First,", "Second,", "Third,", "Fourth,", "Finally,"],
    "adverbs": ["First of all,", "Secondly", "And thirdly,", "Fourthly,", "Last but not least,"],
    "without commas": ["First", "Second", "Third", "Fourth", "Lastly"],
    "tokenised": ["first ,", "second ,", "third ,", "fourth ,", "finally ,"],
    "digits": ["1st,", "2nd,", "3rd,", "4th,", "5th,"],
    "numerals": ["8.", "9.", "10.", "11.", "12."],
    "brackets": ["(1)", "(2)", "3)", "[4]", "Finally,"],
    "steps": ["Step 1:", "**Step 2.**", "In step three,", "STEP 5 -", "The last step:"],
    "any word": ["Schritt 1:", "Schritt 2:", "**Schritt 3:**", "SCHRITT 4 –", "Schritt 5."],
}


@pytest.mark.parametrize("method", ["learned", "neural"])
@pytest.mark.parametrize("marks", LISTS)
def test_numbers_settle_the_order_against_the_wording(method, marks):
    texts = [f"{mark} {step}." for mark, step in zip(LISTS[marks], STEPS, strict=True)]
    assert ordered(method, texts[::-1]) == texts


@pytest.mark.parametrize("continuity", [0, 100])
def test_they_hold_in_a_long_text_against_its_sources_and_among_other_sentences(continuity):
    steps = [f"{number}. Then {STEPS[number % 5]}." for number in range(1, 21)]
    texts = [*steps, *(f"It smells good, says cook {number}." for number in range(6))]
    random.Random(0).shuffle(texts)
    found = ordered("learned", texts, [document("a", texts, 1)], continuity=continuity)
    assert [text for text in found if text in steps] == steps


@pytest.mark.parametrize("marks", [["1.1", "1.2", "1.10", "2.1"], ["1.", "1.1.", "1.1.1", "1.2", "2."]])
def test_an_outline_goes_by_its_parts(marks):
    texts = [f"{mark} {step.capitalize()}." for mark, step in zip(marks, STEPS, strict=False)]
    assert ordered("learned", texts[::-1]) == texts


def test_numerals_count_in_any_language():
    texts = ["1、把水烧开。", "2、放入面条。", "3、加盐。", "4、捞出。"]
    assert ordered("learned", texts[::-1], language="zh") == texts


@pytest.mark.parametrize(
    "texts",
    [
        ["First Lady Ana Ruiz spoke.", "Second Avenue was shut.", "Third World debt grew."],
        ["First aid was given.", "Second thoughts came.", "Finally it ended."],
        ["1.5 million people fled.", "2.5 tons came.", "3 died.", "4 hid."],
        ["10:30 was too late.", "11:15 was worse.", "1998: it opened.", "1999: it shut."],
        ["3. Juni: Das Wasser fällt.", "28. Mai: Der Damm bricht."],
        ["First, it is dear.", "Second, it is slow.", "First, we cut costs.", "Second, we hurry."],
        ["First, it rained.", "Last year it snowed.", "The final score was low."],
        ["2. Bundesliga clubs met on Monday.", "They rejected the offer.", "1. FC Köln regretted that."],
        ["1.5 Million Flee.", "2.5 Tons Arrive.", "2.7 Percent Stay."],
        ["2.1 Millionen flohen.", "1.1 Millionen blieben.", "3.1 Millionen kamen."],
        ["Gate 1: shut.", "Line 2: late.", "Bus 3: full."],
        ["At 10:30 it shut.", "At 11:15 it opened.", "At 12:00 it burned."],
        ["It rained.", "Finally, it stopped."],
    ],
)
def test_what_only_looks_like_one_list_settles_nothing(texts):
    assert not Numbering(analyse(texts)).before.any()


def test_two_names_with_ordinals_leave_the_order_to_the_dates():
    texts = ["2. Bundesliga-Vereine trafen sich in Frankfurt.", "1. FC Köln bedauerte den Beschluss."]
    documents = [document("a", texts[:1], 1), document("b", texts[1:], 6)]
    assert ordered("learned", texts[::-1], documents, language="de") == texts


ROUTER = [
    "Follow these steps to reset the router.",
    *("1. Unplug the router.", "2. Wait ten seconds.", "3. Plug it back in."),
    "Your router is now reset.",
]
LOAF = [
    "This recipe makes a simple loaf.",
    *("1. Mix the flour, yeast and water.", "2. Knead the dough.", "3. Bake it for an hour."),
    "Enjoy it warm with butter.",
]


@pytest.mark.parametrize("method", ["learned", "neural"])
@pytest.mark.parametrize("texts", [ROUTER, LOAF])
def test_bare_steps_stay_together(method, texts):
    assert "|".join(texts[1:4]) in "|".join(ordered(method, texts[::-1]))


def test_a_sentence_that_announces_the_steps_comes_before_them():
    found = ordered("learned", ROUTER[::-1])
    assert found.index(ROUTER[0]) < found.index(ROUTER[1])


def test_a_sentence_stays_with_its_step():
    texts = [*LOAF[1:3], "The dough should feel soft.", LOAF[3], "It is a good idea to hurry."]
    numbering, votes = Numbering(analyse(texts)), np.triu(np.ones((5, 5)))
    assert numbering.kept_together([0, 4, 1, 2, 3], votes) == [0, 1, 2, 3, 4]
    texts = [LOAF[1], texts[4], *LOAF[2:4]]
    assert ordered("learned", texts[::-1], [document("a", texts, 1)]) == texts


def test_prose_about_steps_may_go_on_between_them():
    numbering = Numbering(analyse(["Step 1 is easy.", "Anyone can do it.", "Step 2 is harder."]))
    assert numbering.before[0, 2]
    assert numbering.kept_together([0, 1, 2], np.zeros((3, 3))) == [0, 1, 2]
