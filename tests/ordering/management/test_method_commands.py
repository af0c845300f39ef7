import json
from dataclasses import replace

import pytest
from django.core.management import CommandError

from ordering.methods import METHODS
from tests.ordering.methods.news import FLOOD, flood_sets, other_floods, summary


def lines(output):
    return [json.loads(line) for line in output.out.splitlines()]


def test_order_writes_an_ordering_for_each_method(seriatim, sets_file):
    path = sets_file(flood_sets(1, FLOOD[::-1]))
    assert lines(seriatim("order", path, "--method", "co, SVM")) == [
        {"set": "s0", "summary": "A", "system": system, "order": [5, 4, 3, 2, 1, 0], "shuffle": "none"}
        for system in ("co", "svm")
    ]
    assert [each["system"] for each in lines(seriatim("order", path, "--method", "all"))] == [
        name for name in METHODS if name != "neural"
    ]
    assert seriatim("order", path, "--text").out == "\n".join(["# s0 / A / learned", *FLOOD, "", ""])


def test_the_seed_and_parameters_reach_the_method(seriatim, sets_file):
    path = sets_file(flood_sets(3))
    assert seriatim("order", path, "--method=ro") != seriatim("order", path, "--method=ro", "--seed=-1")
    loose = seriatim("order", path, "--method=mo,co", "--parameter", "theme-similarity=0.01")
    assert loose == seriatim("order", path, "--method=mo,co", "--parameter", "mo.theme_similarity=0.01")
    assert loose != seriatim("order", path, "--method=mo,co")


def test_methods_that_need_sources_say_so(seriatim, sets_file):
    path = sets_file([replace(each, documents=()) for each in flood_sets(1)])
    output = seriatim("order", path, "--method", "co,learned")
    assert [each["order"] is None for each in lines(output)] == [True, False]
    assert "not ordered by co: only ro, learned and neural" in output.err
    with pytest.raises(CommandError, match="not ordered by co"):
        seriatim("order", path, "--method", "co")
    output = seriatim("evaluate", path, "--method", "co,learned")
    assert "No summary was ordered by co." in " ".join(output.out.split())
    assert "not ordered by co" in output.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "best"], "no method 'best'"),
        (["--method", ""], "no method ''"),
        (["--parameter", "continuity"], "takes NAME=VALUE"),
        (["--parameter", "mo.continuity=1"], "They have learned.continuity"),
        (["--parameter", "continuity=lots"], "learned.continuity: .*number"),
        (["--method", "svm", "--parameter", "c=1"], "acts only in `train`"),
        (["--weights", "absent.json"], "absent.json: No such file"),
        (["--weights", __file__], "it is not JSON"),
    ],
)
def test_mistakes_are_explained(seriatim, sets_file, arguments, message):
    with pytest.raises(CommandError, match=message):
        seriatim("order", sets_file(flood_sets(1)), *arguments)


def test_input_without_summaries_or_references_is_explained(seriatim, sets_file):
    (flood,) = flood_sets(1)
    with pytest.raises(CommandError, match="seriatim fuse"):
        seriatim("order", sets_file([replace(flood, summaries=())]))
    with pytest.raises(CommandError, match="nothing to score against"):
        seriatim(
            "evaluate", sets_file([replace(flood, summaries=(replace(summary(FLOOD), reference=False),))])
        )


def test_evaluate_scores_methods_and_their_classifiers(seriatim, sets_file):
    path = sets_file(flood_sets(4)[:3] + flood_sets(4, FLOOD[::-1])[3:])
    report = json.loads(seriatim("evaluate", path, "--method", "co,svm", "--json").out)
    co, svm = report["systems"].values()
    assert (report["sets"], report["summaries"], co["coverage"]) == (4, 4, 1)
    assert co["tau"]["low"] < co["tau"]["value"] == 0.5 < co["tau"]["high"]
    assert svm["pair_accuracy"]["value"] == 0.75
    assert "pair_accuracy" not in co


def test_evaluate_gives_the_coverage_of_outside_orderings(seriatim, sets_file, write):
    orders = {"s0": [0, 1, 2, 3, 4, 5], "s1": [1, 0, 2, 3, 4, 5], "s2": None, "s3": [0, 0]}
    rows = [json.dumps({"set": key, "summary": "A", "system": "co", "order": o}) for key, o in orders.items()]
    arguments = ["evaluate", sets_file(flood_sets(5)), "--orderings", write("mine.jsonl", rows), "--json"]
    with pytest.raises(CommandError, match="What was ordered"):
        seriatim(*arguments)
    arguments.append("--shuffle=none")
    with pytest.raises(CommandError, match="line 4"):
        seriatim(*arguments)
    systems = json.loads(seriatim(*arguments, "--record-failures", "--method=co").out)["systems"]
    mine = systems["co (given)"]
    assert (systems["co"]["coverage"], mine["coverage"]) == (1, 0.4)
    assert mine["tau"]["value"] == pytest.approx((1 + 13 / 15) / 2)
    assert mine["tau_with_failures"]["value"] == pytest.approx((1 + 13 / 15) / 5)


def test_orderings_of_shuffled_summaries_are_mapped_back(seriatim, sets_file, write):
    path = sets_file(flood_sets(2))
    shuffled = write("shuffled.jsonl", [seriatim("shuffle", path, "--seed=3").out])
    orderings = write("co.jsonl", [seriatim("order", shuffled, "--method=co").out])
    assert "| co     | 1.000" in seriatim("evaluate", path, "--orderings", orderings, "--shuffle=3").out


def test_trained_weights_are_used(seriatim, sets_file, write):
    backwards = other_floods(9, FLOOD[::-1])
    paths = [sets_file(backwards, name) for name in ("abstracts.jsonl", "extracts.jsonl")]
    output = seriatim("train", *paths, "--method", "svm", "--parameter", "c=1")
    assert "18 references from 9 sets" in output.err
    weights = write("weights.json", [output.out])
    assert lines(seriatim("order", paths[0], "--method=svm", "--weights", weights))[0]["order"] == [*range(6)]
    with pytest.raises(CommandError, match="weights for svm, which --method does not name"):
        seriatim("order", paths[0], "--weights", weights)
