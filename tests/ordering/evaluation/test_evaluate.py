import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy import stats

from ordering.corpus import DocumentSet, InputError, Ordering
from ordering.evaluation import evaluate
from ordering.methods import Orderer
from tests.ordering.methods.news import FLOOD, flood_sets, other_floods, summary


def counting(sizes):
    """Bare texts whose right order is the alphabetical one."""
    return [
        DocumentSet(str(number), (), (summary([f"Step {step:02} of {number}." for step in range(size)]),))
        for number, size in enumerate(sizes)
    ]


def values(evaluation, system):
    return {name: each.value for name, each in evaluation.systems[system].estimates.items()}


def test_the_literatures_measures_are_those_of_its_code():
    """The figures come from the arithmetic of `Stats` in topological_sort.py: that of Prabhumoye et
    al. 2020, as Ghosal et al. 2021 extend it (github.com/declare-lab/sentence-ordering, commit 149fa86)."""
    orders = [(0, 1, 2), (1, 0), (0, 2, 3, 1, 4), (6, 0, 1, 2, 4, 3, 5), (0, 1, 3, 2, 9, 5, 4, 7, 6, 8)]
    given = [Ordering(str(number), "A", "mine", order) for number, order in enumerate(orders)]
    found = values(evaluate(counting(map(len, orders)), orderings=given), "mine")
    published = {
        "exact": 0.2,
        "first": 0.6,
        "last": 0.4,
        "accuracy": 0.37037,
        "rouge_s": 0.775,
        "lcs_pooled": 0.703704,
        "tau": 0.315556,
    }
    assert {name: found[name] for name in published} == pytest.approx(published, abs=1e-6)
    assert found["position"] == pytest.approx(np.mean([1, 0, 2 / 5, 1 / 7, 4 / 10]))


@pytest.mark.parametrize("size", [2, 5])
def test_a_function_that_does_nothing_scores_as_chance_does(size):
    tau = evaluate(counting([size] * 400), [list]).systems["list"].estimates["tau"]
    assert tau.low < 0 < tau.high < 0.2


def test_a_function_may_return_sentences_or_indices_and_may_ask_for_the_documents():
    def in_place(sentences):
        sentences.sort(key=FLOOD.index)
        return sentences

    def by_source(sentences, documents):
        text = " ".join(document.text for document in documents)
        return np.argsort([text.index(sentence) for sentence in sentences])

    systems = evaluate(flood_sets(2), [in_place, by_source]).systems
    assert [scores.estimates["exact"].value for scores in systems.values()] == [1, 1]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda sentences: sentences[1:], "is missing"),
        (lambda sentences: sentences.sort(), "not NoneType"),
        (" ".join, "not str"),
        (lambda sentences: [1, 2, 3], "1-based"),
    ],
)
def test_a_wrong_answer_names_its_text_or_counts_as_missing(function, message):
    with pytest.raises(InputError, match=f"mine, on summary A of set 0: .*{message}"):
        evaluate(counting([3]), {"mine": function})
    assert evaluate(counting([3]), {"mine": function}, record_failures=True).systems["mine"].coverage == 0


def test_systems_that_would_share_a_name_keep_their_own_scores():
    found = evaluate(counting([4]), [sorted, partial(sorted, reverse=True), "ro", Orderer("ro", seed=1)])
    assert list(found.systems) == ["sorted", "sorted (2)", "ro", "ro (2)"]
    assert (values(found, "sorted")["tau"], values(found, "sorted (2)")["tau"]) == (1, -1)


def test_ones_own_system_is_tested_against_each_other_with_holms_correction():
    def sometimes(sentences):
        return sorted(sentences) if len(sentences) == 3 else sentences

    found = evaluate(counting([3, 4, 5, 6, 7, 8] * 10), ["ro", Orderer("ro", seed=1), sometimes])
    rows = [row for row in found.differences if row["measure"] == "tau"]
    assert [(row["system"], row["against"]) for row in rows] == [("sometimes", "ro"), ("sometimes", "ro (2)")]
    taus = {
        name: np.array([row["tau"] for row in found.texts if row["system"] == name]) for name in found.systems
    }
    leads = [taus["sometimes"] - taus[row["against"]] for row in rows]
    assert [row["difference"] for row in rows] == pytest.approx(np.mean(leads, axis=1))
    least = min(stats.ttest_1samp(lead[abs(lead) > 1e-9], 0).pvalue for lead in leads)
    assert min(row["p"] for row in rows) == pytest.approx(2 * least, rel=1e-6)
    pooled = next(row for row in found.differences if row["measure"] == "accuracy")
    assert pooled["difference"] == pytest.approx(
        values(found, "sometimes")["accuracy"] - values(found, "ro")["accuracy"]
    )


