import json
import pickle
import re
from dataclasses import replace

import pytest

from ordering.corpus import InputError
from ordering.methods import METHODS, Orderer, Weights, train
from ordering.methods.folds import shipped_weights
from ordering.methods.hashing import FOLDS, fold_of
from ordering.methods.learned import cues
from ordering.methods.probes import SHIPPED
from ordering.methods.training import reference_orders
from ordering.text.analysis import SetAnalysis
from ordering.text.fingerprints import of_sentences
from tests.ordering.methods.fingerprints import FINGERPRINTS, fingerprint
from tests.ordering.methods.news import FLOOD, other_floods

FITTED = [name for name, method in METHODS.items() if method.fitted]


def order_with(weights, document_set):
    orderer = Orderer(weights.method, weights=weights)
    return orderer.order(SetAnalysis(document_set), document_set.summaries[0]).order


def fold_without(weights, document_set):
    return dict(weights.seen)[of_sentences(document_set.summaries[0].texts)]


def test_a_released_fold_is_a_stable_hash_of_the_case_folded_id():
    assert [fold_of(f"s{number}") for number in range(8)] == [0, 1, 1, 0, 4, 4, 2, 1]
    assert all(fold_of(f"S{number}") == fold_of(f"s{number}") for number in range(20))


@pytest.mark.parametrize("method", FITTED)
def test_a_sets_references_change_every_model_but_its_own(method):
    sets = other_floods(9)
    changed = [*other_floods(1, FLOOD[::-1]), *sets[1:]]
    before, after = train(method, sets), train(method, changed)
    assert [k for k in range(FOLDS) if before.folds[k] == after.folds[k]] == [fold_without(after, sets[0])]
    assert before.folds[0].keys() == shipped_weights(method).folds[0].keys()
    assert Weights.model_validate_json(after.model_dump_json()) == after


@pytest.mark.parametrize("method", FITTED)
def test_the_shipped_weights_were_fitted_by_todays_code(method):
    """If this fails, features or fitting have changed: run `benchmarks.refit`, and see to `version`."""
    assert shipped_weights(method).version == METHODS[method].version
    tolerance = 0.05 if method == "neural" else 0.002  # the encoder's rounding differs among processors
    assert fingerprint(method) == pytest.approx(json.loads(FINGERPRINTS.read_text())[method], abs=tolerance)


def test_the_fingerprint_shows_a_change_to_one_feature(monkeypatch):
    monkeypatch.setitem(cues.CUES, "pronoun", re.compile(r"\bit\b"))
    assert fingerprint("learned") != pytest.approx(json.loads(FINGERPRINTS.read_text())["learned"], abs=0.002)


def test_all_that_is_shipped_takes_under_two_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 2**21


@pytest.mark.parametrize("method", ["agl", "learned"])
def test_the_examples_of_a_long_reference_are_small(method):
    [long] = other_floods(1, [f"{FLOOD[number % 6]} Report {number}." for number in range(200)])
    [(summary, order)] = reference_orders(long)
    examples = METHODS[method].training.examples(summary, order, METHODS[method].parameters())
    assert len(pickle.dumps(examples)) < 8_000_000


def test_a_set_is_ordered_by_its_folds_model():
    forwards, backwards = train("svm", other_floods(9)), train("svm", other_floods(9, FLOOD[::-1]))
    chosen = fold_without(forwards, other_floods(1)[0])
    folds = [(backwards if k == chosen else forwards).folds[k] for k in range(FOLDS)]
    mixed = forwards.model_copy(update={"folds": folds})
    for each in other_floods(9):
        assert order_with(mixed, each)[0] == (5 if fold_without(mixed, each) == chosen else 0)


@pytest.mark.parametrize("method", ["svm", "learned"])
def test_annotators_references_replace_the_authors(method):
    sets, backwards = other_floods(9), [5, 4, 3, 2, 1, 0]
    references = {(each.id, "A"): [backwards, backwards, [4, 5, 3, 2, 1, 0]] for each in sets}
    weights = train(method, sets, references=references)
    assert (weights.sets, weights.references) == (9, 27)
    assert order_with(weights, sets[0]) == backwards


def test_learned_can_be_fitted_on_bare_sentences():
    sets = [replace(each, documents=()) for each in other_floods(9)]
    assert order_with(train("learned", sets), sets[0])[0] == 0
    with pytest.raises(InputError, match=r"0 usable.*in sets that have documents"):
        train("svm", sets)


def test_many_references_of_one_set_are_too_few():
    with pytest.raises(InputError, match=r"20 usable, from 1 set.*one would have 0"):
        train("svm", other_floods(1), references={("s0", "A"): [range(6)] * 20})


def test_mistakes_are_explained():
    with pytest.raises(InputError, match="does not list each of its 6 sentences once"):
        train("svm", other_floods(1), references={("s0", "A"): [[0, 1, 2, 3, 4, 4]]})
    with pytest.raises(InputError, match="co has nothing to fit"):
        train("co", other_floods(9))
    with pytest.raises(InputError, match="for svm, not for agl"):
        Orderer("agl", weights=shipped_weights("svm"))
    with pytest.raises(InputError, match="do not have the features of svm"):
        Orderer("svm", weights=shipped_weights("svm").model_copy(update={"folds": [{"bias": 1}] * FOLDS}))
