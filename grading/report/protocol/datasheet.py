"""The Human Evaluation Datasheet (Shimorina and Belz 2022), as far as a study's record can fill it in.

The numbers are those of its questions. The headings are short names for them, not its own words.
"""

import numpy as np

from grading.measures.measure import Measure
from grading.questions import Graded, Question, Scale
from grading.report.coefficients import alpha_name, alpha_of
from grading.report.methods import Analysis, comparison_sentences, controls_used, preparation, reached
from grading.report.overlap import agreement_basis, design_sentence, has_partial_agreement
from grading.report.sections.verdict import smallest_detectable
from grading.terms import Status
from ordering.output.markdown import escaped
from ordering.output.numbers import with_interval
from ordering.output.phrases import counted, listed, plural

TO_FILL = "*For the authors to fill in.*"
NONE = "Not applicable."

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
        "The entries are numbered as in Shimorina and Belz (2022), and filled in from the study's record."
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
    route = "" if not design else "Through a crowd link." if data.sampled else "By personal links."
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
    checks = [f"Mixed in: {listed(used)}."] if (used := controls_used(analysis.primary)) else []
    checks += data.design.checks if data.design else []
    if excluded := sum(person.excluded for person in data.people):
        answers = sum(count for (_, status), count in data.tally.items() if status == Status.EXCLUDED)
        checks.append(f"Excluded: {counted(excluded, 'participant')}, with {counted(answers, 'answer')}.")
    screen = analysis.primary.words.on_a_screen.format(text=data.text_noun, texts=plural(data.text_noun))
    return {
        "3.3.1 Preregistration": "",
        "3.3.2 How responses were collected": "In a web browser, with Seriatim." * here,
        "3.3.3 Quality assurance": " ".join(checks),
        "3.3.4 What evaluators saw": f"{screen.capitalize()} on a screen, without the names of systems."
        * here,
        "3.3.5 Freedom of timing": "",
        "3.3.6 Questions and feedback": "They could comment on an item, flag it or skip it." * here,
        "3.3.7 Conditions": "",
        "3.3.8 Range of conditions": "",
    }


def _criterion(analysis: Analysis, measure: Measure) -> Entries:
    data, question, scale, is_graded = analysis.data, measure.question, measure.scale, measure.is_absolute
    ends = f"{scale.lowest:g} to {scale.highest:g}" if scale.is_even else scale.outline
    ends += f"; {scale.better} is better"
    values = f"{', '.join(scale.categories.values())} ({ends})." if scale.is_worded else f"{ends}."
    tests = " ".join(comparison_sentences(analysis))
    alpha = with_interval(alpha_of(measure))
    basis = f", over {agreement_basis(measure)}" if has_partial_agreement(measure) else ""
    own = analysis.own_figures[question.key].agreement
    agreement = [f"Krippendorff's {alpha_name(measure)}: {alpha}{basis}."] * question.has_number + [
        f"{own}."
    ] * bool(own)
    entries = {
        "4.1.1 Type of quality": "",
        "4.1.2 Aspect of the output": "",
        "4.1.3 Frame of reference": "",
        "4.2.1 Objective or subjective": "",
        "4.2.2 Absolute or relative": "Absolute." if is_graded else "Relative.",
        "4.2.3 Intrinsic or extrinsic": "Intrinsic." * bool(data.design),
        "4.3.1 Name": question.label,
        "4.3.2 Definition": " ".join(
            f"{scale.in_words(value)}: {meaning}" for value, meaning in scale.explanations.items()
        ),
        "4.3.3 Size of the scale": f"{len(scale.categories) or 'Continuous'}." if is_graded else NONE,
        "4.3.4 Values": values if is_graded else NONE,
        "4.3.5 Presentation of the scale": scale.control * bool(data.design) if is_graded else NONE,
        "4.3.6 Task without a scale": NONE if is_graded else measure.words.elicitation,
        "4.3.7 Verbatim question": question.prompt,
        "4.3.8 Form of elicitation": measure.words.elicitation,
        "4.3.9 Aggregation": f"The {measure.words.mean} for each {data.summary_noun}, and the mean of those.",
        "4.3.10 Effect size and significance": tests
        if measure is analysis.primary
        else tests and "As for the primary question, but exploratory.",
        "4.3.11 Agreement": " ".join(agreement),
    }
    return entries | (_without_a_scale(question, data.design is not None) if is_graded else {})


def _without_a_scale(question: Question, is_from_here: bool) -> Entries:
    """Give the entries that differ where judges did something other than place a text on a scale."""
    if not isinstance(question, Graded) or isinstance(question, Scale):
        return {}
    entries = {
        "4.3.2 Definition": " ".join(f"{name}: {meaning}" for name, meaning in question.definitions.items()),
        **dict.fromkeys(("4.3.3 Size of the scale", "4.3.4 Values", "4.3.5 Presentation of the scale"), NONE),
        "4.3.6 Task without a scale": f"The answer: {question.in_brief}."
        + f" {question.control}" * is_from_here,
    }
    if question.has_number:
        return entries
    aggregation = (
        NONE if question.is_private else "Each answer's share of a text's judges, and the mean of those."
    )
    return entries | {"4.3.9 Aggregation": aggregation, "4.3.10 Effect size and significance": "None."}


def _ethics(analysis: Analysis) -> Entries:
    agreed = sum("consent" in judge.shown for judge in analysis.judges)
    consent = f"{agreed:,} of {counted(len(analysis.judges), 'judge')} agreed to the consent text. {TO_FILL}"
    return {
        "5.1 Approval": consent * bool(agreed),
        "5.2 Personal data": "",
        "5.3 Special categories of data": "",
        "5.4 Impact assessment": "",
    }
