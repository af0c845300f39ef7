"""An evaluation's tables, as a terminal and a paper have them."""

import pytest

import seriatim
from tests.seriatim.test_api import SAMPLE

STORIES = [[f"{letter}{number}." for letter in "ABCD"] for number in range(9)]


def backwards(sentences):
    return sorted(sentences, reverse=True)


@pytest.fixture(scope="module")
def two_corpora():
    return seriatim.evaluate(
        {"stories": STORIES, "news": SAMPLE}, {"right": sorted, "back": backwards, "co": "co"}
    )


def test_a_paper_has_a_row_for_each_system_and_each_corpus_keeps_its_measures(two_corpora):
    table = two_corpora.paper_tables()[0]
    assert [row[0] for row in table.rows] == ["right", "back", "co"]
    for corpus, texts in (("stories", STORIES), ("news", SAMPLE)):
        alone = seriatim.evaluate(texts, {"right": sorted}).paper_tables()[0]
        titles = [column.title for column in table.columns if column.group == corpus]
        assert titles == [column.title for column in alone.columns[1:]]
    assert r"\multicolumn{5}{c}{stories} & \multicolumn{3}{c}{news}" in two_corpora.latex()
    assert "No summary of stories was ordered by co." in table.explanation


def test_a_terminal_has_a_column_for_each_corpus_and_no_row_of_dashes(two_corpora):
    table = two_corpora.printed_tables()[0]
    assert [column.title for column in table.columns] == ["Measure", "System", "stories", "news"]
    assert {"PMR", "Continuity"} <= {row[0] for row in table.rows}
    assert all(any(row[2:]) for row in table.rows)


def test_the_best_is_bold_and_a_significant_loss_is_marked():
    table = seriatim.evaluate(STORIES, {"back": backwards, "right": sorted, "co": "co"}).paper_tables()[0]
    assert [row[0] for row in table.rows] == ["back", "right"]
    assert {row for row, _ in table.emphasis.bold} == {1}
    assert table.emphasis.marks["tau"][0] == "†"


def test_a_system_cannot_be_the_best_by_leaving_texts_out():
    def picky(sentences):
        return sorted(sentences) if "A0." in sentences else None

    def fair(sentences):
        first, second, *rest = sorted(sentences)
        return [second, first, *rest]

    table = seriatim.evaluate(STORIES, [picky, fair, backwards], record_failures=True).paper_tables()[0]
    assert {(1, "tau"), (1, "tau_with_failures")} <= table.emphasis.bold
    assert not any(row == 0 for row, _ in table.emphasis.bold)
