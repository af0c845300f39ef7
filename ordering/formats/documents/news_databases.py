"""Read downloads from Nexis, Factiva and ProQuest, in which each article stands among its field lines."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import chain, pairwise

from ordering.formats.dating.date_lines import SPAN, meant_as_date
from ordering.formats.dating.dates import readings
from ordering.formats.documents.plain_text import RULE, Part
from ordering.text.sentences import WIDEST_WRAPPED_LINE

# How Nexis and ProQuest start an article, and how Nexis Uni and Factiva end one.
ARTICLE_START = re.compile(
    r"\s*(?:\d+ (?:of|von|de|van) \d+ (?:DOCUMENTS?|Dokumenten?)"
    r"|Do[ck]ument \d+ (?:of|von|de|van|sur) \d+)\s*",
    re.I,
)
ARTICLE_END = re.compile(
    r"\s*(?:End of Document|Ende des Dokuments|Fin du document|Einde van document"
    r"|(?:AN\s+)?Do[ck]umento? [A-Za-z\d]{8,12}(?:19|20)\d{6}[a-z\d]{6,})\s*"
)
# Factiva can put a code before each field. The lead paragraphs and the rest of the text have one each.
CODED = re.compile(
    r"(?P<code>SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN|ART)"
    r"(?:[\t\xa0]\s*|  +|$)(?P<value>.*)"
)
WORD_COUNT = r"[\d,.]+ (?:words|mots|Wörter|woorden|palabras|palavras|parole)"
FIELD = re.compile(
    r"(?P<name>(?i:section|length|byline|dateline|load-date|language|(?:publication|document)-type|url"
    r"|journal-code|highlight|graphic|subject|organization|person|geographic|industry|company|ticker|city"
    r"|state|country|source|type|author|title|headline|abstract|full text|links|location|people|pages|issn"
    r"|publication (?:info|title|date|year)|publisher|copyright|database|last updated|source type|credit"
    r"|company / organization|identifier / keyword|business indexing term|classification|first page"
    r"|document (?:type|url)|proquest document id|(?:place|language) of publication"
    r"|rubrique|longueur|auteur|titre|encart|origine-d[eé]p[eê]che|date-chargement|date de chargement|langue"
    r"|type-publication|code-revue|sujet|rubrik|länge|autor|überschrift|ladedatum|sprache|publikationstyp"
    r"|dokumenttyp|zeitungs-code|thema)|UPDATE)\s?:\s*(?P<value>.*)"
)
ABOUT_THE_COPY = re.compile(
    r"(?i:copyright|©|\(c\))\s.*|.*(?i:All Rights Reserved|Tous droits réservés|Alle Rechte vorbehalten)\.?"
    rf"|{WORD_COUNT}|Page \d+ of \d+|Body|Corps|Textkörper|Classification"
)
LENGTH = re.compile(r"(?i:length|longueur|länge)\s?:.*")
BEFORE_THE_BODY = re.compile(rf"{LENGTH.pattern}|(?i:full text) ?:.*|Body|Corps|Textkörper|{WORD_COUNT}")
AFTER_THE_BODY = re.compile(
    r"(?:(?i:load-date|language|subject|publication (?:title|date)|date-chargement|langue|ladedatum|sprache)"
    r"|GRAPHIC|GRAPHIQUE|GRAFIK)\s?:.*|Classification|Graphic|Graphique|Grafik|Illustration"
)
CAPTION = re.compile(r"(?:(?:photo )?caption|photos?|foto|graphic|légende|bildunterschrift)\s?:", re.I)
FULL_TEXT = re.compile(r"full text ?:\s*", re.I)
SHORTEST_WRAPPED_LINE = 45
LINES_UNDER_THE_WORD_COUNT = 9


def downloaded_articles(lines: Sequence[str], language: str) -> list[Part]:
    """Return the articles of a download, or an empty list if the lines are not a download."""
    marks = [(number, line) for number, line in enumerate(lines) if "ument" in line or "UMENT" in line]
    if cuts := [number for number, line in marks if ARTICLE_START.fullmatch(line)]:
        cuts.append(len(lines))  # what stands above the first is a cover sheet
    elif ids := [number for number, line in marks if line.startswith("ProQuest document ID:")]:
        return _between_rules(lines, ids, language)
    elif cuts := [number for number, line in marks if ARTICLE_END.fullmatch(line)]:
        cuts.insert(0, -1)
    return [_article(lines, range(start + 1, end), language) for start, end in pairwise(cuts)]


def _between_rules(lines: Sequence[str], ids: Sequence[int], language: str) -> list[Part]:
    """Return ProQuest's unnumbered articles: each stretch between rules that has one of the lines `ids`."""
    cuts = [-1, *(number for number, line in enumerate(lines) if line.startswith("_" * 20)), len(lines)]
    ends = dict.fromkeys(bisect(cuts, number) for number in ids)
    return [_article(lines, range(cuts[end - 1] + 1, cuts[end]), language) for end in ends]


