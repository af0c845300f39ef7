"""Read a row or a JSON object that holds whole documents and summaries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ordering.corpus import Document, Sentence, Summary
from ordering.formats.dating.dates import DateReader
from ordering.formats.documents.building import make_document, make_summary
from ordering.formats.documents.summary_text import summary_sentences
from ordering.formats.sets.set_columns import SetColumns
from ordering.formats.systems.permutations import order_from_indices
from ordering.formats.tabular.records import Record, is_missing, listed, plain_name
from ordering.text.sentences import split_sentences

# Multi-News, and the corpora made after it, put these marks between documents.
DOCUMENT_MARKS = ("|||||", "story_separator_special_tag", "<doc-sep>")
BETWEEN_DOCUMENTS = re.compile("|".join(map(re.escape, DOCUMENT_MARKS)))
LINE_BREAK = "NEWLINE_CHAR"
BETWEEN_SENTENCES = re.compile(r"<eos>|</?[sStnq]>")
LEADING_DASH = re.compile(r"^[–—-]\s+(?!.*\n[–—-]\s)", re.S)
SINGLE_TEXTS = {"summary", "abstract", "abstracttext", "highlights", "reference"}


def written_date(record: Record) -> str:
    """Return a document's date as it is written, with its time if that has a field of its own."""
    date, time = record.text("published"), record.text("time")
    if re.match(r"\d{4}-\d\d-\d\d", time):
        return time
    return date if is_missing(time) or time in date else f"{date} {time}".strip()


def document_in(record: Record, default_id: str, dates: DateReader) -> Document:
    paragraphs = listed(record.value("text"))
    if isinstance(paragraphs, list) and all(isinstance(each, str) for each in paragraphs):
        record = Record(record.where, {**record.fields, "text": "\n\n".join(paragraphs)})
    text = _with_line_breaks(record.text("text"))
    moment = dates.read(record.where, written_date(record))
    key, url = record.optional_id("document") or default_id, record.text("url")
    return make_document(
        record.where, key, text, record.text("title"), moment, "" if is_missing(url) else url
    )


def document_records(record: Record, columns: SetColumns) -> list[Record]:
    """Return a record for each document in the row.

    The row's title, date, time and address go to its documents only if there is one value for each document.
    """
    values = [(name, each) for name, value in record.value("documents") or () for each in _documents(value)]
    text = record.value("text")
    if isinstance(text, str) and (values or any(mark in text for mark in DOCUMENT_MARKS)):
        values += [("text", each) for each in _documents(text)]
    elif text:
        return [record]
    parts = [
        columns.part(f"{record.where}, document {number}", name, value, "a document")
        for number, (name, value) in enumerate(values, 1)
    ]
    for role in ("title", "published", "time", "url"):
        given = listed(record.value(role))
        spread = given if isinstance(given, list) else [given]
        if given and len(spread) == len(parts):
            parts = [
                Record(part.where, {role: each, **part.fields})
                for part, each in zip(parts, spread, strict=True)
            ]
        elif given:
            name = columns.roles[role][0]
            columns.account.note_once(
                name, f"Not used (it does not say which document it is for): “{name}” at {record.where}."
            )
    filled = [part for part in parts if part.value("text") != ""]
    if 0 < len(filled) < len(parts):
        columns.account.note_once("empty", f"Left out (documents with no text): the first at {record.where}.")
    return filled or parts


def summaries_in(record: Record, columns: SetColumns, language: str) -> list[Summary]:
    summaries: list[Summary] = []
    is_marked = record.value("reference") not in (None, "")
    for role in ("summaries", "references"):
        is_reference = record.flag("reference") if is_marked else role == "references"
        for name, value in record.value(role) or ():
            for each in _summaries(name, value, language):
                key = str(len(summaries) + 1)
                part = columns.part(f"{record.where}, summary {key}", name, each, "a summary")
                summaries.append(_summary(part, name, key, is_reference, columns, language))
    for role in ("sentences", "reference-sentences"):
        if given := record.value(role):
            key = str(len(summaries) + 1)
            is_reference = record.flag("reference") if is_marked else role != "sentences"
            summaries.append(_listed_summary(record, given, key, is_reference, columns, language))
    if text := record.text("summary-text"):
        key, sentences = (
            record.optional_id("summary") or str(len(summaries) + 1),
            summary_sentences(text, language),
        )
        summaries.append(make_summary(record.where, key, sentences, reference=record.flag("reference")))
    return summaries


