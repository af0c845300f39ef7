"""Assemble a study's report from its data."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from grading.bulk import without_garbage_collection
from grading.measures.data import StudyData
from grading.measures.measure import Measure
from grading.report.analysis import Analysis
from grading.report.coefficients import alpha_of, coefficients_of, headline_alpha
from grading.report.methods import methods_paragraphs
from grading.report.own_figures import own_figures
from grading.report.protocol import protocol_files
from grading.report.ranking import measure_of, measures_of, rank_systems
from grading.report.scoring import SEED, standards
from grading.report.sections import agreement, judges
from grading.report.sections.accounting import accounting_section
from grading.report.sections.annotators import annotators_section
from grading.report.sections.asked_models import asked_models_section
from grading.report.sections.comparisons import other_comparisons
from grading.report.sections.emphasis import emphasised_means
from grading.report.sections.orderings import orderings_section
from grading.report.sections.repairs import repairs_section
from grading.report.sections.stand_in import stand_in_findings, stand_in_table, stand_ins
from grading.report.sections.systems import systems_section
from grading.report.sections.tracking import tracking_section
from grading.report.structure import Finding, Report, Section
from ordering.intervals import Estimate
from ordering.output.phrases import listed, plural
from ordering.output.tables import Table

INTERIM = "This report is interim: the study has not closed. Stopping when results look good biases them."
SIMULATED = "Some answers are simulated. A program made them, and they say nothing about the systems."
NO_NUMBERS = Finding(
    "The systems are not ranked, because no question's answers are numbers.",
    "A verdict needs a question with levels, a slider or marks. Replies in words are with the comments.",
)
SIZES = ("sets", "summaries", "grades")
MOST_COLUMNS = 7
# An explanation promises intervals in a clause, in brackets or in a sentence of their own.
PROMISE = re.compile(
    r", with (a |its )?95% intervals?[^.;]*| \(95% interval by set\)| (The i|I)ntervals \(95%\) are [^.]*\."
)


@without_garbage_collection()
def assemble_report(data: StudyData) -> Report:
    # The products here are too short to share out, and numpy's idle threads would spin between them.
    with _thread_pools().limit(limits=1):
        return _assembled(data)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _assembled(data: StudyData) -> Report:
    measures = measures_of(data)
    primary, found = measures[0], standards(data)
    ranking, scored = rank_systems(primary), {each.question.key: each for each in measures}
    asked = [scored.get(key) or measure_of(data, question) for key, question in data.questions.items()]
    own = {each.question.key: own_figures(each, ranking) for each in asked}
    coefficients = {key: coefficients_of(each) for key, each in scored.items() if each.question.has_number}
    alpha = coefficients[primary.question.key][headline_alpha(primary)] if coefficients else alpha_of(primary)
    analysis = Analysis(measures, asked, own, ranking, found, alpha, stand_ins(asked))
    models = asked_models_section(measures, found)
    sections = _sections(analysis, coefficients, models)
    for key, figures in own.items():
        coefficients |= (
            {key: coefficients.get(key, {}) | figures.coefficients} if figures.coefficients else {}
        )
    simulated, counts = any(person.simulated for person in data.people), _counts(analysis)
    warnings = [warning for section in sections for warning in section.warnings]
    methods = methods_paragraphs(analysis)
    return Report(
        title=data.name,
        reading=data.reading,
        interim=data.interim,
        simulated=simulated,
        seed=SEED,
        counts=counts,
        warnings=[SIMULATED] * simulated + [INTERIM] * data.interim + data.warnings + warnings,
        findings=(models.findings or _nothing_yet(primary, counts))
        + [each for section in sections if section is not models for each in section.findings],
        sections=[section for section in sections if section.tables or section.notes],
        methods_paragraphs=methods,
        agreement=coefficients,
        ranking=[] if analysis.ranking.groups else list(analysis.ranking.means),
        groups=analysis.ranking.groups,
        holds_for=primary.panel.value,
        protocol=protocol_files(analysis, methods),
        measures=[primary, *(each for each in asked if each is not primary)],
    )


def _sections(analysis: Analysis, coefficients: agreement.Found, models: Section) -> list[Section]:
    measures, primary, data = analysis.measures, analysis.primary, analysis.data
    by_system = Section("grades", "Systems compared", [NO_NUMBERS] * bool(len(primary.judges)))
    between_judges, appendix = Section("agreement", "Agreement between judges"), []
    tracking = Section("tracking", "Models and metrics against people")
    if primary.question.has_number:
        rankings = [analysis.ranking, *map(rank_systems, measures[1:])]
        by_system = systems_section(measures, analysis.ranking)
        by_system.tables[:1] = [emphasised_means(each, measures, rankings) for each in by_system.tables[:1]]
        between_judges = agreement.agreement_section(
            measures, coefficients, has_tests=bool(analysis.ranking.tested)
        )
        between_judges.tables.append(judges.repeats_table(measures))
        tracking = tracking_section(measures, analysis.standards)
        appendix = [
            agreement.further_coefficients(measures, coefficients),
            other_comparisons(measures, rankings),
        ]
    if data.names_judges and primary.question.has_number:
        pairs = judges.judge_pairs(measures)
        between_judges.figures += judges.map_figures(pairs)
        appendix[1:1] = [judges.judges_table(primary), judges.pairs_table(measures, pairs)]
    tracking.findings += stand_in_findings(analysis.stand_ins, primary)
    tracking.tables.insert(1, stand_in_table(analysis.stand_ins))
    for figures in analysis.own_figures.values():
        by_system.tables += figures.by_system
        between_judges.tables += figures.on_agreement
    sections = [
        by_system,
        between_judges,
        orderings_section(data, analysis.standards),
        annotators_section(data),
        repairs_section(data),
        models,
        tracking,
        accounting_section(measures, analysis.ranking, analysis.standards),
        Section("appendix", "Appendix", tables=appendix),
    ]
    for section in sections:
        section.tables = [_narrowed(_owning_up(table)) for table in section.tables if table.rows]
    return sections


def _owning_up(table: Table) -> Table:
    """Take the promise of intervals out of a table's explanation if none of its figures has one."""
    cells = (cell for row in table.rows for cell in row if isinstance(cell, Estimate))
    if "95%" not in table.explanation or any(cell.low is not None for cell in cells):
        return table
    explanation = PROMISE.sub("", table.explanation)
    return replace(table, explanation=f"{explanation} No interval could be found for these figures.")


