"""Split a text into sentences."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from ordering.text.thai import thai_sentences
from ordering.text.words import UNSPACED

# A block with a longer line was not wrapped, so each of its lines is a paragraph.
WIDEST_WRAPPED_LINE = 132

# Languages that write “4th” as “4.”.
ORDINALS_WITH_A_STOP = {"cs", "da", "de", "et", "fi", "hr", "hu", "no", "pl", "sk", "tr"}

# Where sentencex wrongly stops: each is how the first part ends, and how the second starts.
_FALSE_ENDS = [
    (re.compile(end), re.compile(start))
    for end, start in (
        (r"(?<![\w.])(Ms|Atty|Ft|Spc|MM?|St)\. ?$", ""),
        (r"\b[A-Z][a-z]{1,4}\. ?$", "[a-z]"),
        (
            r"\b[apAP]\. ?[mM]\. ?$",
            r"(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b(?!['’]| (is|was|will)\b)|([A-Z]{1,3}T|UTC)\b"
            r"|(Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d|(Eastern|Central|Pacific)\b"
            r"|(\w+ ){1,2}time\b",
        ),
    )
]
_ORDINAL = re.compile(r"(?<![\d.])\d{1,3}\. ?$")
# Words that sentencex takes for short forms, as of Maine.
_WORD_AT_AN_END = re.compile(r"(?<= )(?:me|no|ill|miss|wash|mass|ore|May)(?=\. [A-Z])")
_MARK = re.compile(r"``|''|[\"“”„«»()\[\]]|(?<!\w)['‘`]|['’](?!\w)")
_PAIRS = {"(": ")", "[": "]", **dict.fromkeys("'‘’`", "'")}
_BLANK_LINE = re.compile(r"\n\s*\n")
_INDENT = re.compile(r"\n(?=[ \t\u3000])")
_WRAP_WITHOUT_SPACE = re.compile(f"(?<=[{UNSPACED}，、])\n(?=[{UNSPACED}])")


def split_sentences(text: str, language: str = "en") -> list[str]:
    """Return the sentences of a text, each on one line. No sentence spans two paragraphs."""
    return [
        sentence.strip()
        for paragraph in _paragraphs(text)
        for sentence in _segments(paragraph, language)
        if any(map(str.isalnum, sentence))
    ]


def _segments(paragraph: str, language: str) -> list[str]:
    if language == "th":
        return thai_sentences(paragraph)
    plain = _without_stray_marks(paragraph)
    if language == "en":
        plain = _WORD_AT_AN_END.sub(lambda word: "x" * len(word[0]), plain)
    cuts, position = [0], 0
    for segment in filter(None, map(str.strip, sentencex.segment(language, plain))):
        start = plain.index(segment, position)
        if position and not _is_false_end(paragraph[max(0, position - 12) : position], segment, language):
            # A stray mark in the gap goes with the sentence that it touches.
            cuts.append(max(position, paragraph.rfind(" ", position, start)))
        position = start + len(segment)
    return [paragraph[start:end] for start, end in pairwise([*cuts, len(paragraph)])]


def _is_false_end(before: str, after: str, language: str) -> bool:
    if after[0] in ",;" or (
        language in ORDINALS_WITH_A_STOP and after[0].islower() and _ORDINAL.search(before)
    ):
        return True
    return any(end.search(before) and start.match(after) for end, start in _FALSE_ENDS)


def _without_stray_marks(text: str) -> str:
    """Blank out quotation marks and brackets with no partner, since sentencex never stops inside them."""
    opened: dict[str, re.Match[str]] = {}
    strays = []
    for mark in _MARK.finditer(text):
        kind = _PAIRS.get(mark[0], mark[0] if mark[0] in ")]" else '"')
        if _opens(mark, is_awaited=kind in opened):
            strays += [opened[kind]] if kind in opened else []
            opened[kind] = mark
        elif not opened.pop(kind, None):
            strays.append(mark)
    if not strays and not opened:
        return text
    characters = list(text)
    for mark in (*strays, *opened.values()):
        characters[mark.start() : mark.end()] = " " * len(mark[0])
    return "".join(characters)


def _opens(mark: re.Match[str], *, is_awaited: bool) -> bool:
    """Tell whether a mark opens a bracket or quotation: by its place, since languages differ in shapes."""
    if mark[0] in ("(", "[", "``", "„", ")", "]"):
        return mark[0] not in ")]"
    if re.match(r"['‘’]\d\d", mark.string[mark.start() : mark.end() + 2]):  # the ’90s
        return False
    starts_a_word = mark.string[mark.start() - 1 : mark.start()] in ("", " ", "(", "[")
    ends_a_word = not mark.string[mark.end() : mark.end() + 1].strip(" .,;:!?)]")
    return not is_awaited if starts_a_word == ends_a_word else starts_a_word


def _paragraphs(text: str) -> Iterator[str]:
    """Yield the paragraphs, which start at a blank line or an indent, with hard-wrapped lines joined."""
    for block in _BLANK_LINE.split("\n".join(text.replace("\u2029", "\n\n").splitlines())):
        is_wrapped = max(map(len, block.split("\n"))) <= WIDEST_WRAPPED_LINE
        for paragraph in _INDENT.split(textwrap.dedent(block)) if is_wrapped else block.split("\n"):
            yield " ".join(_WRAP_WITHOUT_SPACE.sub("", paragraph).split())
