"""Splitting a text into sentences."""

import re
import textwrap
from collections.abc import Iterator

import sentencex

from ordering.text.words import UNSPACED

# A block with a longer line was not wrapped, so each of its lines is a paragraph.
WIDEST_WRAPPED_LINE = 132

_BLANK_LINE = re.compile(r"\n\s*\n")
_INDENT = re.compile(r"\n(?=[ \t\u3000])")
_WRAP_WITHOUT_SPACE = re.compile(f"(?<=[{UNSPACED}，、])\n(?=[{UNSPACED}])")


def split_sentences(text: str, language: str = "en") -> list[str]:
    """The sentences of a text, each on one line. No sentence spans two paragraphs."""
    return [
        sentence.strip()
        for paragraph in _paragraphs(text)
        for sentence in sentencex.segment(language, paragraph)
        if any(map(str.isalnum, sentence))
    ]


def _paragraphs(text: str) -> Iterator[str]:
    """A blank line or an indent starts a paragraph. Hard-wrapped lines are joined."""
    for block in _BLANK_LINE.split("\n".join(text.splitlines())):
        is_wrapped = max(map(len, block.split("\n"))) <= WIDEST_WRAPPED_LINE
        for paragraph in _INDENT.split(textwrap.dedent(block)) if is_wrapped else block.split("\n"):
            yield " ".join(_WRAP_WITHOUT_SPACE.sub("", paragraph).split())
