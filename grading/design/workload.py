"""Estimate how much work a study's design makes."""

import math
import random
from collections import Counter
from dataclasses import dataclass

from grading.design import extras
from grading.design.items import word_count
from grading.design.overlap import PanelSplit
from grading.design.plans import Plan, Planner, Subject
from grading.kinds import ORDER
from grading.kinds.base import StudySize
from grading.models import Study, StudyState
from grading.questions.ready import OVERALL_GRADE, needs_sources
from ordering.models import Document
from ordering.output.phrases import counted, listed

# Larger studies are estimated from a sample of this many summaries.
COUNTED_SUMMARIES = 500
# Planning guesses, not measurements.
READING_WORDS_PER_MINUTE = 200
READINGS_TO_ORDER = 3
READINGS_TO_REPAIR = 1.5


@dataclass(frozen=True)
class Workload:
    summaries: int
    sets: int
    systems: int
    # Summaries for which at least one of the chosen systems has nothing.
    incomplete_summaries: int
    references: int
    # Screens that judges answer: grades, rankings or pairs.
    judgements: int
    repairs: int
    # Hidden repeats and control pairs, which come on top of `judgements`.
    checks: int
    # Answers to the study's own checks, which also come on top of `judgements`.
    known_answers: int
    hours: float
    # The hours that one judge takes over one block.
    hours_per_place: float
    layout: PanelSplit
    annotators: int
    judges: int
    # The smallest detectable difference, in words. It is None if the study is too small for a verdict.
    detectable: str | None
    estimated: bool
    # What a draft is told if judges would lack the sources that its questions need.
    sources_warning: str
    # What a draft is told if it asks about the order of sentences, but has only systems' own texts.
    order_warning: str


def workload_of(study: Study) -> Workload:
    planner = Planner(study)
    subjects, systems = planner.subjects, len(planner.system_ids)
    sample = random.Random(study.seed).sample(subjects, min(len(subjects), COUNTED_SUMMARIES))
    built = _built_blocks(study, sample)
    totals: Counter[str] = Counter()
    ranks = {subject: rank for rank, subject in enumerate(subjects)}
    sets_with_texts = {subject.set_id for subject in planner.text_ids}
    for plans in planner.plans(sample):
        for plan in plans:
            # A set's own texts are judged with one of its summaries, so its others may have no work.
            is_idle = (
                not (plan.items or study.annotators_per_summary) and plan.subject not in planner.text_ids
            )
            if is_idle and plan.subject.set_id in sets_with_texts:
                continue
            totals.update(work_on(plan, built.get(plan.subject), study, systems))
            totals["control screens"] += extras.control_screens(study, plan, ranks[plan.subject])
    scale = len(subjects) / len(sample) if sample else 0
    total = Counter({name: round(count * scale) for name, count in totals.items()})
    sets = len({subject.set_id for subject in subjects})
    layout = PanelSplit.of(total["blocks"], study.judges_per_summary, study.overlap)
    each = layout.places / max(total["blocks"], 1)
    # A late block counts towards a crowd worker's quota by its weight, and not towards anyone else's.
    late = math.ceil(total["judged"] * (total["screens"] / (total["first screens"] or 1) - 1))
    shared = PanelSplit.of(total["judged"] + late * study.crowd_open, study.judges_per_summary, study.overlap)
    judges = judges_needed(shared, study.quota, by_crowd=study.crowd_open)
    checks = round(total["control screens"] * each) + extras.hidden_repeats(study, layout.places, judges)
    known_answers = extras.known_answers(study, layout.places, judges)
    words_checked = checks * words_on_a_screen(total)
    words_in_blocks = total["words judged"] + total["control screens"] * words_on_a_screen(total)
    words_checked += known_answers * extras.words_in_checks(study) / (len(study.checks) or 1)
    judged = total["judged"]
    size = StudySize(
        min(sets, judged),
        max(1, judged / max(sets, 1)),
        layout.effective_judges,
        systems,
        judges,
        study.crowd_open,
    )
    return Workload(
        summaries=total["usable"],
        sets=sets,
        systems=systems,
        incomplete_summaries=total["incomplete"],
        references=total["orderable"] * study.annotators_per_summary,
        judgements=round(total["screens"] * each),
        repairs=round(total["repairs"] * each),
        checks=checks,
        known_answers=known_answers,
        hours=hours_for(total["words ordered"] + total["words judged"] * each + words_checked),
        hours_per_place=hours_for(words_in_blocks / max(total["blocks"], 1)),
        layout=layout,
        annotators=_people_needed(total["orderable"], study.annotators_per_summary, study.quota),
        judges=judges,
        detectable=study.judging.detectable(study.primary, size, round(total["items"] / total["blocks"]))
        if judged
        else None,
        estimated=len(sample) < len(subjects),
        sources_warning=_sources_warning(study, {subject.set_id for subject in subjects}) if judged else "",
        order_warning=_order_warning(study) if judged else "",
    )


