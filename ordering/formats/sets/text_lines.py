"""Read files with a text on each line and tabs or `<eos>` between sentences, as ordering benchmarks have."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ordering.corpus import Sentence
from ordering.formats.documents.building import PlacedSet, ReadingOptions, make_set, make_summary
from ordering.formats.documents.summary_text import SENTENCE_END
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File, readable
from ordering.formats.inputs.problems import quoted, reporting
from ordering.formats.tabular.rows import Row, row_readings

END_MARK = re.compile(r"<eos>|\[eos\]", re.I)
QUOTED_CELL = re.compile(r'\s*"((?:[^"]|"")*)"\s*')
OPEN_CELL = re.compile(r'(?:^|\t) *"(?:[^"\t]|"")*+\Z')
CLOSED_CELL = re.compile(r'(?:[^"\t]|"")*+" *(?:\t|$)')
INNER_END = re.compile(r"[a-z]{4}[.!?] [A-Z]")
ROWS_TO_JUDGE_BY = 20
MOST_LINES_IN_A_CELL = 20
FEWEST_WORDS = 4
LONGEST_USUAL_SENTENCE = 1000


def has_a_text_a_line(start: str) -> bool:
    """Tell from a file's start whether each of its lines is a text with its sentences marked off."""
    if "\t" not in start and not END_MARK.search(start):
        return False
    rows = _whole_rows(line + "\n" for line in re.split(r"[\r\n]+", start))
    lines = [line for _, line in rows if line.strip()][:ROWS_TO_JUDGE_BY]
    if lines and sum(END_MARK.search(line) is not None for line in lines) >= len(lines) / 2:
        return True
    return _are_sentences([line.split("\t") for line in lines], may_lack_stops=True)


def is_table_of_texts(file: File) -> bool:
    """Tell whether a table has no header and a sentence in each cell, and so a text in each row."""
    return next(_table_rows(file), None) is not None


def read_text_lines(file: File, prefix: str, options: ReadingOptions) -> Iterator[PlacedSet]:
    """Yield a set with one reference for each text. The sets' ids are `prefix` and a number from 1."""
    is_plain = file.suffix != ".csv" and not file.is_workbook() and has_a_text_a_line(readable(file.head()))
    rows = _line_rows(file) if is_plain else _table_rows(file)
    number = 0
    for where, cells in rows:
        texts = [" ".join(storable(part).split()) for cell in cells for part in END_MARK.split(cell)]
        sentences = [Sentence(text) for text in texts if text and not text.startswith("```")]
        if not number and len(sentences) == 1 and not SENTENCE_END.search(sentences[0].text):
            options.on_note(f"Left out (a title): {where}, {quoted(sentences[0].text)}.")
        elif sentences:
            number += 1
            with reporting(options.on_problem):
                summary = make_summary(where, "1", sentences, reference=True)
                yield where, make_set(where, f"{prefix}{number}", [], [summary])


def _are_sentences(rows: Sequence[Sequence[str]], *, may_lack_stops: bool = False) -> bool:
    def is_sentence(cell: str) -> bool:
        ends = SENTENCE_END.search(cell) or (may_lack_stops and len(cell.split()) >= FEWEST_WORDS)
        return bool(ends) and len(cell) < LONGEST_USUAL_SENTENCE and not INNER_END.search(cell)

    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    texts = [[is_sentence(cell) for cell in row] for row in filled if len(row) > 1]
    if len(texts) <= len(filled) / 3 or sum(texts[0]) < len(texts[0]) / 2:
        return False
    # A first column that is never a sentence holds ids.
    return sum(map(sum, texts)) >= 0.75 * sum(map(len, texts)) and any(row[0] for row in texts)


def _table_rows(file: File) -> Iterator[Row]:
    for _, rows in row_readings(file):
        top = list(islice(rows, ROWS_TO_JUDGE_BY))
        if _are_sentences([cells for _, cells in top]):
            yield from top
            yield from rows
            if not file.is_workbook():
                return


def _line_rows(file: File) -> Iterator[Row]:
    # Scripts write quotation marks as they stand. A spreadsheet quotes every cell that has one.
    rows = (line for _, line in _whole_rows(file.lines()) if '"' in line)
    is_quoted = all(QUOTED_CELL.fullmatch(cell) for row in rows for cell in row.split("\t") if '"' in cell)
    for number, line in _whole_rows(file.lines()):
        cells = [_unquoted(cell) if is_quoted or "\n" in cell.strip() else cell for cell in line.split("\t")]
        yield file.line(number), cells


def _whole_rows(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each row with its first line's number. A row goes on past a line break inside a quoted cell."""
    held: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if held and CLOSED_CELL.match(line):
            number, line = held[0][0], "".join(text for _, text in held) + line
            held = []
        elif 0 < len(held) < MOST_LINES_IN_A_CELL and OPEN_CELL.match(f'"{line}'):
            held.append((number, line))
            continue
        yield from held  # the quotation mark was a stray one
        is_open = '"' in line and OPEN_CELL.search(line)
        held = (
            [(number, line)] if is_open and not (END_MARK.search(line) and SENTENCE_END.search(line)) else []
        )
        if not held:
            yield number, line
    yield from held


def _unquoted(cell: str) -> str:
    return match[1].replace('""', '"') if (match := QUOTED_CELL.fullmatch(cell)) else cell
