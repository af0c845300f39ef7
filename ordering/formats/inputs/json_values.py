"""Read the values of a JSON Lines file or of a JSON array one at a time, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File, too_long
from ordering.formats.inputs.problems import OnProblem, reporting

CHUNK_CHARACTERS = 1_000_000
BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def json_values(file: File, on_problem: OnProblem) -> Iterator[tuple[str, Any]]:
    """Yield each value's place and the value. In JSON Lines, a bad line does not end the reading."""
    with file.open_text() as text:
        first_line = text.read(CHUNK_CHARACTERS).lstrip().partition("\n")[0].rstrip()
    if re.match(r'\[(?!\s*")', first_line) or first_line.endswith(("{", "[", ",")):
        with file.open_text() as text:
            yield from _Stream(file, text).values()
        return
    for number, line in enumerate(file.lines(), 1):
        if line.startswith("```"):  # around a language model's answer
            continue
        with reporting(on_problem):
            line, position = line.rstrip(), _skip(line, 0)
            while position < len(line):
                try:
                    value, position = DECODER.raw_decode(line, position)
                except (ValueError, RecursionError) as error:
                    raise _invalid(file, number, error) from error
                position = _skip(line, position)
                yield file.line(number), value


def _skip(text: str, position: int) -> int:
    gap = BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position


def _invalid(file: File, first_line: int, error: Exception) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        where = file.line(first_line + error.lineno - 1)
        cause = error.msg.removesuffix(" at")
        return InputError(f"{where}: this is not valid JSON ({cause} at column {error.colno}).")
    return InputError(f"{file.line(first_line)}: this JSON is nested too deeply, or has too long a number.")


class _Stream:
    """A `_Stream` reads JSON whose values span lines, and holds only the current value in memory."""

    def __init__(self, file: File, text: IO[str]) -> None:
        self.file = file
        self.text = text
        self.buffer = ""
        self.position = 0
        self.line = 1

    def values(self) -> Iterator[tuple[str, Any]]:
        in_array = False
        while character := self._next_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self.position += 1
            else:
                yield self.file.line(self.line), self._next_value()
        if in_array:
            raise InputError(f"{self.file.line(self.line)}: the file ends before its closing “]”.")

    def _next_character(self) -> str:
        while True:
            self._advance(_skip(self.buffer, self.position))
            if self.position < len(self.buffer) or not self._read_more():
                return self.buffer[self.position : self.position + 1]

    def _next_value(self) -> Any:
        while True:
            try:
                value, end = DECODER.raw_decode(self.buffer, self.position)
            except (ValueError, RecursionError) as error:
                buffer_line = self.line - self.buffer.count("\n", 0, self.position)
                if not self._read_more():
                    raise _invalid(self.file, buffer_line, error) from error
                if len(self.buffer) > 2 * limits.RECORD_CHARACTERS:
                    raise too_long(self.file.line(self.line)) from error
            else:
                self._advance(end)
                return value

    def _advance(self, position: int) -> None:
        self.line += self.buffer.count("\n", self.position, position)
        self.position = position

    def _read_more(self) -> bool:
        more = self.text.read(max(CHUNK_CHARACTERS, len(self.buffer) - self.position))
        if more:
            self.buffer, self.position = self.buffer[self.position :] + more, 0
        return bool(more)