def _paragraphs(lines: Sequence[str], span: range) -> dict[int, str]:
    """Join wrapped lines, and return each paragraph under the number of its first line."""
    texts = ["" if RULE.fullmatch(lines[at]) else lines[at].strip() for at in span]
    is_wrapped = all(len(lines[at]) <= WIDEST_WRAPPED_LINE for at in span)
    paragraphs: dict[int, str] = {}
    for number, (above, line) in enumerate(pairwise(["", *texts]), span.start + 1):
        may_go_on = is_wrapped and len(above) >= SHORTEST_WRAPPED_LINE
        if (
            line
            and may_go_on
            and not (_is_field(line) or CODED.match(line) or AFTER_THE_BODY.fullmatch(line))
        ):
            paragraphs[next(reversed(paragraphs))] += f" {line}"
        elif line:
            paragraphs[number] = line
    return paragraphs


def _is_field(paragraph: str) -> bool:
    return bool(FIELD.match(paragraph) or (len(paragraph) < 200 and ABOUT_THE_COPY.fullmatch(paragraph)))


def _coded_article(line: int, paragraphs: dict[int, str]) -> Part | None:
    fields: dict[str, list[str]] = {}
    starts: dict[str, int] = {}
    values: list[str] = []
    for number, paragraph in paragraphs.items():
        if match := CODED.match(paragraph):
            values, starts[match["code"]] = fields.setdefault(match["code"], []), number
        values += filter(None, [match["value"] if match else paragraph])
    if not {"HD", "PD"} <= fields.keys():
        return None
    text = "\n\n".join(
        each for each in fields.get("LP", []) + fields.get("TD", []) if not CAPTION.match(each)
    )
    return Part(
        line, text, " ".join(fields["PD"] + fields.get("ET", [])), " ".join(fields["HD"]), starts["PD"]
    )


def _cover_length(paragraphs: list[str], language: str) -> int:
    """Count the paragraphs of Nexis Uni's cover sheet, which ends at the first article's headline."""
    if "Body" not in paragraphs or not any("Job Number" in each for each in paragraphs[:5]):
        return 0
    above = reversed(range(2, paragraphs.index("Body")))
    return next((at - 2 for at in above if _date_in(paragraphs[at], language)), 0)


