"""Files to document sets. docs/formats.md describes what is read."""

from collections.abc import Iterable, Iterator

from ordering.corpus import DocumentSet
from ordering.formats.building import Options
from ordering.formats.files import AnyPath, File
from ordering.formats.jsonl import read_json_sets
from ordering.formats.problems import OnProblem, reporting, stop


def read_sets(
    paths: Iterable[AnyPath],
    *,
    language: str = "en",
    date_order: str | None = None,
    on_problem: OnProblem = stop,
) -> Iterator[DocumentSet]:
    """The sets in these files, folders and archives, one at a time.

    The first problem is raised, unless `on_problem` takes it and returns: then reading goes on with the
    next line or file, and the sets that come out may be incomplete. A `LimitError` is always raised.
    """
    options = Options(language, date_order, on_problem)
    for path in paths:
        with reporting(on_problem):
            for _, document_set in read_json_sets(File.at(path), options):
                yield document_set
