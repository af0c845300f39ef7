import pytest

from ordering.corpus import InputError
from ordering.formats import read_sets

TEXTS = [
    f"On day {number} of the thaw, the crews of the valley cleared another mile of road and opened a school."
    for number in range(300)
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


@pytest.fixture
def read(write):
    def read_page(body):
        notes = []
        page = f"<html><head><title>Roads open</title></head><body>{body}</body></html>"
        (found,) = read_sets([write("a.html", page)], on_note=notes.append)
        return found.documents[0], notes

    return read_page


def test_the_article_goes_on_after_an_advertisement(read):
    parts = [
        f'<div class="row"><div class="article__body">{heading}{paragraphs(texts)}</div></div>'
        for heading, texts in (("", TEXTS[:5]), ("<h2>Later</h2>", TEXTS[5:9]))
    ]
    body = '<div class="ad"><p>Advertisement</p></div>'.join(parts)
    document, notes = read(f"<main><article><h1>Roads open</h1><div>{body}</div></article></main>")
    assert (document.text.split("\n\n"), notes) == ([*TEXTS[:5], "Later", *TEXTS[5:9]], [])


def test_a_passage_that_is_left_out_is_named(read):
    others = f'<div class="comments">{paragraphs(TEXTS[7:9])}</div>'
    document, notes = read(f"<article><h1>Roads open</h1>{paragraphs(TEXTS[:5])}</article>{others}")
    assert document.text.split("\n\n") == TEXTS[:5]
    assert "a.html, “On day 7 " in notes[0]
    assert notes[0].endswith("and 1 more.")


def test_a_table_that_is_left_out_of_the_article_is_named(read):
    table = "<table><tr><td>Nine were hurt.</td><td>Two are missing.</td></tr></table>"
    document, notes = read(f"<article><h1>Roads open</h1>{paragraphs(TEXTS[:5])}{table}</article>")
    assert document.text.split("\n\n") == TEXTS[:5]
    assert notes == ["Left out (a table in the article): a.html, “Nine were hurt.”."]


@pytest.mark.parametrize("tags", ["<div><p>", "<font><p>", "<p><font>", "<span><p>", "<p><b>", "<div>"])
def test_tags_that_are_never_closed_lose_no_text(read, tags):
    document, _ = read("<article><h1>Roads open</h1>" + "".join(tags + text for text in TEXTS))
    assert document.text.split("\n\n") == TEXTS


def test_a_page_too_deep_to_parse_is_refused(read):
    with pytest.raises(InputError, match="never closed"):
        read("".join(f"<div><p>{text}" for text in TEXTS * 10))


def test_the_byline_dates_a_page_and_not_a_quotation_above_the_headline(read):
    quotation = '<p class="meta">— The mayor on Friday, January 5th, 2024 in a speech</p>'
    byline = '<p>By <a href="/x">Ann Reed</a> <span>on Monday, April 8th, 2024 at 9:15 a.m.</span></p>'
    document, _ = read(f"<header>{quotation}<h1>Roads open</h1>{byline}</header>{paragraphs(TEXTS[:5])}")
    assert f"{document.date} {document.time}" == "2024-04-08 09:15:00"


def test_the_sites_own_header_is_no_part_of_the_article(read):
    article = f"<main><article><h1>Roads open</h1>{paragraphs(TEXTS[:2])}</article></main>"
    document, _ = read(f"<header><p>Friday 10 May 2024</p></header>{article}")
    assert document.text.split("\n\n") == TEXTS[:2]


def test_raised_digits_stay_raised(read):
    document, _ = read(
        f"<article>{paragraphs([*TEXTS[:3], 'They moved 10<sup>4</sup> tons of snow.'])}</article>"
    )
    assert "10⁴ tons" in document.text
