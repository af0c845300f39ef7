"""Read the summaries and topic files of DUC and TAC, and tell from their names which sets they belong to."""

import re
from collections.abc import Iterator

from ordering.corpus import Sentence
from ordering.formats.documents import sgml
from ordering.formats.documents.building import Draft, make_summary
from ordering.formats.documents.summary_text import summary_sentences
from ordering.formats.inputs.files import File

# D0601A, d30001t and d061jb end in assessors' letters. D0801A-B is the second part of an update task.
SET = r"d(?P<number>\d{2,6})(?P<assessors>[a-z]{0,2})(?P<part>-[a-z])?"
SET_NAME = re.compile(rf"(?<![a-z\d]){SET}(?![a-z\d])", re.I)
SUMMARY_NAME = re.compile(
    rf"{SET}\.M\.(?P<size>\d+)\.[a-z]\.(?P<author>[a-z\d]+)(?:\.(?:txt|sum|spl|html?|xml|sgml?))?", re.I
)
ONE_DOCUMENT_NAME = re.compile(rf"{SET}\.P\.\d+\..*|perdocs", re.I)
BASIC_ELEMENTS = re.compile(r"/BE(?:models|peers)?/")  # summaries as dependency triples


def set_key(name: str) -> str | None:
    """Return the key, such as D0601, that the names of a set's folder, summaries and topic share."""
    match = SET_NAME.search(name)
    return f"D{match['number']}{match['part'] or ''}".upper() if match else None


def folder_key(path: str) -> str | None:
    """Return the set key of a folder of documents, which may be named by the set's bare number."""
    name = path.rpartition("/")[2]
    return set_key(f"D{name}" if name.isdecimal() else name)


def nearest_set_key(path: str) -> str | None:
    """Return the set key of the last part of the path that names a set."""
    return next(filter(None, map(set_key, reversed(path.split("/")))), None)


def is_peer(file: File) -> bool:
    """Tell whether a system wrote this summary. NIST gives systems numbers, and people letters."""
    named = SUMMARY_NAME.fullmatch(file.base_name)
    return named is not None and named["author"][-1].isdecimal()


def nist_summaries(file: File, language: str) -> Iterator[Draft]:
    markup = file.text()
    named = SUMMARY_NAME.fullmatch(file.base_name)
    for attributes, content in [each[1:] for each in sgml.elements(markup, "SUM|multi")] or [("", markup)]:
        if sgml.attribute(attributes, "TYPE").upper() == "PERDOC":
            continue
        author = (named["author"] if named else sgml.attribute(attributes, "SUMMARIZER")).upper()
        size = named["size"] if named else file.base_name
        folder = file.folder.rpartition("/")[2]
        names = (author, f"{size}-{author}") if author else (size, f"{folder}-{size}")
        if sentences := _sentences(content, language):
            summary = make_summary(file.name, names[0], sentences, reference=not author[-1:].isdecimal())
            yield Draft((*names, f"{folder}-{names[1]}", file.name), summary)


def _sentences(markup: str, language: str) -> list[Sentence]:
    marked = [
        Sentence(sgml.plain(content), sgml.attribute(attributes, "docid") or None)
        for _, attributes, content in sgml.elements(markup, "s|a")
        # The pages of NIST's evaluation tool give each sentence an anchor, then a link with its text.
        if not sgml.attribute(attributes, "name")
    ]
    if marked:
        return [sentence for sentence in marked if sentence.text]
    return summary_sentences("\n".join(map(sgml.plain, markup.split("\n"))), language)


def topic_titles(file: File) -> Iterator[tuple[str, str]]:
    """Yield the set key and the title of each topic in the file."""
    for _, attributes, content in sgml.elements(file.text(), "topic|top"):
        name = sgml.attribute(attributes, "id") or sgml.first_text(content, "num")
        if key := set_key(name):
            yield key, sgml.first_text(content, "title")
