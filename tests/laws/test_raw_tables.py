"""Whoever follows the raw tables' descriptions, with pandas alone, gets the report's main figures."""

import zipfile

import krippendorff
import pandas as pd
import pytest

from tests.laws.generated import ANSWERS, World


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
