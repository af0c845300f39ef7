"""Best–worst scaling, from its groups to its report."""

from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

import choix
import krippendorff
import numpy as np
import pytest
from django.core.management import CommandError

from grading.design.workload import workload_of
from grading.kinds import JUDGING_KINDS
from grading.kinds.base import Screen, TableCell
from grading.kinds.best_worst import ENDS, groups_of
from grading.models import Study, Task
from grading.questions.ready import COMPARISON
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from ordering.corpus import InputError
from tests.factories import make_participant, make_study
from tests.grading.report.made_up import as_json
from tests.grading.work.acting import exported
from tests.laws.generated import Desk, numbers_in

KIND = JUDGING_KINDS["best-worst"]


@pytest.mark.parametrize("texts", range(6, 31))
def test_groups_show_texts_positions_and_pairs_as_evenly_as_can_be(texts):
    groups = groups_of(texts, rank=3)
    assert len({frozenset(group) for group in groups}) == KIND.screen_count(texts, 1)
    assert all(sorted(position) == list(range(texts)) for position in zip(*groups, strict=True))
    met = Counter(pair for group in groups for pair in combinations(sorted(group), 2))
    meetings = [met[pair] for pair in combinations(range(texts), 2)]
    assert max(meetings) - min(meetings) <= 1


def judged(collection, systems, judges=3, **design):
    design = {"task": "best-worst", "annotators_per_summary": 0, "judges_per_summary": judges, **design}
    study = make_study(collection, systems=systems, questions=[COMPARISON.as_json()], seed=1, **design)
    for _ in range(judges):
        simulate(make_participant(study), noise=0.4)
    return study


@pytest.mark.parametrize("systems", ["ab", "abcd", "abcdefg"])
def test_the_figures_are_those_of_a_plain_computation_from_the_raw_table(collection, systems):
    study = judged(collection, systems, sets=6)
    screens = defaultdict(list)
    for row in exported(study, "best_worst"):
        screens[row["screen.id"]].append(row)
    marks, duels, units = defaultdict(lambda: defaultdict(list)), [], defaultdict(dict)
    for rows in (rows for rows in screens.values() if all(row["system"] for row in rows)):
        for row in rows:
            marks[row["system"]][row["set"]].append(row["overall"])
            units[row["item"], frozenset(each["item"] for each in rows)][row["judge"]] = row["overall"]
        for one, other in combinations(rows, 2):
            pair = systems.index(one["system"]), systems.index(other["system"])
            lead = one["overall"] - other["overall"]
            duels += [pair] * (1 + np.sign(lead)) + [pair[::-1]] * (1 - np.sign(lead))
    strengths = choix.ilsr_pairwise(len(systems), duels)

    report = as_json(study_data(study))
    for row in report["tables"]["means"]:
        shares = [(own.count(1) - own.count(-1)) / len(own) for own in marks[row["system"]].values()]
        assert row["overall"]["value"] == pytest.approx(fmean(shares))
        assert row["strength"]["value"] == pytest.approx(strengths[systems.index(row["system"])], abs=1e-5)
    by_judge = np.transpose([[own[judge] for judge in sorted(own)] for own in units.values()])
    alpha = krippendorff.alpha(by_judge, level_of_measurement="ordinal", value_domain=[-1, 0, 1])
    assert report["agreement"]["overall"]["krippendorff_alpha_ordinal"]["value"] == pytest.approx(alpha)
    assert [row["control"] for row in report["tables"]["controls"]] == ["Human control", "Random control"]
    assert "less the share in which it was picked as worst" in report["methods"]

    work = workload_of(study)
    assert work.judgements + work.checks == Task.objects.count()
    assert work.checks == 6 * 3
    assert work.detectable.endswith("in best–worst score")


def test_a_blocks_judges_get_the_same_group_with_each_text_in_each_position(collection):
    judged(collection, "abcd", judges=4, sets=1, controls=False)
    shown = [task.compared for task in Task.objects.all()]
    assert [len(set(position)) for position in zip(*shown, strict=True)] == [4] * 4


@pytest.mark.parametrize(("best", "worst"), [(1, 1), (0, None), (0, 3), (-1, 0), (True, 2), ("0", 1)])
def test_two_different_texts_of_the_screen_must_be_picked(best, worst):
    sent = {"picks": {"overall.best": best, "overall.worst": worst}}
    with pytest.raises(InputError, match="needs a best text"):
        KIND.read(Screen(KIND.name, compared=[7, 8, 9]), sent, [COMPARISON])


def test_a_table_that_lost_a_screens_best_text_is_refused():
    cells = [TableCell(0, item, 0, {"q": mark}, False, "", "row 2") for item, mark in enumerate([0, -1])]
    with pytest.raises(InputError, match="row 2: a screen needs 1 for one text"):
        KIND.judgements(cells)


def test_a_table_from_elsewhere_gives_the_same_report(collection, tmp_path):
    """No two of these systems share a text, which such a table could not say."""
    study, desk = judged(collection, "uvwxyz", sets=6, controls=False), Desk(tmp_path)
    rows = defaultdict(dict)
    for each in exported(study, "best_worst"):
        row = rows[each["screen.id"]]
        row |= {
            "set": each["set"],
            "judge": each["judge"],
            "best": row.get("best"),
            "worst": row.get("worst"),
        }
        row[f"system{len(row) - 3}"] = each["system"]
        row |= {end: each["system"] for end, mark in ENDS.items() if mark == each["overall"]}
    original, path = desk.report(study), desk.table(list(rows.values()))
    desk.bring(collection.id, "grades", path, "--name", "Again")
    mapping = ["--map=system=system1,system2,system3,system4", "--map=best=best", "--map=worst=worst"]
    for again in (desk.agreement(path), desk.agreement(path, *mapping), desk.report(Study.objects.last())):
        for table in ("means", "comparisons", "agreement"):
            assert numbers_in(again["tables"][table]) == pytest.approx(numbers_in(original["tables"][table]))
    with pytest.raises(CommandError, match="line 2: a row names each of its systems once"):
        desk.agreement(desk.table([row | {"best": row["worst"]} for row in rows.values()]))
