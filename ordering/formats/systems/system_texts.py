"""Read texts that systems wrote themselves, from JSON Lines, a table, or a file with one on each line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnNote, ignore, quoted
from ordering.formats.systems.system_rows import (
    NAMING_ROLES,
    SystemRows,
    set_of,
    system_tables,
    systems_by_file,
)
from ordering.formats.tabular.fields import SET, is_prose
from ordering.formats.tabular.mapping import IGNORE, Field, Roles
from ordering.formats.tabular.records import Record, Spellings, checked_id, plain_name
from ordering.formats.tabular.rows import DELIMITERS, TABLE_SUFFIXES
from ordering.output.phrases import counted
from ordering.text.sentences import split_sentences

TEXT_ROLES = NAMING_ROLES | {
    "text": "The system’s text",
    "systems": "The texts of the system that the column is named after",
    IGNORE: "Not used",
}
WIDE_HINT = " If each system has a column of its own, give those columns the role “systems”."
# With fewer, empty lines may alternate with texts by chance.
FEWEST_SPACED_LINES = 5


@dataclass(frozen=True, slots=True)
class TextRow:
    where: str
    set: str
    summary: str  # empty if the row names none
    system: str
    text: str  # empty if the system wrote nothing
    sentences: list[str]


def read_texts(
    files: Sequence[File],
    mapping: Roles,
    met: dict[str, Field],
    *,
    system: str = "",
    on_note: OnNote = ignore,
) -> Iterator[TextRow]:
    """Read every file's texts, and add their columns to `met`. Texts that name no system are by `system`."""
    texts = list(_texts_in(files, mapping, met, system, on_note))
    if empty := [each for each in texts if not each.text]:
        if len(empty) == len(texts):
            raise InputError(f"{empty[0].where}: this text is empty, and so is every other.")
        on_note(
            f"Found {counted(len(empty), 'empty text')}, the first at {empty[0].where}. A study shows each "
            "to its judges as a failure, and its report counts them."
        )
    yield from texts


def _texts_in(
    files: Sequence[File], mapping: Roles, met: dict[str, Field], system: str, on_note: OnNote
) -> Iterator[TextRow]:
    plain = [file for file in files if not mapping and _is_plain_text(file)]
    yield from _by_lines(plain, system, on_note)
    for table in system_tables([file for file in files if file not in plain], "texts", mapping, met):
        file, spellings = table.file, Spellings()
        if "summary" not in mapping and _has_gold_summaries(table):
            del table.roles["summary"]
            table.add_fields_to(met)
        rows = _records(table)
        for row, name in zip(rows, table.systems(rows, system), strict=True):
            if is_prose(row.text("summary")):
                raise row.error(
                    "“summary” holds prose, but is only the id of a group. Call the system's text “output”."
                )
            spellings.check(row.where, "set", set_of(row))
            yield TextRow(
                row.where, set_of(row), row.optional_id("summary"), name, *_text(row, file.language)
            )
        table.note_unused(on_note)
        is_nameless = "text" in mapping and not system and "system" not in table.roles
        if is_nameless and any(is_prose(each) for name in table.free() for each in table.values(name)[:1]):
            on_note(f"The system is called {quoted(table.default_system)}, after its file.{WIDE_HINT}")


def _records(table: SystemRows) -> list[Record]:
    """Return a record for each text. A row has several texts if each system has a column."""
    wide = table.columns_of("systems")
    if table.columns_of("text")[1:] or (wide and table.roles.keys() & {"text", "system"}):
        raise table.error(f"a row has one “text” and one “system”, or else only “systems”.{WIDE_HINT}")
    has_texts = bool(wide or table.columns_of("text"))
    table.require(["set"] if wide else ["set", "text"], TEXT_ROLES, "" if has_texts else WIDE_HINT)
    records = []
    for row, (_, cells) in zip(table.records(), table.rows, strict=True):
        for name in wide or table.roles["text"]:
            if name not in cells:
                raise row.error(f'{quoted(name)} is missing. If the system wrote nothing, give it as "".')
            records.append(
                Record(row.where, {**row.fields, "system": name, "text": cells[name]}) if wide else row
            )
    return records


def _has_gold_summaries(table: SystemRows) -> bool:
    """Tell whether a column “summary” holds reference texts and not ids, as it may beside an “output”."""
    is_output = "systems" in table.roles or any(
        plain_name(name) != "text" for name in table.columns_of("text")
    )
    return is_output and any(
        is_prose(each) for name in table.columns_of("summary") for each in table.values(name)[:1]
    )


def _is_plain_text(file: File) -> bool:
    """Tell whether a file is not JSON, is not saved as a table, and has no header that names the set."""
    if file.is_json() or file.is_workbook() or file.suffix in TABLE_SUFFIXES:
        return False
    cells = re.split(f"[{DELIMITERS}]", next(file.lines(), ""))
    return len(cells) < 2 or {*map(plain_name, SET)}.isdisjoint(map(plain_name, cells))


def _by_lines(files: Sequence[File], system: str, on_note: OnNote) -> Iterator[TextRow]:
    """Read each file as one system's texts, where the nth line is the text for the set called n."""
    lines = _aligned_lines(files, on_note) if files else {}
    names = systems_by_file(files)
    for file in files:
        own = names[file] if [*names.values()].count(names[file]) == 1 else file.base_name
        name = own if files[1:] else system or own
        for number, line in enumerate(lines[file], 1):
            row = Record(file.line(number), {"text": line})
            yield TextRow(row.where, str(number), "", checked_id(file.name, name), *_text(row, file.language))


def _aligned_lines(files: Sequence[File], on_note: OnNote) -> dict[File, list[str]]:
    """Return each file's lines, up to the last with text in any file. An empty line is an empty output."""
    lines = {file: file.text().removesuffix("\n").split("\n") for file in files}
    written = {file: file.text().rstrip().count("\n") + 1 for file in files}
    size = written[longest := max(files, key=written.__getitem__)]
    for file in files:
        if len(lines[file]) < size:
            raise InputError(
                f"{file.name} has {len(lines[file]):,} lines, but {longest.name} has {size:,}. With a text "
                "on each line, every file needs a line for every set."
            )
    if size >= FEWEST_SPACED_LINES and not any("".join(own[1::2]).strip() for own in lines.values()):
        raise InputError(
            f"{longest.name}: every second line is empty, and would count as an empty text. Remove those "
            "lines, or give a table."
        )
    if all(own[size:] for own in lines.values()):
        on_note(
            f"The empty lines after line {size:,} of {longest.name} were left out. If they are empty "
            "texts, import the file together with another system's, or give a table."
        )
    return {file: own[:size] for file, own in lines.items()}


def _text(row: Record, language: str) -> tuple[str, list[str]]:
    given = row.value("text")
    if isinstance(given, list) and all(isinstance(each, str) for each in given):
        sentences = [" ".join(storable(each).split()) for each in given if each.strip()]
        text = " ".join(sentences)
    else:
        text = row.text("text")
        limits.check(row.where, len(text), limits.DOCUMENT_CHARACTERS, "characters in a text")
        sentences = split_sentences(text, language) or [text]
    if not text:
        return "", []
    limits.check(row.where, len(sentences), limits.SENTENCES_IN_SUMMARY, "sentences in a text")
    limits.check(row.where, max(map(len, sentences)), limits.SENTENCE_CHARACTERS, "characters in a sentence")
    return text, sentences
