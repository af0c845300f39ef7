"""These classes are what `read`, `fuse` and `agreement` return."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING, Any, Self

from ordering.corpus import DocumentSet
from ordering.intervals import Estimate
from ordering.output.markdown import TextLayout
from ordering.output.phrases import counted
from ordering.output.results import Result, TableResult, table_html
from ordering.output.tables import Cell, Column, Table

if TYPE_CHECKING:
    from grading.report.structure import Report
    from ordering.fusion.article import Article

SETS_SHOWN = 10


class Sets(list[DocumentSet]):
    """This list of document sets prints as a table. `rows` has a row for each sentence of each summary."""

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "set": each.id,
                "summary": summary.id,
                "reference": summary.reference,
                "position": position,
                "sentence": sentence.text,
                "document": sentence.document,
            }
            for each in self
            for summary in each.summaries
            for position, sentence in enumerate(summary.sentences, 1)
        ]

    def __repr__(self) -> str:
        return repr(self._overview())

    def _repr_html_(self) -> str:
        return self._overview()._repr_html_()

    def _overview(self) -> Result:
        columns = [Column("set", "Set", "text")]
        columns += [Column(name.lower(), name, "count") for name in ("Documents", "Summaries", "References")]
        rows: list[list[Cell]] = [
            [each.id, len(each.documents), len(each.summaries), sum(s.reference for s in each.summaries)]
            for each in self[:SETS_SHOWN]
        ]
        explanation = "A reference is a summary that stands in its author's order."
        explanation += f" These are the first {SETS_SHOWN} sets." * (len(self) > SETS_SHOWN)
        return TableResult(Table("sets", counted(len(self), "document set"), explanation, columns, rows))


@dataclass(repr=False)
class FusedText:
    """A `FusedText` is the result of `fuse`.

    It prints with a footnote for each source, which `text` omits.
    """

    article: "Article"

    @classmethod
    def of(cls, documents: DocumentSet, language: str, **options: Any) -> Self:
        from ordering.fusion import fused_article

        article = fused_article(documents, language=language, **options)
        return cls(replace(article, title=article.title or "Fused text"))

    @property
    def text(self) -> str:
        return self.article.text

    @property
    def sentences(self) -> list[str]:
        """Return the sentences word for word, as their sources have them."""
        return [line.text for line in self.article.lines]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "paragraph": number,
                "sentence": line.text,
                "document": line.source and line.source.id,
                "title": line.source and line.source.title,
                "date": line.source and line.source.date,
                "url": line.source and line.source.url,
            }
            for number, paragraph in enumerate(self.article.paragraphs, 1)
            for line in paragraph
        ]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __repr__(self) -> str:
        from ordering.fusion.writers import as_text

        return as_text(self.article).rstrip()

    def _repr_html_(self) -> str:
        from ordering.fusion.writers import as_html

        return as_html(self.article)


@dataclass(repr=False)
class Agreement(Result):
    """An `Agreement` is the report on a table of grades.

    Its `rows` are those of its main table, which has one for each system if the grades name systems.
    """

    report: "Report"

    @property
    def ranking(self) -> list[str]:
        """Return the systems by the primary question, best first."""
        return self.report.ranking

    @property
    def coefficients(self) -> dict[str, dict[str, Estimate]]:
        """Return each question's coefficients of agreement, with their 95% intervals."""
        return self.report.agreement

    @property
    def methods(self) -> str:
        """Return the text of a paper's methods section, with a blank line between its paragraphs."""
        return self.report.methods

    @property
    def tables(self) -> dict[str, TableResult]:
        return {table.key: TableResult(table, self.footnotes()) for table in self.report.tables}

    def main_table(self) -> Table:
        return self.report.headline_table or self.report.tables[0]

    def further_tables(self) -> list[Table]:
        return [table for table in self.report.tables if table.key != self.main_table().key]

    def footnotes(self) -> list[tuple[str, str]]:
        return [("Read", self.report.reading), *(("Warning", warning) for warning in self.report.warnings)]

    def json(self) -> str:
        from grading.report.writers.json import report_json

        return report_json(self.report)

    def _laid_out(self, layout: TextLayout) -> str:
        from grading.report.writers.text import report_text

        return report_text(self.report, brief=True, layout=layout).rstrip()

    def _repr_html_(self) -> str:
        lines = [*self.footnotes(), *self.report.findings]
        paragraphs = [f"<p><b>{escape(claim)}</b> {escape(detail)}</p>" for claim, detail in lines]
        return "".join([*paragraphs, table_html(self.main_table())])
