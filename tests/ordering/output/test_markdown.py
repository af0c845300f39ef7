"""Users' text stays text in Markdown, and gains no backslashes in a terminal."""

import pytest
from hypothesis import example, given, settings

from ordering.corpus import Document
from ordering.fusion.article import Article, FusedSentence
from ordering.fusion.writers import as_markdown
from ordering.output.markdown import LINE_LENGTH, MARKDOWN, escaped
from ordering.output.results import TableResult
from ordering.output.tables import Column, Table
from tests.rendering import EVERY_SAMPLE, SAMPLES, as_typed, assert_stays_text, markup, rendered


def in_every_place(text):
    line = escaped(text)
    return f"# {line}\n\n{line}\n{line}\n\n- {line}\n\n> {line}\n\n| {line} |\n| - |\n| {line} |\n"


def result_of(text):
    table = Table("key", text, text, [Column("name", text, "text"), Column("n", "N", "count")], [[text, 1]])
    return TableResult(table, [("Warning", text)])


@pytest.mark.parametrize("text", SAMPLES)
def test_each_kind_of_markup_stays_text(text):
    assert_stays_text(in_every_place, text)


@settings(max_examples=200)
@given(markup)
def test_any_mixture_stays_text(text):
    assert_stays_text(in_every_place, text)


@pytest.mark.parametrize("text", SAMPLES)
def test_wrapping_starts_no_block(text):
    word = "a" * LINE_LENGTH
    assert_stays_text(lambda middle: MARKDOWN.paragraph(f"{word} {middle} {word}"), text)


@given(markup)
def test_a_lead_stays_bold(text):
    assert rendered(MARKDOWN.paragraph("b", lead=text)) == f"<p><strong>{as_typed(text)}</strong> b</p>"


@given(text=markup)
@example(text=EVERY_SAMPLE)
def test_a_saved_result_keeps_text_as_text(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("saved") / "result.md"

    def saved(text):
        result_of(text).save(path)
        return path.read_text(encoding="utf-8")

    assert_stays_text(saved, text)


@given(markup)
@example(EVERY_SAMPLE)
@example("a^")
@example("a!")
def test_a_fused_text_keeps_text_as_text(text):
    def fused(text):
        source = Document("a", "", title=text)
        lines = [FusedSentence(text, text, source, 1), FusedSentence(text, text, None, None)]
        return as_markdown(Article(text, "en", [lines, lines[::-1]], [source]))

    assert_stays_text(fused, text.strip())


def test_ordinary_text_gains_no_backslashes():
    text = "-0.5 to 1.25 (95%): R&D's well-known system_2, e.g. “A + B” = 3!"
    assert escaped(text) == text


def test_a_terminal_gets_the_text_as_it_is():
    printed = repr(result_of("<a>|*b*"))
    assert printed.count("<a>|*b*") == 5
    assert "\\" not in printed
