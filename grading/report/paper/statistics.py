"""Write the paragraphs of Methods on agreement, and on how systems were compared."""

from grading.measures.data import MODEL_SUFFIX
from grading.measures.measure import Measure
from grading.report.analysis import Analysis
from grading.report.coefficients import alpha_name
from grading.report.overlap import agreement_basis, has_partial_agreement
from grading.report.prose import Cite, Paragraph
from grading.report.sections.judges import repeats_table
from grading.report.sections.systems import ADDED_TIES
from grading.report.sections.verdict import these_judges
from grading.stats.alternative import CROWDS_MARGIN, EXPERTS_MARGIN
from grading.stats.comparisons import Panel
from ordering.intervals import Estimate
from ordering.output.numbers import printed, with_interval
from ordering.output.phrases import counted, listed, plural
from ordering.significance import SIGNIFICANCE

BOTH_WAYS_ROUND = (
    "In that test, a pair that was asked both ways round counts only if the model answered both, and as "
    "neither if its choice changed."
)


def agreement(analysis: Analysis) -> Paragraph:
    primary, questions = analysis.primary, analysis.data.questions
    own = [
        f"For {questions[key].label}, {each.agreement}."
        for key, each in analysis.own_figures.items()
        if each.agreement
    ]
    if analysis.alpha.value is None and not own:
        lack = f"Agreement between judges is undefined: {analysis.alpha.undefined}."
        return [lack * primary.question.has_number, self_agreement(primary)]
    parts: Paragraph = [
        "We measured agreement between judges with Krippendorff's α",
        Cite("krippendorff2004", then="."),
    ]
    if analysis.alpha.value is not None:
        which = f"For {primary.question.label}, the" if len(questions) > 1 else "The"
        basis = f", over {agreement_basis(primary)}" if has_partial_agreement(primary) else ""
        parts.append(f"{which} {alpha_name(primary)} was {with_interval(analysis.alpha)}{basis}.")
        parts += [f"Its interval is from a jackknife over {analysis.data.set_noun}s."] * (
            analysis.alpha.low is not None
        )
    return [*parts, self_agreement(primary), *own]


def self_agreement(measure: Measure) -> str:
    """Say how well judges agreed with themselves, or nothing if that was not measured."""
    if not measure.question.has_number or not (rows := repeats_table([measure]).rows):
        return ""
    [[_, alpha, same, size]] = rows
    assert isinstance(alpha, Estimate)
    assert isinstance(same, Estimate)
    assert isinstance(size, int)
    what = measure.words.mark if measure.marks_each_text else measure.words.answer
    shown = measure.data.text_noun if measure.marks_each_text else measure.unit
    beyond_chance = "" if alpha.value is None else f" ({alpha_name(measure)} {printed(alpha.value)})"
    return (
        f"On {counted(size, f'repeated {shown}')}, judges gave the same {what} again "
        f"{printed(same.value or 0, 'share')} of the time{beyond_chance}."
    )


def scoring(analysis: Analysis) -> Paragraph:
    primary, noun = analysis.primary, analysis.data.summary_noun
    if not analysis.ranking.means:
        return []
    usual = f"A system's {primary.words.mean} is taken within each {noun}, and then over {plural(noun)}."
    parts: Paragraph = [*(primary.scoring() or [usual])]
    if primary.known_as:
        name, source = primary.known_as
        parts[:0] = [f"The design is {name}", Cite(source, then=".")]
    if any(each.value is not None for each in primary.strengths):
        parts += [
            "We fitted strengths with the Bradley–Terry model",
            Cite("bradley1952"),
            "to all comparisons of two systems, a tie counting as half a win for each.",
            ADDED_TIES * primary.has_added_ties,
        ]
    if groups := analysis.ranking.groups:
        parts.append(f"The systems fall into {len(groups)} groups that never met, and have no common order.")
    return parts


def tests(analysis: Analysis) -> Paragraph:
    primary, tested = analysis.primary, analysis.ranking.tested
    untested = [pair for pair in analysis.ranking.pairs if pair.p is None]
    reasons = " or ".join(sorted({str(pair.difference.untested) for pair in untested}))
    if not tested:
        return [f"We ran no tests, as each comparison of systems rests on {reasons}."] * bool(untested)
    has_others = len(analysis.measures) > 1
    parts: Paragraph = [
        f"We compared systems{f' on {primary.question.label}' * has_others} by {primary.compared_by}, "
        "with a two-sided t test."
    ]
    if primary.panel == Panel.FIXED:
        parts.append(
            f"Its variance is from a jackknife over {primary.data.set_noun}s, so it holds for "
            f"{these_judges(primary)}."
        )
    else:
        parts += [
            f"It treats {primary.data.set_noun}s and judges as crossed random effects, with a "
            "two-way clustered variance",
            Cite("cameron2011"),
            "and Satterthwaite's degrees of freedom",
            Cite("satterthwaite1946", then="."),
        ]
    parts.append(
        "The variance is never taken to be less than "
        f"{'the rounding of answers' if primary.is_absolute else 'tosses of a coin'} would give."
    )
    level = f"We call a difference significant at p < {SIGNIFICANCE}"
    if tested[1:]:
        parts += [
            f"{level}, after Holm's correction",
            Cite("holm1979"),
            f"for {len(tested):,} pairs of systems.",
        ]
    else:
        parts.append(f"{level}.")
    if untested:
        parts.append(f"We left {counted(len(untested), 'other pair')} untested, for having {reasons}.")
    return [*parts, "Tests on the other questions are exploratory." * has_others]


def stand_ins(analysis: Analysis) -> Paragraph:
    """Say how models were tested against the people on the main question, and what came of it."""
    label = analysis.primary.question.label
    if not (tested := [each for each in analysis.stand_ins if each.question == label and each.people]):
        return []
    margin = CROWDS_MARGIN if analysis.data.sampled else EXPERTS_MARGIN
    results = [
        f"{each.model.removesuffix(MODEL_SUFFIX)} {'passed' if each.passes(margin) else 'did not pass'} "
        f"(advantage probability {printed(each.advantage or 0)})"
        for each in tested
    ]
    return [
        f"On {label}, we ran the alternative annotator test",
        Cite("calderon2025"),
        f"with the margin for {'a crowd' if analysis.data.sampled else 'experts'}, {margin}:",
        f"{listed(results, most=len(results))}.",
        BOTH_WAYS_ROUND * any(each.side_changes for each in tested),
    ]
