"""Find sentences that state their own place, as in "2.", "Step 3" or "Fourth,". Nothing outweighs that."""

import re
from dataclasses import replace
from functools import cached_property

import numpy as np

from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans, Floats

CARDINALS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
VALUES = {word: value for words in (CARDINALS, ORDINALS) for value, word in enumerate(words.split("|"), 1)}

ORDINAL = rf"({ORDINALS}|\d{{1,2}}(?=st|nd|rd|th))(?:st|nd|rd|th)?"
# What shows that such a word counts the sentence, as it does not in "First Lady" or "Last year".
AS_ADVERB = (
    r"(?:ly\b|\s*[,:]|\s+[-–—]"
    r"|\s+(?:of all|(?:and|but) \w+(?: \w+)?(?=\s*,)|step|stage|an?|the|i|we|you|he|she|it|they)\b)"
)


def _opening(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:(?:and|but|then|in|for|as|the|a)\W+){{0,2}}{pattern}", re.IGNORECASE)


LEAD = r"[\s*#(\[]*"
BRACKETED = re.compile(rf"{LEAD}(\d{{1,3}})\s?[)\]）]")
NUMERAL = re.compile(rf"{LEAD}(\d{{1,3}})\s?(?:[.:]\**\s|[.、．](?=[^\W\d])|[)\]）])")
OUTLINE = re.compile(rf"{LEAD}(\d\d?(?:\.\d\d?)+|\d\d?(?=[.)]))[.:)\]]?\**\s+(?![a-z\s])")
AFTER_A_WORD = re.compile(rf"{LEAD}(?P<word>[^\W\d]+)\s?(\d{{1,3}})\**(?:\s?[:.)：](?!\d)|\s[-–—]\s)")
STEP = _opening(rf"step\W*(\d{{1,3}}|{CARDINALS})\b(?!\.\d)")
ADVERB = _opening(ORDINAL + AS_ADVERB)
ANY_ORDINAL = re.compile(rf"{ADVERB.pattern}|\W*{ORDINAL}\s(?-i:[a-z])", re.IGNORECASE)
CLOSING = re.compile(rf"\W*(?:and\W+)?(?:finally\b|(?:the )?(?:last|final){AS_ADVERB})", re.IGNORECASE)
# Each way to number, and how many sentences must use it. "First boil it" is a step only in good company, and
# so is "1. FC Köln".
IN_ANY_LANGUAGE = ((OUTLINE, 3), (NUMERAL, 3), (BRACKETED, 2), (AFTER_A_WORD, 3))
IN_ENGLISH = ((STEP, 1), *IN_ANY_LANGUAGE, (ANY_ORDINAL, 3), (ADVERB, 1))
RUNNING = re.compile(r"\s+[a-z]")
ANNOUNCEMENT = re.compile(r"[:：]\s*$|\b(?:follow these|as follows|the following steps|steps below)\b", re.I)

Number = tuple[int, ...]


