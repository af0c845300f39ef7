"""Find the screens that a model has yet to answer, and store its replies."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from grading.asking.exchange import (
    LONGEST_FAILURE,
    LONGEST_REPLY,
    LONGEST_VERSION,
    MOST_REPLIES,
    Json,
    ModelScreen,
    RawReply,
    ScreenCounts,
    ScreenPage,
)
from grading.design import rules, studies
from grading.kinds import KINDS
from grading.kinds.base import Screen, Sitting
from grading.models import (
    AskedModel,
    Block,
    ModelReply,
    Study,
    StudyState,
    Task,
)
from grading.terms import ParticipantKind
from grading.work.model_answers import Slot, answer_of, store_answers
from grading.work.prompts import Prompter
from grading.work.screens import items_by_block, question_keys, texts_in_play
from ordering.corpus import InputError
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import KEY_LENGTH

BLOCKS_PER_PAGE = 20
LONGEST_SETTINGS = 10_000
PSEUDONYM = re.compile(r"[PR]\d{3,}", re.IGNORECASE)


class Outcomes(NamedTuple):
    """These are the keys of the screens with an answer, with only unusable replies, and with any failure."""

    answered: set[str]
    unusable: set[str]
    failed: set[str]


class ModelDesk:
    """A desk serves one model's work on one study. Nothing is stored of the model until its first call."""

    def __init__(self, study: Study, name: str, settings: Json) -> None:
        studies.check_designed(study)
        if not 0 < len(name) <= KEY_LENGTH or not name.isprintable() or PSEUDONYM.fullmatch(name):
            raise InputError(
                f"A model's name is a line of up to {KEY_LENGTH} characters, and no pseudonym like P001."
            )
        if len(written := json.dumps(settings)) > LONGEST_SETTINGS or "\\u0000" in written:
            raise InputError(f"A model's settings are plain text of at most {LONGEST_SETTINGS:,} characters.")
        self.study, self.name, self.settings = study, name, settings

    def leave_draft(self) -> bool:
        if was_draft := studies.pause_draft(self.study):
            studies.update_work(self.study)
        return was_draft

    def standing(self) -> ScreenCounts:
        blocks = self.study.blocks.order_by("id")
        if self.study.state == StudyState.OPENING or not blocks.exists():
            raise InputError("The study has no screens until its work is prepared. Open it first.")
        answered, unusable, _ = self._outcomes(blocks)
        batches = in_batches(blocks.values_list("id", flat=True), ROWS_PER_WRITE)
        keys = {slot.key for block_ids in batches for slot in self._slots(block_ids)}
        is_free = not rules.why_questions_are_fixed(self.study)
        return ScreenCounts(
            len(keys & answered), len(keys & unusable), len(keys - answered - unusable), is_free
        )

    def screens(self, after: int, retry: bool) -> ScreenPage:
        blocks = list(self.study.blocks.filter(id__gt=after).order_by("id")[:BLOCKS_PER_PAGE])
        block_ids = [block.id for block in blocks]
        answered, unusable, failed = self._outcomes(block_ids)
        settled = answered if retry else answered | unusable
        prompter = Prompter(self.study)
        screens = [
            replace(_put(prompter, slot), failed_before=slot.key in failed)
            for slot in self._slots(block_ids)
            if slot.key not in settled
        ]
        due = {screen.block for screen in screens}
        sources = {block.id: self._sources(block) for block in blocks if block.id in due}
        return ScreenPage(screens, sources, block_ids[-1] if len(blocks) == BLOCKS_PER_PAGE else None)

    @transaction.atomic
    def store(self, replies: list[RawReply]) -> list[str]:
        if len(replies) > MOST_REPLIES or any(map(_is_too_long, replies)):
            raise InputError(f"Send up to {MOST_REPLIES} replies of up to {LONGEST_REPLY:,} characters.")
        # Under the lock, the questions cannot change, and two runs of one model take turns.
        self.study = self.study.locked()
        if not replies:
            return []
        model, prompter = self._enrolled(), Prompter(self.study)
        own = self.study.blocks.filter(id__in={reply.block for reply in replies if 0 < reply.block < 2**63})
        slots = {slot.key: slot for slot in self._slots(own)}
        answered = self._without_outdated(own, slots.keys())
        failures, rows, answers = [], [], []
        for reply in replies:
            slot = slots.get(reply.key.partition("-")[0])
            if slot is None or (put := _put(prompter, slot)).key != reply.key:
                failures.append("The study has changed since this screen was handed out.")
                continue
            rows.append(row := _recorded(model, slot, put.instructions, reply))
            if slot.key in answered:
                row.failure = row.failure or "Another run has answered this screen."
            elif not row.failure:
                try:
                    answers.append((slot, answer_of(slot, row.text, prompter.questions)))
                    answered.add(slot.key)
                except InputError as error:
                    row.failure = str(error)
            failures.append(row.failure)
        store_answers(model.participant, answers)
        ModelReply.objects.bulk_create(rows)
        model.save()
        return failures

    def _without_outdated(self, blocks: QuerySet[Block], current: Set[str]) -> set[str]:
        """Give the keys of its answered screens in these blocks, after dropping any that are gone.

        A block that no person has begun can gain texts, and its new rankings then replace the old ones.
        """
        answered = set(self._tasks.filter(assignment__block__in=blocks).values_list("key", flat=True))
        if outdated := answered - current:
            Task.objects.filter(key__in=outdated).delete()
        return answered - outdated

    def _known_model(self) -> AskedModel | None:
        """Find the model, unless it is new. One with no answers may start afresh with other settings."""
        known = AskedModel.objects.filter(participant__study=self.study, participant__pseudonym=self.name)
        model = known.select_related("participant").first()
        if model and model.settings != self.settings and self._tasks.exists():
            earlier = json.dumps(model.settings, sort_keys=True) if model.settings else "those of a function"
            raise InputError(
                f"{self.name} has answered with other settings: {earlier}. Use those, or another name."
            )
        return model

    def _enrolled(self) -> AskedModel:
        if (model := self._known_model()) is None:
            participant = self.study.participants.create(pseudonym=self.name, kind=ParticipantKind.MODEL)
            return AskedModel.objects.create(participant=participant, settings=self.settings)
        if model.settings != self.settings:
            model.replies.all().delete()
            model.settings, model.prompts = self.settings, []
        return model

    @property
    def _tasks(self) -> QuerySet[Task]:
        who = {"assignment__participant__study": self.study, "assignment__participant__pseudonym": self.name}
        return Task.objects.filter(**who)

    def _outcomes(self, blocks: QuerySet[Block] | list[int]) -> Outcomes:
        answered = set(self._tasks.filter(assignment__block__in=blocks).values_list("key", flat=True))
        model = self._known_model()
        if model is None or model.settings != self.settings:
            return Outcomes(answered, set(), set())
        failed = model.replies.filter(block__in=blocks).exclude(failure="").values_list("key", "arrived")
        unusable = {key for key, arrived in failed if arrived} - answered
        return Outcomes(answered, unusable, {key for key, _ in failed})

    def _slots(self, blocks: QuerySet[Block] | list[int]) -> Iterator[Slot]:
        """Return the screens that a block's first judge gets, with no hidden repeat, check or repair."""
        study = self.study
        for block_id, items in items_by_block(blocks).items():
            texts, rank = texts_in_play(study, items), items[0].block_rank
            sitting = Sitting(question_keys(study), list(texts.values()), rank, 0, (study.seed, rank))
            for screen in KINDS[items[0].block_kind].screens_for_model(sitting):
                shown = [texts[each] for each in ([screen.item_id] if screen.item_id else screen.compared)]
                yield Slot(block_id, self._key(block_id, screen), screen, shown)

    def _key(self, block_id: int, screen: Screen) -> str:
        """Make a screen's key without the site's secret, so that a model can resume on another server."""
        shown = (self.name, block_id, screen.item_id, [*screen.compared], screen.question, [*screen.shown])
        return hashlib.blake2b(repr(shown).encode(), digest_size=12).hexdigest()

    def _sources(self, block: Block) -> list[Json]:
        if not self.study.shows_sources(block.kind):
            return []
        copies = self.study.sources.filter(document_set=block.document_set_id).order_by("number")
        return [
            {"title": each.title, "date": each.date and str(each.date), "text": each.text} for each in copies
        ]


