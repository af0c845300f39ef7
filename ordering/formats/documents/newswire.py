"""Read the `<DOC>` elements of the TREC and AQUAINT newswire, from which DUC and TAC took their documents."""

import datetime as dt
import re
from collections.abc import Iterator

from ordering.corpus import Document, InputError
from ordering.formats.dating.dates import DateReader, Moment, date_from
from ordering.formats.documents import sgml
from ordering.formats.documents.building import make_document
from ordering.formats.inputs.files import File

DATED_IDS = [
    re.compile(r"(?:AP|WSJ)(?P<year>\d\d)(?P<month>\d\d)(?P<day>\d\d)-", re.I),
    re.compile(r"LA(?P<month>\d\d)(?P<day>\d\d)(?P<year>\d\d)-", re.I),
    re.compile(r"[A-Z_]{2,8}(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?!\d)", re.I),
]
PARAGRAPH_BREAK = re.compile(r"</?P>|\n[ \t]*\n|\n(?=\t|  | ?&HT;| &UR;)", re.I)
# The San Jose Mercury News ends each paragraph with a semicolon.
SEMICOLON_BREAK = re.compile(r"""; {3,}|; *\n +|(?<=[.?!:"')]);\s+(?![a-z])""")
LONGEST_PREAMBLE = 2000  # bylines and notes to clients, in characters
NOT_STORY = re.compile(r"<(ANNOTATION|TABLE)>.*?(?:</\1>|\Z)", re.I | re.S)
HEADING = re.compile(r"<(SLUG|CATEGORY|HEADLINE)>[^<]*</\1>|\(PROFILE\n.*", re.I | re.S)
EDITORS_NOTE = re.compile(
    r"\(?(?:(?:BEGIN |END )?OPTIONAL (?:TRIM|ADD|MATERIAL)|STORY CAN END HERE|EDITORS?(?:'S)?(?: NOTE)?:"
    r"|E[Dd][Ss]:).*"
    r"|\((?:For use by|Distributed by|To publish this|This article has|--|MORE\)).*|nn|BFN|\W*"
)
CREDIT = re.compile(r"\s*&UR;\s*(?:\(|.{0,60}&QC;\s*$)", re.S)
# As in "BERLIN (AP) _", "MADRID, May 1 (Xinhua) --" and "CROW AGENCY, Mont. _".
DATELINE = re.compile(
    r"(?:[A-Z][^()_]{0,60}\((?:AP|AFP|Xinhua|Reuters?|UPI|CNA)\) ?(?:_|-+|—)"
    r"|[A-Z][A-Z.' -]{2,30}(?:, [A-Z][\w.]*(?: [\w.]+){0,3})? (?:_|--?|—)) ?"
)
AP_DESK_LINE = re.compile(
    r"(?:Eds\b|With [AP]M-|Laser(?:Photo|Graphic|Map|Color)|URGENT|BULLETIN|[ABP][MC]-|By [A-Z]{2}|An AP )"
)


def newswire_documents(file: File, dates: DateReader) -> Iterator[Document]:
    """Yield the file's documents, except the few that have no story."""
    markup = file.text()
    line, counted = 1, 0
    for offset, attributes, content in sgml.elements(markup, "DOC"):
        line, counted = line + markup.count("\n", counted, offset), offset
        where = file.line(line)
        key = sgml.first_text(content, "DOCNO") or sgml.attribute(attributes, "id") or file.base_name
        if not re.search(
            "</DOC>", markup[offset + len(content) : offset + len(content) + len(attributes) + 11], re.I
        ):
            raise InputError(f"{where}: this <DOC> has no </DOC>. The file may be cut short.")
        if text := _story(content):
            moment = _moment(where, key, content, dates)
            yield make_document(where, key, text, _headline(content), moment)


def date_in_id(key: str) -> dt.date | None:
    match = next(filter(None, (pattern.match(key) for pattern in DATED_IDS)), None)
    return date_from(match["year"], match["month"], match["day"]) if match else None


def _moment(where: str, key: str, content: str, dates: DateReader) -> Moment:
    """Return when a document was published, on the agency's own clock.

    The date in the id is preferred to DATE_TIME, which is sometimes year-day-month.
    """
    if date := date_in_id(key):
        stamp = sgml.first_text(content, "DATE_TIME|FILEID")
        clock = re.search(r" ([01]\d|2[0-3]):?([0-5]\d)(?::([0-5]\d))?(?![\d/-])", stamp)
        return Moment(date, dt.time(int(clock[1]), int(clock[2]), int(clock[3] or 0)) if clock else None)
    written = sgml.first_text(content, "DATE|PUBDATE|DATE1|DATE_TIME|DD")
    if match := re.fullmatch(r"=? ?(\d\d)(\d\d)(\d\d)", written):
        written = str(date_from(*match.groups()) or written)
    return dates.read(where, written)


def _headline(content: str) -> str:
    # The Journal's headlines go on to the byline, and the AP's stand among notes to editors.
    lines = (
        re.sub(r"(?m)^@", "", each).partition("----")[0]
        for each in sgml.contents(content, "HEADLINE|HEAD|HL|TI")
    )
    return next((line for line in map(sgml.plain, lines) if line and not AP_DESK_LINE.match(line)), "")


def _story(content: str) -> str:
    leads = sgml.contents(content, "LEADPARA|LP")
    markup = "\n\n".join(leads + sgml.contents(content, "TEXT"))
    if sgml.contents(content, "LEADPARA"):
        markup = SEMICOLON_BREAK.sub("\n\n", markup)
    story = _paragraphs(markup)
    # A few stories of the New York Times stand in the BODY, above a TEXT that has only the credits.
    body = HEADING.sub("", "".join(sgml.contents(content, "BODY")))
    return _paragraphs(body) if body.upper().find("<TEXT>") > max(len(story), LONGEST_PREAMBLE) else story


def _paragraphs(markup: str) -> str:
    marked_up = PARAGRAPH_BREAK.split(NOT_STORY.sub("\n\n", markup))
    paragraphs = [sgml.plain(each) for each in marked_up if not CREDIT.match(each)]
    paragraphs = [each for each in paragraphs if not EDITORS_NOTE.fullmatch(each)]
    paragraphs[:3] = [
        each[found.end() :] if (found := DATELINE.match(each)) else each for each in paragraphs[:3]
    ]
    return "\n\n".join(filter(None, paragraphs))
