"""Load all of a study but its answers, and map the database's ids to places in the report's lists."""

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet

from grading.design.joining import Found, found_texts, summaries_of, summary_keys
from grading.kinds import ORDER
from grading.measures.data import BuiltIn, JudgedItem, JudgedSummary, Order, Person, Reference
from grading.models import Consent, Credit, Study
from grading.models import Item as ItemRow
from grading.report.load.fetching import fetched_rows
from grading.terms import EMPTY_OUTPUT, ParticipantKind
from ordering.methods.registry import METHODS
from ordering.metrics import canonical
from ordering.models import Document, Ordering, Source, System


def orderings_of(study: Study) -> QuerySet[Ordering]:
    return Ordering.objects.filter(summary__in=summaries_of(study).values("id"), counts=True)


def imported_references(study: Study) -> QuerySet[Ordering]:
    return orderings_of(study).filter(source=Source.ANNOTATOR, import_job__isnull=False)


def imported_pseudonyms(study: Study) -> dict[str, str]:
    """Give a pseudonym to each annotator of imported references, by the name in their file."""
    names = dict.fromkeys(imported_references(study).order_by("id").values_list("annotator", flat=True))
    return {name: f"R{number:03}" for number, name in enumerate(names, 1)}


class Roster:
    def __init__(self, study: Study) -> None:
        self.people: list[Person] = []
        self.person_places: dict[int, int] = {}
        self._add_people(study)
        credits = list(
            Credit.objects.filter(item__block__study=study)
            .annotate(is_empty=ExpressionWrapper(Q(item__sentences=EMPTY_OUTPUT), BooleanField()))
            .values_list("item", "system", "own_text", "is_empty")
        )
        # A system that was chosen and made nothing for this study was not evaluated in it.
        has_ordered = Q(id__in=orderings_of(study).filter(system__in=study.systems.all()).values("system"))
        judged = System.objects.filter(has_ordered | Q(id__in={system for _, system, *_ in credits}))
        systems = sorted(judged.values_list("name", "id", "method"))
        self.systems = [name for name, _, _ in systems]
        self.system_places = {system_id: place for place, (_, system_id, _) in enumerate(systems)}
        self.built_in = {
            name: BuiltIn(method, METHODS[method].title if method in METHODS else method)
            for name, _, method in systems
            if method
        }

        self.summaries: list[JudgedSummary] = []
        # By the id of the set and the key of the summary.
        self.summary_places: dict[tuple[int, str], int] = {}
        self.summary_rows: dict[int, JudgedSummary] = {}
        self.repeated_texts: dict[int | None, list[str]] = {}
        documents = Document.objects.filter(document_set__collection=study.collection_id)
        with_sources = documents if study.imported else study.blocks.filter(has_sources=True)
        self.sets_with_sources = set(with_sources.values_list("document_set", flat=True).distinct())
        self._add_summaries(study)
        self._add_orderings(study)
        self.items: list[JudgedItem] = []
        self.item_places: dict[int, int] = {}
        found = found_texts(study)
        self._add_items(study, found)
        for item_id, system_id, text_id, is_empty in credits:
            item = self.items[self.item_places[item_id]]
            item.systems.append(self.system_places[system_id])
            item.is_empty = bool(is_empty)
            item.own_text |= bool(text_id or (item_id in found and found[item_id].text_id))

    def order(self, summary_id: int | None, order: Order) -> Order:
        texts = self.repeated_texts.get(summary_id)
        return canonical(order, texts).tolist() if texts else order

    def _add_people(self, study: Study) -> None:
        agreed = Exists(Consent.objects.filter(participant=OuterRef("id"), agreed=True))
        for row in study.participants.filter(withdrawn=None).annotate(agreed=agreed).order_by("id"):
            saw_sources = not study.imported and (
                (row.annotates and study.show_sources) or (row.judges and study.judges_see_sources)
            )
            shown = ["consent"] * row.agreed + ["practice"] * row.practised + ["sources"] * saw_sources
            self.person_places[row.id] = len(self.people)
            self.people.append(
                Person(
                    *(row.pseudonym, row.excluded, ParticipantKind(row.kind)),
                    shown=frozenset(shown),
                    is_worker=bool(row.worker_id),
                    platform_status=row.platform_status,
                )
            )

    def _add_summary(self, set_id: int, set_key: str, key: str, size: int = 0) -> JudgedSummary:
        self.summary_places[set_id, key] = len(self.summaries)
        self.summaries.append(JudgedSummary(set_key, key, size, has_sources=set_id in self.sets_with_sources))
        return self.summaries[-1]

    def _add_summaries(self, study: Study) -> None:
        for set_id, summary_id, set_key, key, sentences in fetched_rows(
            summaries_of(study), "document_set", "id", "document_set__key", "key", "sentences"
        ):
            texts = [sentence["text"] for sentence in sentences]
            distinct = len(set(texts))
            if distinct < len(texts):
                self.repeated_texts[summary_id] = texts
            size = len(texts) if distinct > 1 else 0
            self.summary_rows[summary_id] = self._add_summary(set_id, set_key, key, size)

    def _add_orderings(self, study: Study) -> None:
        wanted = orderings_of(study).filter(Q(system__in=list(self.system_places)) | Q(source=Source.AUTHOR))
        for summary_id, system, order in fetched_rows(wanted, "summary", "system", "order"):
            summary = self.summary_rows[summary_id]
            if summary.size and system:
                summary.orders[self.system_places[system]] = order and self.order(summary_id, order)
            elif summary.size and order:
                summary.author = self.order(summary_id, order)
        imported = list(
            imported_references(study).order_by("id").values_list("summary", "annotator", "order")
        )
        annotators = {}
        for name, pseudonym in imported_pseudonyms(study).items():
            annotators[name] = len(self.people)
            self.people.append(Person(pseudonym, imported=True))
        for summary_id, name, order in imported:
            if order and self.summary_rows[summary_id].size:
                reference = Reference(annotators[name], self.order(summary_id, order))
                self.summary_rows[summary_id].references.append(reference)

    def _add_items(self, study: Study, found: dict[int, Found]) -> None:
        blocks, keys = {}, summary_keys(study)
        for block_id, set_id, summary_id, set_key, is_late, one_judge in (
            study.blocks.exclude(kind=ORDER)
            .filter(id__lte=max(keys, default=0))
            .order_by("id")
            .values_list("id", "document_set", "summary", "document_set__key", "late", "one_judge")
        ):
            if (set_id, keys[block_id]) not in self.summary_places:
                self._add_summary(set_id, set_key, keys[block_id])
            self.summaries[self.summary_places[set_id, keys[block_id]]].one_judge = one_judge
            # Judges who compare texts always see a late text beside its rivals.
            is_apart = is_late and study.judging.judges_alone
            blocks[block_id] = self.summary_places[set_id, keys[block_id]], summary_id, is_apart
        items = ItemRow.objects.filter(block__study=study, retracted=False).order_by("id")
        for item_id, block_id, random, human, order in fetched_rows(
            items, "id", "block", "random_control", "human_control", "order"
        ):
            if block_id in blocks:
                summary, summary_id, is_apart = blocks[block_id]
                text = found.get(item_id, Found(summary_id, order))
                order = self.order(text.summary_id, text.order) if text.order else []
                self.item_places[item_id] = len(self.items)
                self.items.append(JudgedItem(summary, [], random, human, order, item_id, late=is_apart))
