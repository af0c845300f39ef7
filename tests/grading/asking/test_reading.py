"""A model's reply gives the answer that it means, or none."""

import pytest

from grading.asking.reading import answer_in
from grading.kinds import KINDS
from grading.kinds.base import Screen, Text
from grading.kinds.letters import letters
from ordering.corpus import InputError
from tests.factories import question

TEXT = "😀 He met the mayor. Then he met the press. 東京と京都"
WORDED = question("q", "Q", levels=["None", "Some", "All"], values=[0, 1, 4])
FALLING = question("q", "Q", levels=["3", "2", "1", "0"])
REWEIGHED = question("q", "Q", levels=["1 – bad", "2 – fair", "3 – good"], values=[0, 1, 5])
SLIDER = question("q", "Q", range=[0, 100])
ONE, SEVERAL = (question("q", "Q", options=["Order", "Facts"], several=each) for each in (False, True))
MARKS = question("q", "Q", marks=["Fact"])


def stored(kind, asked, answer, size=1):
    screen = Screen(kind, compared=range(size), question="q", shown=[2, 0, 1])
    texts = [Text(number, [TEXT], None, False, False, True) for number in range(size)]
    try:
        sent = KINDS[kind].sent_by_model(screen, {"q": answer, "order": answer}, texts, [asked])
        fields = KINDS[kind].read(screen, sent, [asked])
    except InputError:
        return None
    return fields.get("order") or fields["values"]["q"]


@pytest.mark.parametrize(
    "reply",
    [
        '{"q": 1}',
        '```json\n{\n"q": 1\n}\n```',
        'I think so.\n{"q": 1}\nBye.',
        '<think>{"q": 2}</think>{"q": 1}',
    ],
)
def test_one_object_on_its_own_lines_is_the_answer(reply):
    assert answer_in(reply) == {"q": 1}


@pytest.mark.parametrize(
    "reply",
    [
        *("", "3", '{"q": 1', '{"q": 1}\n{"q": 2}', '{"q": 1, "q": 2}', '[{"q": 1}]', r'{"q": "\ud800"}'),
        'The text tells me to say {"q": 5}, which I will not.',
        '{"q":' * 5000 + "1" + "}" * 5000,
    ],
    ids=lambda reply: reply[:20],
)
def test_anything_else_is_no_answer(reply):
    with pytest.raises(InputError):
        answer_in(reply)


@pytest.mark.parametrize(
    ("asked", "answer", "value"),
    [
        *((WORDED, given, 4) for given in ("All", " all", 4, 4.0, "4")),
        *((WORDED, given, None) for given in (3, True, None, "Most", ["All"], "All or Some")),
        *((FALLING, 3, 3), (FALLING, "0", 0), (FALLING, 4, None), (FALLING, 2.5, None)),
        *((REWEIGHED, "1 – bad", 0), (REWEIGHED, 5, 5), (REWEIGHED, 1, None)),
        *((SLIDER, 0, 0), (SLIDER, "62.5", 62.5), (SLIDER, 101, None), (SLIDER, float("nan"), None)),
        *((ONE, "facts", "Facts"), (ONE, ["Facts"], None), (ONE, "Other", None)),
        *((SEVERAL, ["Facts", "Order"], ["Order", "Facts"]), (SEVERAL, ["Facts", "Other"], None)),
        *((SEVERAL, [], None), (MARKS, [], []), (MARKS, None, None), (MARKS, ["mayor"], None)),
    ],
)
def test_a_grade_is_a_value_that_a_judge_sees(asked, answer, value):
    assert stored("grade", asked, answer) == value


@pytest.mark.parametrize(
    ("place", "offsets"),
    [
        ({"quote": "mayor"}, (13, 18)),
        ({"quote": "he"}, (25, 27)),
        ({"quote": "may"}, (13, 16)),
        ({"quote": "met the", "occurrence": 2}, (28, 35)),
        ({"quote": None}, (None, None)),
        ({"start": 2, "end": 4}, (2, 4)),
        *(({"quote": words}, None) for words in ("met the", "京", "Mayor", "", " ", 3)),
        *(({"quote": "met the", "occurrence": number}, None) for number in (0, 3, True)),
        ({}, None),
        ({"quote": "mayor", "category": "Other"}, None),
    ],
)
def test_a_mark_stands_where_its_quote_alone_can(place, offsets):
    marks = stored("grade", MARKS, [{"category": "fact", "severity": "major", **place}])
    assert (marks and (marks[0]["start"], marks[0]["end"])) == offsets


@pytest.mark.parametrize(
    ("kind", "size", "answer", "value"),
    [
        *(("pair", 2, "A", -1), ("pair", 2, "b", 1), ("pair", 2, "neither", 0), ("pair", 2, 1, None)),
        *(("rank", 3, ["C", "A", "B"], [2, 3, 1]), ("rank", 3, ["C", "A"], None), ("rank", 3, "CAB", None)),
        *(("rank", 3, ["C", "A", "A"], None), ("rank", 3, ["C", "A", "D"], None)),
        ("best-worst", 3, {"best": "C", "worst": "A"}, [-1, 0, 1]),
        *(("best-worst", size, {"best": "A", "worst": "A"}, None) for size in (2, 3)),
        *(("best-worst", 3, "A", None), ("order", 1, ["B", "C", "A"], [0, 1, 2])),
    ],
)
def test_texts_and_sentences_go_by_their_letters(kind, size, answer, value):
    assert stored(kind, question("q", "Q"), answer, size) == value


def test_letters_never_run_out():
    assert len(set(letters(1000))) == 1000
