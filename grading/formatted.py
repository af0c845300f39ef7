"""Hold a text both as one string, in which marks count offsets, and as a tree that a page can draw."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

PARAGRAPH_END = "\n\n"

# A node is a list of a tag, its attributes and its children. A leaf is an offset in the text and what stands
# there. A plain string is only spacing.
Node = list[Any]


class Formatted(TypedDict):
    """A `Formatted` is a text's layout. It is kept only if the joined sentences do not give the text."""

    text: str
    blocks: list[Node]
    # The offsets at which sentences start.
    starts: list[int]
    # Whether it also looks unlike its sentences, and does not only differ from them in its spaces.
    looks_different: bool


class Shown(NamedTuple):
    sentences: list[str]
    formatted: Formatted | None


def written(sentences: Sequence[str], formatted: Formatted | None = None) -> str:
    """Return an item as one string. For a system's own text, that is the text as it was imported."""
    if formatted:
        return formatted["text"]
    return "".join(each if each.endswith(PARAGRAPH_END) else f"{each} " for each in sentences).rstrip()
