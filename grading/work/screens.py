"""Make the tasks of a new assignment, which say what its screens show and in which sequence."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from grading.design.extras import REPEAT_AFTER
from grading.formatted import Formatted
from grading.kinds import KINDS, ORDER, REPAIR
from grading.kinds.base import Json, Screen, Sitting, Text
from grading.models import Assignment, Block, Credit, Item, Participant, Study, Task
from grading.work.prepared import as_rows, prepared


class ItemInBlock(NamedTuple):
    id: int
    sentences: list[str]
    order: list[int] | None
    random_control: bool
    human_control: bool
    under_test: bool
    formatted: Formatted | None
    retracted: bool
    block_kind: str
    block_rank: int
    block_is_late: bool
    block_id: int

    @property
    def text(self) -> Text:
        return Text._make(self[: len(Text._fields)])


def make_tasks(
    assignment_id: int, participant: Participant, block_id: int, done_assignment_ids: list[int]
) -> tuple[list[Task], dict[int, Text]]:
    """Make the tasks, without storing them, and give the texts that they show."""
    study, items = participant.study, _items_of_block(block_id)
    kind, rank = items[0].block_kind, items[0].block_rank
    is_alone = kind != ORDER and study.judging.judges_alone
    texts = texts_in_play(study, items)
    seat, seed = len(_earlier_in_block(block_id, assignment_id)), (study.seed, participant.pseudonym, rank)
    sitting = Sitting(question_keys(study), list(texts.values()), rank, seat, seed)
    screens = KINDS[kind].screens(sitting)
    if is_alone and study.controls and len(done_assignment_ids) in REPEAT_AFTER:
        earlier = done_assignment_ids[REPEAT_AFTER.index(len(done_assignment_ids))]
        texts |= _hide_repeat(screens, earlier, random.Random(repr(sitting.seed)))
    # A summary is repaired once by each judge, however many systems join later.
    if is_alone and study.repairs and not items[0].block_is_late:
        screens += KINDS[REPAIR].screens(sitting)
    tasks = list(map(Task.showing, screens))
    for position, task in enumerate(tasks):
        task.assignment_id, task.position = assignment_id, position
        task.key = _key(participant, block_id, task)
    return tasks, texts


def texts_in_play(study: Study, items: Sequence[ItemInBlock]) -> dict[int, Text]:
    """Give a block's texts. A retracted one is left out, unless there is no comparison without it."""
    is_alone = items[0].block_kind != ORDER and study.judging.judges_alone
    standing = [item for item in items if not item.retracted]
    return {item.id: item.text for item in (standing if is_alone or len(standing) > 1 else items)}


def items_by_block(blocks: QuerySet[Block] | list[int]) -> dict[int, list[ItemInBlock]]:
    by_block: dict[int, list[ItemInBlock]] = {}
    for item in _in_blocks(Item.objects.filter(block__in=blocks)):
        by_block.setdefault(item.block_id, []).append(item)
    return by_block


def question_keys(study: Study) -> list[str]:
    return [question["key"] for question in study.questions]


def shown_on(screen: Screen, texts: Sequence[Text]) -> Json:
    """Give what a page is sent of a screen's texts. Where one has a layout, the page draws that."""
    layouts = [
        each.formatted and {"blocks": each.formatted["blocks"], "starts": each.formatted["starts"]}
        for each in texts
    ]
    payload = {"kind": screen.kind, **KINDS[screen.kind].payload(screen, texts)}
    return payload | {"layouts": layouts} if any(layouts) else payload


def texts_of(tasks: Iterable[Task]) -> dict[int, Text]:
    items = Item.objects.filter(id__in={item_id for task in tasks for item_id in task.item_ids})
    return {text.id: text for text in as_rows(_credited(items), Text)}


@prepared
def text_with_id(item_id: int) -> QuerySet[Item, Text]:
    return as_rows(_credited(Item.objects.filter(id=item_id)), Text)


def _key(participant: Participant, block_id: int, task: Task) -> str:
    """Make a task's key from its screen, so that a browser's unsent answers still fit after a restore."""
    screen = (participant.key, block_id, task.kind, task.item_ids, task.question, task.shown)
    return key_for(screen)


def key_for(shown: tuple[object, ...]) -> str:
    """Make a key that tells a participant nothing of what it stands for."""
    return hashlib.blake2b(repr((settings.SECRET_KEY, shown)).encode(), digest_size=12).hexdigest()


def _hide_repeat(screens: list[Screen], earlier_assignment_id: int, chance: random.Random) -> dict[int, Text]:
    kind = screens[0].kind
    earlier = Task.objects.filter(assignment=earlier_assignment_id, kind=kind, repeat=False)
    candidates = as_rows(_credited(Item.objects.filter(id__in=earlier.values("item"))), Text)
    text = chance.choice([text for text in candidates if text.under_test])
    screens.insert(chance.randrange(len(screens)), Screen(kind, text.id, repeat=True))
    return {text.id: text}


def _credited(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.annotate(under_test=Exists(Credit.objects.filter(item=OuterRef("id")))).order_by("id")


def _in_blocks(items: QuerySet[Item]) -> QuerySet[Item, ItemInBlock]:
    of_block = {"block_kind": "block__kind", "block_rank": "block__rank", "block_is_late": "block__late"}
    return as_rows(_credited(items), ItemInBlock, **of_block)


@prepared
def _items_of_block(block_id: int) -> QuerySet[Item, ItemInBlock]:
    return _in_blocks(Item.objects.filter(block=block_id))


@prepared
def _earlier_in_block(block_id: int, assignment_id: int) -> QuerySet[Assignment, int]:
    earlier = Assignment.objects.without_models().filter(block=block_id, id__lt=assignment_id)
    return earlier.values_list("id", flat=True)
