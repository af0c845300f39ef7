import random

import pytest

from ordering.methods.learned.numbering import stated_order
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
        ["It rained.", "Finally, it stopped."],
    ],
)
def test_what_only_looks_like_one_list_settles_nothing(texts):
    assert not stated_order(analyse(texts)).any()
