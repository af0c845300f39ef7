"""Sentences that state their own place, as in "2.", "Step 3" or "Fourth,". Nothing outweighs that."""

import re

import numpy as np

from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans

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


NUMERAL = re.compile(r"[\s*#(\[]*(\d{1,3})\s?(?:[.:]\**\s|[.、．](?=[^\W\d])|[)\]）])")
STEP = _opening(rf"step\W*(\d{{1,3}}|{CARDINALS})\b(?!\.\d)")
ADVERB = _opening(ORDINAL + AS_ADVERB)
ANY_ORDINAL = re.compile(rf"{ADVERB.pattern}|\W*{ORDINAL}\s(?-i:[a-z])", re.IGNORECASE)
CLOSING = re.compile(rf"\W*(?:and\W+)?(?:finally\b|(?:the )?(?:last|final){AS_ADVERB})", re.IGNORECASE)
# Each way to number, and how many sentences must use it. "First boil it" is a step only in good company.
IN_ANY_LANGUAGE = ((NUMERAL, 2),)
IN_ENGLISH = (*IN_ANY_LANGUAGE, (STEP, 1), (ANY_ORDINAL, 3), (ADVERB, 1))


def stated_order(summary: SummaryAnalysis) -> Booleans:
    """[a, b]: whether the sentences' own numbers put a before b."""
    is_english = summary.language == "en"
    before = np.zeros((len(summary), len(summary)), dtype=bool)
    is_numbered = np.zeros(len(summary), dtype=bool)
    for pattern, fewest in IN_ENGLISH if is_english else IN_ANY_LANGUAGE:
        matches = {index: found for index, text in enumerate(summary.texts) if (found := pattern.match(text))}
        members = list(matches)
        numbers = np.array([_value(each[1] or each[2]) for each in matches.values()])
        if len(members) >= fewest and _is_one_list(numbers.tolist()) and not is_numbered[members].any():
            before[np.ix_(members, members)] = numbers[:, None] < numbers
            is_numbered[members] = True
    closes = np.array([is_english and bool(CLOSING.match(text)) for text in summary.texts])
    if closes.sum() == 1:
        before |= is_numbered[:, None] & closes
    return before


def _value(number: str) -> int:
    return int(number) if number.isdecimal() else VALUES.get(number.lower(), 0)


def _is_one_list(numbers: list[int]) -> bool:
    """A repeat shows two lists, and wide gaps show something else, such as the days of a month."""
    return len(set(numbers)) == len(numbers) and max(numbers) - min(numbers) < 2 * len(numbers)
