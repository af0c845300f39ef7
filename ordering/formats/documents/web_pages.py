"""Read a saved web page as a document: its article, without menus, comments and footers."""

import html
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ordering.corpus import Document, InputError
from ordering.formats.dating.date_lines import TOP_LINES, find_date, is_date
from ordering.formats.dating.dates import DateReader, readings
from ordering.formats.documents.building import make_document
from ordering.formats.documents.news_databases import downloaded_articles
from ordering.formats.documents.plain_text import Part, text_document
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnNote, quoted
from ordering.formats.inputs.word_files import SUPERSCRIPTS

# Where a page states the time of publication. The extractor gives only the day.
PUBLISHED = (
    "//meta[@property='article:published_time' or @name='article:published_time']/@content",
    "//*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime",
    "//script[@type='application/ld+json']/text()",
    "(//article//time/@datetime)[1]",
)
SITES_HEADER = "//header[not(ancestor::article or ancestor::main)][//article//h1 or //main//h1]"
FRAME = f"//nav | //footer | //aside | //figure | {SITES_HEADER}"
UNDER_THE_HEADLINE = f"(//h1)[1]/following::text()[normalize-space()][position() <= {TOP_LINES}]"
INSIDE_THE_ONE_BEFORE = "(//p/p | //div[not(@*)][text()[normalize-space()]]/div)[not(following-sibling::*)]"
PASSAGES = "//body//text()[string-length(normalize-space()) > 60][not(parent::script or parent::style)]"
IN_THE_ARTICLES_TABLES = "(//article | //main)//table//text()[normalize-space()][ancestor::td]"
IN_LINKED_DATA = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
NO_TEXT = re.compile(r"<(head|script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
BLOCK_TAG = re.compile(r"</?(?:p|div|br|td|h\d|li)\b[^<>]*>", re.I)


def download_text(file: File) -> str:
    """Return the page's text if it is a news database's download, which the extractor would cut short."""
    markup = BLOCK_TAG.sub("\n\n", " ".join(NO_TEXT.sub("", file.text()).split()))
    text = html.unescape(re.sub(r"<[^<>]*>", "", markup))
    return text if downloaded_articles(text.split("\n"), file.language) else ""


def page_documents(file: File, key: str, dates: DateReader, on_note: OnNote) -> list[Document]:
    """Return the page's article as a document, or nothing if it has none."""
    article = page_article(file, on_note)
    text, date, title = article.text, article.date, article.title
    if not text:
        return []
    if date:
        return [make_document(file.name, key, text, title, dates.read(file.name, date), article.url)]
    document = text_document(file.name, key, f"Title: {title or '-'}\n\n{text}", dates)
    return [replace(document, title=title, url=article.url)]


def page_article(file: File, on_note: OnNote) -> Part:
    """Extract the article, and tell `on_note` of any long passage or table that is left out."""
    with warnings.catch_warnings(action="ignore"):  # about proxies, though nothing is fetched
        import trafilatura  # slow to import, and few inputs need it

    tree = _parsed(file)
    stated = next((text for text in _stated_times(tree) if readings(text, "en")), "")
    # Otherwise the day is guessed from any date on the page, such as the year of its copyright.
    about = trafilatura.extract_metadata(tree, extensive=False)
    headline = _spaced(tree.xpath("string((//article//h1 | //main//h1)[1])")) or about.title or ""
    for element in tree.xpath(FRAME):
        element.drop_tree()
    date = stated or _byline_date(tree, file.language) or about.date
    extracted = trafilatura.extract(tree, include_comments=False, include_tables=False) or ""
    lines = [line for line in extracted.split("\n") if line.strip() and line.strip() != headline]
    if date and lines and is_date(lines[0], file.language):
        del lines[0]
    text = "\n\n".join(_with_later_parts(tree, lines))
    kept = _letters(headline + text)
    if text and (lost := [each for each in tree.xpath(PASSAGES) if _letters(each) not in kept]):
        more = f" and {len(lost) - 1:,} more" if lost[1:] else ""
        on_note(f"Left out (text that seems no part of the article): {file.name}, {quoted(lost[0])}{more}.")
    if text and (
        cells := [each for each in tree.xpath(IN_THE_ARTICLES_TABLES) if _letters(each) not in kept]
    ):
        on_note(f"Left out (a table in the article): {file.name}, {quoted(_spaced(cells[0]))}.")
    return Part(1, text, date, headline, url=about.url or "")


def _parsed(file: File) -> Any:
    import lxml.html

    # Tags that are never closed nest ever deeper, and the parser drops whatever lies past its depth.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    tree = lxml.html.document_fromstring(f"{file.text()}<p>".encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(f"{file.name}: too many tags in this page are never closed. Save it as plain text.")
    for element in tree.xpath("//font | //span[.//p]"):  # The extractor would run their paragraphs together.
        element.drop_tag()
    for element in tree.xpath("//sup[text()][not(*)]"):
        element.text = element.text.translate(SUPERSCRIPTS)
    for element in tree.xpath(INSIDE_THE_ONE_BEFORE):
        element.getparent().addnext(element)
    return tree


def _with_later_parts(tree: Any, lines: list[str]) -> list[str]:
    """Add the parts that follow an advertisement, whose markup is like that of the part that was found."""
    places = {_letters(line): place for place, line in enumerate(lines)}
    blocks = [(each, _letters(each.text_content())) for each in tree.iter("p", "h2", "h3", "h4")]
    found = [each for each, letters in blocks if letters in places]
    parents, styles, kept = {each.getparent() for each in found}, set(map(_style, found)), "".join(places)
    added: list[tuple[int, str]] = []
    place = -1
    for block, letters in blocks:
        place = places.get(letters, place)
        if block.getparent() not in parents and letters not in kept and _style(block) in styles:
            added.append((place, _spaced(block.text_content())))
    return [line for _, line in sorted([*enumerate(lines), *added], key=lambda each: each[0])]


def _style(block: Any) -> tuple[object, ...]:
    return block.get("class"), *((each.tag, each.get("class")) for each in block.iterancestors())


def _stated_times(tree: Any) -> Iterator[str]:
    for path in PUBLISHED:
        for found in map(str, tree.xpath(path)):
            yield match[1] if (match := IN_LINKED_DATA.search(found)) else found.strip()


def _byline_date(tree: Any, language: str) -> str:
    """Find the date under the headline. One above it may belong to a quotation, or to the site."""
    lines = [_spaced(each).removeprefix("on ") for each in tree.xpath(UNDER_THE_HEADLINE)]
    written = find_date(["", *lines], "", language)
    return written.text if written and readings(written.text, language) else ""


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)
