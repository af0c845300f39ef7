"""Lay out text and tables as Markdown, and in the same way for a terminal."""

import re
import textwrap
from collections.abc import Container, Sequence

from ordering.output.cells import print_table
from ordering.output.phrases import one_line
from ordering.output.tables import Table

LINE_LENGTH = 100

# What CommonMark acts on, or its usual extensions: tables, footnotes, mathematics, attributes and bare links.
_INLINE_MARKUP = re.compile(
    r"""
    [\\`*\[\]<>~$|\#^{@]
    | (?<![^\W_])_ | _(?![^\W_])  # Inside a word, an underscore is only a character.
    | &(?=\#?\w+;)
    | :(?=//)
    | (?<=www)\.
    """,
    re.VERBOSE | re.IGNORECASE,
)
# The place before a mark that would make its line a list item, a rule, an underline or a definition.
_BEFORE_BLOCK_MARK = re.compile(r"^(?=[-+=:](?![^\W_]))|^\d+(?=[.)](?: |$))", re.MULTILINE)


def escaped(text: str) -> str:
    """Return one line of Markdown that shows the text as it was typed, wherever the line is put."""
    return _without_block_marks(_INLINE_MARKUP.sub(r"\\\g<0>", one_line(text).strip()))


def _without_block_marks(lines: str) -> str:
    return _BEFORE_BLOCK_MARK.sub(r"\g<0>\\", lines)


class TextLayout:
    """This layout is for people who read it as it stands, so it escapes nothing."""

    def line(self, text: str) -> str:
        return one_line(text)

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {self.line(text)}"

    def paragraph(self, text: str, *, lead: str = "") -> str:
        """Wrap the text, after the words of `lead` in bold."""
        return self._wrapped(f"**{self.line(lead)}** " * bool(lead) + self.line(text))

    def table(self, table: Table) -> str:
        printed = print_table(table)
        rows = [[column.title for column in printed.columns]]
        rows += [
            [f"{cell.text} ({cell.interval})" if cell.interval else cell.text for cell in row]
            for row in printed.rows
        ]
        figures = [index for index, column in enumerate(printed.columns) if column.style != "text"]
        blocks = [
            self.heading(3, table.title),
            self.paragraph(table.explanation),
            _padded_table([[self.line(cell) for cell in row] for row in rows], flush_right=figures),
            *map(self.paragraph, printed.notes),
        ]
        return "\n\n".join(blocks)

    def _wrapped(self, line: str) -> str:
        return textwrap.fill(line, LINE_LENGTH, break_on_hyphens=False)


class MarkdownLayout(TextLayout):
    """This layout is for files, which a program will render."""

    def line(self, text: str) -> str:
        return escaped(text)

    def _wrapped(self, line: str) -> str:
        # A break inside a word could part a backslash from its mark, and any word may come to start a line.
        lines = textwrap.fill(line, LINE_LENGTH, break_on_hyphens=False, break_long_words=False)
        return _without_block_marks(lines)


TERMINAL, MARKDOWN = TextLayout(), MarkdownLayout()


def _padded_table(rows: Sequence[Sequence[str]], *, flush_right: Container[int]) -> str:
    """Align one-line cells under a first row of headers. `flush_right` holds the indices of columns."""
    widths = [max(1, *map(len, column)) for column in zip(*rows, strict=True)]
    cells = [rows[0], ["-" * width for width in widths], *rows[1:]]

    def padded(column: int, cell: str) -> str:
        return cell.rjust(widths[column]) if column in flush_right else cell.ljust(widths[column])

    return "\n".join(f"| {' | '.join(padded(*each) for each in enumerate(row))} |" for row in cells)
