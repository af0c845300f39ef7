"""Report the outputs in which a system wrote nothing. They are judged like any text, and never skipped."""

import numpy as np

from grading.measures.answers import Mask
from grading.measures.data import StudyData
from grading.measures.measure import Measure
from grading.questions import Graded
from grading.questions.answered import SYSTEM
from grading.report.behind.traits import EMPTY
from ordering.output.phrases import listed
from ordering.output.tables import Column, FigureLink, Table


def _empty_by_system(data: StudyData) -> Mask:
    """Mark the empty outputs in an array with a row for each system and a column for each summary."""
    empty = np.zeros((len(data.systems), len(data.summaries)), bool)
    for item in data.items_with("is_empty"):
        empty[item.systems, item.summary] = True
    return empty


def _counts(data: StudyData) -> list[tuple[str, int, int]]:
    """List each system with its numbers of empty and of all outputs, or nothing if none was empty."""
    if not (empty := _empty_by_system(data)).any():
        return []
    return [
        (name, int(own.sum()), len(np.unique(data.item_summaries[made])))
        for name, own, made in zip(data.systems, empty, data.credits, strict=True)
        if made.any()
    ]


def empty_outputs_table(data: StudyData) -> Table:
    return Table(
        "empty_outputs",
        "Empty texts",
        "How many of each system's texts in this study were empty.",
        [
            SYSTEM,
            Column("empty", "Empty", "count"),
            Column("outputs", "Texts", "count"),
            Column("share", "Share", "share"),
        ],
        [[name, empty, outputs, empty / outputs] for name, empty, outputs in _counts(data)],
        links=[{"empty": FigureLink(name, only=EMPTY.title)} for name, *_ in _counts(data)],
    )


def empty_outputs_sentence(data: StudyData) -> str:
    whose = [f"{empty:,} of {outputs:,} from {name}" for name, empty, outputs in _counts(data) if empty]
    if not whose:
        return ""
    reported = [each for each in data.questions.values() if not each.is_private]
    rules = [each.on_empty_outputs if isinstance(each, Graded) else "" for each in reported]
    sentences = list(filter(None, rules))
    if not all(data.models[each.judge] for each in data.judgements):
        sentences = [_what_judges_were_told(data), *sentences]
        if any(rules):
            sentences.append("That counts in the means, but not in agreement.")
        if not all(rules):
            others = " to the other questions" * any(rules)
            sentences.append(f"Their answers{others} on such texts count like any others, in agreement too.")
    return " ".join([f"Some texts were empty: {listed(whose, most=len(whose))}.", *sentences])


def _what_judges_were_told(data: StudyData) -> str:
    if not data.design:
        return "Judges were shown each as a failure and could not skip it."
    if data.design.own_empty_notice:
        return "Judges could not skip such a text, and saw in its place a notice that is in the protocol."
    return "Judges were told to judge each as badly as they could, and could not skip it."


def empty_outputs_warnings(measures: list[Measure]) -> list[str]:
    """Warn of any empty outputs, and of systems whose empty outputs were judged above their texts.

    An empty text has no errors, so judges may reward it.
    """
    data, flattered = measures[0].data, []
    for system, empty in enumerate(_empty_by_system(data)):
        for measure in measures if empty.any() else ():
            scores = measure.scores(system)
            merits = measure.direction * scores.means
            failed, others = merits[empty[scores.marked]], merits[~empty[scores.marked]]
            if len(failed) and len(others) and round(failed.mean() - others.mean(), 9) > 0:
                flattered.append(f"{data.systems[system]} on “{measure.question.label}”")
    warning = (
        f"Empty texts were judged better than their system's other texts, which flatters {listed(flattered)}."
    )
    return [*filter(None, [empty_outputs_sentence(data)]), *[warning] * bool(flattered)]
