"""Write paragraphs with citations, as plain text and as LaTeX.

A paragraph is a list of sentences. One that cites is given in pieces, with a `Cite` between them:

    ["We ran the alternative annotator test", Cite("calderon2025", then=".")]

Citations are thus never found in text, so no user's words can pass for one.
"""

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

from ordering.output.latex_text import escaped, stand_ins
from ordering.output.phrases import one_line

# A field of BibTeX, whose value may have one level of braces within it.
FIELD = re.compile(r"(\w+) = \{((?:[^{}]|\{[^{}]*\})*)\}")


class Cite(NamedTuple):
    """A `Cite` cites an entry of references.bib. `then` is the punctuation that follows it."""

    key: str
    then: str = ""


Paragraph = list[str | Cite]


@dataclass(frozen=True, slots=True)
class CitedWork:
    """A `CitedWork` is an entry of references.bib, whose fields are LaTeX."""

    bibtex: str

    @property
    def fields(self) -> dict[str, str]:
        return dict(FIELD.findall(self.bibtex))

    @property
    def author_and_year(self) -> str:
        names = [author.split(",")[0].strip("{}") for author in self.fields["author"].split(" and ")]
        return f"{f'{names[0]} et al.' if names[2:] else ' and '.join(names)} {self.fields['year']}"

    @property
    def in_full(self) -> str:
        """Return the work's line in a list of references, as LaTeX."""
        fields = self.fields
        authors = ", ".join(" ".join(each.split(", ")[::-1]) for each in fields["author"].split(" and "))
        where = ("journal", "booktitle", "publisher", "howpublished", "volume", "pages")
        place = ", ".join(fields[name] for name in where if name in fields)
        return f"{authors}. {fields['year']}. {fields['title']}. {place}."


@functools.cache
def works() -> dict[str, CitedWork]:
    text = (files(__package__) / "references.bib").read_text(encoding="utf-8")
    entries = text.replace("VERSION", version("seriatim")).strip().split("\n\n")
    return {re.split("[{,]", entry)[1]: CitedWork(entry) for entry in entries}


def cited_in(paragraphs: Iterable[Paragraph]) -> list[str]:
    return sorted({part.key for paragraph in paragraphs for part in paragraph if isinstance(part, Cite)})


def as_text(paragraph: Paragraph) -> str:
    return _joined(paragraph, one_line, lambda key: f" ({works()[key].author_and_year})")


def as_latex(paragraphs: Iterable[Paragraph]) -> str:
    body = "\n\n".join(_joined(each, escaped, lambda key: rf"~\cite{{{key}}}") for each in paragraphs)
    return f"{stand_ins(body)}{body}\n"


def _joined(paragraph: Paragraph, words: Callable[[str], str], citation: Callable[[str], str]) -> str:
    pieces = (
        citation(part.key) + part.then if isinstance(part, Cite) else f" {words(part)}"
        for part in paragraph
        if part
    )
    return "".join(pieces).strip()
