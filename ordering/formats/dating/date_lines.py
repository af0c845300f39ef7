"""Find where a plain text, or its file name, gives its date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ordering.formats.dating.dates import MONTH, WEEKDAY, is_weekday, readings
from ordering.formats.tabular.records import is_missing

TOP_LINES = 6
LINE_START = 200
WORD = r"[^\W\d_][^\s\d,،./_-]*"
GAP = r"[ ,،./_-]"
NUMERIC = r"\d{4}[-/._]\d\d?[-/._]\d\d?|\d\d?[-/._]\d\d?[-/._]\d{4}"
# What might be a date, in any language. Only such spans go to the date parser, which is slow.
SPAN = re.compile(
    rf"(?<!\d)(?:{NUMERIC}|\d{{4}} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
    rf"|\d\d?[^\W\d_]{{0,2}}{GAP}{{0,2}}(?:{WORD}{GAP}{{1,3}}){{1,3}}\d{{4}}"
    rf"|(?<![^\W_]){WORD}{GAP}{{1,2}}\d\d?[^\W\d_]{{0,2}}{GAP}{{1,3}}\d{{4}})(?!\d)"
)
SURELY_A_DATE = re.compile(
    rf"(?:{NUMERIC}|\d\d?[-/.](?:\d\d?|[a-z]{{3}}(?=-))[-/.]\d\d"
    rf"|{MONTH}\.? \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?)"
    r"(?:[ T,]+\d\d?:\d\d.{0,15})?",
    re.I,
)
LABEL = re.compile(
    r"(?:(?:first |last )?(?:published|posted|updated)(?: on| at)?\s*:?|publié le|mis à jour le"
    r"|(?:publication |publish |pub ?)?(?:dated?|datum|fecha|ημερομηνία|التاريخ|дата)\s*:)\s*",
    re.I,
)
BYLINE_BREAK = re.compile(r"[|·•()\[\]—–]| --? |^(?:By [^,\d]+|[A-Z][A-Z .]+), ")
YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)([-._ ]?)(\d\d)\2(\d\d)(?=\D|$|\d{4}(?:\d\d)?(?!\d))")
# The time after a date. Four digits that start with 00, or follow a full stop, are a serial number.
CLOCK_IN_NAME = re.compile(
    r"(?:[T_ ,-]{1,3}(?:at )?(\d\d?)[-_.h:](\d\d)(?:[-_.m:](\d\d))?"
    r"|(?:T|[_ -]?(?!00\d\d(?!\d)))(\d\d)(\d\d)(\d\d)?)"
    r"(?!\d)(?:[ _]?([ap]m)(?![a-z]))?",
    re.I,
)


@dataclass(frozen=True, slots=True)
class WrittenDate:
    """A `WrittenDate` is a date as a document writes it, before it is parsed.

    `line` is the index of its line, or None for the file name. `remainder` is what stays of that line as
    text.
    """

    text: str
    line: int | None = None
    remainder: str = ""


def find_date(lines: Sequence[str], file_name: str, language: str) -> WrittenDate | None:
    """Find a text's date: on a line of its own, or else in the file name, a byline or the headline."""
    top = [(index, line.strip()) for index, line in enumerate(lines[: TOP_LINES * 5]) if line.strip()]
    top = [(index, line) for index, line in top[:TOP_LINES] if re.search(r"\d", line[:LINE_START])]
    return next(_candidates(top, file_name, language), None)


def _candidates(top: list[tuple[int, str]], file_name: str, language: str) -> Iterator[WrittenDate]:
    # The day of publication comes before the day of an update.
    for index, line in sorted(top, key=lambda each: "updated" in each[1][:15].lower()):
        if found := _date_line(index, line, language):
            yield found
    if text := date_in_file_name(file_name, language):
        yield WrittenDate(text)
    for index, line in top:
        if text := meant_as_date(index, line, language) or _in_byline(line, language):
            yield WrittenDate(text, index, line)
    if top and top[0][0] == 0 and (text := _in_headline(top[0][1], language)):
        yield WrittenDate(text, 0, top[0][1])


def _unlabelled(line: str) -> str:
    line = line.strip(" *_#()[]")
    return line[label.end() :].strip(" *") if (label := LABEL.match(line)) else line


def is_date(text: str, language: str) -> bool:
    return bool((SPAN.search(text) or SURELY_A_DATE.fullmatch(text)) and readings(text, language))


def _date_line(index: int, line: str, language: str) -> WrittenDate | None:
    text = _unlabelled(line)
    if is_date(text, language) or (LABEL.match(line) and readings(text, language)):
        return WrittenDate(text, index)
    # Pages saved as text often run the date into the first paragraph.
    span = SPAN.search(line, 0, LINE_START)
    if span and len(before := _words(line[: span.start()])) == 1 and is_weekday(before[0], language):
        remainder = line[span.end() :].lstrip(" ,،.:-–—")
        if not remainder[:1].islower() and readings(span[0], language):
            return WrittenDate(span[0], index, remainder)
    return None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,،.]+", text)


def meant_as_date(index: int, line: str, language: str) -> str | None:
    """Return the text of a line that is meant as a date, so that reading it can say what is wrong."""
    text = _unlabelled(line)
    if LABEL.match(line) and (":" in line[:20] or text[:1].isdigit()) and len(text) < 40:
        return None if is_missing(text) else text
    if SURELY_A_DATE.fullmatch(WEEKDAY.sub("", text).strip()):
        return text
    span = SPAN.search(text, 0, LINE_START)
    if span and span.end() == len(text) and len(_words(span[0])) == 3:
        before = _words(text[: span.start()])
        if (index > 0 and not before and text[0].isdigit()) or (
            before and is_weekday(" ".join(before), language)
        ):
            return text
    return None


def date_in_file_name(name: str, language: str) -> str | None:
    if match := YEAR_FIRST.search(name):
        date = f"{match[1]}-{match[3]}-{match[4]}"
        is_sure = bool(match[2])  # eight digits that are no date are a serial number
    elif match := SPAN.search(name):
        date = match[0].replace("_", " ")
        is_sure = re.fullmatch(NUMERIC, match[0]) is not None
    else:
        return None
    if clock := CLOCK_IN_NAME.match(name, match.end()):
        timed = f"{date} {':'.join(filter(None, clock.groups()[:6]))} {clock[7] or ''}".strip()
        if readings(timed, language):
            return timed
    if name[match.end() : match.end() + 1].isdigit():
        return None
    return date if is_sure or readings(date, language) else None


def _in_byline(line: str, language: str) -> str | None:
    parts = BYLINE_BREAK.split(line[:LINE_START])
    # Further into a long line, a date in brackets belongs to the story.
    parts = parts if len(line) < 100 else parts[:2] if not parts[0] or len(parts[0]) < 30 else []
    return next((text for text in map(_unlabelled, parts) if is_date(text, language)), None)


def _in_headline(line: str, language: str) -> str | None:
    """Find a date at a headline's start or after a weekday. Elsewhere it is likely an event's date."""
    for span in SPAN.finditer(line, 0, LINE_START):
        before = _words(line[: span.start()])
        is_in_a_sentence = re.match(r",| [a-z]", line[span.end() :])
        if (
            not is_in_a_sentence
            and readings(span[0], language)
            and (not before or is_weekday(before[-1], language))
        ):
            return span[0]
    return None
