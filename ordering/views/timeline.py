"""Place a set's documents on a line from its first day to its last."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ordering.models import Document

# Documents in one of this many stretches of the line are stacked, so that no dot hides another.
COLUMNS = 36
TALLEST_STACK = 8
ROW_PIXELS = 16
MARGIN_PERCENT = 2


@dataclass(frozen=True, slots=True)
class DocumentDot:
    document: Document
    x: str
    y: int


@dataclass(frozen=True, slots=True)
class DocumentTimeline:
    first: dt.date
    last: dt.date
    dots: list[DocumentDot]
    height: int
    left_out: int


def draw(documents: Iterable[Document]) -> DocumentTimeline | None:
    dated = [(document.date, document) for document in documents if document.date]
    if not dated:
        return None
    first, last = min(date for date, _ in dated), max(date for date, _ in dated)
    stacks: defaultdict[int, list[Document]] = defaultdict(list)
    for date, document in dated:
        share = (date - first) / (last - first) if last > first else 0.5
        stacks[round(share * COLUMNS)].append(document)
    height = ROW_PIXELS * min(max(map(len, stacks.values())), TALLEST_STACK) + 4
    dots = [
        DocumentDot(document, _across(column), height - ROW_PIXELS * level - ROW_PIXELS // 2 - 2)
        for column, stack in stacks.items()
        for level, document in enumerate(stack[:TALLEST_STACK])
    ]
    return DocumentTimeline(first, last, dots, height, left_out=len(dated) - len(dots))


def _across(column: int) -> str:
    return f"{MARGIN_PERCENT + (100 - 2 * MARGIN_PERCENT) * column / COLUMNS:.1f}%"
