"""Find an article's sentences that can stand in another text: whole statements that lean on no neighbour."""

import re
from collections.abc import Iterator, Sequence

from ordering.text.subjects import find_subject
from ordering.text.word_classes import classify
from ordering.text.words import QUOTATION, QUOTE_MARK, UNSPACED, word_count, words

WORD_COUNTS = range(8, 51)
WORD_COUNTS_IN_A_SMALL_SET = range(4, 81)
LONGEST_QUOTATION = 6  # sentences
UNPUNCTUATED_LANGUAGES = {"th", "lo"}

_DASH = r"(?:\s*(?:--+|[—–])\s*|\s+-\s+|\s+_\s*)"
_DATELINE = re.compile(
    rf"""^(?: [^()]{{0,60}}\([^()]{{2,25}}\)(?:{_DASH}|\s*(?::|\.-)\s+)  # Paris, 2 March (AFP) -
    | (?:\S+(?:\ \S+){{0,2}}?)(?:,\ [^,]{{1,25}}?){{0,2}}{_DASH}  # AUSTIN, Texas _
    | [【\[][^】\]]{{1,30}}[】\]]\s*  # 【ワシントン共同】
    | \S{{2,20}}日[电電讯訊]\s*(?:[(（][^)）]{{1,30}}[)）])?\s*  # 新华社北京3月2日电
    )""",
    re.VERBOSE,
)
_LABEL = re.compile(
    rf".{{0,50}}\b[A-Z]{{3}}[^a-z]{{0,20}}(?:{_DASH}|:)|.{{0,15}}\d:\s"
)  # "IMPACT:", "May 2:"
_ENDS_IN_INITIALS = re.compile(r"\b\w\.\w\.$")
_ENDS_A_STATEMENT = re.compile(r"(?<![.…])(?<!\. )[.。．।۔։።။។]\s*[\"'”’»“」』]*$")
_FURNITURE = re.compile(
    r"https?:|www\.|\w@\w|[©|•<>\[\]{}*]|\.\.\.|…"
    r"|\b(?:copyright \d+|all rights reserved|contributed (?:to this|reporting)|staff writer|click here"
    r"|(?:reporting|editing|writing|photos?) by|our newsletter|this (?:article|story)"
    r"|following (?:is|are))\b",
    re.IGNORECASE,
)
_OPENS_SINGLE_QUOTE = re.compile(r"(?<![\w`'])[`'‘](?=\w)")
_CLOSES_SINGLE_QUOTE = re.compile(r"(?<=[^\s'])['’](?![\w'])")
_NEEDS_CONTEXT = re.compile(r"\b(?:I(?= [a-z]|')|[Ww]e|[Yy]our?|[Oo]ur|[Mm]y|me|us|however)\b")

# Opening words that point back at a sentence that will no longer be there.
_BACKWARD_OPENINGS = {
    "en": "he she it they his her its their this that these those such both but and or so yet however also "
    "instead still then thus therefore moreover furthermore nevertheless nonetheless meanwhile another other "
    "others neither here besides indeed otherwise likewise similarly additionally below above rather",
    "de": "er sie es dies diese dieser dieses aber doch und auch jedoch außerdem zudem "
    "deshalb daher dabei damit",
    "es": "él ella ellos ellas esto eso este esta estos estas ese esa su sus pero y además también asimismo",
    "fr": "il ils elle elles ce cet cette ces cela c celui celle son sa ses mais et "
    "cependant toutefois pourtant",
    "it": "lui lei loro questo questa questi queste ciò ma e però tuttavia inoltre anche",
    "nl": "hij zij ze dit dat deze die maar en ook toch bovendien daarom daarna",
    "pt": "ele ela eles elas isso isto este esta esse essa mas e porém contudo também",
    "ru": "он она оно они это этот эта эти его её их но и а однако также",
}


def candidates(sentences: Sequence[str], language: str) -> Iterator[tuple[int, str]]:
    """Yield the position and text, less any dateline, of each of a document's sentences that stands alone."""
    found = statements(sentences, language, WORD_COUNTS)
    return ((position, text) for position, text in found if stands_alone(text, language))


def statements(sentences: Sequence[str], language: str, lengths: range) -> Iterator[tuple[int, str]]:
    """Yield the whole statements of so many words, whether or not they lean on their neighbours."""
    # A break after "p.m." or "U.S." is as likely to be in the middle of a sentence.
    doubtful = [index for index, text in enumerate(sentences) if _ENDS_IN_INITIALS.search(text[-5:])]
    unusable = {*_inside_quotations(sentences), *doubtful, *(index + 1 for index in doubtful)}
    for position, sentence in enumerate(sentences):
        text = without_dateline(sentence)
        if position not in unusable and word_count(text) in lengths and _is_statement(text, language):
            yield position, text


def lead_position(sentences: Sequence[str]) -> int:
    """Return the index of an article's lead, which is its first sentence after any headline and byline."""
    return next((place for place, text in enumerate(sentences[:5]) if _ENDS_A_STATEMENT.search(text)), 0)


def without_dateline(sentence: str) -> str:
    dateline = _DATELINE.match(sentence)
    if not dateline or sentence[dateline.end() :][:1].islower():
        return sentence
    # A dateline holds names and numbers and, beside a date or an agency, a small word or two.
    small_words = sum(word.islower() for word in re.sub(r"\(.*\)", "", dateline[0]).split())
    is_dateline = small_words <= (2 if re.search(r"[\d(]", dateline[0]) else 0)
    return sentence[dateline.end() :] if is_dateline else sentence


def _inside_quotations(sentences: Sequence[str]) -> set[int]:
    """Return the indices of the sentences from each that opens a quotation to the one that closes it."""
    uneven = [index for index, text in enumerate(sentences) if len(QUOTE_MARK.findall(text)) % 2]
    inside = set(uneven)
    while len(uneven) > 1:
        start = uneven.pop(0)
        if uneven[0] - start < LONGEST_QUOTATION:
            inside.update(range(start, uneven.pop(0)))
    return inside


def _is_statement(text: str, language: str) -> bool:
    """Tell a statement from a question, heading, byline, caption or fragment."""
    tokens = text.split()
    is_unspaced = 2 * len(re.findall(f"[{UNSPACED}]", text)) > len(text)
    return (
        text[0].isalnum()
        and not text[0].islower()
        and (language in UNPUNCTUATED_LANGUAGES or bool(_ENDS_A_STATEMENT.search(text)))
        and (is_unspaced or sum(token[0].isupper() for token in tokens) < 0.75 * len(tokens))
        and text.count("(") == text.count(")")
        and len(_OPENS_SINGLE_QUOTE.findall(text)) <= len(_CLOSES_SINGLE_QUOTE.findall(text))
        and not _FURNITURE.search(text)
        and not _LABEL.match(text)
    )


def points_back(text: str, language: str) -> bool:
    return "".join(words(text)[:1]) in _BACKWARD_OPENINGS.get(language, "").split()


def stands_alone(text: str, language: str) -> bool:
    if points_back(text, language):
        return False
    if language != "en":
        return True
    has_verb = re.search("(?<!t)[vSahmeb]", classify(text)[1])
    has_pronoun_subject = find_subject(text).head.lower() in {"he", "she", "they"}
    return bool(has_verb) and not has_pronoun_subject and not _NEEDS_CONTEXT.search(QUOTATION.sub("", text))
