"""Split a text that may hold many documents: a news database's download, a timeline, or dated articles."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice, pairwise

from ordering.corpus import Document
from ordering.formats.dating.date_lines import is_date
from ordering.formats.dating.dates import LONGEST_DATE, DateReader
from ordering.formats.documents.building import make_document
from ordering.formats.documents.news_databases import downloaded_articles
from ordering.formats.documents.plain_text import RULE, Part, text_document, written_date_in
from ordering.formats.documents.summary_text import SENTENCE_END
from ordering.formats.inputs import limits
from ordering.formats.inputs.problems import OnNote, quoted

DATED_LINE = re.compile(
    r"[-*•# ]{0,4}(?P<date>[^\t|–—]{6,40}?)\**(?::\**\s|\t|\s-+\s|\s?[|–—])\s*(?P<text>\S.*)"
)
YEAR = re.compile(r"\d{4}|\d[-/.]\d\d")
LINES_ABOVE_A_TIMELINE = 1


def documents_in(
    where: str, key: str, text: str, dates: DateReader, on_note: OnNote, *, first_line: int = 1
) -> list[Document]:
    """Return the text's documents. A single one has the id `key`, and several `key-1`, `key-2` and so on."""
    lines = text.split("\n")
    if parts := downloaded_articles(lines, dates.language):
        on_note(f"Left out (cover sheet, captions and field lines): {where}.")
    elif parts := _dated_articles(lines, dates.language) or _timeline(lines, dates.language):
        title = "".join(lines[: parts[0].line - 1]).strip("-=_* ")
        if title and not parts[0].title:
            on_note(f"Left out (a title): {where}, {quoted(title)}.")
    else:
        return [text_document(where, key, text, dates, first_line=first_line)]
    limits.check(where, len(parts), limits.DOCUMENTS_IN_SET, "documents in a set")
    documents = []
    for number, part in enumerate(parts, 1):
        line = first_line + part.line - 1
        place, name = f"{where}, line {line}", f"{key}-{number}"
        if part.date is None:
            documents.append(text_document(where, name, part.text, dates, first_line=line))
        elif part.text:
            moment = dates.read(f"{where}, line {first_line + (part.date_line or part.line) - 1}", part.date)
            documents.append(make_document(place, name, part.text, part.title, moment))
        else:
            on_note(f"Left out (no text): the entry at {place}.")
    return documents


def written_dates(text: str, key: str, language: str) -> Iterator[str]:
    lines = text.split("\n")
    parts = (
        downloaded_articles(lines, language) or _dated_articles(lines, language) or _timeline(lines, language)
    )
    for part in parts or [Part(1, text)]:
        if part.date is not None:
            yield part.date
        elif written := written_date_in(part.text, key, language):
            yield written.text


def without_dates(text: str, language: str) -> str:
    """Remove a timeline's dates, which would pass for sentences in a summary. Other text is unchanged."""
    return "\n".join(part.text for part in _timeline(text.split("\n"), language)) or text


def _dated_articles(lines: Sequence[str], language: str) -> list[Part]:
    """Split the lines at rules if each part has a date, as articles do and one article's sections do not."""
    if not (rules := [number for number, line in enumerate(lines) if line and RULE.fullmatch(line)]):
        return []
    parts = [
        Part(start + 2, "\n".join(lines[start + 1 : end]))
        for start, end in pairwise([-1, *rules, len(lines)])
    ]
    parts = [part for part in parts if part.text.strip()]
    dates = (written_date_in(part.text, "", language) for part in parts)
    are_dated = len(parts) > 1 and all(written and written.line for written in dates)
    return parts if are_dated and all(len(part.text.strip().split("\n")) > 2 for part in parts) else []


def _timeline(lines: Sequence[str], language: str) -> list[Part]:
    """Split the lines into entries that each start with a date, on its own line or before the text."""
    is_text = (bool(line.strip()) and not RULE.fullmatch(line) for line in lines)
    filled = compress(enumerate(map(str.strip, lines), 1), is_text)
    top = list(islice(filled, LINES_ABOVE_A_TIMELINE + 1))
    if not (first := next(filter(None, (_entry(line, language) for _, line in top)), None)):
        return []
    short = (line for line in map(str.strip, lines) if 0 < len(line) < LONGEST_DATE)
    if not first[1] and len([*filter(YEAR.search, short)]) < 2:
        return []  # an article with its date line
    above: list[str] = []
    entries: list[tuple[int, str, list[str]]] = []
    for number, line in chain(top, filled):
        # Dates in another form, as in an article's list of earlier events, belong to the text.
        if (entry := _entry(line, language)) and bool(entry[1]) == bool(first[1]):
            entries.append((number, entry[0], [entry[1]]))
        else:
            (entries[-1][2] if entries else above).append(line)
    before = [above, *(texts for _, _, texts in entries[:-1])]
    has_headlines = not first[1] and all(texts and not SENTENCE_END.search(texts[-1]) for texts in before)
    titles = [texts.pop() if has_headlines else "" for texts in before]
    parts = [
        Part(number, "\n".join(texts).strip(), date, title)
        for (number, date, texts), title in zip(entries, titles, strict=True)
    ]
    return parts if len({part.date for part in parts if part.text}) > 1 else []


def _entry(line: str, language: str) -> tuple[str, str] | None:
    """Return the date that starts the line and the rest of the line, or None if no date starts it."""
    if not YEAR.search(line, 0, 40):
        return None
    if len(line) < LONGEST_DATE and is_date(bare := line.strip(" *_#:"), language):
        return bare, ""
    match = DATED_LINE.match(line)
    return (match["date"], match["text"]) if match and is_date(match["date"], language) else None
