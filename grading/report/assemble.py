"""From a study's data to its report."""

import numpy as np

from grading.report.data import StudyData
from grading.report.methods import methods_paragraph
from grading.report.ranking import rank_systems
from grading.report.scoring import SEED, standards
from grading.report.sections import agreement, judges
from grading.report.sections.accounting import accounting_section
from grading.report.sections.annotators import annotators_section
from grading.report.sections.grades import grades_section, other_comparisons
from grading.report.sections.orderings import orderings_section
from grading.report.sections.repairs import repairs_section
from grading.report.sections.tracking import tracking_section
from grading.report.structure import Finding, Report, Section

INTERIM = "This report is interim: the study has not closed. Stopping when results look good biases them."
SIMULATED = "Some answers are simulated. A program made them, and they say nothing about the systems."


def assemble_report(data: StudyData) -> Report:
    ranking, found, coefficients = (
        rank_systems(data, data.primary),
        standards(data),
        agreement.coefficients(data),
    )
    pairs, counts = judges.judge_pairs(data), _counts(data)
    between_judges = agreement.agreement_section(data, coefficients)
    between_judges.figures += judges.map_figures(data, pairs)
    between_judges.tables.append(judges.repeats_table(data))
    appendix = [
        agreement.further_coefficients(data, coefficients),
        judges.judges_table(data),
        judges.pairs_table(data, pairs),
        other_comparisons(data),
    ]
    sections = [
        grades_section(data, ranking),
        between_judges,
        orderings_section(data, found),
        annotators_section(data),
        repairs_section(data),
        tracking_section(data, found),
        accounting_section(data, ranking, found),
        Section("appendix", "Appendix", tables=appendix),
    ]
    for section in sections:
        section.tables = [table for table in section.tables if table.rows]
    simulated = any(person.simulated for person in data.people)
    warnings = [warning for section in sections for warning in section.warnings]
    return Report(
        title=data.name,
        interim=data.interim,
        simulated=simulated,
        seed=SEED,
        counts=counts,
        warnings=[SIMULATED] * simulated + [INTERIM] * data.interim + warnings,
        findings=_nothing_yet(data, counts)
        + [finding for section in sections for finding in section.findings],
        sections=[section for section in sections if section.tables or section.notes],
        methods=methods_paragraph(data, counts, ranking, found, coefficients[data.primary][agreement.ALPHA]),
        agreement=coefficients,
    )


def _counts(data: StudyData) -> dict[str, int]:
    graders = data.counted[data.primary].judges
    annotators = [
        annotator
        for summary in data.summaries
        for annotator, _ in summary.references
        if not data.people[annotator].excluded
    ]
    return {
        "sets": len({summary.set for summary in data.summaries}),
        "summaries": len(data.summaries),
        "systems": len(data.systems),
        "judges": len(np.unique(graders)),
        "grades": len(graders),
        "annotators": len(set(annotators)),
        "references": len(annotators),
    }


def _nothing_yet(data: StudyData, counts: dict[str, int]) -> list[Finding]:
    wants_grades = not data.design or (data.design.judges_per_summary and data.systems)
    if wants_grades and not len(data.tested(data.primary).items):
        detail = (
            "Comparisons of grades, and agreement between judges, are undefined until judges have answered."
        )
        return [Finding("No system has a grade that counts yet.", detail)]
    if not wants_grades and not counts["references"]:
        return [
            Finding(
                "No annotator has answered yet.", "Agreement is undefined until two have ordered one summary."
            )
        ]
    return []
