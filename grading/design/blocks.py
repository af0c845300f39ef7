"""Turn a study's plans into blocks of work."""

import random
from collections import defaultdict
from dataclasses import replace

from django.db.models import Max

from grading.design.items import PlannedItem, identity, word_count
from grading.design.overlap import drawn_for_panel, panel_count
from grading.design.plans import Plan, Planner, Subject
from grading.design.source_copies import fix_sources
from grading.kinds import ORDER
from grading.models import Assignment, Block, Credit, Item, Study
from ordering.jobs.batches import short_write
from ordering.models import Ordering


def build_blocks(study: Study) -> None:
    """Add the blocks, items and credits that the study lacks.

    Nothing that is already stored changes, so this is safe while people work.
    """
    for plans in Planner(study).plans():
        with short_write():
            _Batch(study.locked(), plans).store()


def left_out(study: Study) -> int:
    """Count the orderings and texts that the study's systems have made since its blocks were built."""
    planner = Planner(study)
    credits = Credit.objects.filter(item__block__study=study)
    credited: set[tuple[int | None, ...]] = set(
        credits.values_list("item__block__summary", "system", "own_text")
    )
    orderings = Ordering.objects.filter(
        system__in=planner.system_ids, summary__in=study.summaries.all(), order__isnull=False
    )
    summary_ids = {
        summary_id
        for summary_id, system_id in orderings.values_list("summary", "system")
        if (summary_id, system_id, None) not in credited
    }
    text_ids = {text_id for *_, text_id in credited}
    # These must be planned to be sure, since a summary may have nothing to order or to compare.
    suspects = [
        subject
        for subject in planner.subjects
        if subject.summary_id in summary_ids or not text_ids.issuperset(planner.text_ids.get(subject, []))
    ]
    return sum(
        (plan.subject.summary_id, *maker) not in credited
        for plans in planner.plans(suspects)
        for plan in plans
        for item in plan.items
        for maker in item.makers.items()
    )


