from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import ttest_1samp
from statsmodels.stats.multitest import multipletests

from grading.measures.data import Scorer
from grading.report.ranking import measures_of
from grading.report.sections.stand_in import StandIn, stand_in_findings, stand_ins
from grading.stats.alternative import Contests, advantage_probability, people_beaten
from grading.terms import Judgement, ParticipantKind
from tests.factories import question
from tests.grading.report.made_up import as_json, made_up
from tests.laws.generated import Desk
from tests.needs import real_data

REFERENCE = {
    "gpt-4o": (0.535, 0.532, 0.752, 0.48),
    "gpt-4o-mini": (0.472, 0.464, 0.748, 0.54),
    "llama-31": (0.406, 0.426, 0.702, 0.58),
    "gemini_flash": (0.429, 0.481, 0.638, 0.46),
    "gemini_pro": (0.449, 0.473, 0.665, 0.44),
    "mistral-v03": (0.192, 0.068, 0.576, 0.62),
}


def with_a_model(data, answer=lambda each: [each]):
    """The last judge becomes a model, and `answer` gives what it says in place of each of their answers."""
    last = len(data.people) - 1
    people = [*data.people[:-1], replace(data.people[-1], kind=ParticipantKind.MODEL)]
    judgements = [new for each in data.judgements for new in (answer(each) if each.judge == last else [each])]
    return replace(data, people=people, judgements=judgements)


