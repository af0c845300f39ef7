"""Plan the work that a study's summaries, sets and systems give its participants."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from grading.design.items import ItemPlanner, PlannedItem
from grading.models import Block, Credit, Study
from ordering.jobs.batches import in_batches
from ordering.models import DocumentSet, Ordering, Summary, SystemText
from ordering.store.reading import sentences_as_read
from ordering.store.references import references_of

BATCH_SIZE = 50


class Subject(NamedTuple):
    """A `Subject` is what a block is about: a summary, or a set's own texts that stand without one."""

    set_id: int
    summary_id: int | None
    # The name that the texts give as their summary's, where the study has no such summary.
    group: str = ""

    @classmethod
    def of(cls, block: Block) -> "Subject":
        return cls(block.document_set_id, block.summary_id, "" if block.summary_id else block.summary_key)


@dataclass
class Plan:
    subject: Subject
    summary_key: str
    # The summary's sentences as they are stored, and as they are read. Empty if there is nothing to order.
    stored: list[str]
    as_read: list[str]
    items: list[PlannedItem]


def spread_over_sets(subjects: Iterable[Subject], seed: int, taken: Iterable[Subject] = ()) -> list[Subject]:
    """Shuffle the subjects by the seed, so that no set comes up twice before each has come up once.

    The subjects in `taken` count as having come up already.
    """
    ordered = sorted(subjects, key=lambda subject: (subject.summary_id or 0, subject.set_id, subject.group))
    random.Random(seed).shuffle(ordered)
    turns_of = Counter(subject.set_id for subject in taken)
    turns = {}
    for subject in ordered:
        turns[subject] = turns_of[subject.set_id]
        turns_of[subject.set_id] += 1
    return sorted(ordered, key=turns.__getitem__)


class Planner:
    def __init__(
        self, study: Study, choice: tuple[QuerySet[Summary], QuerySet[DocumentSet]] | None = None
    ) -> None:
        """Plan the study's own summaries and sets, or else those of `choice`."""
        self.study = study
        self.summaries, self.sets = choice or (study.summaries.all(), study.sets.all())
        systems = study.systems.order_by("id") if study.judges_per_summary else study.systems.none()
        self.system_ids = list(systems.values_list("id", flat=True))
        self.random_system_id = systems.filter(method="ro").values_list("id", flat=True).first()
        # A fused summary is the natural company for systems' own texts, so those come before references.
        chosen = self.summaries.order_by("reference", "id").values_list("document_set", "key", "id")
        summaries = {(set_id, key): Subject(set_id, summary_id) for set_id, key, summary_id in chosen}
        self.text_ids = self._own_texts(summaries)
        self.subjects = spread_over_sets({*summaries.values(), *self.text_ids}, study.seed)

    def plans(self, subjects: Sequence[Subject] | None = None) -> Iterator[list[Plan]]:
        """Yield the plans of these subjects in batches, or else of all subjects in their seeded order."""
        for batch in in_batches(self.subjects if subjects is None else subjects, BATCH_SIZE):
            with_language = Summary.objects.select_related("document_set__collection")
            summaries = with_language.in_bulk([subject.summary_id for subject in batch])
            orderings = self._orderings(list(summaries))
            texts = SystemText.objects.in_bulk([key for one in batch for key in self.text_ids.get(one, [])])
            yield [
                self._plan(
                    subject,
                    summaries.get(subject.summary_id),
                    orderings[subject.summary_id],
                    [texts[key] for key in self.text_ids.get(subject, [])],
                )
                for subject in batch
            ]

    def _own_texts(self, summaries: dict[tuple[int, str], Subject]) -> dict[Subject, list[int]]:
        """Return the ids of the systems' own texts, by the subject with which they are judged.

        A group of texts that already has a block stays with that block's subject. A text that names no
        summary is judged only once: with one of its set's summaries if the study has any, or else with the
        set alone.
        """
        study = self.study
        hosts = {(subject.set_id, ""): subject for subject in reversed(summaries.values())} | summaries
        judged = Credit.objects.filter(item__block__study=study, own_text__isnull=False).values_list(
            "own_text__document_set", "own_text__summary_key", "item__block__summary"
        )
        for set_id, key, summary_id in judged.distinct():
            hosts[set_id, key] = Subject(set_id, summary_id, "" if summary_id else key)
        in_chosen_sets = Q(document_set__in=self.sets)
        named = Summary.objects.filter(document_set=OuterRef("document_set"), key=OuterRef("summary_key"))
        texts = SystemText.objects.filter(
            Q(document_set__in=self.summaries.values("document_set")) | in_chosen_sets,
            system__in=self.system_ids,
        ).annotate(may_stand_alone=in_chosen_sets | ~Exists(named))
        found = defaultdict(list)
        for text_id, set_id, key, may_stand_alone in texts.order_by("system").values_list(
            "id", "document_set", "summary_key", "may_stand_alone"
        ):
            if (set_id, key) in hosts or may_stand_alone:
                found[hosts.get((set_id, key), Subject(set_id, None, key))].append(text_id)
        return found

    def _orderings(self, summary_ids: list[int]) -> defaultdict[int | None, list[Ordering]]:
        by_systems = Ordering.objects.filter(system__in=self.system_ids, order__isnull=False)
        found = defaultdict[int | None, list[Ordering]](list)
        for rows in (by_systems, references_of(self.study.collection)) if self.system_ids else ():
            for ordering in rows.filter(summary__in=summary_ids).defer("details").order_by("system", "id"):
                found[ordering.summary_id].append(ordering)
        return found

    def _plan(
        self, subject: Subject, summary: Summary | None, orderings: list[Ordering], texts: list[SystemText]
    ) -> Plan:
        stored = summary.texts if summary else []
        as_read = sentences_as_read(summary) if summary else []
        planner = ItemPlanner(
            stored, as_read, f"{self.study.seed} {stored or subject.set_id}", self.study.collection.language
        )
        if len(set(stored)) < 2:
            stored, as_read, orderings = [], [], []
        orders = {row.system_id: row.order for row in orderings if row.system_id and row.order}
        for system_id, order in orders.items():
            planner.add_ordering(system_id, order)
        for text in texts:
            planner.add_text(text, markdown=self.study.markdown)
        if planner.items and self.study.controls:
            references = [ordering for ordering in orderings if not ordering.system_id]
            planner.add_controls(references, orders.get(self.random_system_id or 0))
        fewest = 1 if self.study.judging.judges_alone else 2
        items = list(planner.items.values()) if len(planner.items) >= fewest else []
        return Plan(subject, summary.key if summary else subject.group, stored, as_read, items)
