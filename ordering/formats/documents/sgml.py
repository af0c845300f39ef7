"""Parse the little of SGML that NIST's files use, since those files are not well-formed XML."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

TAG = re.compile(r"</?[A-Za-z][\w.]*(?:\s[^<>]{0,500})?/?>")
# Besides characters there are typesetters' codes, such as &QL; and &Cx1f;.
ENTITY = re.compile(r"&(#?\w{1,12}(?=;)|(?:LR|UR|QL|QC|QR)\b);?")


def elements(markup: str, names: str) -> Iterator[tuple[int, str, str]]:
    """Yield the offset, attributes and content of each element whose name matches the pattern `names`.

    An element that is never closed runs to the next of its kind, or to the end.
    """
    opened = None
    for tag in re.finditer(rf"<(/?)(?:{names})(\s[^<>]*)?>", markup, re.I):
        if opened:
            yield opened.start(), opened[2] or "", markup[opened.end() : tag.start()]
        opened = None if tag[1] else tag
    if opened:
        yield opened.start(), opened[2] or "", markup[opened.end() :]


def contents(markup: str, names: str) -> list[str]:
    return [content for _, _, content in elements(markup, names)]


def first_text(markup: str, names: str) -> str:
    return next((plain(content) for _, _, content in elements(markup, names)), "")


def attribute(attributes: str, name: str) -> str:
    match = re.search(rf"""\b{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", attributes, re.I)
    return (match[1] or match[2] or match[3] or "").strip() if match else ""


def plain(markup: str) -> str:
    """Return the markup's text on one line, without tags or typesetting codes."""
    return " ".join(ENTITY.sub(_character, TAG.sub(" ", markup)).split())


def _character(entity: re.Match[str]) -> str:
    if entity[1] == "hyph":
        return "-"
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    return html5.get(f"{entity[1]};", " ")