@pytest.mark.parametrize("are_choices", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_it_matches_the_test_done_item_by_item(seed, are_choices):
    rng = np.random.default_rng(seed)
    truth = rng.normal(3, 1, 80)
    table = np.where(rng.random((5, 80)) < 0.3, np.nan, rng.normal(truth, 0.7, (5, 80)).round())
    model = np.where(rng.random(80) < 0.1, np.nan, rng.normal(truth, 0.5 + seed / 10).round())

    def score(answer, others):
        return (
            (others == answer).mean() if are_choices else round(-np.sqrt(((others - answer) ** 2).mean()), 9)
        )

    advantages, p_values = [], []
    for person, own in enumerate(table):
        rest = np.delete(table, person, axis=0).T
        scores = np.array(
            [
                [score(each, others[others == others]) for each in (answer, rival)]
                for answer, rival, others in zip(own, model, rest, strict=True)
                if answer == answer and rival == rival and (others == others).any()
            ]
        )
        wins, rivals_wins = scores[:, 0] >= scores[:, 1], scores[:, 1] >= scores[:, 0]
        advantages.append(rivals_wins.mean())
        p_values.append(ttest_1samp(1.0 * wins - rivals_wins, 0.2, alternative="less").pvalue)
    people, units = np.nonzero(table == table)
    by_person = Contests.of(units, people, table[people, units], model, are_choices=are_choices).by_person()
    assert advantage_probability(by_person) == pytest.approx(np.mean(advantages))
    assert people_beaten(by_person, 0.2) == multipletests(p_values, method="fdr_by")[0].sum()


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_a_model_like_the_people_can_stand_in_and_a_contrary_one_cannot(task):
    def contrary(each):
        value = each.values["grade"]
        return [
            each._replace(values={"grade": 5 - value})
            if task == "grade"
            else each._replace(items=each.items[::-1])
        ]

    data = made_up(task, sets=150, judges=5)
    like, unlike = (as_json(with_a_model(data, *answer)) for answer in ([], [contrary]))
    assert like["tables"]["stand_in"][0]["answer"].startswith("It can stand in")
    assert unlike["tables"]["stand_in"][0]["answer"].startswith("It has not been shown")
    assert (" passed (adv" in like["methods"], "did not pass" in unlike["methods"]) == (True, True)
    assert any(each["claim"].startswith("No model has been shown") for each in unlike["findings"])


def test_every_model_that_could_not_be_tested_is_named():
    data = with_a_model(made_up("pair", sets=3))
    people = [replace(data.people[0], kind=ParticipantKind.MODEL), *data.people[1:]]
    report = as_json(replace(data, people=people))
    assert "P0 (model) and P5 (model) were not tested" in str(report["findings"])
    assert "30 pairs" in str(report["findings"])
    assert [row["people"] for row in report["tables"]["stand_in"]] == [None, None]


def test_too_few_people_get_no_answer_but_still_the_mean_difference():
    data = made_up(judges=3, noise=0, sets=40)
    harsher = with_a_model(data, lambda each: [each._replace(values={"grade": each.values["grade"] - 1})])
    [row] = as_json(harsher)["tables"]["stand_in"]
    assert (row["advantage_probability"], row["mean_difference"]["value"]) == (None, -1)
    assert row["answer"].startswith(
        "It was not tested, because the test needs 3 people who each judged 30 texts"
    )


def test_a_model_that_always_picks_the_first_text_changes_with_the_sides():
    def first_either_way(each):
        return [each._replace(items=items, values={"grade": -1}) for items in (each.items, each.items[::-1])]

    def steady(each):
        return [each, each._replace(items=each.items[::-1], values={"grade": -each.values["grade"]})]

    rows = [
        as_json(with_a_model(made_up("pair"), each))["tables"]["stand_in"][0]
        for each in (first_either_way, steady)
    ]
    assert [row["side_changes"]["value"] for row in rows] == [1, 0]


def test_options_are_tested_by_agreement():
    data = made_up(sets=100, judges=5)
    judgements = [
        Judgement(each.judge, each.items, {"kind": "abcde"[each.values["grade"]]}) for each in data.judgements
    ]
    data = replace(
        data, questions={"kind": question("kind", "Kind", "?", options=[*"abcde"])}, judgements=judgements
    )
    [row] = as_json(with_a_model(data))["tables"]["stand_in"]
    assert (row["people"], row["mean_difference"], row["advantage_probability"] > 0.7) == (4, None, True)


@pytest.mark.parametrize(("factor", "is_tested"), [(1, True), (25, False)])
def test_a_model_that_was_imported_apart_is_tested_only_on_the_peoples_scale(factor, is_tested):
    scores = factor * np.repeat([[4.0], [3], [2]], 12, axis=1)
    [row] = as_json(made_up(scorers=[Scorer("llm", scores, question="grade"), Scorer("bleu", scores)]))[
        "tables"
    ]["stand_in"]
    assert (row["model"], row["advantage_probability"] is not None) == ("llm", is_tested)


def test_summeval_gives_the_reference_figures(tmp_path):
    options = [f"--question={key}" for key in ("coherence", "consistency", "fluency", "relevance")]
    options += [f"--model-judge={name}" for name in REFERENCE]
    path = real_data("ratings/summeval-people-and-models.csv")
    tables = Desk(tmp_path).agreement(path, *options, "--scale=1-5")["tables"]
    tracking = {
        (row.get("question"), row["metric"]): row["by_ordering"]["value"]
        for name in ("tracking_automatic", "tracking_other_questions")
        for row in tables[name]
    }
    tested = {(row["question"], row["model"]): row for row in tables["stand_in"]}
    for name, expected in REFERENCE.items():
        model = f"{name} (model)"
        pooled = tested["All its questions", model]
        found = (
            tracking[None, model],
            tracking["consistency", model],
            tested["coherence", model]["advantage_probability"],
        )
        assert found == pytest.approx(expected[:3], abs=0.00051)
        assert round(pooled["advantage_probability"], 2) == expected[3]
        assert pooled["answer"].startswith("It has not been shown")


def test_an_asked_model_cannot_pass_by_answering_only_one_way_round():
    def only_if_first(each):
        better_first = each.items if each.values["grade"] <= 0 else each.items[::-1]
        return [each._replace(items=better_first, values={"grade": -1})]

    data = with_a_model(made_up("pair", sets=40), only_if_first)
    record = SimpleNamespace(name=data.people[-1].name)
    assert stand_ins(measures_of(replace(data, asked_models=[record]))) == []
    assert stand_ins(measures_of(data))[0].people == 5


def test_the_evidence_is_about_the_model_and_the_margin_of_the_claim():
    [primary] = measures_of(made_up())

    def tested(name, outcomes):
        contests = Contests(np.repeat(range(3), len(outcomes)), np.tile(outcomes, 3))
        return StandIn(name, primary.question.label, contests, is_crowd=False)

    found = [tested("often tied", [0] * 24 + [1] * 6), tested("often nearer", [-1] * 21 + [1] * 9)]
    [finding] = stand_in_findings(found, primary)
    assert finding.claim == "often nearer can stand in for a judge on “Overall grade”."
    assert "often nearer is at least as near" in finding.detail
    assert "3 of 3 people with a margin of 0.1." in finding.detail


def test_judges_are_not_said_to_have_seen_empty_outputs_while_only_a_model_has():
    data = made_up(judges=2)
    data.items[0].is_empty = True
    both = with_a_model(data)
    alone = replace(both, judgements=[each for each in both.judgements if each.judge == 1])
    assert "Judges were told to judge each as badly" in as_json(both)["warnings"][0]
    assert as_json(alone)["warnings"] == ["Some texts were empty: 1 of 12 from good."]
