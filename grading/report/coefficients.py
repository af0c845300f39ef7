"""Work out every coefficient of agreement for one question."""

import numpy as np

from grading.measures.answers import bands_of
from grading.measures.measure import Measure, Units
from grading.stats import agreement
from grading.stats.correlation import intraclass_by_set
from ordering.intervals import Estimate

ORDINAL, INTERVAL = "krippendorff_alpha_ordinal", "krippendorff_alpha_interval"
RAW, AC2 = "pairwise_percent_agreement", "gwet_ac2"
BY_LEVEL = ("krippendorff_alpha_nominal", RAW, "gwet_ac1", AC2, "fleiss_kappa", "fleiss_kappa_generalised")
NO_JUDGES = Estimate(undefined="the table names no judges")
NO_LEVELS = Estimate(undefined="it needs a scale with levels")

Coefficients = dict[str, Estimate]


def headline_alpha(measure: Measure) -> str:
    return f"krippendorff_alpha_{measure.measurement}"


def alpha_name(measure: Measure) -> str:
    return f"{measure.measurement} α"


def alpha_of(measure: Measure, *, controls: bool = False) -> Estimate:
    if not measure.question.has_number:
        return Estimate(undefined="its answers have no order")
    return _beyond_chance(measure.units(controls=controls))[headline_alpha(measure)]


def coefficients_of(measure: Measure) -> Coefficients:
    """Work out every coefficient over the items under test."""
    units = measure.units()
    found = _beyond_chance(units)
    if raw_units := measure.raw_units():
        found[RAW] = _beyond_chance(raw_units)[RAW]
    if measure.marks_each_text:
        ratings = units.ratings
        found |= intraclass_by_set(ratings.items, ratings.judges, ratings.values, units.sets)
    found |= _cohen(units)
    unknown = {name: NO_JUDGES for name in found if name.startswith(("icc_2", "icc_3", "cohen"))}
    return found if measure.data.names_judges else found | unknown


def _beyond_chance(units: Units) -> Coefficients:
    ratings, values = units.ratings, list(units.scale.categories)
    if not values:
        alphas = agreement.alphas_by_set(ratings.items, ratings.values, units.sets)
        return alphas | dict.fromkeys(BY_LEVEL, NO_LEVELS)
    levels = bands_of(ratings.values, units.scale)
    counts = agreement.level_counts(
        ratings.items, levels, item_count=len(units.sets), level_count=len(values)
    )
    return agreement.agreement_by_set(counts, units.sets, values)


def _cohen(units: Units) -> Coefficients:
    ratings, judges = units.ratings, np.flatnonzero(np.bincount(units.ratings.judges))
    values = list(units.scale.categories)
    if len(judges) != 2 or not values:
        too_many = Estimate(undefined="it needs just two judges: see judge_pairs")
        return dict.fromkeys(agreement.COHEN_WEIGHTINGS, too_many if values else NO_LEVELS)
    first, second = (ratings.where(ratings.judges == judge) for judge in judges)
    items, mine, theirs = np.intersect1d(first.items, second.items, return_indices=True)
    levels = bands_of(first.values[mine], units.scale), bands_of(second.values[theirs], units.scale)
    return agreement.cohen_by_set(*levels, units.sets[items], level_count=len(values), values=values)