def test_each_corpus_has_its_rows_and_the_whole_keeps_its_keys():
    corpora = {"short": counting([3] * 4), "long": counting([9] * 2)}
    found = evaluate(corpora, ["ro"])
    assert [(row["corpus"], row["texts"]) for row in found] == [("short", 4), ("long", 2)]
    content = json.loads(found.json())
    assert (content["sets"], content["summaries"]) == (6, 6)
    assert (
        content["corpora"]["long"]["systems"]
        == json.loads(evaluate(corpora["long"], ["ro"]).json())["systems"]
    )


def test_the_signature_changes_with_whatever_can_change_a_score():
    sets = flood_sets(2)
    signature = evaluate(sets, ["mo"]).signature
    assert evaluate(sets[::-1], ["mo"]).signature == signature
    others = [
        evaluate(sets[:1], ["mo"]),
        evaluate(flood_sets(2, FLOOD[::-1]), ["mo"]),
        evaluate([replace(each, documents=each.documents[1:]) for each in sets], ["mo"]),
        evaluate(sets, ["mo"], seed=1),
        evaluate(sets, ["mo"], language="de"),
        evaluate(sets, [Orderer("mo", {"theme_similarity": 0.5})]),
    ]
    assert len({signature, *(each.signature for each in others)}) == 7


def test_a_split_fits_on_the_training_texts_and_never_on_those_of_the_test():
    near_copy = summary([text.upper() for text in FLOOD[1:]] + ["It rained."])
    training = [*other_floods(1, FLOOD[::-1]), replace(flood_sets(1)[0], summaries=(near_copy,))]
    found = evaluate(flood_sets(1), ["svm", "co"], train=training)
    assert (values(found, "svm")["tau"], values(found, "co")["tau"]) == (-1, 1)
    assert found.notes == [
        "The weights of svm were fitted on 1 other summary.",
        "Left out of training, since the test has most or all of the same sentences: 1 summary.",
    ]
    with pytest.raises(InputError, match="nothing to train on"):
        evaluate(flood_sets(1), ["svm"], train=flood_sets(3))


def test_a_share_is_drawn_from_the_sets_or_from_the_summaries_of_a_single_set():
    assert evaluate(counting([3] * 10), ["ro", "agl"], test_share=0.3).summaries == 3
    summaries = tuple(summary(FLOOD[start : start + 2], str(start)) for start in range(4))
    found = evaluate([replace(flood_sets(1)[0], summaries=summaries)], ["svm"], test_share=0.5)
    assert (found.sets, found.summaries) == (1, 2)
    assert found.notes == [
        "The weights of svm were fitted on 2 other summaries.",
        "For 2 summaries, svm was fitted on other summaries of most or all of the same documents.",
    ]


def test_a_split_says_what_each_system_was_fitted_on_and_what_it_kept():
    training = other_floods(2) + counting([3] * 4)
    of_svm, of_learned, kept = evaluate(flood_sets(1), ["svm", "learned"], train=training).notes
    assert of_svm == "The weights of svm were fitted on 2 other summaries."
    assert of_learned == "The weights of learned were fitted on 6 other summaries."
    assert kept.startswith("It keeps its shipped probe of phrases. Probes were fitted on DUC")
    assert len(evaluate(flood_sets(1), ["learned"], train=training, language="de").notes) == 1


def test_a_share_is_drawn_whatever_the_names_and_keeps_copies_together():
    sets = counting(range(3, 13))
    copies = [replace(each, id=f"copy {each.id}") for each in sets[::-1]]
    first, second, both = (evaluate(each, ["ro"], test_share=0.3) for each in (sets, copies, sets + copies))
    sizes = sorted(first.trial.sizes)
    assert (sorted(second.trial.sizes), sorted(both.trial.sizes), both.notes) == (
        sizes,
        sorted(sizes * 2),
        [],
    )
