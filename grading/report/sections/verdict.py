"""Say in plain words which systems differ, by how much, how surely and for whom."""

import math
import statistics
from itertools import takewhile

from grading.measures.measure import Measure
from grading.report.ranking import ComparedSystems, Ranking
from grading.report.structure import Finding
from grading.stats.comparisons import Panel
from grading.stats.power import POWER, detectable
from ordering.formats.judgments.names import GRADE
from ordering.output.numbers import printed, with_interval
from ordering.output.phrases import counted, listed
from ordering.significance import FEWEST_SETS

MOST_NAMED = 4
# A table's one column of answers may be called so, which says nothing of what was asked.
NO_NAMES = {GRADE, "rank", "ranking", "rating", "score", "winner", "choice", "preference"}


def findings(measure: Measure, ranking: Ranking) -> list[Finding]:
    """Return the verdict, with its question named, and then the further findings."""
    found, question = _findings(measure, ranking), measure.question
    is_named = question.prompt or len(measure.data.questions) > 1 or question.key.casefold() not in NO_NAMES
    if found and is_named and (ranking.pairs or ranking.groups):
        found[0] = Finding(f"{found[0].claim.removesuffix('.')} on “{question.label}”.", found[0].detail)
    return found


def _findings(measure: Measure, ranking: Ranking) -> list[Finding]:
    if not ranking.means:
        return []
    if ranking.groups:
        own = [_findings(measure, ranking.within(group))[0] for group in ranking.groups]
        by_group = [
            Finding(f"Among {listed(group)}: {claim}", detail)
            for group, (claim, detail) in zip(ranking.groups, own, strict=True)
        ]
        return [Finding("The systems cannot be put in one order.", never_met(ranking)), *by_group]
    opening = _opening(measure, ranking)
    if not ranking.pairs:
        lack = "no two systems" if len(ranking.means) == 1 else "no two systems with a set in common"
        return [Finding(f"There are {lack} to compare.", opening)]
    if not ranking.tested:
        claim = "There is too little data to say which system is better."
        return [Finding(claim, f"{opening} That may be chance: {_lack(ranking)}")]
    return [_leader(measure, ranking, opening), _all_pairs(measure, ranking)]


def never_met(ranking: Ranking) -> str:
    first, *others = ranking.groups
    rest = _any_of([name for group in others for name in group])
    return (
        f"They fall into {len(ranking.groups)} groups that were never compared, even through a common rival: "
        f"{listed(first)} never met {rest}. A mean says only how a system did within its own group."
    )


def these_judges(measure: Measure) -> str:
    if not measure.data.names_judges:
        return "whoever gave these answers"
    return "this judge" if len(measure.judges) == 1 else f"these {len(measure.judges):,} judges"


def intervals_hold(measure: Measure) -> str:
    if not measure.has_intervals:
        return "no intervals, since those need more than one set"
    if measure.panel == Panel.FIXED:
        return f"95% intervals for {these_judges(measure)}"
    return "95% intervals that allow for other sets and judges"


def leads(pairs: list[ComparedSystems]) -> str:
    """Name these differences, as in “the lead of a over b”."""
    named = listed([f"{pair.first} over {pair.second}" for pair in pairs], MOST_NAMED)
    return f"the {'leads' if pairs[1:] else 'lead'} of {named}"


def _opening(measure: Measure, ranking: Ranking) -> str:
    scale, (best, mean) = measure.scale, next(iter(ranking.means.items()))
    figure = with_interval(mean, measure.style)
    if measure.style != "share":
        figure += f" on a scale of {scale.lowest:g} to {scale.highest:g}" * (not scale.is_open)
        figure += ", where lower is better" * (scale.better == "lower")
    top = list(
        takewhile(lambda name: math.isclose(ranking.means[name].value or 0, mean.value or 0), ranking.means)
    )
    noun, level = measure.words.mean, printed(mean.value or 0, measure.style)
    if len(ranking.means) == 1:
        return f"{best} has a {noun} of {figure}."
    if ranking.by_strength:
        who = f"{listed(top)} come" if top[1:] else f"{best} comes"
        return f"{who} first, with a {noun} of {level if top[1:] else figure}."
    return (
        f"{listed(top)} share the best {noun}, {level}."
        if top[1:]
        else f"{best} has the best {noun}, {figure}."
    )


def _lack(ranking: Ranking) -> str:
    sets = max(pair.contrast.sets for pair in ranking.pairs)
    if sets < FEWEST_SETS:
        return (
            f"a verdict needs {FEWEST_SETS} document sets, and no two systems were compared on more than "
            f"{counted(sets, 'set')}."
        )
    return "in every comparison, one side rests on a single judge."