def _article(lines: Sequence[str], span: range, language: str) -> Part:
    numbered = _paragraphs(lines, span)
    if coded := _coded_article(span.start + 1, numbered):
        return coded
    cover = _cover_length(list(numbered.values()), language)
    numbers, paragraphs = list(numbered)[cover:], list(numbered.values())[cover:]
    fields = {match["name"].lower(): match["value"] for each in paragraphs if (match := FIELD.match(each))}
    if "proquest document id" in fields and fields.get("full text", "Not available.") == "Not available.":
        return Part(span.start + 1, "", "")
    dated_at, date = _date_line(paragraphs, language)
    date_line = numbers[dated_at] if date else None
    if not date:
        date = fields.get("publication date", "")
        date_line = next((number for number, each in numbered.items() if date and each.endswith(date)), None)
    if date and re.fullmatch(r"\d\d?:\d\d.{0,8}", clock := "".join(paragraphs[dated_at + 1 : dated_at + 2])):
        date += f" {clock}"
    # Under “1 of 3 DOCUMENTS”, Nexis has the paper and the day. Elsewhere the headline comes first.
    mark = lines[span.start - 1].strip() if span.start else ""
    has_length = any(map(LENGTH.fullmatch, paragraphs))
    headline_is_last = bool(ARTICLE_START.fullmatch(mark)) and (mark[0].isdigit() or has_length)
    start = _body_start(paragraphs, dated_at + 1 + headline_is_last)
    head = range(dated_at + 1 if headline_is_last else 0, min(start, len(paragraphs)))
    named = [at for at in head if not _is_field(paragraphs[at]) and not paragraphs[at].startswith("By ")]
    if headline_is_last:  # Take the last block of lines, since an edition may stand above the headline.
        named = named[
            max((n for n, at in enumerate(named) if not lines[numbers[at] - 2].strip()), default=-1) :
        ]
    elif has_length and dated_at > 1:  # Nexis Uni has only the paper between the headline and the day.
        named = [at for at in named if at < dated_at - 1]
    else:  # Factiva may put a short section's name above the headline.
        named = named[1:2] if named[1:] and len(paragraphs[named[0]].split()) == 1 else named[:1]
    title = fields.get("headline") or fields.get("title") or " ".join(paragraphs[at] for at in named)
    return Part(span.start + 1, _story(paragraphs[start:]), date, title, date_line)


def _date_line(paragraphs: Sequence[str], language: str) -> tuple[int, str]:
    """Find the paragraph with the article's date, or else one that is meant as its date, or return -1."""
    top = paragraphs[:12]
    dates = chain(
        enumerate(_date_in(each, language) for each in top),
        enumerate(
            not _is_field(each) and meant_as_date(at, each, language) for at, each in enumerate(top[:5])
        ),
    )
    return next(((at, date) for at, date in dates if date), (-1, ""))


def _story(paragraphs: Sequence[str]) -> str:
    body = [FULL_TEXT.sub("", each, 1) if FULL_TEXT.match(each) else each for each in paragraphs]
    body = body[: next((at for at, each in enumerate(body) if AFTER_THE_BODY.fullmatch(each)), None)]
    body = [each for each in body if not CAPTION.match(each)]
    story = [at for at, each in enumerate(body) if not _is_field(each)]
    return "\n\n".join(body[story[0] : story[-1] + 1]).strip() if story else ""


def _body_start(paragraphs: Sequence[str], otherwise: int) -> int:
    marks = [at for at, each in enumerate(paragraphs[:20]) if BEFORE_THE_BODY.fullmatch(each)]
    if not marks:
        return otherwise
    if FULL_TEXT.match(paragraphs[marks[-1]]):
        return marks[-1]
    if re.fullmatch(WORD_COUNT, paragraphs[marks[-1]]):
        below = enumerate(paragraphs[marks[-1] :][:LINES_UNDER_THE_WORD_COUNT], marks[-1])
        return max(at for at, each in below if ABOUT_THE_COPY.fullmatch(each) or each == "English") + 1
    return marks[-1] + 1


def _date_in(paragraph: str, language: str) -> str:
    """Return the date that a short paragraph gives, without any edition after it, or an empty string."""
    span = SPAN.search(paragraph, 0, 40) if len(paragraph) < 100 and not _is_field(paragraph) else None
    if not span or len(paragraph[: span.start()].split()) > 1:
        return ""
    return next((text for text in (paragraph, span[0]) if readings(text, language)), "")
