"""A paragraph for a paper's methods section. Each sentence rests on answers or on the study's record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from grading.measures.data import Person, StudyData, Summary
from grading.measures.measure import Measure
from grading.questions import Graded
from grading.questions.answered import OwnFigures
from grading.questions.ready import OVERALL_GRADE
from grading.report.coefficients import alpha_name
from grading.report.overlap import agreement_basis, design_sentence, has_partial_agreement
from grading.report.ranking import Ranking
from grading.report.scoring import Standard
from grading.report.sections.comparisons import late_systems
from grading.report.sections.empty_outputs import empty_outputs_sentence
from grading.report.sections.orderings import CONTINUITY_SETTINGS
from grading.report.sections.stand_in import StandIn
from grading.report.sections.systems import ADDED_TIES
from grading.report.sections.verdict import these_judges
from grading.stats.comparisons import Panel
from grading.terms import ParticipantKind, Status
from ordering.intervals import Estimate
from ordering.output.numbers import with_interval
from ordering.output.phrases import counted, listed, one_line, plural


@dataclass(frozen=True, slots=True)
class Analysis:
    """What was worked out, as far as Methods and the protocol speak of it."""

    # The first has the questions with a number, the primary one first, and the second has them all.
    measures: list[Measure]
    asked: list[Measure]
    own_figures: dict[str, OwnFigures]
    ranking: Ranking
    standards: list[Standard]
    alpha: Estimate
    stand_ins: list[StandIn]

    @property
    def primary(self) -> Measure:
        return self.measures[0]

    @property
    def data(self) -> StudyData:
        return self.primary.data

    @property
    def judges(self) -> list[Person]:
        return [self.data.people[judge] for judge in self.primary.judges]

    @property
    def scored(self) -> set[int]:
        """The systems that have been scored against a reference."""
        scores = [each for standard in self.standards for each in enumerate(standard.systems)]
        return {system for system, own in scores if not np.isnan(own).all()}

    @property
    def systems(self) -> list[str]:
        """Those of which the report has a result."""
        known = self.scored | set(self.data.credited(np.unique(self.primary.marks.items))[1].tolist())
        return [
            name
            for place, name in enumerate(self.data.systems)
            if name in self.ranking.means or place in known
        ]


def methods_paragraph(analysis: Analysis) -> str:
    data = analysis.data
    sentences = [_material(analysis), *_references(data)]
    if analysis.scored:
        sentences.append(
            "Orderings were scored against the orders of "
            f"{' and, separately, '.join(each.name for each in analysis.standards)} with Kendall's τ, "
            f"Spearman's ρ and average continuity ({CONTINUITY_SETTINGS}), averaged over references."
        )
    if analysis.judges:
        sentences += [
            *_judging(analysis),
            agreement_sentence(analysis),
            *_own_agreement(analysis),
            *comparison_sentences(analysis),
        ]
    return " ".join(filter(None, [*sentences, *_set_aside(analysis)]))


def _material(analysis: Analysis) -> str:
    data = analysis.data
    judged = set(data.item_summaries[analysis.primary.marks.items].tolist())
    scored = [each.references for each in analysis.standards if analysis.scored or each.key == "annotators"]
    used = [
        each
        for place, each in enumerate(data.summaries)
        if place in judged or any(own[place] for own in scored)
    ]
    if not used:
        return "No answer from a person counts yet."
    material = counted(len({summary.set for summary in used}), "document set")
    if data.summary_noun != "set":
        material = f"{counted(len(used), data.summary_noun)} from {material}"
    if names := [_titled(data, name) for name in analysis.systems]:
        return f"On {material}, we evaluated {counted(len(names), 'system')}: {listed(names, most=30)}."
    return f"The material was {material}."


def _titled(data: StudyData, name: str) -> str:
    title = data.title_of(name)
    return (
        title
        if title.lower() == name.lower() or f"({name})".lower() in title.lower()
        else f"{title} ({name})"
    )


def _references(data: StudyData) -> list[str]:
    counting = [
        [who for who, _ in each.references if not data.people[who].excluded] for each in data.summaries
    ]
    own = [[who for who in each if not data.people[who].imported] for each in counting]
    imported = [who for each in counting for who in each if data.people[who].imported]
    sentences = []
    if annotators := [data.people[who] for who in {who for each in own for who in each}]:
        ordered = [summary for summary, each in zip(data.summaries, own, strict=True) if each]
        sentences += [
            f"We collected {counted(sum(map(len, own)), 'reference order')} from "
            f"{counted(len(annotators), 'annotator')}, {reached([len(each) for each in own if each])} "
            f"for each of {counted(len(ordered), 'summary')}.",
            "Each annotator arranged the sentences from a random shuffle.",
            *preparation(annotators, "annotator", ordered),
        ]
    if imported:
        sentences.append(
            f"We used {counted(len(imported), 'reference order')} that had been collected elsewhere, from "
            f"{counted(len(set(imported)), 'annotator')}."
        )
    return sentences


def reached(sizes: Sequence[int]) -> str:
    """How many people answered on each: a cap says only how many were wanted."""
    least, most = min(sizes), max(sizes)
    return str(most) if least == most else f"{least} to {most} (mean {np.mean(sizes):.1f})"


def preparation(people: list[Person], role: str, summaries: Iterable[Summary]) -> list[str]:
    """What these people were really given."""

    def share(what: str) -> str:
        count = sum(what in person.shown for person in people)
        if count < len(people):
            return f"{count:,} of the {counted(len(people), role)}" if count else ""
        return f"The {role if count == 1 else plural(role)}"

    with_sources, deeds = [summary.has_sources for summary in summaries], defaultdict(list)
    which = "" if all(with_sources) else " of the sets that have any"
    given = {"consent": "agreed to a consent text", "practice": "had a practice round"}
    given |= {"sources": f"could read the source articles{which}"} if any(with_sources) else {}
    for what, deed in given.items():
        # Two shares of one size need not be the same people.
        who = share(what)
        deeds[who, "" if who.startswith("The") else what].append(deed)
    sentences = [f"{who} {listed(done)}." for (who, _), done in deeds.items() if who]
    if any(with_sources) and not share("sources"):
        sentences.append(f"The source articles were not shown to {plural(role)}.")
    return sentences


def described(measure: Measure) -> str:
    """Name a question, with its prompt and any scale that it was answered on."""
    question = measure.question
    parts = [f"“{one_line(question.prompt)}”"] if question.prompt else []
    if measure.is_absolute and isinstance(question, Graded):
        parts.append(question.in_brief)
    return f"{question.label} ({'; '.join(parts)})" if parts else question.label


def _judging(analysis: Analysis) -> list[str]:
    data, primary, text = analysis.data, analysis.primary, analysis.data.text_noun
    asked = [described(each) for each in analysis.asked if len(each.judges)]
    sizes = np.bincount(primary.marks.items)
    how = f" {primary.words.shown}, blind to the system," if data.design else ""
    answers = counted(len(primary.answerers), primary.words.answer)
    sentences = [
        f"Judges {primary.words.did} {plural(text)}{how} on {listed(asked, most=len(asked))}.",
        f"We have {answers}{f' on {primary.question.label}' * (len(asked) > 1)} from "
        f"{counted(len(analysis.judges), 'judge') if data.names_judges else 'judges who are not named'}.",
    ]
    if judges := sizes[sizes > 0].tolist():
        each = "judge" if data.names_judges else primary.words.answer
        they = "Besides controls, they" if primary.controls() else "They"
        sentences.append(
            f"{they} cover {counted(len(judges), text)} under test, with {reached(judges)} "
            f"{each if max(judges) == 1 else plural(each)} for each."
        )
    if not data.design:
        return sentences
    sentences.append(design_sentence(primary))
    if any(uses_yues_scale(each) for each in analysis.measures):
        sentences.append(
            "The four levels have the names of Yue et al. (2017), but the definitions that judges read are "
            "not theirs, so the grades are not strictly comparable."
        )
    summaries = [data.summaries[place] for place in np.unique(data.item_summaries[primary.marks.items])]
    sentences += preparation(analysis.judges, "judge", summaries)
    if any(len(item.systems) > 1 for item in data.items):
        sentences.append(f"Identical {plural(text)} from several systems were judged as one.")
    if used := controls_used(primary):
        sentences.append(f"As controls we mixed in {listed(used)}.")
    if repairs := sum(not data.people[repair.judge].excluded for repair in data.repairs):
        sentences.append(f"Judges also repaired {counted(repairs, 'ordering')} by moving sentences.")
    return [*sentences, empty_outputs_sentence(data), late_systems(primary)]


def uses_yues_scale(measure: Measure) -> bool:
    """Tell whether judges here were shown the overall grade's levels, with Seriatim's definitions of them."""
    scale, usual = measure.scale, OVERALL_GRADE
    is_usual = (scale.categories, scale.explanations) == (usual.categories, usual.explanations)
    return bool(measure.data.design) and is_usual


def controls_used(measure: Measure) -> list[str]:
    kinds = [f"{name.split()[0].lower()} orderings" for name in measure.controls()]
    return kinds + ["hidden repeats"] * bool(len(measure.repeats().judges))


def agreement_sentence(analysis: Analysis) -> str:
    if analysis.alpha.value is None:
        return ""
    interval = ", with the interval from a jackknife over document sets" * (analysis.alpha.low is not None)
    basis = (
        agreement_basis(analysis.primary)
        if has_partial_agreement(analysis.primary)
        else "the items under test"
    )
    return (
        f"Agreement on {analysis.primary.question.label} over {basis}, by Krippendorff's "
        f"{alpha_name(analysis.primary)}, was {with_interval(analysis.alpha)}{interval}."
    )


def _own_agreement(analysis: Analysis) -> list[str]:
    questions, own = analysis.data.questions, analysis.own_figures.items()
    return [f"On {questions[key].label}, {each.agreement}." for key, each in own if each.agreement]


def comparison_sentences(analysis: Analysis) -> list[str]:
    primary, tested, sentences = analysis.primary, analysis.ranking.tested, analysis.primary.scoring()
    if any(each.value is not None for each in primary.strengths):
        sentences.append(
            "Strengths were fitted with the Bradley–Terry model to all comparisons of two systems, a tie "
            "counting as half a win for each."
        )
        sentences += [ADDED_TIES] * primary.has_added_ties
    if not tested:
        return sentences
    if primary.panel == Panel.FIXED:
        test = f"a t test over document sets (jackknife variance), which holds for {these_judges(primary)}"
    else:
        test = (
            "a t test that treats document sets and judges as crossed random effects (a two-way clustered "
            "variance, with Satterthwaite's degrees of freedom)"
        )
    correction = f" Holm's correction ran over {len(tested):,} pairs of systems." * (len(tested) > 1)
    return [
        *sentences,
        f"Systems were compared on {primary.question.label} by {primary.compared_by}, "
        f"with {test}.{correction}",
    ]


def _set_aside(analysis: Analysis) -> list[str]:
    data = analysis.data
    sentences = [data.left_out, *data.warnings, *(data.design.checks if data.design else ())]
    if models := [
        person.name for person in data.people if person.kind == ParticipantKind.MODEL and not person.excluded
    ]:
        sentences.append(
            f"Answers from {counted(len(models), 'model')} ({listed(models)}) were kept apart from people's."
        )
    if data.design and data.design.days_placed:
        sentences.append("In orderings, words such as “Monday” were shown with their date in brackets.")
    if data.design and data.design.reworded:
        sentences.append("The instructions or the practice round were reworded while the study ran.")
    if excluded := sum(person.excluded for person in data.people):
        answers = sum(count for (_, status), count in data.tally.items() if status == Status.EXCLUDED)
        sentences.append(
            f"We excluded {counted(excluded, 'participant')}, with {counted(answers, 'answer')}."
        )
    annotators = [who for summary in data.summaries for who, _ in summary.references if data.counts[who]]
    answered = {*annotators, *analysis.primary.judges.tolist()}
    if simulated := sum(data.people[who].simulated for who in answered):
        sentences.append(f"The answers of {counted(simulated, 'participant')} were simulated by a program.")
    if data.interim:
        sentences.append("The study had not closed, so these figures are interim.")
    return sentences
