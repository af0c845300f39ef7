"""Lay out sentences for a reader: in paragraphs, with their days placed and their sources numbered."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ordering.corpus import Document, Sentence
from ordering.fusion.pool import day_recalled
from ordering.text.days import SAME_STORY, as_read, placed_days
from ordering.text.vectors import cosines_among
from ordering.text.words import terms

USUAL_PARAGRAPH = 3  # sentences
LONGEST_PARAGRAPH = 6
SIZE_COST = 0.12  # for the square of a paragraph's difference from the usual size


@dataclass(frozen=True, slots=True)
class FusedSentence:
    text: str  # word for word
    as_read: str
    source: Document | None
    note: int | None  # the source's number, from 1


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    language: str
    paragraphs: list[list[FusedSentence]]
    sources: list[Document]  # in the order of their numbers

    @property
    def lines(self) -> list[FusedSentence]:
        return list(itertools.chain.from_iterable(self.paragraphs))

    @property
    def text(self) -> str:
        return "\n\n".join(" ".join(line.as_read for line in paragraph) for paragraph in self.paragraphs)


def article_of(
    title: str, sentences: Sequence[Sentence], documents: Iterable[Document], language: str = "en"
) -> Article:
    """Make an article of the sentences in the order given, without reading the documents' texts."""
    by_id: dict[str | None, Document] = {document.id: document for document in documents}
    cited = list(dict.fromkeys(each.document for each in sentences if each.document in by_id))
    lines = []
    for sentence in sentences:
        source = by_id.get(sentence.document)
        shown = as_read(" ".join(sentence.text.split()), source, language)
        lines.append(
            FusedSentence(sentence.text, shown, source, cited.index(source.id) + 1 if source else None)
        )
    return Article(title, language, _paragraphs(lines, language), [by_id[key] for key in cited])


def _paragraphs(lines: list[FusedSentence], language: str) -> list[list[FusedSentence]]:
    """Break the lines into paragraphs of about the usual size, where the ties between lines are weakest."""
    ties = [0.0, *_ties(lines, language)]
    best: list[tuple[float, list[list[FusedSentence]]]] = [(0, [])]  # for the first so many lines
    for end in range(1, len(lines) + 1):
        costs = {
            start: best[start][0] + ties[start] + SIZE_COST * (end - start - USUAL_PARAGRAPH) ** 2
            for start in range(max(end - LONGEST_PARAGRAPH, 0), end)
        }
        start = min(costs, key=costs.__getitem__)
        best.append((costs[start], [*best[start][1], lines[start:end]]))
    return best[-1][1]


def _ties(lines: list[FusedSentence], language: str) -> list[float]:
    """Rate the tie between each line and the next, which grows with shared terms and falls with time."""
    shared = cosines_among([terms(line.text, language) for line in lines]).diagonal(1)
    return [
        3 * cosine + _tie_in_time(one, other, language)
        for cosine, (one, other) in zip(shared, itertools.pairwise(lines), strict=True)
    ]


def _tie_in_time(one: FusedSentence, other: FusedSentence, language: str) -> float:
    if not (one.source and other.source):
        return 0
    if one.source.id == other.source.id:
        return 1.5
    days = abs((one.source.date - other.source.date).days) if one.source.date and other.source.date else 0
    # Within one paragraph, the day that one sentence names would seem to be the other's too.
    lends_its_day = days > SAME_STORY and _has_day(one, language) != _has_day(other, language)
    return -0.15 * math.log1p(min(days, 365)) - lends_its_day


def _has_day(line: FusedSentence, language: str) -> bool:
    is_placed = any(placed.day for placed in placed_days(line.text, line.source, language))
    return is_placed or bool(line.source and day_recalled(line.text, line.source.date))
