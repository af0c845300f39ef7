"""Write the paragraphs of Methods on what judges were shown and asked, and on how much they did."""

from collections import defaultdict

import numpy as np

from grading.measures.measure import Measure
from grading.questions import Graded
from grading.questions.graded import is_unscaled
from grading.questions.ready import DUC, OVERALL_GRADE, SUMMEVAL
from grading.report.analysis import Analysis
from grading.report.controls import control_count, what_controls_were
from grading.report.overlap import design_sentence
from grading.report.paper.people import preparation, reached, recruitment
from grading.report.prose import Cite, Paragraph
from grading.report.sections.comparisons import late_systems
from grading.report.sections.empty_outputs import empty_outputs_sentence
from grading.report.sections.verdict import NO_NAMES
from ordering.formats.judgments.names import PLAIN_ANSWERS
from ordering.output.phrases import counted, listed, plural

# The ready questions that put another study's in Seriatim's own words, with that study's name and paper.
PARAPHRASED = ((DUC, "DUC", "dang2005"), (SUMMEVAL, "SummEval", "fabbri2021"))


def task(analysis: Analysis) -> Paragraph:
    data, words = analysis.data, analysis.primary.words
    asked, texts = [each for each in analysis.asked if len(each.judges)], plural(data.text_noun)
    who = "Judges"
    if answered := {key for each in analysis.by_models_alone for key in each.values}:
        who, asked = "Models", [each for each in analysis.asked if each.question.key in answered]
    opening = f"{who} {words.did} {texts}{_criterion(asked)}."
    if data.design:
        opening = (
            f"{who} saw {texts} {words.shown}, without the names of the systems, and {words.did} "
            f"them{_criterion(asked)}."
        )
    return [opening, _questions(asked), *_answers(asked), *paraphrases(asked), *_yues_levels(asked)]


def _criterion(asked: list[Measure]) -> str:
    """Name a lone question that has no prompt, unless its name, such as “rank”, only says how it was put."""
    question = asked[0].question
    is_method = is_unscaled(question)
    if asked[1:] or question.prompt or is_method or question.key.casefold() in NO_NAMES | PLAIN_ANSWERS:
        return ""
    return f" for “{question.label}”"


def _questions(asked: list[Measure]) -> str:
    first, *others = questions = [each.question for each in asked]
    if not others:
        return f"They were asked “{first.prompt.strip()}” ({first.label})." * bool(first.prompt)
    named = [each.label + f" (“{each.prompt.strip()}”)" * bool(each.prompt) for each in questions]
    return f"They answered {len(named)} questions: {listed(named, most=len(named))}."


def _answers(asked: list[Measure]) -> Paragraph:
    """Say how each question was answered, once for all that were answered alike."""
    labels = defaultdict(list)
    for question in (each.question for each in asked if each.is_absolute):
        assert isinstance(question, Graded)
        labels[question.how_answered, question.citation].append(question.label)
    parts: Paragraph = []
    for (how, source), own in labels.items():
        who = f"For {listed(own, most=len(own))}, they" if len(labels) > 1 else "They"
        parts += [f"{who} {how}", Cite(source, then=".")] if source else [f"{who} {how}."]
    return parts


def paraphrases(asked: list[Measure]) -> Paragraph:
    parts: Paragraph = []
    for ready, study, source in PARAPHRASED:
        prompts = {question.prompt for question in ready}
        if labels := [each.question.label for each in asked if each.question.prompt in prompts]:
            parts += [
                f"The wording of {listed(labels)} is Seriatim's paraphrase of {study}'s",
                Cite(source, then="."),
            ]
    return parts


def _yues_levels(asked: list[Measure]) -> Paragraph:
    usual = OVERALL_GRADE.categories, OVERALL_GRADE.explanations
    labels = [
        each.question.label
        for each in asked
        if each.data.design and (each.scale.categories, each.scale.explanations) == usual
    ]
    if not labels:
        return []
    return [
        f"The levels of {listed(labels)} are named as in earlier work",
        Cite("yue2017", then=","),
        "but the definitions that judges read are Seriatim's, so the grades are not strictly comparable.",
    ]


def extent(analysis: Analysis) -> Paragraph:
    data, primary, text = analysis.data, analysis.primary, analysis.data.text_noun
    answers = counted(len(primary.answerers), primary.words.answer)
    who = counted(len(analysis.judges), "judge") if data.names_judges else "judges who are not named"
    which = f" for the main question, {primary.question.label}" * (len(analysis.asked) > 1)
    parts: Paragraph = [f"In all, we have {answers} from {who}{which}.", control_count(primary)]
    sizes = np.bincount(primary.marks.items)
    if judges := sizes[sizes > 0].tolist():
        each = "judge" if data.names_judges else primary.words.answer
        parts.append(
            f"{'Besides controls, the answers' if primary.controls() else 'These'} cover "
            f"{counted(len(judges), text)}, with {reached(judges)} "
            f"{each if max(judges) == 1 else plural(each)} for each."
        )
    if (data.maker_counts > 1).any():
        tie = "" if primary.is_absolute else ", and as a tie between them"
        parts.append(
            f"Where systems gave the same {text}, it was judged as one and counts for each of them{tie}."
        )
    if not data.design:
        return [*parts, empty_outputs_sentence(data)]
    summaries = [data.summaries[place] for place in np.unique(data.item_summaries[primary.marks.items])]
    parts += [design_sentence(primary), recruitment(analysis.judges, "judge")]
    parts += preparation(analysis.judges, "judge", summaries)
    if repairs := sum(not data.people[repair.judge].excluded for repair in data.repairs):
        parts.append(f"Judges also repaired {counted(repairs, 'ordering')} by moving sentences.")
    return [*parts, empty_outputs_sentence(data), late_systems(primary)]


def controls(measure: Measure) -> str:
    """Say which controls were mixed in, by the names that they have in tables."""
    kinds = [f"{name.split()[0].lower()} orderings (“{name}”)" for name in measure.controls()]
    if meanings := what_controls_were(measure):
        kinds = ["control texts"]
    kinds += ["unannounced repeats"] * bool(len(measure.repeats().judges))
    if not kinds:
        return ""
    apart = "These enter neither the systems' figures nor the agreement between judges"
    marked = [*measure.data.items_with("random_control"), *measure.data.items_with("human_control")]
    if any(item.systems for item in marked):
        apart += f", except that a control which a system also made counts as its {measure.data.text_noun}"
    return " ".join([f"To check the judges, we mixed in {listed(kinds)}.", f"{apart}.", *meanings])
