"""This section covers the models asked here: their calls, orders and, until people judge, their means."""

import json
from dataclasses import replace

import numpy as np

from grading.kinds import JUDGING_KINDS
from grading.measures.data import ModelRecord, StudyData
from grading.measures.measure import Measure
from grading.questions.answered import SYSTEM
from grading.report.ranking import measures_of
from grading.report.scoring import Standard
from grading.report.sections.orderings import mean_tau
from grading.report.sections.systems import question_column
from grading.report.structure import Finding, Section
from grading.terms import ParticipantKind
from ordering.columnar import column
from ordering.output.markdown import escaped
from ordering.output.phrases import counted, listed, plural
from ordering.output.tables import Cell, Column, Table
from ordering.scoring import against

MODEL = Column("model", "Model", "text")
HOW_ASKED = (
    "Each call was one screen, with the instructions, questions, texts and sources that a person gets, and "
    "no system's name. There was no practice, check or repair. The prompts are in the protocol."
)
WHERE_THE_TEXTS_WERE = (
    "A chat model got a prompt below as its system message. The next message had the screen's texts and any "
    "sources, as JSON. A function got the same in a dictionary. The raw table model_replies has every reply."
)


def asked_models_section(measures: list[Measure], standards: list[Standard]) -> Section:
    primary, data = measures[0], measures[0].data
    section = Section("models", "Models as judges", tables=[_calls(data), _orders(data, standards)])
    judged = {*column(data.judgements, "judge")}
    models = [place for place in sorted(judged) if data.models[place] and not data.excluded[place]]
    if models and not len(primary.judges):
        names = listed([data.people[place].label for place in models])
        section.findings = [
            Finding(
                f"Only models have judged so far: {names}. No person's judgement counts yet.",
                "So there is no verdict on the systems, and nothing shows that people would agree with a "
                "model. The means here are each model's own.",
            )
        ]
        section.tables[:0] = [_own_means(measures, models)] if primary.question.has_number else []
    section.notes = [
        f"{model.label} failed on {counted(model.failures.total(), 'screen')}, which its figures lack. "
        "They are biased if it fails on some systems' texts more than on others'."
        for model in data.asked_models
        if model.failures and model.answered
    ]
    return section


def _own_means(measures: list[Measure], models: list[int]) -> Table:
    data, rows = measures[0].data, list[list[Cell]]()
    for model in models:
        own = measures_of(_with_only(data, model))
        for place, system in enumerate(data.systems):
            if judged := len(own[0].scores(place).marked):
                means = [each.mean(each.scores(place)) for each in own]
                rows.append([data.people[model].label, system, *means, judged])
    lower = [each.question.label for each in measures if each.scale.better == "lower"]
    direction = f" Lower is better for {listed(lower, most=len(lower))}." * bool(lower)
    summaries = plural(data.summary_noun)
    return Table(
        "model_means",
        f"Each model's own {measures[0].words.mean}",
        f"These are models' opinions, and no person's. They are means over {summaries}, with 95% intervals "
        f"that hold for that model alone.{direction}",
        [
            MODEL,
            SYSTEM,
            *(question_column(each)._replace(style=each.style) for each in measures),
            Column("summaries", summaries.title(), "count"),
        ],
        rows,
    )


def _with_only(data: StudyData, model: int) -> StudyData:
    """Return the study as if this model were its only judge."""
    people = [
        replace(each, kind=ParticipantKind.PERSON, excluded=place != model)
        for place, each in enumerate(data.people)
    ]
    return replace(data, people=people, sampled=False)


def _calls(data: StudyData) -> Table:
    counts = [Column(key, key.title(), "count") for key in ("calls", "answered", "failed")]
    return Table(
        "model_calls",
        "What came of asking the models",
        "Answered and failed count screens. One that failed and was answered later counts as answered.",
        [MODEL, *counts, Column("failure", "Commonest failure", "text")],
        [
            [
                *(each.label, each.calls, each.answered, each.failures.total()),
                max(sorted(each.failures), key=each.failures.__getitem__, default=""),
            ]
            for each in data.asked_models
        ],
    )


def _orders(data: StudyData, standards: list[Standard]) -> Table:
    rows: list[list[Cell]] = []
    for place in np.flatnonzero(data.models & ~data.excluded).tolist():
        orders = [summary.model_orders.get(place) for summary in data.summaries]
        if standards and any(orders):
            taus = [mean_tau(data, against(orders, each.references)) for each in standards]
            rows.append([data.people[place].label, *taus, sum(map(bool, orders))])
    return Table(
        "model_orders",
        "The models' own orders",
        "Mean Kendall's τ, with a 95% interval by set. A model's order is never a reference.",
        [
            MODEL,
            *(Column(each.key, f"Against {each.name}") for each in standards),
            Column("summaries", "Summaries ordered", "count"),
        ],
        rows,
    )


def sentences_for_methods(data: StudyData) -> list[str]:
    sentences = [
        f"{_described(each)} answered {counted(each.answered, 'screen')}"
        + f", and failed on {each.failures.total():,}" * bool(each.failures)
        + "."
        for each in data.asked_models
        if each.answered
    ]
    if not sentences:
        return []
    return [*sentences, HOW_ASKED, *filter(None, [JUDGING_KINDS[data.task].how_models_are_asked])]


def blocks_for_protocol(data: StudyData) -> list[str]:
    blocks = ["## Models", escaped(WHERE_THE_TEXTS_WERE)] if data.asked_models else []
    for model in data.asked_models:
        blocks += [f"### {escaped(model.name)}", escaped(f"{_described(model)} was given these prompts.")]
        for number, prompt in enumerate(model.prompts, 1):
            quoted = "\n".join(f"> {escaped(line)}".rstrip() for line in prompt.splitlines())
            blocks += [f"Prompt {number}:", quoted]
    return blocks


def _described(model: ModelRecord) -> str:
    if not model.settings:
        return f"The program {model.name}"
    facts = [
        f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in sorted(model.settings.items())
    ]
    served = f"; served as {listed(model.versions)}" * bool(model.versions)
    return f"The model {model.name} ({', '.join(facts)}{served})"
