"""Write the paragraphs of Methods on the systems, their material and the reference orders."""

import numpy as np

from grading.measures.data import StudyData
from grading.report.analysis import Analysis
from grading.report.paper.people import preparation, reached, recruitment
from grading.report.prose import Cite, Paragraph
from grading.report.sections.orderings import CONTINUITY_SETTINGS
from ordering.output.phrases import counted, listed

# What each built-in method does, after a system's name, and the paper that it comes from.
METHOD_CLAUSES = {
    "ro": ("puts the sentences in a random order", ""),
    "co": ("orders sentences chronologically, by their articles' times of publication", "barzilay2002"),
    "mo": ("puts themes in the order that the majority of the articles give them", "barzilay2002"),
    "pro": ("refines chronology by precedence, so that a sentence's background comes first", "okazaki2004"),
    "chnno": ("finds a short path through the themes with a Hopfield network", "yue2017"),
    "agl": ("works bottom-up, joining the two segments that an SVM finds closest", "bollegala2010"),
    "svm": ("classifies pairs of sentences with an SVM", "jawas2013"),
    "svm-subject": ("classifies pairs of sentences with an SVM that also compares subjects", "jawas2013"),
    "learned": ("is Seriatim's learned model of how people pick each next sentence", ""),
    "neural": ("is Seriatim's model of each next sentence, with a pretrained neural encoder", ""),
}


def material(analysis: Analysis) -> Paragraph:
    data = analysis.data
    is_used = np.bincount(data.item_summaries[analysis.judged_items], minlength=len(data.summaries)) > 0
    for each in analysis.standards:
        if analysis.scored or each.key == "annotators":
            is_used |= [*map(bool, each.references)]
    used = int(is_used.sum())
    if not used:
        return ["No answer from a person counts yet."]
    size = counted(int(np.count_nonzero(np.bincount(data.summary_sets[is_used]))), data.set_noun)
    if data.summary_noun not in ("set", data.set_noun):
        size = f"{counted(used, data.summary_noun)} from {size}"
    if not (names := analysis.systems):
        return [f"The material was {size}."]
    opening = f"On {size}, we evaluated {counted(len(names), 'system')}: {listed(names, most=30)}."
    return [opening, *_built_in(data, names)]


def _built_in(data: StudyData, names: list[str]) -> Paragraph:
    methods = {name: data.built_in[name].method for name in names if name in data.built_in}
    clauses = [
        (name, *METHOD_CLAUSES[method]) for name, method in methods.items() if method in METHOD_CLAUSES
    ]
    parts: Paragraph = ["The system" if len(names) == 1 else "Of these,"] if clauses else []
    for number, (name, clause, source) in enumerate(clauses, 1):
        end = "." if number == len(clauses) else ";"
        parts += [f"{name} {clause}", Cite(source, then=end)] if source else [f"{name} {clause}{end}"]
    return parts


def reference_orders(analysis: Analysis) -> Paragraph:
    if not analysis.scored:
        return [*_collected(analysis.data)]
    standards = " and, separately, of ".join(each.name for each in analysis.standards)
    return [
        *_collected(analysis.data),
        f"We scored the systems against the orders of {standards} with Kendall's τ",
        Cite("lapata2006", then=","),
        "Spearman's ρ and average continuity",
        Cite("bollegala2010", then=","),
        f"with {CONTINUITY_SETTINGS} for N sentences. Scores are averaged over references.",
    ]


def _collected(data: StudyData) -> list[str]:
    counting = [
        [who for who, _ in each.references if not data.people[who].excluded] for each in data.annotated
    ]
    own = [[who for who in each if not data.people[who].imported] for each in counting]
    imported = [who for each in counting for who in each if data.people[who].imported]
    sentences = []
    if annotators := [data.people[who] for who in {who for each in own for who in each}]:
        ordered = [summary for summary, each in zip(data.annotated, own, strict=True) if each]
        sentences += [
            f"We collected {counted(sum(map(len, own)), 'reference order')} from "
            f"{counted(len(annotators), 'annotator')}, {reached([len(each) for each in own if each])} "
            f"for each of {counted(len(ordered), 'summary')}.",
            "Each annotator arranged the sentences from a random shuffle.",
            recruitment(annotators, "annotator"),
            *preparation(annotators, "annotator", ordered),
        ]
    if imported:
        sentences.append(
            f"We used {counted(len(imported), 'reference order')} that had been collected elsewhere, from "
            f"{counted(len(set(imported)), 'annotator')}."
        )
    return sentences
