"""This section says what was counted and what was not, and what difference the excluded would make."""

from dataclasses import replace

import numpy as np

from grading.kinds import KINDS
from grading.measures.data import Person, StudyData
from grading.measures.measure import Measure
from grading.report.coefficients import alpha_name, alpha_of
from grading.report.controls import control_count, what_controls_were
from grading.report.overlap import design_sentence
from grading.report.ranking import Ranking, measures_of, rank_systems
from grading.report.scoring import Standard, standards
from grading.report.sections.comparisons import comparisons_table
from grading.report.sections.empty_outputs import empty_outputs_table, empty_outputs_warnings
from grading.report.sections.orderings import mean_tau
from grading.report.sections.verdict import leads
from grading.report.structure import Section
from grading.terms import ParticipantKind, Status
from ordering.columnar import column
from ordering.intervals import Estimate
from ordering.output.phrases import counted, listed, plural
from ordering.output.tables import Cell, Column, Table

MEANINGS = {
    Status.COUNTED: "Used in the results.",
    Status.REPEAT: "A hidden second showing: used only to set judges against themselves.",
    Status.EXCLUDED: "From an excluded participant: used only in the results that say so.",
    Status.SURPLUS: "Finished after the summary had all the people it needed: not used.",
    Status.UNFINISHED: "Part of an assignment that is still in hand: not used until it is finished.",
    Status.ABANDONED: "Part of an assignment that was left unfinished: not used.",
    Status.MODEL: "From a model: used only in the figures about models.",
    Status.WITHDRAWN: "From someone who withdrew: neither used nor exported.",
    Status.RETRACTED: "On a human control whose annotator withdrew or was erased: not used.",
    Status.SKIPPED: "Skipped, or part of an assignment that mostly was: not used.",
    Status.SUPERSEDED: "Replaced by the participant's later revision: not used.",
}


def accounting_section(measures: list[Measure], ranking: Ranking, found: list[Standard]) -> Section:
    data = measures[0].data
    notes = [*data.notes, *_judging_notes(measures[0]), *_annotating_notes(data), *_other_notes(measures[0])]
    section = Section("accounting", "What was counted", notes=notes, tables=[_tally(data), _background(data)])
    section.tables.append(empty_outputs_table(data))
    section.warnings += [data.left_out] * bool(data.left_out) + empty_outputs_warnings(measures)
    if excluded := excluded_by_status(data.people):
        section.notes += [_who_was_excluded(data, *each) for each in excluded.items()]
        everyone = replace(data, people=[replace(person, excluded=False) for person in data.people])
        all_measures = measures_of(everyone)
        full_ranking = rank_systems(all_measures[0])
        table = comparisons_table(all_measures[0], full_ranking)
        title = f"{table.title}, with the excluded put back"
        section.tables += [
            _both_ways(
                _headlines(measures, ranking, found),
                _headlines(all_measures, full_ranking, standards(everyone)),
            ),
            replace(table, key="comparisons_with_excluded", title=title, is_detail=True, links=[]),
        ]
        if whom := [*filter(None, (_left_out(data, *each) for each in excluded.items()))]:
            warning = f"The results leave out {', and '.join(whom)}."
            section.warnings.append(warning + _effect_of_excluding(ranking, full_ranking))
    return section


def excluded_by_status(people: list[Person]) -> dict[str, list[Person]]:
    """Group the excluded by the crowd platform's status, which is empty where it was not the reason."""
    groups: dict[str, list[Person]] = {}
    for person in sorted(people, key=lambda each: (each.platform_status, each.label)):
        if person.excluded:
            groups.setdefault(person.platform_status, []).append(person)
    return groups


def _who_was_excluded(data: StudyData, status: str, people: list[Person]) -> str:
    names = [each.label + " (who gave no answer)" * (not each.has_answered) for each in people]
    # A table does not say who excluded them, or why.
    by = " by the researchers" * bool(data.design)
    why = f" because the crowd platform listed their work as {status}" if status else by
    return f"Excluded{why}: {listed(names, most=len(names))}."


def _left_out(data: StudyData, status: str, people: list[Person]) -> str:
    if not (names := [each.label for each in people if each.has_answered]):
        return ""
    if status:
        return f"{listed(names)}, whose work the crowd platform listed as {status}"
    marked = f"who {'are' if names[1:] else 'is'} marked as excluded"
    return f"{listed(names)}, {'whom the researchers excluded' if data.design else marked}"


def _effect_of_excluding(without: Ranking, everyone: Ranking) -> str:
    """Say which leads would be shown with the excluded put back, or else for whom they would hold."""
    if not without.tested and not everyone.tested:
        return ""
    before, after = (
        {(pair.first, pair.second): pair for pair in each.pairs if pair.differs}
        for each in (without, everyone)
    )
    gained = [pair for names, pair in after.items() if names not in before]
    lost = [pair for names, pair in before.items() if names not in after]
    changes = [f"{leads(gained)} would be significant"] * bool(gained)
    changes += [f"{leads(lost)} would no longer be significant"] * bool(lost)
    if changes:
        return f" With their answers, {', and '.join(changes)}."
    same = f" With their answers, {'the same leads' if before else 'still no lead'} would be significant."
    if moved := [pair for names, pair in before.items() if pair.verdict != after[names].verdict]:
        return f"{same} They change only whether other judges are shown to agree on {leads(moved)}."
    return same


