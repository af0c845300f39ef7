"""Draw a judged text as HTML for a researcher, with every judge's marks on it."""

from collections.abc import Sequence
from itertools import pairwise

from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from grading.formatted import Formatted, Node, written
from grading.questions.graded import Passage

DARKEST = 3


def marked_html(
    sentences: Sequence[str], formatted: Formatted | None, passages: Sequence[Passage]
) -> SafeString:
    """Draw the text as judges saw it. Each passage is followed by its place in the list, from 1."""
    blocks = formatted["blocks"] if formatted else [["p", {"class": "as-written"}, [0, written(sentences)]]]
    placed = [(number, each.start or 0, each.end) for number, each in enumerate(passages, 1) if each.end]
    # A passage may end in markup, which is not drawn. Its number then follows the last of it that is.
    leaves = [(start, start + len(text)) for start, text in _leaves(blocks)]
    spans = [
        (number, start, max((min(end, last) for first, last in leaves if first < end), default=end))
        for number, start, end in placed
    ]
    return _drawn(blocks, spans)


def _leaves(nodes: Sequence[Node]) -> list[Node]:
    inner = (node for node in nodes if not isinstance(node, str))
    return [leaf for node in inner for leaf in ([node] if isinstance(node[0], int) else _leaves(node[2:]))]


def _drawn(nodes: Sequence[Node], spans: list[tuple[int, int, int]]) -> SafeString:
    return format_html_join("", "{}", ([_node(node, spans)] for node in nodes))


def _node(node: Node, spans: list[tuple[int, int, int]]) -> str:
    if isinstance(node, str):
        return node
    if isinstance(node[0], int):
        return _leaf(node[0], node[1], spans)
    if node[0] in ("br", "hr"):
        return format_html("<{}>", node[0])
    return format_html("<{0}{1}>{2}</{0}>", node[0], flatatt(node[1]), _drawn(node[2:], spans))


def _leaf(offset: int, text: str, spans: list[tuple[int, int, int]]) -> SafeString:
    edges = {min(max(edge, offset), offset + len(text)) for _, *ends in spans for edge in ends}
    pieces = []
    for first, last in pairwise(sorted({offset, offset + len(text), *edges})):
        piece = text[first - offset : last - offset]
        if depth := sum(start <= first and last <= end for _, start, end in spans):
            piece = format_html('<mark class="depth-{}">{}</mark>', min(depth, DARKEST), piece)
        numbers = ",".join(str(number) for number, _, end in spans if end == last)
        pieces.append([piece, format_html("<sup>{}</sup>", numbers) if numbers else ""])
    return format_html_join("", "{}{}", pieces)
