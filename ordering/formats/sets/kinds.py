"""Tell what a file holds from its name and its first bytes."""

import re
from enum import Enum
from itertools import islice

from ordering.formats.documents import nist, sgml
from ordering.formats.inputs.files import (
    HEAD_BYTES,
    JSON_START,
    JSON_SUFFIXES,
    WORKBOOK_SIGNATURES,
    File,
    readable,
)
from ordering.formats.inputs.word_files import WORD_SUFFIX
from ordering.formats.sets.text_lines import has_a_text_a_line
from ordering.formats.tabular.rows import TABLE_SUFFIXES

TEXT_SUFFIX = re.compile(r"|\.(?:txt|text|md|story|cont|.*[\d\W_].*)")
BINARY_SUFFIXES = {".mp3", ".mp4", ".7z"}
UNREAD_SUFFIXES = {".rtf", ".odt", ".pdf"}
PAGE_SUFFIXES = {".html", ".htm", ".xhtml"}
PAGE_START = re.compile(r"(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head)\b", re.I | re.S)
ABOUT_THE_DATA = re.compile(r"(?:00)?(?:read[ _-]?me|licen[cs]e|copying|changelog|manifest)(?:\.\w+)*", re.I)
# What follows the word must be a label of a summary: “summary-judgment.txt” is an article.
SUMMARY_NAME = re.compile(
    r"(?:(?:human|gold|model|manual|system)[-_ .])?(summary|reference)"
    r"(?:[-_ .]?\d+|[-_ .](?:[a-z]{1,2}|[a-z]+\d+"
    r"|human|gold|model|manual|system|auto|ref|final|short|long|summary))?(?:\.(?:txt|text|md))?",
    re.I,
)
# A line of dependency triples or of a tagger's columns, a bracketed parse, words with their tags, or numbers.
ANNOTATION = re.compile(
    r"[^|]{0,40}(?:\|[^|]{0,40}){2,}|[^\t]{1,40}(?:\t[^\t]{1,80}){2,}|[\d\s.,;]+"
    r"|[\s(]*\([A-Z$.,-]+(?: .*\).*|\s*)|(?>\S+[/_][^\sa-z]+(?: |$)){3,}\S*"
)


class Kind(Enum):
    """A `Kind` says what a file holds. For those in `LEFT_OUT`, the value is the reason that users see."""

    JSON = "json"
    TABLE = "table"
    TEXT_LINES = "a text a line"
    SOURCE_LINES = "a set's documents a line"
    TARGET_LINES = "a summary a line"
    TEXT = "text"
    WEB_PAGE = "web page"
    SUMMARY = "summary"
    REFERENCE = "reference"
    NEWSWIRE = "newswire"
    NIST_SUMMARY = "nist summary"
    TOPICS = "topics"
    EMPTY = "empty"
    ONE_DOCUMENT_SUMMARY = "summary of a single document"
    MARKUP = "markup, not prose"
    DERIVED = "annotation, not prose"
    PART_OF_A_PAGE = "part of a saved page"
    UNREAD_DOCUMENT = "RTF, DOC, ODT or PDF: open it in a word processor, and save it as DOCX or plain text"
    OTHER = "not a document or a summary"


LEFT_OUT = (
    Kind.EMPTY,
    Kind.ONE_DOCUMENT_SUMMARY,
    Kind.MARKUP,
    Kind.DERIVED,
    Kind.PART_OF_A_PAGE,
    Kind.UNREAD_DOCUMENT,
    Kind.OTHER,
)
BY_SUFFIX = {
    **dict.fromkeys((".src", ".source"), Kind.SOURCE_LINES),
    **dict.fromkeys((".tgt", ".target"), Kind.TARGET_LINES),
}


