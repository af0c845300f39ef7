"""This section says whether the judges agreed."""

from collections import Counter

import numpy as np

from grading.measures.answers import bands_of, gaps_of
from grading.measures.measure import Measure
from grading.report.behind.traits import DISPUTED
from grading.report.coefficients import (
    AC2,
    INTERVAL,
    ORDINAL,
    RAW,
    Coefficients,
    alpha_name,
    alpha_of,
    headline_alpha,
)
from grading.report.overlap import agreement_basis, has_partial_agreement, is_mostly_alone
from grading.report.sections.systems import question_column
from grading.report.structure import Finding, Section
from ordering.output.numbers import printed, with_interval
from ordering.output.phrases import counted, listed, plural
from ordering.output.tables import Cell, Column, FigureLink, Table

# Krippendorff's own thresholds.
RELIABLE, TENTATIVE = 0.8, 0.667
MOST_DISPUTED = 10

FURTHER_COEFFICIENTS = {
    "krippendorff_alpha_nominal": ("Krippendorff's α, nominal", "Every disagreement weighs the same."),
    INTERVAL: ("Krippendorff's α, interval", "The distances between the values count."),
    "gwet_ac1": ("Gwet's AC1", "Exact agreement beyond chance; steady where one level dominates."),
    "fleiss_kappa_generalised": ("Fleiss' κ", "Exact agreement beyond chance, for any number of judges."),
    "icc_1_1": ("ICC(1,1)", "The reliability of one answer, whoever gives it."),
    "icc_1_k": ("ICC(1,k)", "The reliability of a text's mean."),
    "icc_2_1": ("ICC(2,1)", "One answer, where the same judges see all; leniency counts against it."),
    "icc_2_k": ("ICC(2,k)", "The same for the mean of those judges."),
    "icc_3_1": ("ICC(3,1)", "One answer, where the same judges see all; leniency is forgiven."),
    "icc_3_k": ("ICC(3,k)", "The same for the mean of those judges."),
}

Found = dict[str, Coefficients]


def agreement_section(measures: list[Measure], found: Found, *, has_tests: bool) -> Section:
    section, primary = Section("agreement", "Agreement between judges"), measures[0]
    if len(primary.marks.items):
        section.findings = [_finding(primary, found[primary.question.key], has_tests=has_tests)]
    if any(measure.units().shared for measure in measures):
        section.notes = [note for each in measures[1:] if (note := _paradox(each, found[each.question.key]))]
        section.tables = [_headline(measures, found)]
        if primary.marks_each_text:
            section.tables.append(_disputed(primary))
    return section


def _finding(measure: Measure, found: Coefficients, *, has_tests: bool) -> Finding:
    alpha, raw, answer = found[headline_alpha(measure)], found[RAW].value, measure.words.answer
    if alpha.value is None:
        return Finding("Agreement between judges is undefined.", f"The reason: {alpha.undefined}.")
    # Rounded to two decimals, a figure just below a threshold would seem to reach it.
    is_just_short = any(alpha.value < least <= round(alpha.value, 2) for least in (TENTATIVE, RELIABLE))
    short_of = "just under " * is_just_short
    figures = f"Krippendorff's {alpha_name(measure)} is {short_of}{with_interval(alpha)}"
    if raw is not None:
        figures += f", and two judges {measure.words.agree} {printed(raw, 'share')} of the time"
    if is_mostly_alone(measure):
        figures += f". That rests on {agreement_basis(measure)}"
    if alpha.value >= RELIABLE:
        claim, advice = (
            "The judges agree well.",
            f"From {RELIABLE} up, answers are usually taken as reliable.",
        )
    elif alpha.value >= TENTATIVE:
        claim = "The judges agree enough for tentative conclusions."
        advice = f"Firm conclusions about single texts usually call for {RELIABLE}."
    else:
        claim = f"The judges agree too little for a single {answer} to be trusted."
        advice = f"The usual minimum is {TENTATIVE}."
        if alpha.high is None or alpha.high >= TENTATIVE:
            advice += " With this much data, the true figure may yet be above it."
        advice += " The tests between systems allow for this noise." * has_tests
    if alpha.value >= TENTATIVE and (alpha.low is None or alpha.low < TENTATIVE):
        advice += f" With this much data, the true figure may yet be below the usual minimum of {TENTATIVE}."
    return Finding(claim, " ".join(filter(None, [f"{figures}.", advice, _paradox(measure, found)])))


