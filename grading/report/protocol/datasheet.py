"""The Human Evaluation Datasheet 1.0 (Shimorina and Belz 2022), as far as a study's record can fill it in.

The numbers are those of its questions. The headings are short names for them, not its own words.
"""

import numpy as np

from grading.measures.measure import Measure
from grading.questions import Graded
from grading.questions.graded import Instrument
from grading.report.analysis import Analysis
from grading.report.coefficients import alpha_name, alpha_of
from grading.report.overlap import agreement_basis, design_sentence, has_partial_agreement
from grading.report.paper import procedure, statistics
from grading.report.paper.people import exclusions, preparation, reached, recruitment
from grading.report.prose import as_text
from grading.report.sections.verdict import smallest_detectable
from ordering.output.markdown import escaped
from ordering.output.numbers import with_interval
from ordering.output.phrases import counted, listed, plural

TO_FILL = "*For the authors to fill in.*"
NONE = "Not applicable."
MOST_NAMED_JUDGES = 20

Entries = dict[str, str]


def datasheet(analysis: Analysis) -> str:
    data = analysis.data
    parts = {
        "1 Paper and resources": dict.fromkeys(("1.1 Paper", "1.2 Resources", "1.3 Contact"), ""),
        "2 Systems": _systems(analysis),
        "3.1 Sample of outputs": _sample(analysis),
        "3.2 Evaluators": _evaluators(analysis),
        "3.3 Design": _design(analysis),
        **{
            f"4 Quality criterion: {each.question.label}": _criterion(analysis, each)
            for each in analysis.asked
            if len(each.judges)
        },
        "5 Ethics": _ethics(analysis),
    }
    blocks = [
        f"# Human Evaluation Datasheet for {escaped(data.name)}",
        "This follows version 1.0 of the datasheet (Shimorina and Belz 2022), and is filled in from the "
        "study's record."
        + " The study had not closed." * data.interim
        + " Some participants were simulated by a program." * any(each.simulated for each in data.people),
    ]
    for heading, entries in parts.items():
        lines = [f"- **{name}:** {_entry(answer)}" for name, answer in entries.items()]
        blocks += [f"## {escaped(heading)}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _entry(answer: str) -> str:
    """Escape an answer, but keep the emphasis of the request to fill it in."""
    known = escaped(answer.removesuffix(TO_FILL))
    return f"{known} {TO_FILL}".lstrip() if answer.endswith(TO_FILL) or not known else known


def _systems(analysis: Analysis) -> Entries:
    data = analysis.data
    orders, language = (
        data.text_noun == "ordering",
        data.design.facts.get("language", "") if data.design else "",
    )
    return {
        "2.1 Type of input": "Text: multiple sentences." * orders,
        "2.2 Type of output": "Text: the same sentences, in an order." * orders,
        "2.3 Task": "Content ordering." * orders,
        "2.4 Language of input": language * orders,
        "2.5 Language of output": language,
    }


def _sample(analysis: Analysis) -> Entries:
    data, primary = analysis.data, analysis.primary
    sizes = [
        int(np.count_nonzero(primary.scores(data.systems.index(name)).counts))
        for name in analysis.ranking.means
    ]
    return {
        "3.1.1 Outputs for each system": f"{reached(sizes)}, for {counted(len(sizes), 'system')}."
        if sizes
        else "",
        "3.1.2 How they were selected": "",
        "3.1.3 Statistical power": smallest_detectable(primary, analysis.ranking)
        if analysis.ranking.tested
        else "",
    }


def _evaluators(analysis: Analysis) -> Entries:
    data, design = analysis.data, analysis.data.design
    replies = [
        f"{prompt} {', '.join(f'{reply} ({count})' for reply, count in given.most_common())}."
        for prompt, given in data.questionnaire.items()
        if given
    ]
    payment = design.facts.get("payment", "") if design else ""
    number = f"{counted(len(analysis.judges), 'judge')} whose answers count." * data.names_judges
    route = (recruitment(analysis.judges, "judge") or "By personal links.") if design else ""
    return {
        "3.2.1 Number": f"{number} {design_sentence(analysis.primary)}".strip(),
        "3.2.2 Kind (expert, paid, known to the authors)": payment and f"Payment: {payment}. {TO_FILL}",
        "3.2.3 Recruitment": route,
        "3.2.4 Training and practice": " ".join(
            ["Written instructions: see protocol.md.", *preparation(analysis.judges, "judge", [])]
            * bool(design)
        ),
        "3.2.5 Other characteristics": " ".join(replies),
    }


def _design(analysis: Analysis) -> Entries:
    data, here = analysis.data, bool(analysis.data.design)
    checks = [procedure.controls(analysis.primary), *(data.design.checks if data.design else ())]
    screen = analysis.primary.words.on_a_screen.format(text=data.text_noun, texts=plural(data.text_noun))
    return {
        "3.3.1 Preregistration": "",
        "3.3.2 How responses were collected": "In a web browser, with Seriatim." * here,
        "3.3.3 Quality assurance": as_text([*checks, exclusions(data)]),
        "3.3.4 What evaluators saw": f"{screen.capitalize()} on a screen, without the names of systems."
        * here,
        "3.3.5 Freedom of timing": "",
        "3.3.6 Questions and feedback": "They could comment on an item, flag it or skip it." * here,
        "3.3.7 Conditions": "",
        "3.3.8 Range of conditions": "",
    }


def _criterion(analysis: Analysis, measure: Measure) -> Entries:
    data, question = analysis.data, measure.question
    definitions = question.definitions if measure.is_absolute and isinstance(question, Graded) else {}
    found = measure.instrument
    instrument, task = (Instrument(NONE, NONE, NONE), found) if isinstance(found, str) else (found, NONE)
    return {
        "4.1.1 Type of quality": "",
        "4.1.2 Aspect of the output": "",
        "4.1.3 Frame of reference": "",
        "4.2.1 Objective or subjective": "",
        "4.2.2 Absolute or relative": "Absolute." if measure.is_absolute else "Relative.",
        "4.2.3 Intrinsic or extrinsic": "Intrinsic." * bool(data.design),
        "4.3.1 Name": question.label,
        "4.3.2 Definition": " ".join(f"{name}: {meaning}" for name, meaning in definitions.items()),
        "4.3.3 Size of the scale": instrument.size,
        "4.3.4 Values": instrument.values,
        "4.3.5 Presentation of the scale": instrument.presentation,
        "4.3.6 Task without a scale": task,
        "4.3.7 Verbatim question": as_text(
            [f"“{question.prompt}”" * bool(question.prompt), *procedure.paraphrases([measure])]
        ),
        "4.3.8 Form of elicitation": measure.words.elicitation,
        "4.3.9 Aggregation": _aggregation(analysis, measure),
        "4.3.10 Effect size and significance": _significance(analysis, measure),
        "4.3.11 Agreement": f"{_between_judges(analysis, measure)} {_within_judges(measure)}",
    }


def _aggregation(analysis: Analysis, measure: Measure) -> str:
    if measure.question.is_private:
        return "No scores are reported."
    if not measure.question.has_number:
        return "Each answer's share of a text's judges, and the mean of those."
    own = as_text(statistics.scoring(analysis)) if measure is analysis.primary else ""
    return own or f"The {measure.words.mean} for each {analysis.data.summary_noun}, and the mean of those."


def _significance(analysis: Analysis, measure: Measure) -> str:
    if not measure.question.has_number or not analysis.ranking.tested:
        return "None."
    if measure is not analysis.primary:
        return "As for the main question, but exploratory."
    return as_text([*statistics.tests(analysis), "The effect size is Cohen's d for paired differences."])


def _between_judges(analysis: Analysis, measure: Measure) -> str:
    found = []
    if measure.question.has_number:
        basis = f", over {agreement_basis(measure)}" if has_partial_agreement(measure) else ""
        alpha = analysis.alpha if measure is analysis.primary else alpha_of(measure)
        found.append(f"Krippendorff's {alpha_name(measure)} was {with_interval(alpha)}{basis}")
    found += filter(None, [analysis.own_figures[measure.question.key].agreement])
    return f"Between judges: {'; '.join(found) or 'not measured'}."


def _within_judges(measure: Measure) -> str:
    if not (overall := statistics.self_agreement(measure)):
        return "Each judge with themself: not measured."
    repeats, shares = measure.repeats(), []
    for judge in np.unique(repeats.judges):
        same = (repeats.first == repeats.second)[repeats.judges == judge]
        count = f"{same.sum() // repeats.copies} of {len(same) // repeats.copies}"
        shares.append(f"{measure.data.people[judge].name} on {count}")
    return f"{overall} Each judge agreed with themself: {listed(sorted(shares), most=MOST_NAMED_JUDGES)}."


def _ethics(analysis: Analysis) -> Entries:
    agreed = sum("consent" in judge.shown for judge in analysis.judges)
    consent = f"{agreed:,} of {counted(len(analysis.judges), 'judge')} agreed to the consent text. {TO_FILL}"
    return {
        "5.1 Approval": consent * bool(agreed),
        "5.2 Personal data": "",
        "5.3 Special categories of data": "",
        "5.4 Impact assessment": "",
    }