def _narrowed(table: Table) -> Table:
    """Narrow a wide table for print, by stating once any size that is the same in every row."""
    same = {
        column: table.rows[0][place]
        for place, column in enumerate(table.columns)
        if column.key in SIZES and column.style == "count" and _is_one_number(table, place)
    }
    if not same or len(table.rows) < 2 or sum(column.in_print for column in table.columns) <= MOST_COLUMNS:
        return table
    sizes = listed([f"{size:,} {column.title.lower()}" for column, size in same.items()])
    columns = [column._replace(in_print=False) if column in same else column for column in table.columns]
    return replace(table, explanation=f"{table.explanation} Each row rests on {sizes}.", columns=columns)


def _is_one_number(table: Table, place: int) -> bool:
    return all(row[place] == table.rows[0][place] != 1 for row in table.rows)


def _counts(analysis: Analysis) -> dict[str, int]:
    data, primary = analysis.data, analysis.primary
    annotators = [
        annotator
        for summary in data.annotated
        for annotator, _ in summary.references
        if not data.people[annotator].excluded
    ]
    return {
        "sets": len(np.bincount(data.summary_sets)),
        "summaries": len(data.summaries),
        "systems": len(data.systems),
        "judges": len(primary.judges) * data.names_judges,
        plural(primary.words.answer): len(primary.answerers),
        "annotators": len(set(annotators)),
        "references": len(annotators),
    }


def _nothing_yet(measure: Measure, counts: dict[str, int]) -> list[Finding]:
    data = measure.data
    wants_judges = (
        not data.design
        or not data.design.annotators_per_summary
        or (data.design.judges_per_summary and data.systems)
    )
    if wants_judges and not len(measure.marks.items):
        detail = (
            "Comparisons of systems, and agreement between judges, are undefined until people have judged."
        )
        return [Finding(f"No system has a {measure.words.answer} that counts yet.", detail)]
    if not wants_judges and not counts["references"]:
        detail = "Agreement is undefined until two have ordered one summary."
        return [Finding("No annotator has answered yet.", detail)]
    return []
