"""Find the design that detects the smallest difference between two systems within a budget."""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from django.db import transaction

from grading.design import extras, rules, studies
from grading.design.overlap import LEAST_OVERLAP, PanelSplit
from grading.design.plans import Planner, Subject, spread_over_sets
from grading.design.workload import hours_for, judges_needed, words_on_a_screen, work_on
from grading.kinds.base import StudySize
from grading.models import Study, StudyState
from ordering.corpus import InputError
from ordering.significance import FEWEST_SETS

if TYPE_CHECKING:
    from grading.stats.power import Deviations

# Precision alone would give every summary one judge, and leave agreement unknown.
FEWEST_WITH_PANEL = 10
LEAST_SHARE_WITH_PANEL = 0.1
LARGEST_PANEL = 10
# No more sizes than this are tried, however large the collection.
MOST_SIZES = 200


class Budget(NamedTuple):
    """A `Budget` says what can be spent, in hours or judges' screens, and how many judges can be found."""

    amount: float
    in_hours: bool
    judges: int


class Experience(NamedTuple):
    """An `Experience` holds what an earlier study measured.

    `pace` is the time that its judges took, divided by the time that was guessed from the texts' length.
    """

    deviations: "Deviations | None" = None
    pace: float | None = None


class Sample(NamedTuple):
    """A `Sample` is the first `length` summaries or sets on offer, with their work for one judge each."""

    length: int
    sets: int
    work: Counter[str]


@dataclass(frozen=True)
class Proposal:
    subjects: list[Subject]
    layout: PanelSplit
    overlap: float
    quota: int | None
    size: StudySize
    judgements: int
    hours: float
    detectable: str | None
    # This is what the budget would detect if every summary had the draft's full panel.
    detectable_with_full_panel: str | None

    @property
    def summaries(self) -> int:
        return self.layout.with_panel + self.layout.alone

    @property
    def outline(self) -> str:
        """Return a string that changes whenever the proposal does."""
        return repr((self.summaries, self.layout.panel, self.overlap, self.quota))


class _Candidate(NamedTuple):
    sample: Sample
    layout: PanelSplit
    overlap: float
    quota: int | None
    size: StudySize


def propose(study: Study, budget: Budget, experience: Experience) -> Proposal:
    """Find the best design. Raise `InputError` if no design within the budget would get a verdict."""
    if not study.primary.has_number:
        raise InputError("There is no difference to detect until some question's answers are numbers.")
    search = _Search(study, budget, experience)
    options = [
        each for panel in range(2, min(budget.judges, LARGEST_PANEL) + 1) for each in search.options(panel)
    ]
    if not (best := min(options, key=_detectable, default=None)):
        raise InputError(
            f"This budget is too small for a verdict, which takes {FEWEST_SETS} sets with two judges each."
        )
    usual = min(max(study.judges_per_summary, 2), budget.judges)
    with_full_panel = (each for each in options if not each.layout.alone and each.layout.panel == usual)
    plain = min(with_full_panel, key=_detectable, default=None)
    return Proposal(
        subjects=search.choices[: best.sample.length],
        layout=best.layout,
        overlap=best.overlap,
        quota=best.quota,
        size=best.size,
        judgements=round(search.cost(best.sample, best.layout.places, in_hours=False)),
        hours=search.cost(best.sample, best.layout.places, in_hours=True),
        detectable=_in_words(study, best),
        detectable_with_full_panel=_in_words(study, plain) if plain and plain != best else None,
    )


@transaction.atomic
def adopt(study: Study, proposal: Proposal) -> None:
    """Give a draft the proposal's summaries, judges, overlap and quota."""
    if study.locked().state != StudyState.DRAFT:
        raise InputError("The study has opened, so it can no longer be planned anew.")
    changes = {
        "judges_per_summary": proposal.layout.panel,
        "overlap": proposal.overlap,
        "quota": proposal.quota,
    }
    rules.save(study, changes)
    study.summaries.clear()
    study.sets.clear()
    studies.choose(study, proposal.subjects)


