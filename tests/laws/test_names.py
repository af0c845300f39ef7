"""Renaming keys, labels, systems, sets or judges changes no number."""

from dataclasses import replace

import pytest

from tests.laws.generated import ANSWERS, World, numbers_in

TABLES = ["means", "comparisons", "other_comparisons", "agreement", "distribution", "tracking_automatic"]
TABLES += ["error_categories", "error_counts", "agreement_on_words", "shares_of_one", "agreement_on_several"]


def figures(report, world):
    """Systems whose means are equal are listed by name, so rows are compared in any order."""
    tables = [sorted(map(numbers_in, report["tables"].get(table, []))) for table in TABLES]
    means = {world.systems.index(row["system"]): numbers_in(row) for row in report["tables"]["means"]}
    return numbers_in([report["counts"], report["agreement"], tables, sorted(means.items())])


@pytest.mark.parametrize(
    ("task", "seed"), [("grade", 4), ("grade", 5), ("grade", 6), *((task, 3) for task in ANSWERS)]
)
def test_in_a_study(desk, task, seed):
    world = replace(World.drawn(seed), settings={"controls": False})
    plain, renamed = (figures(desk.report(desk.study(each, task)), each) for each in (world, world.renamed()))
    assert renamed == pytest.approx(plain)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("ranks", [[], ["--ranks"]], ids=["grades", "ranks"])
def test_in_a_table(desk, seed, ranks):
    def figures_of(world):
        options = [*world.grade_options(), *ranks, f"--model-judge={world.judges[-1]}"]
        return figures(desk.agreement(desk.table(world.grades()), *options), world)

    assert figures_of(World.drawn(seed).renamed()) == pytest.approx(figures_of(World.drawn(seed)))


@pytest.mark.parametrize("labels", [("None", "NA", "null"), ("-", "--", "?"), ("grade", "order", "q1")])
def test_in_the_words_that_stand_for_grades(desk, labels):
    world = World.drawn(3)
    rows = [
        {"set": row["set"], "system": row["system"], "judge": row["judge"], "first": row["first"]}
        for row in world.grades()
    ]
    words = desk.table([row | {"first": labels[row["first"] - 1]} for row in rows])
    worded = desk.agreement(words, "--question=first", f"--map=levels={','.join(labels)}")
    assert figures(worded, world) == figures(desk.agreement(desk.table(rows), "--scale=1-3"), world)
