"""Lay out a system's text for its judges, as Markdown or as plain paragraphs.

Each piece keeps its offset in the text, so marks on what judges read point into what the system wrote.
"""

import re
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from grading.formatted import PARAGRAPH_END, Formatted, Node, written
from ordering.text.markdown import is_flooded
from ordering.text.sentences import split_sentences

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

# An empty line, or the start of a point in a list.
PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*•]|\d{1,2}[.)])\s)")
MAY_BE_MARKDOWN = re.compile(r"[*_`|~#>]|^[^\S\n]*([-+=]|\d+[.)]\s)", re.MULTILINE)
# HTML, images and links have no rule here, so they stay the text that they are.
RULES = [
    "backticks",
    "blockquote",
    "emphasis",
    "escape",
    "fence",
    "heading",
    "hr",
    "lheading",
    "list",
    "newline",
    "strikethrough",
    "table",
]
DEEPEST_EMPHASIS = 20
PLAIN_TYPES = {"root", "paragraph", "inline", "text", "text_special", "softbreak", "hardbreak"}
# The parser drops the indent of a line of code, and the backslash before a bar in a table.
PIECE = re.compile(r"\||[^\s|](?:[^\n|]*[^\s|])?|\s+")


class NotShownWholeError(Exception):
    """This error says that a text would lose some of its content if it were read as Markdown."""


def with_paragraphs(text: str, language: str) -> list[str]:
    """Split a text into sentences. The last sentence before a paragraph break ends in an empty line."""
    sentences: list[str] = []
    for paragraph in PARAGRAPH_BREAK.split(text.strip()):
        if sentences:
            sentences[-1] = sentences[-1].rstrip() + PARAGRAPH_END
        sentences += split_sentences(paragraph, language)
    # A text of nothing but signs is not an empty one.
    return sentences or [text.strip()]


def laid_out(text: str, language: str, *, markdown: bool) -> tuple[list[str], Formatted | None]:
    """Return a text's sentences, and its layout if the sentences alone would not show it as written."""
    sentences = with_paragraphs(text, language)
    blocks = _markdown_blocks(text) if markdown and MAY_BE_MARKDOWN.search(text) else []
    if not blocks and written(sentences) == text.rstrip():
        return sentences, None
    return sentences, Formatted(
        text=text,
        blocks=blocks or _paragraphs(text),
        starts=_starts(text, sentences),
        looks_different=bool(blocks) or _without_spaces(text) != _without_spaces("".join(sentences)),
    )


def words_of(nodes: list[Node]) -> str:
    """Return the words of a layout without its markup, with each block as a paragraph."""
    parts = []
    for node in nodes:
        if isinstance(node, str) or isinstance(node[0], int):
            parts.append(node if isinstance(node, str) else node[1])
        else:
            is_inline = node[0] in ("em", "strong", "s", "code")
            parts.append(words_of(node[2:]) + PARAGRAPH_END * (not is_inline))
    return "".join(parts)


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _starts(text: str, sentences: list[str]) -> list[int]:
    """Find where each sentence starts in the text. Splitting has changed only the spaces."""
    offsets = [offset for offset, letter in enumerate(text) if not letter.isspace()]
    squeezed, place, starts = _without_spaces(text), 0, []
    for sentence in map(_without_spaces, sentences):
        if sentence and (found := squeezed.find(sentence, place)) >= 0:
            starts.append(offsets[found])
            place = found + len(sentence)
    return starts


def _paragraphs(text: str) -> list[Node]:
    breaks = [each.span() for each in PARAGRAPH_BREAK.finditer(text)]
    spans = zip([0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)], strict=True)
    return [["p", {}, [start, text[start:end]]] for start, end in spans if text[start:end].strip()]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(RULES).disable("text_join")


def _markdown_blocks(text: str) -> list[Node]:
    """Return a text's Markdown blocks, or none if it has no markup or would not be shown whole."""
    from markdown_it.tree import SyntaxTreeNode

    tokens = [] if is_flooded(text) else _parser().parse(text)
    # The parser limits how deeply blocks nest, but not emphasis.
    depths = accumulate(part.nesting for token in tokens for part in token.children or ())
    if max(depths, default=0) > DEEPEST_EMPHASIS:
        return []
    root, drawer = SyntaxTreeNode(tokens), _Drawer(text)
    if all(node.type in PLAIN_TYPES for node in root.walk()):
        return []
    try:
        blocks = drawer.children_of(root)
        drawer.skip_to(len(text))
    except NotShownWholeError:
        return []
    return blocks if words_of(blocks).strip() else []


class _Drawer:
    """A `_Drawer` turns the parser's tree into nodes, and finds the offset of each piece in the text."""

    def __init__(self, text: str) -> None:
        self.text, self.place = text, 0

    def children_of(self, node: "SyntaxTreeNode") -> list[Node]:
        return [drawn for child in node.children for drawn in self._drawn(child)]

    def skip_to(self, offset: int) -> None:
        """Move past markup to this offset. Raise `NotShownWholeError` if a letter or digit is lost."""
        if offset < self.place or any(map(str.isalnum, self.text[self.place : offset])):
            raise NotShownWholeError
        self.place = offset

    def _drawn(self, node: "SyntaxTreeNode") -> list[Node]:
        match node.type:
            case "text" | "text_special":
                return self._leaves(node.content)
            case "softbreak" | "hardbreak":
                return [["br", {}]]
            case "code_inline":
                leaves = self._leaves(node.content)
                # Newswire opens a quotation with backticks, so two quotations can pass for code.
                if self.text[self.text.index("`", self.place) - 1].isspace() or "''" in node.content:
                    raise NotShownWholeError
                return [["code", {}, *leaves]]
            case "fence":
                language = [["small", {}, *self._leaves(node.info.strip())]] if node.info.strip() else []
                return [["pre", {}, *language, *self._leaves(node.content.rstrip("\n"))]]
            case "list_item" if node.info:
                self._leaves(node.info)
                return [["li", {"value": int(node.info)}, *self.children_of(node)]]
            case "heading":
                # The page has headings of its own, below which these stand.
                return [["p", {"class": f"heading {node.tag}"}, *self.children_of(node)]]
            case "th" if not node.children[0].content:
                return [["td", {}]]
            case "inline":
                return self.children_of(node)
        return [[node.tag, {}, *self.children_of(node)]]

    def _leaves(self, content: str) -> list[Node]:
        leaves: list[Node] = []
        for piece in PIECE.findall(content):
            if piece.isspace() and not self.text.startswith(piece, self.place):
                leaves.append(piece)
                continue
            self.skip_to(self.text.find(piece, self.place))
            leaves.append([self.place, piece])
            self.place += len(piece)
        return leaves
