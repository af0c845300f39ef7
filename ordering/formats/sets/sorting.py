"""Sort the files under some paths by their kind."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ordering.formats.documents.building import ReadingOptions
from ordering.formats.documents.nist import folder_key, nearest_set_key
from ordering.formats.inputs.files import AnyPath, File
from ordering.formats.inputs.pairs import aligned_files
from ordering.formats.inputs.problems import note_files, reporting
from ordering.formats.inputs.walking import Walker
from ordering.formats.sets.kinds import LEFT_OUT, Kind, kind_of
from ordering.formats.sets.subfolders import without_ignored

MAYBE_LINES = (Kind.SOURCE_LINES, Kind.TARGET_LINES, Kind.TEXT, Kind.TEXT_LINES, Kind.MARKUP, Kind.OTHER)
PAGE_FOLDER = re.compile(r"[-_.](?:files|Dateien|fichiers|archivos|arquivos|bestanden)/")
NEVER_LINES = {".docx", ".xml", ".bin", ".idx", ".pt", ".npy", ".png", ".jpg"}

Files = dict[Kind, list[File]]
Kinds = dict[File, Kind]


def sorted_files(paths: Iterable[AnyPath], scratch: Path, options: ReadingOptions) -> Files:
    walker = Walker(scratch, options.on_problem)
    kinds: Kinds = {}
    for path in paths:
        with reporting(options.on_problem):
            for file in without_ignored(sorted(walker.files(path), key=natural_order), options.account):
                with reporting(options.on_problem):
                    if file.language != options.language:
                        file = replace(file, language=options.language)
                    kinds[file] = kind_of(file)
    kinds |= _aligned_lines(kinds)
    kinds |= dict.fromkeys(_parts_of_pages(kinds), Kind.PART_OF_A_PAGE)
    kinds |= dict.fromkeys(_nist_extras(kinds), Kind.OTHER)
    files: Files = defaultdict(list)
    for file, kind in kinds.items():
        files[kind].append(file)
    for kind in LEFT_OUT:
        note_files(options.on_note, kind.value, files[kind])
    return files


def natural_order(file: File) -> str:
    """Return a sort key that puts `2.txt` before `10.txt`, and orders a folder and its archive alike."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), file.name.replace("/", "\0"))


def _aligned_lines(kinds: Kinds) -> Kinds:
    """Find pairs of files with aligned lines, under names like `test.txt.src.tokenized` or `src-test.txt`."""
    pairs = aligned_files(
        file for file in kinds if kinds[file] in MAYBE_LINES and file.suffix not in NEVER_LINES
    )
    return {source: Kind.SOURCE_LINES for source, _ in pairs} | {
        target: Kind.TARGET_LINES for _, target in pairs
    }


def _parts_of_pages(kinds: Kinds) -> Iterator[File]:
    """Yield the frames, scripts and pictures that a browser saved in a folder named after their page."""
    pages = {f"{file.folder}/{file.stem}" for file, kind in kinds.items() if kind is Kind.WEB_PAGE}
    for file in kinds:
        if any(file.name[: end.start()] in pages for end in PAGE_FOLDER.finditer(file.name)):
            yield file


def _nist_extras(kinds: Kinds) -> Iterator[File]:
    """Yield the scores, lists and instructions that lie among NIST's documents and summaries."""
    nist_files = [file for file, kind in kinds.items() if kind in (Kind.NEWSWIRE, Kind.NIST_SUMMARY)]
    roots = {file.name.partition("/")[0] for file in nist_files if file.folder}
    newswire_folders = {file.folder for file in nist_files if kinds[file] is Kind.NEWSWIRE}
    newswire_sets = {folder_key(folder) or nearest_set_key(folder) for folder in newswire_folders}
    for file in (file for file in kinds if file.name.partition("/")[0] in roots):
        if kinds[file] in (Kind.TABLE, Kind.JSON, Kind.TEXT_LINES, Kind.WEB_PAGE):
            yield file
        elif kinds[file] in (Kind.TEXT, Kind.SUMMARY) and file.folder not in newswire_folders:
            key = nearest_set_key(file.folder)
            if not key or (kinds[file] is Kind.TEXT and key in newswire_sets):
                yield file
