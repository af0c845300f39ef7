"""Extract the prose of a text that is written in Markdown."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.token import Token

# A heading, a list, a quotation, a fence, a link, bold or struck type, or a word of code.
_MARKUP = re.compile(
    r"^ {0,3}(?:#{1,6} |[-*+>] |```)|\]\([^\s\]]+\)|(\*\*|__|~~)\w[^*\n]*\1|`[^`'\s]+`", re.MULTILINE
)
_NEWSWIRE_QUOTE = re.compile(r"(?<!`)``\w")
# Real texts have far fewer, and the parser is slow on a flood of them.
MOST_SIGNS = 20_000


def is_flooded(text: str) -> bool:
    """Tell whether a text has too many signs of markup to be read as Markdown."""
    return sum(map(text.count, "*_`~|>[]")) > MOST_SIGNS


def prose_of(text: str) -> str:
    """Return the paragraphs and list items as a reader sees them. A text with no markup stays as it is."""
    if is_flooded(text) or not _MARKUP.search(text) or _NEWSWIRE_QUOTE.search(text):
        return text
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
    blocks = pairwise(parser.parse(text))
    paragraphs = (inline.children or () for block, inline in blocks if block.type == "paragraph_open")
    return "\n\n".join("".join(_shown(parts)) for parts in paragraphs)


def _shown(parts: Iterable["Token"]) -> Iterator[str]:
    struck = 0
    for part in parts:
        struck += part.nesting if part.tag == "s" else 0
        if not struck and part.type != "image":
            yield "\n" if "break" in part.type else part.content
