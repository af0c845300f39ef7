import pytest

from ordering.corpus import InputError
from ordering.methods import order_sentences
from tests.ordering.methods.news import FLOOD, FLOOD_DOCUMENTS


def test_documents_are_plain_texts_or_dated():
    assert order_sentences(sorted(FLOOD), [" ".join(FLOOD)], method="co") == FLOOD
    assert order_sentences(iter(sorted(FLOOD)), FLOOD_DOCUMENTS) == FLOOD


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "no method 'best'. The methods are ro, co"),
        ({"method": "mo", "theme": 1}, "no parameter 'theme'. It has theme_similarity"),
        ({"method": "mo", "theme_similarity": 2}, "mo.theme_similarity: .*less than or equal to 1"),
        ({"continuity": float("nan")}, "finite"),
        ({"language": "Elvish"}, "Unknown language 'Elvish'"),
        ({"documents": "One text."}, "as lists"),
    ],
)
def test_mistakes_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        order_sentences(FLOOD, **options)
