"""Read folders as sets: text files or newswire, with the summaries and topics that belong to them."""

import filecmp
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from posixpath import commonpath

from ordering.corpus import Document, InputError, Sentence, Summary
from ordering.formats.dating.dates import DateReader, readings
from ordering.formats.documents import nist
from ordering.formats.documents.building import Draft, PlacedSet, ReadingOptions, make_set, make_summary
from ordering.formats.documents.bundles import documents_in, without_dates, written_dates
from ordering.formats.documents.newswire import date_in_id, newswire_documents
from ordering.formats.documents.summary_text import summary_sentences
from ordering.formats.documents.web_pages import download_text, page_article, page_documents
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import note_files, reporting
from ordering.formats.inputs.word_files import text_of
from ordering.formats.sets.kinds import PAGE_SUFFIXES, Kind
from ordering.formats.sets.subfolders import DAY, STORY_SUFFIX, USUAL_NAMES, Home, homes
from ordering.formats.tabular.records import checked_id

ARCHIVE_SUFFIX = re.compile(r"\.(?:zip|tar|tgz|tbz2|txz|tar\.\w+)$", re.I)
KINDS = {"summaries": Kind.SUMMARY, "references": Kind.REFERENCE}
LOOSE_FILES = "documents"  # the id of the set of files that were given one by one


@dataclass(slots=True)
class Folder:
    path: str
    files: list[tuple[Kind, File]] = field(default_factory=list)
    inner: dict[File, str] = field(default_factory=dict)  # for a file that lies deeper, the folders between

    def document_id(self, file: File) -> str:
        return f"{self.inner[file]}/{file.short_name}" if self.inner.get(file) else file.short_name

    @property
    def names(self) -> list[str]:
        """Return the ids that the folder's set could take, shortest first."""
        parts = [ARCHIVE_SUFFIX.sub("", part) or LOOSE_FILES for part in self.path.split("/")]
        return ["/".join(parts[start:]) for start in reversed(range(len(parts)))] + [self.path]

    @property
    def key(self) -> str | None:
        return nist.folder_key(self.path)


def read_folders(files: Mapping[Kind, list[File]], options: ReadingOptions) -> Iterator[PlacedSet]:
    folders = _without_copies(_grouped_folders(files, options))
    _attach_nist_summaries(files[Kind.NIST_SUMMARY], folders, options)
    titles: dict[str, str] = {}
    for file in files[Kind.TOPICS]:
        with reporting(options.on_problem):
            titles.update(nist.topic_titles(file))
    for key, folder in zip(_unique_names([folder.names for folder in folders]), folders, strict=True):
        where = folder.path or folder.files[0][1].name
        documents, drafts = _contents(folder, options)
        if documents or drafts:
            with reporting(options.on_problem):
                title = titles.get((folder.key or "").partition("-")[0], "")
                yield where, make_set(where, key, documents, _summaries(where, drafts, documents), title)


def _grouped_folders(files: Mapping[Kind, list[File]], options: ReadingOptions) -> list[Folder]:
    texts = [(kind, file) for kind in (Kind.TEXT, Kind.WEB_PAGE, Kind.SUMMARY) for file in files[kind]]
    found = list(zip(texts, homes([file for _, file in texts], options.account), strict=True))
    with_summaries = {home.folder for _, home in found if home.role in KINDS}
    wired = [
        ((Kind.NEWSWIRE, file), Home(_newswire_folder(file, with_summaries), ""))
        for file in files[Kind.NEWSWIRE]
    ]
    folders: dict[str, Folder] = {}
    for (kind, file), home in sorted(wired + found, key=lambda each: each[1].role in KINDS):
        folder = folders.setdefault(home.folder, Folder(home.folder))
        folder.files.append((KINDS.get(home.role, Kind.TEXT if kind is Kind.SUMMARY else kind), file))
        folder.inner[file] = home.inner
    return list(folders.values())


def _newswire_folder(file: File, with_summaries: set[str]) -> str:
    if nist.SET_NAME.fullmatch(file.stem):
        return f"{file.folder}/{file.stem}".lstrip("/")  # a whole set in one file
    parent, _, name = file.folder.rpartition("/")
    is_inside_its_set = parent and (parent in with_summaries or nist.folder_key(parent))
    return parent if is_inside_its_set and USUAL_NAMES.get(name.lower()) == "documents" else file.folder


def _without_copies(folders: list[Folder]) -> list[Folder]:
    """Drop each folder that has the same name and files as an earlier one.

    NIST ships the same documents once for each task, and people keep an archive beside its contents.
    """
    kept: dict[str, list[Folder]] = defaultdict(list)
    for folder in folders:
        namesakes = kept[folder.names[0]]
        if not any(_same_files(folder, other) for other in namesakes):
            namesakes.append(folder)
    return [folder for namesakes in kept.values() for folder in namesakes]


def _same_files(one: Folder, other: Folder) -> bool:
    return len(one.files) == len(other.files) and all(
        a.base_name == b.base_name and filecmp.cmp(a.location, b.location, shallow=False)
        for (_, a), (_, b) in zip(one.files, other.files, strict=True)
    )