class _Batch:
    """A `_Batch` gathers the rows that some plans still lack, to write them in a few statements."""

    def __init__(self, study: Study, plans: list[Plan]) -> None:
        self.study, self.plans = study, {plan.subject: plan for plan in plans}
        self.new_blocks: list[Block] = []
        self.new_items: list[Item] = []
        self.new_credits: list[Credit] = []
        last_rank = study.blocks.aggregate(last=Max("rank"))["last"]
        self.next_rank: int = 0 if last_rank is None else last_rank + 1

        # The lock stops anyone from taking a block after we find it untouched and before we add to it.
        in_sets = study.blocks.filter(document_set__in={plan.subject.set_id for plan in plans})
        self.earlier_blocks = list(in_sets.select_for_update(no_key=True).order_by("id"))
        blocks = [block for block in self.earlier_blocks if Subject.of(block) in self.plans]
        self.latest_blocks = {(Subject.of(block), block.kind): block for block in blocks}
        self.ranks = {Subject.of(block): block.rank for block in blocks}
        begun = Assignment.objects.without_models().filter(block__in=blocks)
        self.begun = set(begun.values_list("block", flat=True))
        credits = list(
            Credit.objects.filter(item__block__in=blocks).values_list("item", "system", "own_text")
        )
        self.credited = {(item_id, system_id) for item_id, system_id, _ in credits}
        self.credited_texts = {text_id for *_, text_id in credits} - {None}
        self.items: defaultdict[tuple[Subject, str], list[Item]] = defaultdict(list)
        judged = Item.objects.filter(block__in=blocks, block__kind=study.task, retracted=False)
        # This has each summary's sentences, by index, as its existing items show them.
        self.readings: dict[Subject, dict[int, str]] = {}
        for item in judged.select_related("block"):
            self.items[self._key(self.plans[Subject.of(item.block)], item)].append(item)
            if item.order:
                self.readings[Subject.of(item.block)] = dict(zip(item.order, item.sentences, strict=True))
        self.with_one_judge = self._with_one_judge()

    def _with_one_judge(self) -> set[Subject]:
        """Choose the summaries that get one judge. A summary with a block keeps its number of judges."""
        study = self.study
        if study.overlap == 1:
            return set()
        judged = {subject: block for (subject, kind), block in self.latest_blocks.items() if kind != ORDER}
        new = [subject for subject, plan in self.plans.items() if plan.items and subject not in judged]
        earlier = study.blocks.filter(kind=study.task, late=False)
        before = earlier.count()
        wanted = panel_count(before + len(new), study.overlap) - earlier.filter(one_judge=False).count()
        with_panel = drawn_for_panel(new, wanted, random.Random(f"{study.seed} panel {before}"))
        return {subject for subject, block in judged.items() if block.one_judge} | (set(new) - with_panel)

    def store(self) -> None:
        for plan in self.plans.values():
            is_wanted = plan.stored and self.study.annotators_per_summary
            if is_wanted and (plan.subject, ORDER) not in self.latest_blocks:
                whole = PlannedItem(plan.as_read, list(range(len(plan.stored))))
                self._add_item(self._add_block(plan, ORDER, [whole]), whole)
            self._add_judging(plan)
        fix_sources(self.study, self.earlier_blocks, self.new_blocks)
        Block.objects.bulk_create(self.new_blocks)
        Item.objects.bulk_create(self.new_items)
        Credit.objects.bulk_create(self.new_credits)

    def _add_judging(self, plan: Plan) -> None:
        block = self.latest_blocks.get((plan.subject, self.study.task))
        fresh = []
        for planned in plan.items:
            if known := self.items.get(self._key(plan, planned)):
                for item in known:
                    self._credit(item, planned)
            elif planned.makers and self.credited_texts.issuperset(planned.makers.values()):
                pass  # An earlier release laid it out otherwise, and it stays as its judges saw it.
            elif block is None:
                fresh.append(planned)
            elif planned.makers:
                # The controls were settled with the first block.
                fresh.append(replace(planned, random_control=False, human_control=False))
        if fresh and (block is None or block.id in self.begun):
            if block and not self.study.judging.judges_alone:
                # A comparison needs the rivals, so they are judged again.
                fresh = plan.items
            block = self._add_block(plan, self.study.task, fresh)
        for planned in fresh:
            assert block
            self._add_item(block, planned)

    def _add_block(self, plan: Plan, kind: str, items: list[PlannedItem]) -> Block:
        if plan.subject not in self.ranks:
            self.ranks[plan.subject] = self.next_rank
            self.next_rank += 1
        one_judge = kind != ORDER and plan.subject in self.with_one_judge
        block = Block(
            study=self.study,
            document_set_id=plan.subject.set_id,
            summary_key=plan.summary_key,
            summary_id=plan.subject.summary_id,
            kind=kind,
            rank=self.ranks[plan.subject],
            late=(plan.subject, kind) in self.latest_blocks,
            one_judge=one_judge,
            places_left=self.study.cap(kind, one_judge=one_judge),
            words=min(filter(None, (word_count(item.sentences) for item in items)), default=0),
        )
        self.new_blocks.append(block)
        return block

    def _add_item(self, block: Block, planned: PlannedItem) -> None:
        sentences = planned.sentences
        if planned.order and (reading := self.readings.get(Subject.of(block))):
            # A late ordering must read like its rivals, or its dates in brackets would give it away.
            sentences = [reading[index] for index in planned.order]
        item = Item(
            block=block,
            sentences=sentences,
            formatted=planned.formatted,
            order=planned.order,
            random_control=planned.random_control,
            human_control=planned.human_control,
        )
        self.new_items.append(item)
        self._credit(item, planned)

    def _credit(self, item: Item, planned: PlannedItem) -> None:
        self.new_credits += [
            Credit(item=item, system_id=system_id, own_text_id=text_id)
            for system_id, text_id in planned.makers.items()
            if (item.id, system_id) not in self.credited
        ]

    @staticmethod
    def _key(plan: Plan, item: Item | PlannedItem) -> tuple[Subject, str]:
        return plan.subject, identity(plan.stored, item.order, item.sentences, item.formatted)