def _with_line_breaks(text: str) -> str:
    return "\n".join(line.strip(" ") for line in text.split(LINE_BREAK)).strip()


def _documents(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [part for part in BETWEEN_DOCUMENTS.split(value) if _with_line_breaks(part)]
    if isinstance(value, dict) and all(isinstance(each, dict) for each in value.values()):
        return [{"id": key, **each} for key, each in value.items()]
    if isinstance(value, dict) and len(value) > 1 and all(isinstance(each, list) for each in value.values()):
        # Hugging Face turns a list of objects into an object of lists.
        return [dict(zip(value, each, strict=True)) for each in zip_longest(*value.values())]
    values = value if isinstance(value, list) else [value]
    # A document may come as a list of its sentences or paragraphs.
    return [{"text": each} if isinstance(each, list) else each for each in values]


def _summaries(name: str, value: Any, language: str) -> list[Any]:
    """Return the summaries in one value of a row.

    A list under a name such as “summary” is one summary's sentences, unless most of its entries have several.
    """
    if not isinstance(value, list):
        return [value]
    is_one = plain_name(name) in SINGLE_TEXTS and all(isinstance(each, str) for each in value)
    texts = (BETWEEN_SENTENCES.sub("", each) for each in value)
    if is_one and sum(len(split_sentences(text, language)) > 1 for text in texts) <= len(value) / 2:
        return [{"sentences": value}]
    return [{"sentences": each} if isinstance(each, list) else each for each in value]


def _summary(
    part: Record, name: str, default_id: str, is_reference: bool, columns: SetColumns, language: str
) -> Summary:
    if part.has("sentences"):
        sentences = list(_sentences(part.where, f"{name}.sentences", part.items("sentences"), columns))
    else:
        sentences = _split(part.text("text"), language)
    is_reference = part.flag("reference") if part.has("reference") else is_reference
    return make_summary(
        part.where, part.optional_id("summary") or default_id, sentences, reference=is_reference
    )


def _listed_summary(
    record: Record,
    given: Sequence[tuple[str, Any]],
    key: str,
    is_reference: bool,
    columns: SetColumns,
    language: str,
) -> Summary:
    """Make a summary from a list of sentences, or from a column for each sentence."""
    sentences: list[Sentence] = []
    for name, value in given:
        if isinstance(value, str) and len(given) == 1:
            sentences += _split(value, language)
        else:
            sentences += _sentences(
                record.where, name, value if isinstance(value, list) else [value], columns
            )
    if record.has("order"):
        order = listed(record.value("order"))
        indices = order if isinstance(order, list) else re.findall(r"-?\d+", str(order))
        texts = [sentence.text for sentence in sentences]
        sentences = [sentences[index] for index in order_from_indices(record.where, indices, texts)]
    # A bare list of sentences goes by its set's id.
    is_named = columns.roles.get("set") == ["id"] and plain_name(given[0][0]) == "sentences" and key == "1"
    key = record.id("set") if is_named else key
    summary = make_summary(record.where, key, sentences, reference=is_reference)
    return replace(summary, reference=True) if record.has("order") else summary


def _sentences(where: str, name: str, values: Sequence[Any], columns: SetColumns) -> Iterator[Sentence]:
    for value in values:
        part = columns.part(where, name, value, "a sentence")
        text = part.text("text")
        text = BETWEEN_SENTENCES.sub("", text).strip() if text.startswith("<") else text
        yield Sentence(text, part.optional_id("document") or None)


def _split(text: str, language: str) -> list[Sentence]:
    text = LEADING_DASH.sub("", _with_line_breaks(text))
    marked = [" ".join(part.split()) for part in BETWEEN_SENTENCES.split(text)]
    return (
        [Sentence(each) for each in marked if each] if len(marked) > 1 else summary_sentences(text, language)
    )
