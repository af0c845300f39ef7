import textwrap

import pytest

from ordering.corpus import InputError
from ordering.text.languages import LANGUAGES, language_code
from ordering.text.sentences import split_sentences
from ordering.text.words import terms, words

NEWS = [
    "Dr. Varga flew to the U.S. on Jan. 3 with $2.5 million for Millbrook, her flooded home town.",
    "``We will rebuild,'' she said.",
    "Nobody was hurt.",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [20, 66, 1000])
@pytest.mark.parametrize("margin", ["", "    "])
def test_wrapping_changes_nothing(width, line_end, margin):
    lines = textwrap.wrap(" ".join(NEWS), width)
    assert split_sentences(line_end.join(margin + line for line in lines)) == NEWS


@pytest.mark.parametrize("gap", ["\n\n", "\n \n", "\n   ", "\n\t", "\u2029"])
def test_a_paragraph_ends_a_sentence(gap):
    assert split_sentences(f"Flood in Millbrook{gap}Nobody was\nhurt.") == ["Flood in Millbrook", NEWS[2]]


def test_lines_of_unwrapped_text_are_paragraphs():
    assert split_sentences(f"Flood in Millbrook\n{' '.join(NEWS)}\n* * *") == ["Flood in Millbrook", *NEWS]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "河水决\n堤。士兵来了！", ["河水决堤。", "士兵来了！"]),
        ("ar", "هل فاض النهر؟ نعم فاض.", ["هل فاض النهر؟", "نعم فاض."]),
        ("hi", "नदी में बाढ़ आई। सैनिक आए।", ["नदी में बाढ़ आई।", "सैनिक आए।"]),
        ("fr", "M. Roux est là. Il pleut !", ["M. Roux est là.", "Il pleut !"]),
        ("en", "Ms. Varga rang. Aune Cos. rose.", ["Ms. Varga rang.", "Aune Cos. rose."]),
        ("en", " \n", []),
    ],
)
def test_any_script(language, text, expected):
    assert split_sentences(text, language) == expected


def test_every_language_can_be_split_and_stemmed():
    for code in LANGUAGES:
        assert split_sentences("Xq zz! Qx 42!", code) == ["Xq zz!", "Qx 42!"]
        assert terms("Xq", code) == ["xq"]


def test_words_and_terms():
    assert words("Ｃafe\u0301’s river_bank, 3.5") == ["café", "s", "river", "bank", "3", "5"]
    assert words("बाढ़ आई") == ["बाढ़", "आई"]
    assert words("UN河水决堤") == ["un", "河水", "水决", "决堤"]
    assert terms("The rivers were flooding") == ["river", "flood"]
    assert terms("Les rivières", "fr") == terms("la rivière", "fr") != []


def test_language_codes():
    assert {language_code(name) for name in ["fr", " French", "FR-ca", "fr_FR"]} == {"fr"}
    with pytest.raises(InputError, match="give “other”"):
        language_code("Elvish")
