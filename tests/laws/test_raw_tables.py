"""Whoever follows the raw tables' descriptions, with pandas alone, gets the report's main figures."""

import zipfile
from functools import partial
from itertools import count

import krippendorff
import pandas as pd
import pytest

from grading.asking.run import ask
from grading.work.model_desk import ModelDesk
from tests.laws.generated import ANSWERS, World
from tests.laws.test_models_as_judges import opinion


def grades(read, key):
    rows = read("grades").query("system != ''")
    return rows, rows.drop_duplicates(["item", "judge"]).rename(columns={"item": "unit"})


def ranks(read, key):
    def ranked_again(rows):
        by_screen = rows.groupby("screen.id")[key]
        return rows.assign(**{key: by_screen.rank()})[by_screen.transform("size") > 1]

    rows = read("ranks").query("system != ''")
    units = ranked_again(rows.drop_duplicates(["item", "screen.id"]))
    return ranked_again(rows), units.rename(columns={"item": "unit"})


def pairs(read, key):
    rows = read("pairs").query("first_systems != '' and second_systems != ''")
    first, second = rows.first_item.astype(str), rows.second_item.astype(str)
    swapped = rows.assign(unit=second + " " + first, **{key: -rows[key]})
    return read("duels"), pd.concat([rows.assign(unit=first + " " + second), swapped])


def best_worst(read, key):
    rows = read("best_worst").groupby("screen.id").filter(lambda screen: (screen.system != "").all())
    units = rows.drop_duplicates(["item", "screen.id"])
    others = units.groupby("screen.id").item.transform(lambda items: str(sorted(items)))
    return rows, units.assign(unit=units.item.astype(str) + others)


RECIPES = {"grade": grades, "rank": ranks, "pair": pairs, "best-worst": best_worst}


def mean(rows, key):
    return rows.groupby(["set", "summary"])[key].mean().mean()


def difference(rows, key, system, against):
    own, other = (rows[rows.system == name] for name in (system, against))
    if "against" in rows:
        return mean(own[own.against == against], key)
    on = ["set", "summary", *rows.columns.intersection(["screen.id"])]
    gaps = own.groupby(on)[key].mean() - other.groupby(on)[key].mean()
    return mean(gaps.dropna().reset_index(), key)


@pytest.mark.parametrize(("task", "seed"), [(task, seed) for task in ANSWERS for seed in (1, 3)])
def test_the_means_counts_differences_and_alpha(desk, task, seed):
    study = desk.study(World.drawn(seed), task)
    desk.run("study", "exclude", study.id, "P002")
    report, key = desk.report(study), "first"
    desk.run("report", study.id, "--output", path := desk.path(".zip"))

    def read(name):
        table = pd.read_csv(
            zipfile.ZipFile(path).extract(f"raw/{name}.csv", desk.folder), keep_default_na=False
        )
        return table[table.status == "counted"]

    rows, units = RECIPES[task](read, key)
    for row in report["tables"]["means"]:
        if len(own := rows[rows.system == row["system"]]) or "control" not in row["system"]:
            assert (row[key]["value"], row["grades"]) == (pytest.approx(mean(own, key)), len(own))
    for row in report["tables"]["comparisons"]:
        shown = row.get("difference") or row["win_rate"]
        assert shown["value"] == pytest.approx(difference(rows, key, row["system"], row["against"]))
    alpha = krippendorff.alpha(
        units.pivot(index="judge", columns="unit", values=key), level_of_measurement="ordinal"
    )
    assert report["agreement"][key]["krippendorff_alpha_ordinal"]["value"] == pytest.approx(alpha)


def test_a_models_advantage_probability_and_changes_of_side_on_pairs(desk):
    world = World(1, World.drawn(1).questions, sets=tuple("abcdefghijklmnop"))
    study, turns, key = desk.study(world, "pair"), count(), "first"
    study.refresh_from_db()

    def unsteady(screen):
        lapses = {0: "unreadable", 3: "A", 5: "neither"}
        lapse = lapses.get(next(turns) % 9)
        return opinion(world, screen) | ({key: lapse} if lapse else {})

    assert ask(partial(ModelDesk, study), unsteady, name="mine").failed
    desk.run("report", study.id, "--output", path := desk.path(".zip"))
    archive = zipfile.ZipFile(path)
    assert "Put the lower item first" in archive.read("README.txt").decode()
    rows = pd.read_csv(archive.extract("raw/pairs.csv", desk.folder), keep_default_na=False)
    rows = rows.query("first_systems != '' and second_systems != ''")
    sides = rows[["first_item", "second_item"]]
    rows = rows.assign(
        item=[*zip(sides.min(axis=1), sides.max(axis=1), strict=True)],
        choice=rows[key].where(rows.first_item < rows.second_item, -rows[key]),
    )

    def one_choice(choices):
        return choices.iloc[0] if choices.nunique() == 1 else 0

    both_ways = rows.query("judge == 'mine'").groupby("item").filter(lambda own: own.first_item.nunique() > 1)
    model = both_ways.groupby("item").choice.agg(one_choice).to_dict()
    people = rows.query("status == 'counted'").groupby(["item", "judge"]).choice.agg(one_choice).reset_index()
    contests = [
        (person, (others == model[item]).sum() >= (others == choice).sum())
        for item, own in people.groupby("item")
        for person, choice in zip(own.judge, own.choice, strict=True)
        if item in model and len(others := own.choice[own.judge != person])
    ]
    shares = pd.DataFrame(contests, columns=["person", "won"]).groupby("person").won.agg(["mean", "size"])
    changes = (both_ways.groupby("item").choice.nunique() > 1).mean()
    row = desk.report(study)["tables"]["stand_in"][0]
    assert row["advantage_probability"] == pytest.approx(shares["mean"][shares["size"] >= 30].mean())
    assert 0 < row["side_changes"]["value"] == pytest.approx(changes)
    assert desk.agreement(path)["tables"]["stand_in"][0] == row