class Numbering:
    """A `Numbering` holds the order that a summary's own numbers state.

    Its `steps` are the sentences with a label, such as "2.".
    """

    def __init__(self, summary: SummaryAnalysis) -> None:
        self.summary = summary
        # [a, b]: whether the numbers put a before b.
        self.before: Booleans = np.zeros((len(summary), len(summary)), dtype=bool)
        self.steps: dict[int, str] = {}  # each without its label
        is_english = summary.language == "en"
        is_numbered = np.zeros(len(summary), dtype=bool)
        for pattern, fewest in IN_ENGLISH if is_english else IN_ANY_LANGUAGE:
            matches = _matches(pattern, summary.texts)
            members, numbers = list(matches), [_number(each) for each in matches.values()]
            if len(members) >= fewest and _is_one_list(numbers) and not is_numbered[members].any():
                if pattern is OUTLINE and max(map(len, numbers)) == 1:
                    continue
                self.before[np.ix_(members, members)] = [[a < b for b in numbers] for a in numbers]
                is_numbered[members] = True
                # "Second, …" and "Step 2 is harder" are prose, which goes on between its numbers.
                runs_on = pattern is STEP and any(RUNNING.match(m.string, m.end()) for m in matches.values())
                if members[1:] and pattern not in (ADVERB, ANY_ORDINAL) and not runs_on:
                    self.steps |= {index: _without_label(found) for index, found in matches.items()}
        closes = np.array([is_english and bool(CLOSING.match(text)) for text in summary.texts])
        if closes.sum() == 1:
            self.before |= is_numbered[:, None] & closes
        others = [index for index in range(len(summary)) if not is_numbered[index] and not closes[index]]
        announcing = [index for index in others if ANNOUNCEMENT.search(summary.texts[index])]
        if len(announcing) == 1 and not summary.sources.documents:
            self.before[announcing[0], list(self.steps)] = True

    @cached_property
    def unlabelled(self) -> SummaryAnalysis:
        """Return the summary without its steps' labels, which the models, fitted on prose, would misread."""
        if not self.steps:
            return self.summary
        sentences = enumerate(self.summary.sentences)
        plain = (replace(each, text=self.steps.get(index) or each.text) for index, each in sentences)
        return SummaryAnalysis(self.summary.sources, tuple(plain))

    def kept_together(self, order: list[int], votes: Floats) -> list[int]:
        """Move what stands between two steps, and is no part of the first, to before or after the list."""
        places = [place for place, index in enumerate(order) if index in self.steps]
        if not places:
            return order
        start, end, steps = places[0], places[-1] + 1, list(self.steps)
        earlier: list[int] = []
        later: list[int] = []
        kept, step = [], order[start]
        for index in order[start:end]:
            step = index if index in self.steps else step
            if index == step or self._belongs(index, step):
                kept.append(index)
            else:
                (earlier if votes[index, steps].sum() > votes[steps, index].sum() else later).append(index)
        return [*order[:start], *earlier, *kept, *later, *order[end:]]

    def _belongs(self, index: int, step: int) -> bool:
        """Tell whether a sentence stays with the step before it.

        It does if it is numbered, stands among the steps in a document, or shares a word with that step
        alone.
        """
        alignment, terms = self.unlabelled.alignment, self.unlabelled.terms
        sources = alignment.source[list(self.steps)]
        is_among = alignment.verbatim[index] and 0 <= sources.min() < alignment.source[index] < sources.max()
        elsewhere = {term for other, own in enumerate(terms) if other not in (index, step) for term in own}
        is_numbered = self.before[index].any() or self.before[:, index].any()
        return bool(is_numbered or is_among or {*terms[index]} & {*terms[step]} - elsewhere)


def _matches(pattern: re.Pattern[str], texts: list[str]) -> dict[int, re.Match[str]]:
    """Match the texts, by index. Where a word stands before the number, only the commonest word counts."""
    by_word: dict[str, dict[int, re.Match[str]]] = {}
    for index, text in enumerate(texts):
        if found := pattern.match(text):
            by_word.setdefault(found.groupdict().get("word", "").casefold(), {})[index] = found
    return max(by_word.values(), key=len, default={})


def _number(found: re.Match[str]) -> Number:
    parts = found[found.lastindex or 0].split(".")
    return tuple(int(part) if part.isdecimal() else VALUES.get(part.lower(), 0) for part in parts)


def _without_label(found: re.Match[str]) -> str:
    text = found.string[found.end() :].lstrip(" *:.,-–—")
    return text[:1].upper() + text[1:]


def _is_one_list(numbers: list[Number]) -> bool:
    """Tell whether the numbers are those of one list.

    A repeat shows two lists, and wide gaps show something else, such as the days of a month. In an outline
    each section has its first part, which decimals and dates seldom do.
    """
    tops, sections = [each[0] for each in numbers], {each[:-1] for each in numbers if each[1:]}
    starts = {each[:depth] for each in numbers for depth in range(1, len(each)) if each[depth] <= 1}
    has_parts = sections <= starts and len(sections) < max(sum(len(each) > 1 for each in numbers), 1)
    return has_parts and len(set(numbers)) == len(numbers) and max(tops) - min(tops) < 2 * len(numbers)