def _order_warning(study: Study) -> str:
    is_on_order = study.state == StudyState.DRAFT and study.primary.prompt == OVERALL_GRADE.prompt
    if not is_on_order or study.systems.filter(texts=None).exists():
        return ""
    return f"The systems wrote their own texts, but the verdict will rest on “{OVERALL_GRADE.prompt}”"


def _sources_warning(study: Study, set_ids: set[int]) -> str:
    needing = [f"“{question.label}”" for question in study.asked if needs_sources(question)]
    if not needing or study.state != StudyState.DRAFT:
        return ""
    bare = study.collection.sets.exclude(id__in=Document.objects.values("document_set")).order_by("id")
    lacking = [key for set_id, key in bare.values_list("id", "key") if set_id in set_ids]
    faults = ["the design does not show them to judges"] * (not study.judges_see_sources)
    if lacking:
        share = f"{len(lacking):,} of the {counted(len(set_ids), 'set')}"
        faults.append(f"there are none for {share} ({listed(lacking, most=5)})")
    warning = f"Judges need the source documents to answer {listed(needing)}, but {', and '.join(faults)}."
    return f"{warning} That cannot be mended once the study has opened." if faults else ""


def _built_blocks(study: Study, sample: list[Subject]) -> dict[Subject, list[int]]:
    """Return the sizes of the blocks that are already built, by subject.

    They can differ from the plan, because a reference that comes later adds no control to a built block.
    """
    blocks = study.blocks.filter(kind=study.task, document_set__in={subject.set_id for subject in sample})
    sizes: dict[Subject, list[int]] = {}
    for block in blocks.annotate(size=extras.block_size(study)).order_by("id"):
        sizes.setdefault(Subject.of(block), []).append(block.size)
    return sizes


def work_on(plan: Plan, built: list[int] | None, study: Study, systems: int) -> dict[str, int]:
    judging, questions = study.judging, len(study.questions)
    sizes = built or [extras.planned_size(study, plan)] * bool(plan.items)
    repairs = study.has_repairs and any(item.order and item.makers for item in plan.items)
    words = 0
    if plan.items:
        readings = sum(judging.readings(size, questions) for size in sizes) + repairs * READINGS_TO_REPAIR
        mean_length = sum(word_count(item.sentences) for item in plan.items) / len(plan.items)
        words = round(readings * mean_length)
    return {
        "usable": bool(plan.stored or plan.items),
        "orderable": bool(plan.stored),
        "judged": bool(sizes),
        "blocks": len(sizes),
        "items": sum(sizes),
        "screens": sum(judging.screen_count(size, questions) for size in sizes),
        "first screens": sum(judging.screen_count(size, questions) for size in sizes[:1]),
        "words shown": sum(word_count(item.sentences) for item in plan.items),
        "repairs": repairs,
        "incomplete": bool(plan.stored or plan.items)
        and len({system for item in plan.items for system in item.makers}) < systems,
        "words ordered": word_count(plan.as_read) * study.cap(ORDER) * READINGS_TO_ORDER,
        "words judged": words,
    }


def words_on_a_screen(work: Counter[str]) -> float:
    """Guess how many words a hidden repeat or a screen of controls adds to this work."""
    return work["words shown"] / max(work["screens"], work["blocks"], 1)


def hours_for(words: float) -> float:
    return words / READING_WORDS_PER_MINUTE / 60


def judges_needed(layout: PanelSplit, quota: int | None, *, by_crowd: bool) -> int:
    """Count the judges who fill every place. Crowd workers do their whole quota, and others an equal part."""
    if not layout.alone:
        return _people_needed(layout.with_panel, layout.panel, quota)
    return (
        max(layout.panel, math.ceil(layout.places / quota))
        if by_crowd and quota
        else layout.share(quota).judges
    )


def _people_needed(blocks: int, per_block: int, quota: int | None) -> int:
    """Count the fewest participants who could fill every place."""
    return math.ceil(blocks * per_block / min(quota or blocks, blocks)) if blocks else 0
