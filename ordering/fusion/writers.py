"""Write articles as plain text, Markdown or HTML, with a footnote for each sentence's source."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from ordering.corpus import Document
from ordering.fusion.article import Article, FusedSentence
from ordering.output.markdown import escaped

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\\\x00-\x1f]+", re.IGNORECASE)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fused text</title>
<style>
:root { color-scheme: light dark; }
body { max-width: 40rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.6 Georgia, serif; }
sup { line-height: 0; } ol { font-size: .85rem; } :target { font-weight: bold; }
</style>
"""


def as_text(article: Article, number: int = 1) -> str:
    def shown(line: FusedSentence) -> str:
        return f"{line.as_read} [{line.note}]" if line.note else line.as_read

    notes = [
        f"[{note}] {citation(source)} {_one_line(source.url)}".rstrip()
        for note, source in enumerate(article.sources, 1)
    ]
    return _blocks(f"# {_one_line(article.title)}", *_paragraphs(article, shown), "\n".join(notes))


def as_markdown(article: Article, number: int = 1) -> str:
    """Return the article as Markdown. `number` keeps apart the footnotes of several articles in one file."""

    def shown(line: FusedSentence) -> str:
        return escaped(line.as_read) + (f"[^{number}-{line.note}]" if line.note else "")

    def cited(source: Document) -> str:
        address = f"<{source.url}>" if is_web_address(source.url) else escaped(source.url)
        return f"{escaped(citation(source))} {address}".rstrip()

    notes = [f"[^{number}-{note}]: {cited(each)}" for note, each in enumerate(article.sources, 1)]
    return _blocks(f"# {escaped(article.title)}", *_paragraphs(article, shown), "\n".join(notes))


def as_html(article: Article, number: int = 1) -> str:
    """Return the article as one HTML element, without a page around it."""

    def shown(line: FusedSentence) -> str:
        link = f'<sup><a href="#source-{number}-{line.note}">{line.note}</a></sup>' if line.note else ""
        return escape(line.as_read) + link

    def cited(source: Document) -> str:
        url = escape(source.url)
        address = f'<a href="{url}" rel="noreferrer">{url}</a>' if is_web_address(source.url) else url
        return f"{escape(citation(source))} {address}".rstrip()

    notes = [
        f'<li id="source-{number}-{note}">{cited(source)}</li>'
        for note, source in enumerate(article.sources, 1)
    ]
    return "\n".join(
        [
            f'<article lang="{escape(article.language)}" dir="auto">',
            f"<h1>{escape(article.title)}</h1>",
            *(f"<p>{paragraph}</p>" for paragraph in _paragraphs(article, shown)),
            *(["<ol>", *notes, "</ol>"] if notes else []),
            "</article>\n",
        ]
    )


def is_web_address(url: str) -> bool:
    """Tell whether the address is safe to link to. Any other is shown as text."""
    return bool(_WEB_ADDRESS.fullmatch(url))


def citation(source: Document) -> str:
    name = f"document {source.id}" if source.id.isdecimal() else source.id  # or it looks like a footnote
    known = _one_line(f"{name}, {source.date}" if source.date else name)
    return f"{_one_line(source.title)} ({known})" if source.title.strip() else known


def _paragraphs(article: Article, shown: Callable[[FusedSentence], str]) -> list[str]:
    return [" ".join(map(shown, paragraph)) for paragraph in article.paragraphs]


def _blocks(*blocks: str) -> str:
    return "".join(f"{block}\n\n" for block in blocks if block)


def _one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Format:
    name: str
    ending: str
    media_type: str
    write: Callable[[Article, int], str]
    opening: str = ""

    def part(self, article: Article, number: int) -> str:
        """Return the article with this number in a file. The first comes after the file's opening."""
        return (self.opening if number == 1 else "") + self.write(article, number)


FORMATS = {
    "text": Format("Text", ".txt", "text/plain", as_text),
    "markdown": Format("Markdown", ".md", "text/markdown", as_markdown),
    "html": Format("HTML", ".html", "text/html", as_html, _PAGE),
}