def _attach_nist_summaries(summaries: Sequence[File], folders: list[Folder], options: ReadingOptions) -> None:
    """Give each of NIST's summaries to the nearest folders with its set's name."""
    by_key = defaultdict(list)
    for folder in folders:
        by_key[folder.key].append(folder)
    has_documents = bool(folders)
    strays = []
    for file in summaries:
        key = nist.nearest_set_key(file.name)
        if not has_documents and not by_key[key]:
            folders.append(Folder(key or file.folder))
            by_key[key].append(folders[-1])
        named = (
            by_key[key]
            if key or not has_documents
            else [each for each in folders if each.path == file.folder]
        )
        nearness = [len(commonpath([f"/{folder.path}", f"/{file.name}"])) for folder in named]
        for folder, near in zip(named, nearness, strict=True):
            if near == max(nearness):
                folder.files.append((Kind.NIST_SUMMARY, file))
        if not named:
            strays.append(file)
    note_files(options.on_note, "summary of a set whose documents are not here", strays)


def _unique_names(choices: Sequence[Sequence[str]]) -> list[str]:
    """Pick from each list of names the first that no other list has, or else the list's first name."""
    counts = Counter(name for names in choices for name in set(names))
    return [next((name for name in names if counts[name] == 1), names[0]) for names in choices]


def _written_dates(folder: Folder, language: str) -> Iterator[str]:
    for file in (file for kind, file in folder.files if kind is Kind.TEXT):
        with suppress(InputError):
            yield from written_dates(text_of(file), folder.document_id(file), language)


def _contents(folder: Folder, options: ReadingOptions) -> tuple[list[Document], list[Draft]]:
    dates = options.date_reader(lambda: _written_dates(folder, options.language))
    documents: list[Document] = []
    drafts: list[Draft] = []
    empty = []
    for kind, file in folder.files:
        with reporting(options.on_problem):
            before = len(documents) + len(drafts)
            if kind is Kind.NEWSWIRE:
                documents += newswire_documents(file, dates)
            elif kind is Kind.TEXT:
                text, highlights = _story(file)
                documents += _text_documents(file, text, folder.document_id(file), dates, options)
                if highlights:
                    drafts.append(Draft(("1",), make_summary(file.name, "1", highlights, reference=True)))
            elif kind is Kind.WEB_PAGE:
                documents += _page_documents(file, folder.document_id(file), dates, options)
            elif kind is Kind.NIST_SUMMARY:
                drafts += _nist_summaries(file, options.language)
            else:
                drafts.append(_text_summary(file, options, kind is Kind.REFERENCE))
            if len(documents) + len(drafts) == before:
                empty.append(file)
    note_files(options.on_note, "no usable text", empty)
    return list(dict.fromkeys(documents)), drafts


def _nist_summaries(file: File, language: str) -> list[Draft]:
    """Read a file of NIST's summaries, skipping a system's garbled one rather than refusing the corpus."""
    try:
        return list(nist.nist_summaries(file, language))
    except InputError:
        if nist.is_peer(file):
            return []
        raise


def _story(file: File) -> tuple[str, list[Sentence]]:
    """Return a file's text and, for a CNN/Daily Mail story, the highlights that follow it."""
    text, *highlights = (
        text_of(file).split("\n@highlight\n") if file.suffix == STORY_SUFFIX else [text_of(file)]
    )
    return text, [Sentence(" ".join(each.split())) for each in highlights if each.strip()]


def _text_documents(
    file: File, text: str, key: str, dates: DateReader, options: ReadingOptions
) -> list[Document]:
    documents = documents_in(file.name, key, text, dates, options.on_note)
    is_a_day = DAY.fullmatch(day := file.folder.rpartition("/")[2]) and readings(day, dates.language)
    date = dates.read(day, day).date if is_a_day else None
    return [replace(each, date=each.date or date or date_in_id(each.id)) for each in documents]


def _page_documents(file: File, key: str, dates: DateReader, options: ReadingOptions) -> list[Document]:
    if text := download_text(file):
        return documents_in(file.name, key, text, dates, options.on_note)
    return page_documents(file, key, dates, options.on_note)


def _text_summary(file: File, options: ReadingOptions, is_reference: bool) -> Draft:
    text = page_article(file, options.on_note).text if file.suffix in PAGE_SUFFIXES else text_of(file)
    sentences = summary_sentences(without_dates(text, options.language), options.language)
    summary = make_summary(file.name, file.stem, sentences, reference=is_reference)
    inner_path = "/".join(file.name.split("/")[-2:])
    return Draft((file.stem, file.base_name, inner_path, file.name), summary)


def _summaries(where: str, drafts: list[Draft], documents: Sequence[Document]) -> list[Summary]:
    # NIST ships a summary several times: for ROUGE, for its judges, and among the peers.
    unique: dict[tuple[str, str], Draft] = {}
    for draft in drafts:
        letters = re.sub(r"\W", "", "".join(sentence.text for sentence in draft.summary.sentences))
        unique.setdefault((draft.names[0], letters), draft)
    ids = {document.id.upper(): document.id for document in documents}
    summaries = []
    keys = _unique_names([each.names for each in unique.values()])
    for key, draft in zip(keys, unique.values(), strict=True):
        cited = (
            Sentence(each.text, ids.get((each.document or "").upper())) for each in draft.summary.sentences
        )
        summaries.append(replace(draft.summary, id=checked_id(where, key), sentences=tuple(cited)))
    return summaries
