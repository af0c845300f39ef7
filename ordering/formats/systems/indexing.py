"""Find the summary that an outside ordering is of, and the list of sentences that its indices point into.

Indices into the wrong list are still a permutation, so a wrong guess would never show. Nothing is guessed.
"""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ordering.corpus import OfferedChoice, QuestionError, Summary
from ordering.formats.inputs.problems import quoted
from ordering.formats.tabular.records import Record
from ordering.shuffling import ShuffleMark, mark_of, shuffled_order, split_mark

Shuffle = int | Literal["none"] | None  # a seed, no shuffle, or not known

WHAT_WAS_ORDERED = [
    OfferedChoice(label="The shuffled file, with seed 0", option="--shuffle 0", arguments={"shuffle": 0}),
    OfferedChoice(
        label="The summaries as they are stored", option="--shuffle none", arguments={"shuffle": "none"}
    ),
]
SHUFFLE_FORMAT = 2
IDS_WERE_MARKED = OfferedChoice(
    label="Its ids ended in a mark such as ~s0-3f9c2e",
    option=f"--shuffle-format {SHUFFLE_FORMAT}",
    arguments={"shuffle_format": SHUFFLE_FORMAT},
)
OLD_SHUFFLE_ADVICE = (
    "If the shuffled file had plain ids, it came from release 0.1.0: give each answer's “sentences” as texts "
    "in place of its “order”, or shuffle and order the summaries again."
)


class Target(NamedTuple):
    set_id: str
    summary: Summary
    mark: ShuffleMark | None  # from the ids of a shuffled file


class SummaryFinder:
    def __init__(self, summaries_of: Callable[[str], Sequence[Summary] | None]) -> None:
        @cache
        def by_id(set_id: str) -> dict[str, Summary] | None:
            summaries = summaries_of(set_id)
            return None if summaries is None else {summary.id: summary for summary in summaries}

        self.by_id = by_id

    def find(self, row: Record) -> Target:
        """Find the summary that a row names.

        Each id is tried with its mark first, since the stored sets may themselves be a shuffled file.
        """
        set_id, mark = _id(row, "set"), None
        if self.by_id(set_id) is None:
            set_id, mark = split_mark(set_id)
        if (summaries := self.by_id(set_id)) is None:
            raise row.error(f"there is no set {quoted(set_id)}.")
        if len(summaries) == 1 and not row.text("summary"):
            return Target(set_id, next(iter(summaries.values())), mark)
        if mark and not row.text("summary"):  # The set has gained summaries since it was shuffled.
            for summary in summaries.values():
                if mark_of(set_id, summary, mark.seed) == mark:
                    return Target(set_id, summary, mark)
        key = _id(row, "summary")
        key, own_mark = (key, None) if key in summaries else split_mark(key)
        if key not in summaries:
            known = quoted(", ".join(summaries)) if summaries else "none"
            raise row.error(f"set {quoted(set_id)} has no summary {quoted(key)}. It has {known}.")
        return Target(set_id, summaries[key], own_mark or mark)


def _id(row: Record, role: str) -> str:
    """Return an id without checking its length, since a shuffle's mark may take it past the limit."""
    return unicodedata.normalize("NFC", row.text(role)) or row.id(role)


class Indexing(NamedTuple):
    """An `Indexing` is the shuffle that the user states for rows with no mark and no field `shuffle`."""

    shuffle: Shuffle
    shuffle_format: int | None

    def shown(self, row: Record, target: Target) -> Sequence[int]:
        """Return the index of the stored sentence at each place in the list that was ordered."""
        set_id, summary, mark = target
        if mark and mark_of(set_id, summary, mark.seed) != mark:
            raise row.error(
                f"summary {quoted(summary.id)} of set {quoted(set_id)} has been edited or renamed since it "
                "was shuffled, so these indices no longer fit. Change it back, or shuffle and order it again."
            )
        if mark:
            return shuffled_order(set_id, summary, mark.seed)
        seed = self._shuffle_of(row)
        if seed == "none" or len(summary.sentences) < 2:
            return range(len(summary.sentences))
        if seed is None:
            question = "no marked id or field “shuffle” says what these indices point into. What was ordered?"
            raise QuestionError(f"{row.where}: {question}", WHAT_WAS_ORDERED)
        order, texts = shuffled_order(set_id, summary, seed), summary.texts
        # Release 0.1.0 drew again whenever a shuffle read like the stored summary. Elsewhere the two agree.
        is_doubtful = len(set(texts)) > 1 and [texts[index] for index in order] == texts
        if is_doubtful and self.shuffle_format != SHUFFLE_FORMAT:
            question = f"releases differ in how they shuffled this summary. {OLD_SHUFFLE_ADVICE}"
            raise QuestionError(f"{row.where}: {question}", [IDS_WERE_MARKED])
        return order

    def _shuffle_of(self, row: Record) -> Shuffle:
        if row.value("shuffle") is False or row.text("shuffle").casefold() in ("none", "no", "false"):
            return "none"
        return self.shuffle if (seed := row.number("shuffle")) is None else seed
