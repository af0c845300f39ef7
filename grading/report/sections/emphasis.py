"""Choose which figures of a report's main tables a paper sets in bold, and which it marks."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grading.measures.measure import Measure
from grading.report.ranking import Ranking
from grading.report.sections.systems import question_column
from grading.report.sections.verdict import these_judges
from grading.stats.comparisons import Panel
from grading.stats.strengths import groups_in
from ordering.emphasis import Contest, best_in, emphasised, outcomes_of
from ordering.metrics import METRICS, Floats
from ordering.output.tables import Emphasis, Table
from ordering.significance import Lead

NEVER_MET = "No figure is bold, since the systems fall into groups that were never compared."


def emphasised_means(table: Table, measures: list[Measure], rankings: list[Ranking]) -> Table:
    primary, systems = measures[0], list(rankings[0].means)
    if len(systems) > 1 and not _all_met(rankings[0]):
        return replace(table, emphasis=Emphasis(legend=NEVER_MET))
    contests = [
        contest
        for measure, ranking in zip(measures, rankings, strict=True)
        if _all_met(ranking)
        for contest in _contests(table, measure, ranking, is_primary=measure is primary)
    ]
    test = f"t test on {primary.compared_by}"
    if any(len(ranking.tested) > 1 for ranking in rankings):
        test += f", with Holm's correction over all pairs{' within each question' * (len(measures) > 1)}"
    test += f", for {these_judges(primary)}" * (primary.panel == Panel.FIXED)
    among = ", controls aside" * (len(table.rows) > len(systems))
    return emphasised(table, systems, contests, test, among)


def _all_met(ranking: Ranking) -> bool:
    """Tell whether every two systems were compared, at least through common rivals."""
    places = {name: place for place, name in enumerate(ranking.means)}
    if not ranking.pairs:
        return False
    met = np.zeros((len(places), len(places)))
    for pair in ranking.pairs:
        met[places[pair.first], places[pair.second]] = 1
    return len(groups_in(met, "weak")[0]) == len(places)


def _contests(table: Table, measure: Measure, ranking: Ranking, *, is_primary: bool) -> list[Contest]:
    outcomes = {(pair.first, pair.second): pair.differs for pair in ranking.tested}
    mean = Contest(question_column(measure).key, ranking.means, outcomes, measure.direction)
    # A mean that hangs on the rivals is no ground for bold, unless the strengths bear it out.
    is_fair = not ranking.by_strength or next(iter(ranking.means)) in best_in(table, mean)
    contests = [mean] if is_fair else []
    beside = {"strength": {} if is_fair else outcomes, "acceptable_or_better": {}} if is_primary else {}
    keys = {column.key for column in table.columns}
    return contests + [Contest(key, ranking.means, own) for key, own in beside.items() if key in keys]


def emphasised_scores(
    table: Table, scores: Mapping[str, Floats], leads: Mapping[tuple[str, str], Lead]
) -> Table:
    """Emphasise scores against references. A system that left out summaries cannot be the best."""
    has_score = {name: ~np.isnan(own[:, 0]) for name, own in scores.items()}
    scored = np.any([*has_score.values()], axis=0)
    rivals = [name for name, own in has_score.items() if (own == scored).all()]
    contests = [Contest(key, rivals, outcomes_of(leads) if key == "tau" else {}) for key in METRICS]
    among = ", among the systems" + " that ordered every summary" * (len(rivals) < len(scores))
    return emphasised(table, scores, contests, "sign-flip test by set, with Holm's correction", among)
