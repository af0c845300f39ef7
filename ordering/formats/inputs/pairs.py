"""Pair files by their names: a document with its summaries, or two files of aligned lines."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from posixpath import splitext

from ordering.formats.inputs.files import File

SIDE = re.compile(r"(?<![^\W_])(?:(?P<source>src|source)|tgt|target)(?![^\W_])(?![-_ ]\d+\.)", re.I)
ROLE_WORD = re.compile(
    r"(?<![a-z])(?:article|doc(?:ument)?|source|text|summary|sum|ref(?:erence)?|gold)(?![a-z])", re.I
)
SUMMARY_OF = re.compile(r".+[-_. ](summary|reference|ref)", re.I)
SHARE_PAIRED = 0.8  # a corpus may lack a few of its files
FEW = 10


def _line_key(file: File) -> tuple[str, bool] | None:
    """Return the name that `test.src.txt` and `test.tgt.txt` share, and whether this file is the source."""
    if not (sides := list(SIDE.finditer(file.base_name))):
        return None
    before, after = file.base_name[: sides[-1].start()], file.base_name[sides[-1].end() :]
    return f"{file.folder}/{before or after}", bool(sides[-1]["source"])


def pair_names(documents: Sequence[File], summaries: Sequence[File]) -> dict[File, str]:
    """Map each file to the name that it shares with its partners, if nearly every file has a partner."""
    names = {file: _bare(file) for file in documents}
    known = {*names.values()}
    partners = {file: name for file in summaries if (name := _start_among(_bare(file), known))}
    paired = {*partners.values()}
    is_most = len(paired) >= SHARE_PAIRED * len(known) and len(partners) >= SHARE_PAIRED * len(summaries)
    if len(paired) < 2 or not is_most or (_are_only_numbered(known) and paired != known):
        return {}
    return {file: _bare(file) for file in summaries} | names | partners


def summaries_beside(files: Sequence[File]) -> Iterator[tuple[File, str]]:
    """Yield each summary that lies beside its document, as `001_summary.txt` by `001.txt`, with its role."""
    named = [(file, match) for file in files if (match := SUMMARY_OF.fullmatch(file.stem))]
    stems = (
        {(file.folder, _bare(file)) for file in {*files} - {file for file, _ in named}} if named else set()
    )
    for file, match in named:
        if (file.folder, _bare(file)) in stems:
            yield file, "summaries" if match[1].lower() == "summary" else "references"


def is_by_chance(folders: Iterable[Mapping[File, str]]) -> bool:
    """Tell whether names pair up only by chance, as when several sets have documents and summaries 1 to 3."""
    names = [{*each.values()} for each in folders]
    return len(names) > 1 and all(map(_are_only_numbered, names))


def aligned_files(files: Iterable[File]) -> list[tuple[File, File]]:
    """Pair each file that has documents on its lines with the file that has their summaries."""
    sides: dict[tuple[str, bool], list[File]] = defaultdict(list)
    for file in files:
        if key := _line_key(file):
            sides[key].append(file)
    return [
        pair
        for (name, is_source), sources in sides.items()
        if is_source and len(targets := sides.get((name, False), [])) == len(sources)
        for pair in zip(sources, targets, strict=True)
    ]


def own_name(name: str, counts: Mapping[str, int]) -> str:
    """Return a file's stem, or its folder's name if `counts` shows that other folders have such a file."""
    folder, _, base_name = name.rpartition("/")
    return (counts[base_name] > 1 and folder.rpartition("/")[2]) or splitext(base_name)[0]


def _bare(file: File) -> str:
    return ROLE_WORD.sub("", file.short_name).strip("-_. ") or file.short_name


def starts_of(name: str) -> list[str]:
    """Return the name and each start of it that ends before a mark, longest first: `001.A`, then `001`."""
    return [name[: mark.start()] for mark in re.finditer(r"[-_. ]|$", name)][::-1]


def _start_among(name: str, known: Collection[str]) -> str:
    return next((start for start in starts_of(name) if start in known), "")


def _are_only_numbered(names: Collection[str]) -> bool:
    return len(names) < FEW and all(len(name) == 1 for name in names)
