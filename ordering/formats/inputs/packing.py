"""Pack the files of an import into one zip, under the names that the readers give them."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import AnyPath
from ordering.formats.inputs.problems import stop
from ordering.formats.inputs.walking import DAMAGE, Walker
from ordering.output.phrases import listed

LONGEST_NAME_BYTES = 255
LONGEST_PATH_BYTES = 1000


class SentFile(NamedTuple):
    """A `SentFile` is one file of an upload. Its `name` is a relative path with forward slashes."""

    name: str
    content: IO[bytes]


def files_at(paths: Iterable[AnyPath]) -> Iterator[SentFile]:
    """Yield the files that the readers would find at these paths, named as the readers would name them."""
    with tempfile.TemporaryDirectory(prefix="seriatim-") as scratch:
        walker = Walker(Path(scratch), stop)
        for path in paths:
            for file in walker.files(path):
                with file.open_bytes() as content:
                    yield SentFile(file.name, content)


@dataclass(frozen=True, slots=True)
class Package:
    content: IO[bytes]
    size: int
    names: list[str]  # of the files and folders that the user gave

    @property
    def title(self) -> str:
        return listed(self.names, most=2)


@contextmanager
def packed(files: Iterable[SentFile]) -> Iterator[Package]:
    """Check the files and pack them into a temporary zip, so that a refused upload leaves nothing behind."""
    with tempfile.TemporaryFile() as content:
        names: set[str] = set()
        folders: set[str] = set()
        with zipfile.ZipFile(content, "w") as archive:
            for file in files:
                _check_name(file.name)
                _take_name(file.name, names, folders)
                limits.check("The upload", len(names), limits.FILES, "files")
                with archive.open(file.name, "w", force_zip64=True) as member:
                    shutil.copyfileobj(file.content, member)
        if not names:
            raise InputError("There are no files to import.")
        size = content.tell()
        content.seek(0)
        yield Package(content, size, given_names(archive))


def given_names(archive: zipfile.ZipFile) -> list[str]:
    return list(dict.fromkeys(name.partition("/")[0] for name in archive.namelist()))


def _check_name(name: str) -> None:
    parts = name.split("/")
    too_long = len(name.encode()) > LONGEST_PATH_BYTES or any(
        len(part.encode()) > LONGEST_NAME_BYTES for part in parts
    )
    if too_long or "\0" in name or {"", ".", ".."} & set(parts):
        raise InputError(f"{name[:100]!r} cannot be used as the name of a file. Rename it.")


def _take_name(name: str, files: set[str], folders: set[str]) -> None:
    parents = {name[:end] for end, character in enumerate(name) if character == "/"}
    if name in files or name in folders or not parents.isdisjoint(files):
        raise InputError(f"Two files are called {name}. Rename one, or give the folder that holds both.")
    files.add(name)
    folders.update(parents)


def files_in(package: IO[bytes], most_bytes: int) -> Iterator[SentFile]:
    """Yield the files of a package that was made elsewhere, so that packing them again checks them."""
    try:
        with zipfile.ZipFile(package) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            limits.check("The upload", sum(member.file_size for member in members), most_bytes, "bytes")
            for member in members:
                with (
                    tempfile.SpooledTemporaryFile(limits.MEGABYTE) as content,
                    archive.open(member) as packed,
                ):
                    shutil.copyfileobj(packed, content)
                    content.seek(0)
                    yield SentFile(member.filename, content)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"The package cannot be read as a zip: {error}") from error
