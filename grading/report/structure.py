"""These classes hold the one report from which every format is written."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grading.report.drawing import Drawing
from grading.report.prose import Paragraph, as_text
from ordering.intervals import Estimate
from ordering.output.tables import Table


@dataclass(frozen=True, slots=True)
class Figure:
    key: str
    title: str
    explanation: str
    drawing: Drawing


class Finding(NamedTuple):
    """A `Finding` is a claim in plain words, with the figures behind it."""

    claim: str
    detail: str


@dataclass(slots=True)
class Section:
    """A `Section` is one part of a report.

    Its first table and figure are its main ones. Its warnings are shown at the head of the report.
    """

    key: str
    title: str
    findings: list[Finding] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Report:
    """A `Report` holds all that is said about one study or table.

    The first finding is the verdict. `protocol` has the files that say how the study was run.
    """

    title: str
    # How a table was read. It is empty for a study that was run here.
    reading: str
    interim: bool
    simulated: bool
    seed: int
    counts: dict[str, int]
    warnings: list[str]
    findings: list[Finding]
    sections: list[Section]
    methods_paragraphs: list[Paragraph]
    agreement: dict[str, dict[str, Estimate]]
    # Best first. Where the systems fall into groups that never met, only each group has an order.
    ranking: list[str]
    groups: list[list[str]]
    # Whom the comparisons of systems hold for.
    holds_for: str
    protocol: dict[str, str]
    # Each question's `Measure`, from which the texts behind the figures are listed. A client is sent none.
    measures: list[Any] = field(default_factory=list, compare=False, repr=False)

    @property
    def methods_texts(self) -> list[str]:
        return [as_text(paragraph) for paragraph in self.methods_paragraphs]

    @property
    def methods(self) -> str:
        return "\n\n".join(self.methods_texts)

    @property
    def headline_table(self) -> Table | None:
        return self._lead.tables[0] if self._lead else None

    @property
    def headline_figure(self) -> Figure | None:
        return self._lead.figures[0] if self._lead and self._lead.figures else None

    @property
    def _lead(self) -> Section | None:
        return next((section for section in self.sections if section.findings and section.tables), None)

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in self.sections for figure in section.figures]

    @property
    def stamp(self) -> str:
        """Return the caveats that a table or a figure must carry when it is exported alone."""
        marks = ["Interim results."] * self.interim + ["Includes simulated answers."] * self.simulated
        return " ".join(marks)
