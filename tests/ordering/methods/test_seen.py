"""What a model has seen is known by the text, and names play no part."""

import functools
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ordering.corpus import DocumentSet, InputError
from ordering.evaluation import evaluate
from ordering.formats import read_sets
from ordering.methods import METHODS, Orderer, Weights, train
from ordering.methods.folds import Picker, shipped_weights
from ordering.methods.hashing import fold_of
from ordering.methods.learned import phrases
from ordering.text.analysis import SetAnalysis
from ordering.text.fingerprints import of_sentences
from tests.needs import real_data
from tests.ordering.methods.fingerprints import FROZEN_SAMPLE
from tests.ordering.methods.news import FLOOD, FLOOD_DOCUMENTS, analyse, flood_sets, other_floods, summary

SETS = other_floods(10)
DISGUISES = {
    "case": lambda texts: [text.upper() for text in texts],
    "spacing": lambda texts: [re.sub(r"(\W)", r" \1  ", text) for text in texts],
    "order": lambda texts: texts[::-1],
    "a new sentence": lambda texts: [*texts[1:], "Nobody had expected it."],
    "a part": lambda texts: texts[:2],
}


@functools.cache
def refitted(method):
    return train(method, SETS)


def orders(orderer, sets):
    return [orderer.order(SetAnalysis(each), each.summaries[0]).order for each in sets]


def fold_picked(weights, sentences, documents=()):
    model = Picker(weights).pick(analyse(sentences, documents)).model
    return [each is model for each in weights.folds].index(True)


def own_fold(weights, document_set):
    return dict(weights.seen)[of_sentences(document_set.summaries[0].texts)]


def renamed(document_set, name):
    summaries = tuple(replace(each, id=f"{name} {each.id}") for each in document_set.summaries)
    return replace(document_set, id=name, summaries=summaries)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=4)
@given(places=st.lists(st.integers(0, 9), min_size=1, max_size=3, unique=True), name=st.text(max_size=4))
def test_renaming_or_slicing_a_corpus_changes_no_order(method, places, name):
    # Undated documents tie, so that even chronology draws lots.
    sets = [
        replace(each, documents=tuple(replace(one, date=None) for one in each.documents)) for each in SETS
    ]
    own_weights = [refitted(method)] if method in ("svm", "learned") else []
    for weights in (None, *own_weights):
        whole = orders(Orderer(method, weights=weights), sets)
        part = [renamed(sets[place], f"{name}{number}") for number, place in enumerate(places)]
        assert orders(Orderer(method, weights=weights), part) == [whole[place] for place in places]


@pytest.mark.parametrize("method", ["svm", "learned"])
def test_renaming_or_reordering_a_corpus_changes_no_weights(method):
    others = [renamed(each, str(number)) for number, each in enumerate(SETS[::-1])]
    assert train(method, others) == refitted(method)


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_training_text_is_known_in_disguise(disguise):
    weights = refitted("learned")
    found = [fold_picked(weights, DISGUISES[disguise](each.summaries[0].texts)) for each in SETS]
    assert found == [own_fold(weights, each) for each in SETS]
    assert set(found) == {0, 1, 2, 3, 4}


def test_another_summary_of_a_training_set_is_known_by_some_of_its_documents():
    weights = refitted("learned")
    for each in SETS:
        documents = [replace(one, id="x", text=f"Floods. {one.text.lower()}") for one in each.documents[:1]]
        assert fold_picked(weights, ["It rained.", "It stopped."], documents) == own_fold(weights, each)


def test_copies_and_near_copies_are_left_out_together():
    texts = SETS[0].summaries[0].texts
    near_copy = DocumentSet("near", (), (summary([*texts[2:], "It rained."]),))
    same_documents = DocumentSet("other", SETS[0].documents, (summary(["It rained.", "It stopped."]),))
    weights = train("learned", [*SETS, near_copy, same_documents])
    assert (weights.sets, weights.references) == (10, 12)
    assert len({own_fold(weights, each) for each in (SETS[0], near_copy, same_documents)}) == 1
    with pytest.raises(InputError, match=r"9 usable, from 1 set\. Sets with the same texts"):
        train("svm", flood_sets(9))


def test_a_stock_sentence_does_not_join_texts_or_hide_them():
    sets = [
        DocumentSet("", (), (summary([f"Boat {number} left.", f"Boat {number} sank.", "The end."]),))
        for number in range(120)
    ]
    weights = train("learned", sets)
    assert weights.sets == 120
    assert not evaluate(sets, [Orderer("learned", weights=weights)]).notes


def test_weights_without_folds_refuse_their_own_texts():
    orderer = Orderer("svm", weights=train("svm", SETS[:2], folds=False))
    assert len(orders(orderer, SETS[2:])) == 8
    with pytest.raises(InputError, match="fitted without folds on a summary of set 'new'"):
        orders(orderer, [renamed(SETS[0], "new")])


def test_a_caption_says_when_no_model_is_clean_or_none_can_tell():
    weights = refitted("learned")
    other = next(each for each in SETS if own_fold(weights, each) != own_fold(weights, SETS[0]))
    joined = DocumentSet("j", (), (summary(SETS[0].summaries[0].texts + other.summaries[0].texts),))
    [note] = evaluate([joined, *SETS], [Orderer("learned", weights=weights)]).notes
    assert note.startswith("Every model of learned saw much of 1 summary")
    [note] = evaluate(SETS, [Orderer("learned", weights=weights.model_copy(update={"seen": None}))]).notes
    assert "no fingerprints" in note


def test_weights_hold_no_words_or_ids_and_refuse_a_fold_that_is_not_there():
    content = json.loads(refitted("svm").model_dump_json())
    assert all(re.fullmatch(r"(#?[\w+/]{5} ?)+", prints) for prints, _ in content["seen"])
    assert not {word for text in FLOOD for word in text.split()} & set(json.dumps(content["seen"]).split())
    with pytest.raises(ValueError, match="less than 5"):
        Weights.model_validate(content | {"seen": [["abcde", 5]]})


def test_the_shipped_weights_of_an_earlier_release_use_the_shipped_record():
    earlier = shipped_weights("learned").model_copy(update={"version": "2"})
    sets = list(read_sets([FROZEN_SAMPLE]))
    assert orders(Orderer("learned", weights=earlier), sets) == orders(Orderer("learned"), sets)
    assert Picker(earlier).pick(analyse(FLOOD, FLOOD_DOCUMENTS)).caveat is None


@pytest.mark.parametrize("corpus", ["roc-stories.tsv", "nips-abstracts.lower", "duc2003.jsonl"])
def test_a_real_text_under_another_id_gets_the_model_and_probe_that_left_it_out(corpus, monkeypatch):
    asked, read_probe = set(), phrases.read_probe
    monkeypatch.setattr(phrases, "read_probe", lambda name, fold: asked.add(fold) or read_probe(name, fold))
    weights = shipped_weights("learned")
    without_record = refitted("learned").model_copy(update={"seen": None})
    for each in list(read_sets([real_data(f"corpora/{corpus}")]))[-8:]:
        for disguise in DISGUISES.values():
            assert fold_picked(weights, disguise(each.summaries[0].texts)) == fold_of(each.id)
        asked.clear()
        other = renamed(replace(each, summaries=each.summaries[:1]), "other")
        for used in (weights, refitted("learned"), without_record):
            orders(Orderer("learned", weights=used), [other])
        train("learned", [other], folds=False)
        assert asked == {fold_of(each.id)}