def _paradox(measure: Measure, found: Coefficients) -> str:
    """Explain why α and κ are low although the judges nearly always agree, if that is the case."""
    raw, alpha = found[RAW].value, found[ORDINAL].value
    if raw is None or raw < 0.7 or (alpha is not None and alpha >= 0.4):
        return ""
    units = measure.units()
    used = np.bincount(bands_of(units.ratings.values, units.scale))
    share = used.max() / used.sum()
    if share < 0.7 or not units.scale.categories:
        return ""
    commonest = list(units.scale.bands.values())[used.argmax()]
    return (
        f"{measure.question.label}: judges agree {raw:.0%} of the time, but {share:.0%} of the "
        f"{plural(measure.words.answer)} are “{commonest}”, so α and κ expect that "
        "much by chance and say little. Gwet's AC2 does not have this weakness."
    )


def _headline(measures: list[Measure], found: Found) -> Table:
    primary, has_controls = measures[0], not measures[0].data.under_test.all()
    alphas, words = {headline_alpha(measure) for measure in measures}, primary.words
    has_raw, has_ac2 = (any(each[name].value is not None for each in found.values()) for name in (RAW, AC2))
    coefficients = [
        Column(ORDINAL, "Ordinal α", in_print=ORDINAL in alphas),
        Column(INTERVAL, "Interval α", in_print=INTERVAL in alphas),
        Column(RAW, "Raw agreement", "share", in_print=has_raw),
        Column(AC2, "AC2", in_print=has_ac2),
    ]
    rows: list[list[Cell]] = []
    for measure in measures:
        units, own = measure.units(), found[measure.question.key]
        with_controls = [alpha_of(measure, controls=True)] if has_controls else []
        answers = int(units.sizes[units.sizes > 1].sum()) // units.copies
        figures = [own[column.key] for column in coefficients]
        rows.append([measure.question.label, *figures, *with_controls, units.shared, answers])
    unit, by_rule = primary.unit, [each.question.label for each in measures if each.scored_by_rule]
    return Table(
        "agreement",
        "Agreement on each question",
        "Krippendorff's α is 1 for full agreement and 0 for chance"
        + ", as is Gwet's AC2 (quadratic weights)" * has_ac2
        + f". Raw agreement is how often two judges {words.agree}" * has_raw
        + f". They cover the {unit}s under test with two judges or more. Intervals (95%) are by set, for "
        "these judges."
        + " For a slider or an error score, go by interval α." * (len(alphas) > 1)
        + " AC2 takes its level of chance from all answers." * (has_ac2 and has_partial_agreement(primary))
        + f" Empty texts are left out for {listed(by_rule)}." * bool(by_rule)
        + " Only “α with controls” counts the controls too." * has_controls,
        [
            Column("question", "Question", "text"),
            *coefficients,
            *[Column("alpha_with_controls", "α with controls")] * has_controls,
            Column("items", f"{unit.title()}s", "count"),
            Column("grades", "Answers", "count"),
        ],
        rows,
        links=[{"question": FigureLink(question=each.question.key, sort=DISPUTED)} for each in measures],
    )


def _disputed(measure: Measure) -> Table:
    data, marks, scale = measure.data, measure.marks, measure.scale
    sizes = np.bincount(marks.items, minlength=len(data.items))
    sizes[measure.scored_by_rule] = 0
    gaps = gaps_of(marks, len(data.items))
    worst = [number for number in np.lexsort((data.item_sets, -gaps))[:MOST_DISPUTED] if gaps[number]]
    rows: list[list[Cell]] = []
    for number in worst:
        item = data.items[number]
        given = [
            f"{scale.in_words(value)} ({counted(count, 'judge')})"
            for value, count in sorted(Counter(marks.values[marks.items == number].tolist()).items())
        ]
        systems = ", ".join(sorted(data.systems[system] for system in item.systems))
        rows.append([data.summaries[item.summary].name, systems, ", ".join(given), float(gaps[number])])
    marks_noun = plural(measure.words.mark)
    return Table(
        "disputed",
        "The most disputed texts",
        f"Out of {counted(int((sizes > 1).sum()), 'text')} with two judges or more"
        f"{', empty ones aside' * bool(measure.scored_by_rule)}. The gap is the mean distance between two "
        f"judges' {marks_noun}.",
        [
            Column("summary", data.summary_noun.title(), "text"),
            Column("systems", "Made by", "text"),
            Column("grades", marks_noun.title(), "text"),
            Column("gap", "Gap"),
        ],
        rows,
        [data.items[number].row_id for number in worst],
    )


def further_coefficients(measures: list[Measure], found: Found) -> Table:
    """Tabulate the further coefficients of agreement that are defined for at least one question."""
    columns = [found[measure.question.key] for measure in measures]
    return Table(
        "further_agreement",
        "Further coefficients of agreement",
        "Over the same answers as the headline figures, with 95% intervals by set.",
        [
            Column("coefficient", "Coefficient", "text"),
            *map(question_column, measures),
            Column("meaning", "Meaning", "text"),
        ],
        [
            [title, *(own[name] for own in columns), meaning]
            for name, (title, meaning) in FURTHER_COEFFICIENTS.items()
            if any(name in own and own[name].value is not None for own in columns)
        ],
    )
