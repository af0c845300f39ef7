"""Find every file under some paths, including those inside archives."""

import bz2
import gzip
import lzma
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import AnyPath, File
from ordering.formats.inputs.problems import LimitError, OnProblem, reporting

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
DECOMPRESSORS: dict[str, Callable[[str], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "icon\r"}


def is_clutter(name: str) -> bool:
    """Tell whether a file is hidden, or was left behind by an editor or a file manager."""
    return name.startswith((".", "~$", "#")) or name.endswith(("~", ".bak")) or name.lower() in CLUTTER


class Walker:
    """A `Walker` finds the files under paths, and unpacks archives within the limits.

    An archive's files go to `scratch` under numbers, never under their own names, so that none can escape it.
    """

    def __init__(self, scratch: Path, on_problem: OnProblem) -> None:
        self.scratch = scratch
        self.on_problem = on_problem
        self.entries = 0
        self.kept = 0
        self.unpacked_bytes = 0

    def files(self, given: AnyPath) -> Iterator[File]:
        path = Path(given)
        if os.fspath(given) == "-":
            yield self._keep("stdin", sys.stdin.buffer)
        elif os.path.isdir(path):  # noqa: PTH112 (unlike Path's, this raises for no name)
            yield from self._folder(storable(path.resolve().name), str(path))
        elif os.path.isfile(path):  # noqa: PTH113
            yield from self._opened(File.at(path), depth=0)
        else:
            # A pipe can be read only once.
            with File(storable(str(path)), str(path)).open_bytes() as stream:
                yield self._keep(File.at(path).name, stream)

    def _count(self, name: str) -> None:
        self.entries += 1
        if self.entries > limits.FILES:
            raise LimitError(f"{name}: there are too many files. The limit is {limits.FILES:,}.")
        if name.count("/") > limits.FOLDER_DEPTH:
            raise LimitError(
                f"{name[:200]}: folders are nested too deeply. The limit is {limits.FOLDER_DEPTH}."
            )

    def _folder(self, name: str, location: str) -> Iterator[File]:
        try:
            with os.scandir(location) as listing:
                entries = [entry for entry in listing if not is_clutter(entry.name)]
            for entry in entries:
                inner = f"{name}/{storable(entry.name)}"
                self._count(inner)
                with reporting(self.on_problem):
                    if entry.is_dir():
                        yield from self._folder(inner, entry.path)
                    elif entry.is_file():
                        yield from self._opened(File(inner, entry.path), depth=0)
        except OSError as error:
            raise InputError(f"{name}: cannot be read: {error.strerror}.") from error

    def _opened(self, file: File, depth: int) -> Iterator[File]:
        """Yield the file itself or, if it is an archive, the files that it holds."""
        if file.name.lower().endswith(TAR_SUFFIXES):
            members = self._tar(file)
        elif file.suffix == ".zip":
            members = self._zip(file)
        elif file.suffix in DECOMPRESSORS:
            members = self._compressed(file)
        else:
            yield file
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise LimitError(
                f"{file.name}: archives are nested too deeply. The limit is {limits.ARCHIVE_DEPTH}."
            )
        try:
            unpacked = list(members)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(
                f"{file.name}: this archive cannot be unpacked ({storable(str(error))[:200]})."
            ) from error
        for member in unpacked:
            with reporting(self.on_problem):
                yield from self._opened(member, depth + 1)

    def _zip(self, file: File) -> Iterator[File]:
        with zipfile.ZipFile(file.location) as archive:
            members = archive.infolist()
            self._check_size(file.name, sum(member.file_size for member in members))
            names = [self._member_name(file, _zip_name(member)) for member in members]
            for name, member in zip(names, members, strict=True):
                if member.flag_bits & 1:
                    raise InputError(f"{file.name}: this archive has a password. Pack it without one.")
                if name and not member.filename.endswith(("/", "\\")):
                    with archive.open(member) as stream:
                        yield self._keep(name, stream)

    def _tar(self, file: File) -> Iterator[File]:
        kept: dict[str, File] = {}
        with tarfile.open(file.location) as archive:
            for member in archive:
                self._check_size(file.name, max(member.size, member.offset_data - self.unpacked_bytes))
                name = self._member_name(file, member.name)
                if name and member.isfile() and (stream := archive.extractfile(member)):
                    kept[member.name] = self._keep(name, stream)
                    yield kept[member.name]
                elif name and member.islnk() and member.linkname in kept:
                    # tar stores a file once, however many folders share it.
                    with kept[member.linkname].open_bytes() as stream:
                        yield self._keep(name, stream)

    def _compressed(self, file: File) -> Iterator[File]:
        with DECOMPRESSORS[file.suffix](file.location) as stream:
            yield self._keep(file.name[: -len(file.suffix)], stream)

    def _member_name(self, archive: File, inner: str) -> str | None:
        """Count and check a member of an archive, and return its full name, or None if it is clutter."""
        parts = [part for part in storable(inner).replace("\\", "/").split("/") if part not in ("", ".")]
        name = "/".join([archive.name, *parts])
        self._count(name)
        if ".." in parts:
            raise InputError(f"{name}: this path points outside its archive.")
        return None if any(map(is_clutter, parts)) else name

    def _check_size(self, name: str, more_bytes: int) -> None:
        if self.unpacked_bytes + more_bytes > limits.UNPACKED_BYTES:
            limit = limits.UNPACKED_BYTES // limits.MEGABYTE
            raise LimitError(f"{name}: this is too large when unpacked. The limit is {limit:,} MB.")

    def _keep(self, name: str, stream: IO[bytes]) -> File:
        self.kept += 1
        location = self.scratch / str(self.kept)
        with location.open("wb") as copy:
            while piece := stream.read(limits.MEGABYTE):
                self._check_size(name, len(piece))
                self.unpacked_bytes += copy.write(piece)
        return File(name, str(location))


def _zip_name(member: zipfile.ZipInfo) -> str:
    """Return a member's name, allowing that macOS writes UTF-8 without setting the flag that says so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename
