"""Splitting a text into sentences."""

import re
import textwrap
from collections.abc import Iterator

import sentencex

from ordering.text.words import UNSPACED

# A block with a longer line was not wrapped, so each of its lines is a paragraph.
WIDEST_WRAPPED_LINE = 132

# Where sentencex wrongly stops: after a title, or after a short form that a word in lower case follows.
_TITLE = re.compile(r"(?<![\w.])(Ms|Atty|Ft|Spc|MM?|St)\. ?$")
_SHORT_FORM = re.compile(r"\b[A-Z][a-z]{1,4}\. ?$")
_BLANK_LINE = re.compile(r"\n\s*\n")
_INDENT = re.compile(r"\n(?=[ \t\u3000])")
_WRAP_WITHOUT_SPACE = re.compile(f"(?<=[{UNSPACED}，、])\n(?=[{UNSPACED}])")


def split_sentences(text: str, language: str = "en") -> list[str]:
    """The sentences of a text, each on one line. No sentence spans two paragraphs."""
    return [
        sentence.strip()
        for paragraph in _paragraphs(text)
        for sentence in _segments(paragraph, language)
        if any(map(str.isalnum, sentence))
    ]


def _segments(paragraph: str, language: str) -> list[str]:
    segments: list[str] = []
    for segment in sentencex.segment(language, paragraph):
        end = segments[-1][-10:] if segments else ""
        if _TITLE.search(end) or (segment[:1].islower() and _SHORT_FORM.search(end)):
            segments[-1] += segment
        else:
            segments.append(segment)
    return segments


def _paragraphs(text: str) -> Iterator[str]:
    """A blank line or an indent starts a paragraph. Hard-wrapped lines are joined."""
    for block in _BLANK_LINE.split("\n".join(text.replace("\u2029", "\n\n").splitlines())):
        is_wrapped = max(map(len, block.split("\n"))) <= WIDEST_WRAPPED_LINE
        for paragraph in _INDENT.split(textwrap.dedent(block)) if is_wrapped else block.split("\n"):
            yield " ".join(_WRAP_WITHOUT_SPACE.sub("", paragraph).split())