def _put(prompter: Prompter, slot: Slot) -> ModelScreen:
    """Make the key to hand out, which covers the prompt so that no reply is taken for another prompt's."""
    put = prompter.put(slot.screen, slot.texts, slot.block_id, slot.key)
    return replace(put, key=f"{slot.key}-{zlib.crc32(put.instructions.encode()):x}")


def _recorded(model: AskedModel, slot: Slot, prompt: str, reply: RawReply) -> ModelReply:
    """Make the row for a reply, and add its prompt to the model's if that is new."""
    if prompt not in model.prompts:
        model.prompts.append(prompt)
    text, failure, version = (
        each.replace("\0", "\N{REPLACEMENT CHARACTER}")
        for each in (reply.text or "", reply.failure, reply.version)
    )
    return ModelReply(
        model=model,
        block_id=slot.block_id,
        key=slot.key,
        kind=slot.screen.kind,
        items=[each.id for each in slot.texts],
        question=slot.screen.question,
        prompt=model.prompts.index(prompt),
        arrived=reply.text is not None,
        text=text,
        failure=failure or "No reply came." * (reply.text is None),
        version=version,
    )


def _is_too_long(reply: RawReply) -> bool:
    limits = (
        (reply.text or "", LONGEST_REPLY),
        (reply.failure, LONGEST_FAILURE),
        (reply.version, LONGEST_VERSION),
    )
    return any(len(text) > limit for text, limit in limits)