def _judging_notes(measure: Measure) -> list[str]:
    data, notes, text = measure.data, [], measure.data.text_noun
    if not len(measure.marks.items):
        return []
    sizes = np.bincount(measure.marks.items, minlength=len(data.items))[data.under_test]
    wanted = data.design.judges_per_summary if data.design else sizes.max()
    is_alone = np.fromiter(column(data.summaries, "one_judge"), bool)[data.item_summaries[data.under_test]]
    if by_design := design_sentence(measure):
        notes.append(by_design)
    if (short := int((sizes < np.where(is_alone, 1, wanted)).sum())) and measure.marks_each_text:
        fewer = "fewer judges than that" if by_design else f"fewer than {counted(wanted, 'judge')}"
        note = f"Of {counted(len(sizes), text)} under test, {short:,} had {fewer}."
        if lone := int((sizes == 1).sum()):
            note += f" Those with one ({lone:,}) count in the means, but cannot show agreement."
        if unjudged := int((sizes == 0).sum()):
            note += f" Those with none ({unjudged:,}) are in no figure from judges."
        notes.append(note)
    if not measure.units().shared:
        notes.append("Agreement between judges is undefined, since no two have judged the same thing.")
    if shared := int((data.maker_counts > 1).sum()):
        notes.append(
            f"Several systems gave the same {text} in {counted(shared, 'case')}. It is judged once, and "
            "counts for each of them, but once in agreement."
        )
    if controls := control_count(measure):
        notes.append(" ".join([controls, *what_controls_were(measure)]))
    if models := [person.label for person in data.people if person.kind == ParticipantKind.MODEL]:
        notes.append(f"Answers from {listed(models)} are in no mean, test or agreement of people.")
    return notes


def _annotating_notes(data: StudyData) -> list[str]:
    sizes = [len(data.references_of(summary)) for summary in data.summaries_with("size")]
    notes, wanted = [], data.design.annotators_per_summary if data.design else 0
    if short := sum(size < wanted for size in sizes):
        notes.append(
            f"Of {counted(len(sizes), 'summary')}, {short:,} had fewer than {counted(wanted, 'annotator')}. "
            "Each is scored against the references that it has."
        )
    if max(sizes, default=0) == 1:
        notes.append("Agreement between annotators is undefined, since no two have ordered the same summary.")
    return notes


def _other_notes(measure: Measure) -> list[str]:
    data, notes = measure.data, []
    writers = {data.systems[system] for item in data.items_with("own_text") for system in item.systems}
    if writers and data.summaries_with("orders"):
        notes.append(
            f"Order metrics do not apply to the texts that {listed(sorted(writers))} wrote, since "
            "they compare two orders of the same sentences."
        )
    if len(np.bincount(data.summary_sets)) == 1:
        notes.append("There are no intervals: they are found by set, and there is only one set.")
    elif len(measure.marks.items) and not measure.has_intervals:
        notes.append(
            "The judges' figures have no intervals: those are found by set, and only one was judged."
        )
    if data.flagged:
        notes.append(
            f"Participants flagged a problem in {counted(data.flagged, 'answer')}: see the comments."
        )
    return notes


def _tally(data: StudyData) -> Table:
    used = {kind for (kind, _), count in data.tally.items() if count}
    nouns = {name: plural(kind.answer_noun) for name, kind in KINDS.items()}
    return Table(
        "answer_counts",
        "Answers by status",
        _scope_of_counts(data),
        [
            Column("status", "Status", "text"),
            *(Column(noun, noun.title(), "count", in_print=kind in used) for kind, noun in nouns.items()),
            Column("meaning", "Meaning", "text"),
        ],
        [
            [status.value, *(data.tally[kind, status] for kind in KINDS), meaning]
            for status, meaning in MEANINGS.items()
            if any(data.tally[kind, status] for kind in KINDS)
        ],
    )


def _background(data: StudyData) -> Table:
    return Table(
        "questionnaire",
        "What participants said of themselves",
        "How many of the people whose answers count chose each reply. Replies in their own words are kept "
        "with the identities.",
        [
            Column("question", "Question", "text"),
            Column("reply", "Reply", "text"),
            Column("people", "People", "count"),
        ],
        [
            [prompt, *reply]
            for prompt, replies in data.questionnaire.items()
            for reply in replies.most_common()
        ],
    )


def _headlines(measures: list[Measure], ranking: Ranking, found: list[Standard]) -> dict[str, Estimate]:
    data, mean = measures[0].data, measures[0].words.mean.capitalize()
    figures = {f"{mean} of {name}": estimate for name, estimate in ranking.means.items()}
    for measure in measures:
        if len(measure.judges) and measure.question.has_number:
            figures[f"{alpha_name(measure).capitalize()}: {measure.question.label}"] = alpha_of(measure)
    for standard in found:
        if standard.key == "annotators":
            for name, scores in zip(data.systems, standard.systems, strict=True):
                figures[f"τ of {name} against the annotators"] = mean_tau(data, scores)
            figures["τ between annotators"] = mean_tau(data, standard.human)
    return figures


def _both_ways(without: dict[str, Estimate], everyone: dict[str, Estimate]) -> Table:
    missing = Estimate(undefined="only excluded participants answered")
    rows: list[list[Cell]] = [[name, without.get(name, missing), each] for name, each in everyone.items()]
    return Table(
        "with_excluded",
        "With and without the excluded",
        "The main figures of this report, and what they become when the excluded people's answers are added, "
        "with 95% intervals.",
        [
            Column("figure", "Figure", "text"),
            Column("without_excluded", "Without them"),
            Column("with_excluded", "With them"),
        ],
        rows,
    )


def _scope_of_counts(data: StudyData) -> str:
    if not data.design:
        return "Every answer that was read is in one of these rows."
    if data.design.has_checks:
        return "Every stored answer is in one of these rows, except those to texts with known answers."
    return "Every stored answer is in one of these rows. Practice answers are never stored."
