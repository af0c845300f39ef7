"""Write the paragraphs of a paper's Methods. Each sentence rests on answers or on the study's record."""

from importlib.metadata import version

from grading.measures.data import StudyData
from grading.report.analysis import Analysis
from grading.report.paper import procedure, statistics
from grading.report.paper.material import material, reference_orders
from grading.report.paper.people import exclusions
from grading.report.prose import Cite, Paragraph
from grading.report.sections.asked_models import sentences_for_methods
from grading.terms import ParticipantKind
from ordering.output.phrases import counted, listed


def methods_paragraphs(analysis: Analysis) -> list[Paragraph]:
    data = analysis.data
    used_for = "collected and analysed" if data.design else "analysed"
    software: Paragraph = [
        f"We {used_for} the answers with Seriatim {version('seriatim')}",
        Cite("seriatim", then="."),
    ]
    paragraphs = [[*material(analysis), *software], reference_orders(analysis)]
    if analysis.judges:
        task, extent = procedure.task(analysis), procedure.extent(analysis)
        scoring, tests = statistics.scoring(analysis), statistics.tests(analysis)
        paragraphs += [task, extent] if data.design else [[*task, *extent]]
        paragraphs += [_checks(analysis), statistics.agreement(analysis)]
        paragraphs += [scoring, tests] if scoring[1:] else [[*scoring, *tests]]
    else:
        if any(each.values for each in analysis.by_models_alone):
            paragraphs.append(["No person's judgement counts yet.", *procedure.task(analysis)])
        paragraphs.append(_checks(analysis))
    paragraphs += [
        [*_models(data), *sentences_for_methods(data), *statistics.stand_ins(analysis)],
        _caveats(analysis),
    ]
    return [paragraph for paragraph in paragraphs if any(paragraph)]


def _checks(analysis: Analysis) -> Paragraph:
    data = analysis.data
    checks = [procedure.controls(analysis.primary), *data.design.checks] if data.design else []
    return [*checks, exclusions(data), data.left_out]


def _models(data: StudyData) -> Paragraph:
    silent = {each.name for each in data.asked_models if not each.answered}
    models = [each.name for each in data.people if each.kind == ParticipantKind.MODEL and not each.excluded]
    names = [name for name in models if name not in silent]
    if not names:
        return []
    return [f"Answers from {counted(len(names), 'model')} ({listed(names)}) were kept apart from people's."]


def _caveats(analysis: Analysis) -> Paragraph:
    data = analysis.data
    sentences: Paragraph = [*data.warnings]
    if data.design and data.design.days_placed:
        sentences.append("In orderings, words such as “Monday” were shown with their date in brackets.")
    if data.design and data.design.reworded:
        sentences.append("The instructions or the practice round were reworded while the study ran.")
    annotators = [who for summary in data.annotated for who, _ in summary.references if data.counts[who]]
    answered = {*annotators, *analysis.primary.judges.tolist()}
    if simulated := sum(data.people[who].simulated for who in answered):
        sentences.append(f"The answers of {counted(simulated, 'participant')} were simulated by a program.")
    if data.interim:
        sentences.append("The study had not closed, so these figures are interim.")
    return sentences
