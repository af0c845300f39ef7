import datetime as dt

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from ordering.corpus import Sentence
from ordering.text.vectors import VectorSpace, cosines
from tests.ordering.methods.news import FLOOD, FLOOD_DOCUMENTS, analyse, document


def test_cosines_match_scikit_learns():
    texts = [["a", "b", "b"], ["b", "c"], [], ["a", "c", "d"]]
    vectors = VectorSpace(texts).vectors(texts)
    expected = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(texts)
    assert cosines(vectors, vectors) == pytest.approx((expected @ expected.T).toarray())


def test_terms_that_the_sources_lack_still_count():
    summary = analyse(["Zebras rescued.", "Zebras.", "Rescued."], FLOOD_DOCUMENTS)
    assert summary.similarity[0, 1] > 0.5
    assert summary.source_similarity[0, 3] < summary.source_similarity[2, 3]


def test_a_day_ties_if_one_of_its_documents_has_no_time():
    documents = [
        document("a", [], 1, dt.time(9)),
        document("b", [], 1),
        document("c", [], 1, dt.time(7)),
        document("d", [], 2, dt.time(9)),
        document("e", [], 2, dt.time(7)),
        document("f", []),
    ]
    sources = analyse([], documents[::-1]).sources
    assert [each.id for each in sources.documents] == list("abcedf")
    assert sources.time_ranks.tolist() == [0, 0, 0, 1, 2, 3]


def test_sentences_are_found_verbatim_or_by_similarity():
    texts = ["THEY rescued 40 people – from rooftops", "flooding 300 homes", "Repairs take years.", "Zebras."]
    alignment = analyse(texts, FLOOD_DOCUMENTS).alignment
    assert alignment.source.tolist() == [3, 0, 5, -1]
    assert alignment.verbatim.tolist() == [True, True, False, False]
    assert alignment.time_rank.tolist() == [1, 0, 2, 3]
    assert alignment.position[0] == 1
    assert 0.5 < alignment.position[1] < 1


def test_a_repeated_sentence_is_from_its_named_document_or_else_the_earliest():
    documents = [*FLOOD_DOCUMENTS, document("recap", FLOOD, 9)]
    sentences = [FLOOD[2], Sentence(FLOOD[2], "recap"), Sentence("Sandbags came.", "recap")]
    assert analyse(sentences, documents).alignment.document.tolist() == [1, 3, 3]


def test_part_of_a_word_is_not_verbatim():
    assert not analyse(["oof"], FLOOD_DOCUMENTS).alignment.verbatim[0]
