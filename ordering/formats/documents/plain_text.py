"""Read a document in plain text, whose body may follow a headline and a date line."""

import re
from typing import NamedTuple

from ordering.corpus import Document
from ordering.formats.dating.date_lines import TOP_LINES, WrittenDate, date_in_file_name, find_date
from ordering.formats.dating.dates import DateReader, Moment, readings
from ordering.formats.documents.building import make_document

LONGEST_HEADLINE = 200
HEADLINE_MARK = re.compile(r"#+ |(?:title|headline): *", re.I)
RULE = re.compile(r"[ \t]*(?:[-=_*]{3,}|—+)[ \t]*")


class Part(NamedTuple):
    """A `Part` is one of a file's documents. If `date` is None, any headline and date are still in `text`."""

    line: int
    text: str
    date: str | None = None
    title: str = ""
    date_line: int | None = None  # if the date does not stand on the first line
    url: str = ""


def written_date_in(text: str, file_name: str, language: str) -> WrittenDate | None:
    return find_date(text.lstrip().split("\n", 50), file_name, language)


def text_document(where: str, key: str, text: str, dates: DateReader, *, first_line: int = 1) -> Document:
    """Read a text as one document. `key` is the file's name without its extension, and may hold the date."""
    first_line += text[: len(text) - len(text.lstrip())].count("\n")
    lines = [line.rstrip() for line in text.strip().split("\n")]
    moment = Moment()
    date_follows_headline = False
    if written := written_date_in(text, key, dates.language):
        if written.line is None:
            moment = dates.read(where, written.text)
        else:
            moment = dates.read(f"{where}, line {first_line + written.line}", written.text)
            if not moment.time and (in_name := date_in_file_name(key, dates.language)):
                named = readings(in_name, dates.language).values()
                moment = next((each for each in named if each.date == moment.date), moment)
            date_follows_headline = written.line > 0 and not any(lines[1 : written.line])
            lines[written.line] = written.remainder
    # Rules under a headline or around front matter are not text.
    lines[:TOP_LINES] = ["" if re.fullmatch("[-=]{3,}", line) else line for line in lines[:TOP_LINES]]
    first, _, rest = "\n".join(lines).strip().partition("\n")
    if rest and len(first) <= LONGEST_HEADLINE and (date_follows_headline or _is_headline(first, rest)):
        mark = HEADLINE_MARK.match(first)
        return make_document(where, key, _tidy(rest), first[mark.end() :] if mark else first, moment)
    return make_document(where, key, _tidy(f"{first}\n{rest}"), "", moment)


def _is_headline(first: str, rest: str) -> bool:
    """Tell whether the first line is a headline, rather than a paragraph or the start of wrapped text."""
    if HEADLINE_MARK.match(first):
        return True
    if re.search(r"[,;:。]$|(?<![A-Z])\.[\"'’”]*$", first):
        return False
    following = rest.partition("\n")[0]
    return not following or (not following[0].islower() and len(first) < max(50, 0.75 * len(following)))


def _tidy(body: str) -> str:
    return re.sub(r"\n\n\n+", "\n\n", body).strip()