def _leader(measure: Measure, ranking: Ranking, opening: str) -> Finding:
    best, shown = next(iter(ranking.means)), [pair for pair in ranking.pairs if pair.differs]
    own = [pair for pair in ranking.tested if best in (pair.first, pair.second)]
    if not shown:
        widest = max(own or ranking.tested, key=lambda pair: abs(pair.contrast.value))
        claim = "No system has been shown to be better than another."
        return Finding(claim, f"{opening} {_lead(measure, ranking, widest)}")
    better = {(pair.first, pair.second) for pair in shown}
    wins = [pair for pair in shown if pair.first == best]
    unsettled = [name for name in ranking.means if better.isdisjoint([(best, name), (name, best)])][1:]
    peers = [name for name in unsettled if all((name, pair.second) in better for pair in wins)]
    if wins:
        winners, beaten = [best, *peers], [pair.second for pair in wins]
        claim = _claim(measure, winners, beaten, len(ranking.means))
        shown = [pair for pair in shown if pair.first in winners and pair.second in beaten]
    else:
        claim = f"No system is clearly the best, though some are {measure.words.beats} others"
    if measure.panel == Panel.FIXED:
        claim += f" by {these_judges(measure)}"
    sentences = [opening]
    if unsettled:
        sentences.append(f"{best} has not been shown to differ from {_any_of(unsettled)}.")
    narrowest = min(wins or shown, key=lambda pair: abs(pair.contrast.value))
    sentences += [_lead(measure, ranking, narrowest), _for_whom(measure, shown)]
    return Finding(f"{claim}.", " ".join(sentences))


def _any_of(names: list[str]) -> str:
    return " or ".join(listed(names).rsplit(" and ", 1)) if names[1:] else names[0]


def _claim(measure: Measure, winners: list[str], beaten: list[str], systems: int) -> str:
    others = systems - len(winners)
    if len(beaten) <= MOST_NAMED:
        losers = listed(beaten)
    else:
        losers = f"{'all' if len(beaten) == others else f'{len(beaten)} of'} the other {others} systems"
    return f"{listed(winners)} {'are' if winners[1:] else 'is'} {measure.words.beats} {losers}"


def _lead(measure: Measure, ranking: Ranking, pair: ComparedSystems) -> str:
    if not round(pair.contrast.value, 9):
        return f"{pair.first} and {pair.second} are level where both were judged."
    lead = measure.lead(pair.first, pair.second, pair.difference.estimate)
    p = printed(pair.p or 0, "p")
    sentence = f"{lead}, p {p.replace('<', '< ') if '<' in p else f'= {p}'}."
    return f"{sentence} {why_apart(measure, ranking)}" if seems_to_differ(pair) else sentence


def seems_to_differ(pair: ComparedSystems) -> bool:
    """Tell whether a pair's interval shows a difference although its corrected p-value does not."""
    low, high = pair.difference.estimate.low or 0, pair.difference.estimate.high or 0
    return low * high > 0 and pair.p is not None and not pair.differs


def why_apart(measure: Measure, ranking: Ranking) -> str:
    return (
        f"An interval can leave out {measure.no_difference} while p is above "
        f"0.05, because it is for one pair alone, and p allows for having tested {len(ranking.tested):,}."
    )


def _for_whom(measure: Measure, pairs: list[ComparedSystems]) -> str:
    if measure.panel == Panel.SAMPLED:
        return "The test allows for other document sets and other judges."
    if not measure.data.names_judges:
        return "The table names no judges, so it cannot show that others would agree."
    if len(measure.judges) == 1:
        return "One judge cannot show that others would agree."
    general = [pair for pair in pairs if pair.differs_for(Panel.SAMPLED)]
    if not general:
        return "These judges are too few, or too unlike in taste, to show that others would agree."
    if len(general) == len(pairs):
        return "A stricter test suggests that other judges would agree."
    rest = [pair for pair in pairs if not pair.differs_for(Panel.SAMPLED)]
    return (
        f"A stricter test suggests that other judges would agree on {leads(general)}, but cannot show "
        f"that for {leads(rest)}."
    )


def smallest_detectable(measure: Measure, ranking: Ranking) -> str:
    """Say in a sentence how small a difference between two systems the study could detect."""
    tested = ranking.tested
    size = statistics.median(detectable(pair.difference.spread, len(tested)) for pair in tested)
    if size >= measure.span:
        return f"The study was too small to detect any difference with {POWER:.0%} power."
    amount = measure.amount(size)
    return f"The study could detect {amount} ({POWER:.0%} power), so smaller leads may have been missed."


def _all_pairs(measure: Measure, ranking: Ranking) -> Finding:
    tested = ranking.tested
    sentences = [] if all(pair.differs for pair in tested) else [smallest_detectable(measure, ranking)]
    shown = sum(pair.differs for pair in tested)
    claim = f"A difference shows in {shown:,} of {counted(len(tested), 'pair')} of systems"
    if measure.panel == Panel.FIXED:
        claim += f", for {these_judges(measure)}"
        general = sum(pair.differs_for(Panel.SAMPLED) for pair in tested)
        if (shown or general) and any(pair.p_values[Panel.SAMPLED] is not None for pair in tested):
            found = f"a difference in {counted(general, 'pair')}" if general else "no difference"
            sentences.insert(0, f"A stricter test, of whether other judges would agree, shows {found}.")
    if untested := len(ranking.pairs) - len(tested):
        sentences.append(f"There is too little data to test {counted(untested, 'other pair')}.")
    return Finding(f"{claim}.", " ".join(sentences))
