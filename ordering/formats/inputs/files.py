"""Read one input file, wherever its bytes are kept."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from posixpath import splitext
from typing import IO, Self

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import encoding_of, storable

AnyPath = str | PathLike[str]
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
JSON_START = re.compile(r'\s*(```\w*\s*)?(\[\s*)?\{\s*"')
HEAD_BYTES = 4096
SHORT_TEXT = 32_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Place(str):
    """A `Place` says where a table starts, in the words of a message, and knows its file and any sheet.

    Rows have plain strings as their places, since making one of these for each slows reading by a sixth.
    """

    file: str
    sheet: str

    def __new__(cls, file: str, start: str = "", sheet: str = "") -> Self:
        place = super().__new__(cls, start or file)
        place.file, place.sheet = file, sheet
        return place

    @property
    def table(self) -> str:
        return f"{self.file}, sheet “{self.sheet}”" if self.sheet else self.file


@dataclass(frozen=True, slots=True)
class File:
    """A `File` is one input file, which lies on disk at `location`.

    `name` is what messages call the file, as in `news.zip/flood/a.txt`.
    """

    name: str
    location: str
    language: str = "en"
    folder: str = field(init=False, compare=False)
    base_name: str = field(init=False, compare=False)
    stem: str = field(init=False, compare=False)
    suffix: str = field(init=False, compare=False)

    def __post_init__(self) -> None:
        folder, _, base_name = self.name.rpartition("/")
        stem, suffix = splitext(base_name)
        parts = {"folder": folder, "base_name": base_name, "stem": stem, "suffix": suffix.lower()}
        for name, part in parts.items():
            object.__setattr__(self, name, part)

    @classmethod
    def at(cls, path: AnyPath, language: str = "en") -> Self:
        return cls(storable(Path(path).name or fspath(path)), fspath(path), language)

    @property
    def short_name(self) -> str:
        """Return the name without its extension. An ending such as `.0123` is no extension, and stays."""
        return self.stem if self.suffix[1:].isalpha() else self.base_name

    def line(self, number: int) -> str:
        return f"{self.name}, line {number}"

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        try:
            with open(self.location, "rb", io.DEFAULT_BUFFER_SIZE) as stream:  # noqa: PTH123 (a Path costs as much as the reading)
                yield stream
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror or error}.") from error

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Open the text after any byte order mark, reading every kind of line end as a newline."""
        with self.open_bytes() as stream:
            encoding = encoding_of(self.name, stream, self.language)
            stream.seek(0)
            try:
                with io.TextIOWrapper(stream, encoding) as text:
                    if text.read(1) != "\ufeff":
                        text.seek(0)
                    yield text
            except UnicodeError as error:
                raise InputError(
                    f"{self.name}: this mixes encodings, or is damaged. Save it as UTF-8."
                ) from error

    def head(self) -> bytes:
        with self.open_bytes() as stream:
            if not stream.seekable():
                raise InputError(f"{self.name}: this cannot be read from a pipe. Save it to a file.")
            return stream.read(HEAD_BYTES)

    def is_workbook(self) -> bool:
        return self.head().startswith(WORKBOOK_SIGNATURES)

    def is_json(self) -> bool:
        if self.suffix in JSON_SUFFIXES or self.is_workbook():
            return self.suffix in JSON_SUFFIXES
        with self.open_text() as text:
            return JSON_START.match(text.read(1000)) is not None

    def lines(self) -> Iterator[str]:
        with self.open_text() as text:
            for number, line in enumerate(iter(lambda: text.readline(limits.RECORD_CHARACTERS + 1), ""), 1):
                if len(line) > limits.RECORD_CHARACTERS:
                    raise too_long(self.line(number))
                yield line

    def text(self) -> str:
        with self.open_text() as stream:
            # Asking for the limit at once would set aside that much memory for each small file.
            text = stream.read(SHORT_TEXT)
            if len(text) == SHORT_TEXT:
                text += stream.read(limits.RECORD_CHARACTERS)
        if len(text) > limits.RECORD_CHARACTERS:
            raise too_long(self.name)
        return storable(text)


def readable(head: bytes) -> str:
    """Decode a file's first bytes just well enough to see markup and punctuation, in UTF-16 too."""
    return head.translate(None, b"\0\xfe\xff").decode(errors="replace").lstrip("\ufeff").lstrip()


def too_long(where: str) -> InputError:
    return InputError(f"{where}: this is longer than the limit of {limits.RECORD_CHARACTERS:,} characters.")
