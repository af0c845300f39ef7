"""Read files as document sets, in the formats that docs/formats.md describes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from ordering.corpus import DocumentSet, InputError
from ordering.formats.documents.building import PlacedSet, ReadingOptions
from ordering.formats.inputs.files import AnyPath, File
from ordering.formats.inputs.pairs import aligned_files, own_name
from ordering.formats.inputs.problems import OnNote, OnProblem, ignore, note_files, quoted, reporting, stop
from ordering.formats.sets import set_rows
from ordering.formats.sets.folders import read_folders
from ordering.formats.sets.kinds import LEFT_OUT, Kind
from ordering.formats.sets.set_rows import TableSource
from ordering.formats.sets.set_tables import TableSets
from ordering.formats.sets.sorting import Files, sorted_files
from ordering.formats.sets.text_lines import is_table_of_texts, read_text_lines
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.grids import Rows
from ordering.formats.tabular.mapping import Field, Roles


def read_sets(
    paths: Iterable[AnyPath | Rows],
    *,
    language: str = "en",
    date_order: str | None = None,
    mapping: Roles | None = None,
    on_problem: OnProblem = stop,
    on_note: OnNote = ignore,
    on_field: Callable[[Field], None] = ignore,
) -> Iterator[DocumentSet]:
    """Yield the sets in these files, folders, archives and rows, one at a time.

    `mapping` says which columns, keys or subfolders play which of the `SET_ROLES`.
    The first problem is raised, unless `on_problem` takes it and returns: then reading goes on with the
    next line or file, and the sets that come out may be incomplete. A `LimitError` is always raised.
    `on_note` hears of all that is left out, and `on_field` of what each column, key or subfolder was read as.
    """
    given = list(paths)
    names = ", ".join(each.name if isinstance(each, Rows) else File.at(each).name for each in given[:3])
    has_problems = False

    def report(problem: InputError) -> None:
        nonlocal has_problems
        has_problems = True
        on_problem(problem)

    account = Account(mapping or {}, on_note)
    options = ReadingOptions(language, date_order, report, on_note, account)
    seen: dict[str, str] = {}
    with TemporaryDirectory(prefix="seriatim-") as scratch:
        files = sorted_files([each for each in given if not isinstance(each, Rows)], Path(scratch), options)
        sources = _sources(files, [each for each in given if isinstance(each, Rows)], options)
        account.keep_apart([source.name for _, source in sources])
        try:
            for where, document_set in _sets(files, sources, Path(scratch), options):
                with reporting(report):
                    if earlier := seen.get(document_set.id):
                        raise InputError(f"{where}: set {quoted(document_set.id)} is also at {earlier}.")
                    seen[document_set.id] = where
                    yield document_set
        finally:  # Another mapping may mend whatever ended the reading.
            for field in account.fields.values():
                on_field(field)
    if not has_problems:
        with reporting(report):
            account.check_mapping(names, [source.name for _, source in sources])
    account.note_unused()
    if not seen and not has_problems:
        on_problem(_nothing_found(names, files))


def _nothing_found(names: str, files: Files) -> InputError:
    if files[Kind.UNREAD_DOCUMENT]:
        return InputError(f"{files[Kind.UNREAD_DOCUMENT][0].name}: this is {Kind.UNREAD_DOCUMENT.value}.")
    for kind in (Kind.MARKUP, Kind.DERIVED):
        if files[kind]:
            return InputError(f"{files[kind][0].name}: this is {kind.value}. Give the texts themselves.")
    if files[Kind.OTHER]:
        return InputError(
            f"{files[Kind.OTHER][0].name}: this kind of file is not read. Give JSON Lines, JSON, CSV, TSV, "
            "XLSX, DOCX, text, web pages or DUC/TAC files, or a folder or archive of them."
        )
    return InputError(f"{names}: this is empty, or has no documents and no summaries.")


def _sources(
    files: Files, in_memory: list[Rows], options: ReadingOptions
) -> list[tuple[File | None, TableSource]]:
    summaries = dict(aligned_files(files[Kind.SOURCE_LINES] + files[Kind.TARGET_LINES]))
    sources: list[tuple[File | None, TableSource]] = [
        *((file, set_rows.table_source(file, options)) for file in files[Kind.TABLE]),
        *((None, set_rows.json_source(file)) for file in files[Kind.JSON]),
        *((None, set_rows.memory_source(rows)) for rows in in_memory),
        *((None, set_rows.paired_source(file, summaries.get(file))) for file in files[Kind.SOURCE_LINES]),
    ]
    strays = [file for file in files[Kind.TARGET_LINES] if file not in summaries.values()]
    note_files(options.on_note, "summaries without their file of documents", strays)
    return sources


def _sets(
    files: Files, sources: list[tuple[File | None, TableSource]], scratch: Path, options: ReadingOptions
) -> Iterator[PlacedSet]:
    # Numbers would collide, so with several files each set also takes its file's name.
    several = len(sources) + len(files[Kind.TEXT_LINES]) > 1
    is_alone = sum(len(each) for kind, each in files.items() if kind not in LEFT_OUT) < 2
    namesakes = Counter(source.name.rpartition("/")[2] for _, source in sources)
    streams: list[Iterable[PlacedSet]] = []
    with (scratch / "rows").open("w+b") as spool:
        tables = TableSets(spool, options)
        for table, source in sources:
            stem = own_name(source.name, namesakes) if "/" in source.name else source.stem
            source = replace(source, stem=stem, prefix=f"{stem}-" * several)
            with reporting(options.on_problem):
                if not table and _has_a_set_a_row(source, options):
                    streams.append(_whole_sets(source, options))
                    continue
                try:
                    _add_sheets(tables, source, options, is_alone)
                except InputError:
                    if not table or not is_table_of_texts(table):
                        raise
                    options.account.use_all(source.name, "reference-sentences")
                    files[Kind.TEXT_LINES].append(table)
        streams += [
            read_text_lines(file, f"{file.stem}-" * several, options) for file in files[Kind.TEXT_LINES]
        ]
        for where, document_set in chain.from_iterable(
            _reported(stream, options) for stream in (*streams, read_folders(files, options))
        ):
            with reporting(options.on_problem):
                yield where, tables.completed(where, document_set)
        yield from tables.remaining()


def _has_a_set_a_row(source: TableSource, options: ReadingOptions) -> bool:
    return any(sheet.has_a_set_a_row for sheet in set_rows.sheets_of(source, set_rows.silent(options)))


def _whole_sets(source: TableSource, options: ReadingOptions) -> Iterator[PlacedSet]:
    for sheet in set_rows.sheets_of(source, options):
        yield from sheet.whole_sets()


def _add_sheets(tables: TableSets, source: TableSource, options: ReadingOptions, is_alone: bool) -> None:
    """Add the source's sheets of texts to `tables`, and refuse or leave out its other sheets.

    A sheet with no known column of texts is left out if another sheet of its file was read, or if it has no
    prose and other files were given. Otherwise it is refused.
    """
    unread, has_read = [], False
    for sheet in set_rows.sheets_of(source, options):
        if sheet.columns.has_texts:
            sheet.columns.check()
            tables.add(sheet)
            has_read = True
        else:
            unread.append(sheet)
    for sheet in sorted(unread, key=lambda each: not each.columns.unused_prose):
        if not has_read and (is_alone or sheet.columns.unused_prose):
            sheet.columns.check()
        options.on_note(f"Left out (no documents or summaries): the table at {sheet.where}.")


def _reported(sets: Iterable[PlacedSet], options: ReadingOptions) -> Iterator[PlacedSet]:
    with reporting(options.on_problem):
        yield from sets