def kind_of(file: File) -> Kind:
    head = file.head()
    start = readable(head)
    if not start and len(head) < HEAD_BYTES:
        return Kind.EMPTY
    is_old_word = file.suffix == ".doc" and head.startswith(WORKBOOK_SIGNATURES)
    if file.suffix in UNREAD_SUFFIXES or is_old_word or start.startswith("{\\rtf"):
        return Kind.OTHER if ABOUT_THE_DATA.fullmatch(file.base_name) else Kind.UNREAD_DOCUMENT
    if file.suffix == WORD_SUFFIX:
        return Kind.OTHER if ABOUT_THE_DATA.fullmatch(file.base_name) else _prose_kind(file)
    if file.suffix in JSON_SUFFIXES or JSON_START.match(start):
        return Kind.JSON
    if file.suffix in BY_SUFFIX:
        return BY_SUFFIX[file.suffix]
    if file.suffix not in TABLE_SUFFIXES and (kind := _nist_kind(file, start)):
        return kind
    if file.suffix != ".csv" and b"\0\0\0" not in head and has_a_text_a_line(start):
        return Kind.TEXT_LINES
    if file.suffix in TABLE_SUFFIXES or (not file.suffix and file.is_workbook()):
        return Kind.TABLE
    return _text_kind(file, start)


def _nist_kind(file: File, start: str) -> Kind | None:
    if nist.ONE_DOCUMENT_NAME.fullmatch(file.base_name):
        return Kind.ONE_DOCUMENT_SUMMARY
    if nist.SUMMARY_NAME.fullmatch(file.base_name):
        return (
            Kind.DERIVED
            if nist.BASIC_ELEMENTS.search(file.name) or _is_annotation(start)
            else Kind.NIST_SUMMARY
        )
    if start.startswith("<"):
        start = re.sub(r"(?s)<!--.*?(?:-->|$)", "", start)
        if re.search(r"<DOC[\s>]", start, re.I):
            return Kind.NEWSWIRE
        if re.search(r"<(?:s\s+docid|SUM\s|multi\s)", start, re.I):
            return Kind.NIST_SUMMARY
        if re.search(r"<(?:topics?|top|TACtaskdata)[\s>]", start, re.I) and nist.set_key(start):
            return Kind.TOPICS
    return None


def _text_kind(file: File, start: str) -> Kind:
    if ABOUT_THE_DATA.fullmatch(file.base_name):
        return Kind.OTHER
    if file.suffix in PAGE_SUFFIXES or PAGE_START.match(start):
        return Kind.WEB_PAGE
    if start.startswith(("<?xml", "<!")) or sgml.TAG.match(start) or _is_full_of_tags(start):
        return Kind.MARKUP
    if not TEXT_SUFFIX.fullmatch(file.suffix) or file.suffix in BINARY_SUFFIXES:
        return Kind.OTHER
    if _has_a_header(start):
        return Kind.TABLE
    if _is_annotation(start):
        return Kind.DERIVED
    return _prose_kind(file)


def _prose_kind(file: File) -> Kind:
    return Kind.SUMMARY if SUMMARY_NAME.fullmatch(file.base_name) else Kind.TEXT


def _has_a_header(start: str) -> bool:
    """Tell whether the text starts with a table's header, as “Unicode text” or a piped table does."""
    first_line = start.partition("\n")[0].partition("\r")[0].lower()
    header = {cell.strip('" ') for cell in re.split(r"[\t,;]", first_line)}
    pairs = ({"set", "text"}, {"set", "sentence"}, {"document", "summary"}, {"sentence1", "sentence2"})
    return any(pair <= header for pair in pairs)


def _is_full_of_tags(start: str) -> bool:
    return "<" in start and len(tags := sgml.TAG.findall(start)) > 3 and len("".join(tags)) > len(start) / 10


def _is_annotation(start: str) -> bool:
    lines = [line[:300] for line in start.splitlines()[:12] if line.strip() and not line.startswith("#")]
    others = (line for line in lines if not ANNOTATION.fullmatch(line))
    # More than three quarters must be annotation, so prose is known after a few lines.
    return bool(lines) and next(islice(others, (len(lines) - 1) // 4, None), None) is None