class _Search:
    def __init__(self, study: Study, budget: Budget, experience: Experience) -> None:
        self.study, self.budget, self.experience = study, budget, experience
        self.words_in_checks = extras.words_in_checks(study)
        self.planner = Planner(study, (study.collection.summaries, studies.sets_on_offer(study)))
        self.systems = len(self.planner.system_ids)
        if self.systems < 2:
            raise InputError("There is no difference to detect until the study has judges and two systems.")
        self.choices: list[Subject] = []
        samples = list(self._samples())
        if not samples:
            raise InputError("The chosen systems have made nothing that could be judged.")
        # The last sample may be over the budget, so the one before it is always tried too.
        sparse = samples[:: math.ceil(len(samples) / MOST_SIZES)]
        self.samples = {each.length: each for each in (*sparse, *samples[-2:])}.values()

    def cost(self, sample: Sample, places: int, *, in_hours: bool) -> float:
        work, each = sample.work, places / sample.work["blocks"]
        if not in_hours:
            return work["screens"] * each
        judges = self.budget.judges
        # Every judge is taken to meet all the hidden repeats that there can be.
        screens = work["control screens"] * each + extras.hidden_repeats(self.study, sys.maxsize, judges)
        judged = work["words judged"] * each + self.words_in_checks * judges
        judged += screens * words_on_a_screen(work)
        return hours_for(work["words ordered"] + judged * (self.experience.pace or 1))

    def options(self, panel: int) -> Iterator[_Candidate]:
        """Yield a design for each size of sample, with the full panel on as many summaries as fit."""
        from grading.stats.comparisons import Panel

        budget, sampled = self.budget, self.study.crowd_open
        for sample in self.samples:
            blocks = sample.work["blocks"]
            fixed, once = (self.cost(sample, places, in_hours=budget.in_hours) for places in (0, blocks))
            places = math.floor(round((budget.amount - fixed) / (once - fixed) * blocks, 6))
            overlap = min((places - blocks) // (panel - 1) * 100 // blocks / 100, 1)
            layout = PanelSplit.of(blocks, panel, max(overlap, LEAST_OVERLAP))
            enough = overlap >= LEAST_SHARE_WITH_PANEL and layout.with_panel >= min(FEWEST_WITH_PANEL, blocks)
            if not enough or sample.sets < FEWEST_SETS:
                continue
            share = layout.shared_by(budget.judges)
            quota = share.with_panel + share.alone if budget.judges > panel else None
            judges = judges_needed(layout, quota, by_crowd=sampled)
            # Fewer judges would seem to detect more only because their verdict claims less.
            if Panel.of(judges, sampled=sampled) == Panel.of(budget.judges, sampled=sampled):
                size = StudySize(
                    sample.sets,
                    blocks / sample.sets,
                    layout.effective_judges,
                    self.systems,
                    judges,
                    sampled,
                    self.experience.deviations,
                )
                yield _Candidate(sample, layout, overlap, quota, size)

    def _samples(self) -> Iterator[Sample]:
        """Yield ever larger samples, with the draft's own summaries first, until one is over budget."""
        groups: dict[Subject, list[Subject]] = {}
        for subject in self.planner.subjects:
            groups.setdefault(subject._replace(group=""), []).append(subject)
        chosen, seed = studies.chosen_for(self.study) & groups.keys(), self.study.seed
        in_turn = [*spread_over_sets(chosen, seed), *spread_over_sets(groups.keys() - chosen, seed, chosen)]
        batches = self.planner.plans([subject for choice in in_turn for subject in groups[choice]])
        plans = (plan for batch in batches for plan in batch)
        work, sets = Counter[str](), set()
        for choice in in_turn:
            if own := [plan for plan in (next(plans) for _ in groups[choice]) if plan.items]:
                for plan in own:
                    work.update(work_on(plan, None, self.study, self.systems))
                    work["control screens"] += extras.control_screens(self.study, plan, len(self.choices))
                self.choices.append(choice)
                sets.add(choice.set_id)
                yield (sample := Sample(len(self.choices), len(sets), work.copy()))
                if self.cost(sample, work["blocks"], in_hours=self.budget.in_hours) > self.budget.amount:
                    return


def _detectable(option: _Candidate) -> float:
    """Return the detectable difference in grades. Those in ranks and pairs rest on the same variance."""
    from grading.stats.power import detectable_difference

    return detectable_difference(**vars(option.size)) or math.inf


def _in_words(study: Study, option: _Candidate) -> str | None:
    work = option.sample.work
    return study.judging.detectable(study.primary, option.size, round(work["items"] / work["blocks"]))
