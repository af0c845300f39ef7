"""Report what is wrong with input, either by raising or to a caller that wants to hear of every problem."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from ordering.corpus import InputError, QuestionError
from ordering.formats.inputs.files import File

MOST_FILES_NAMED = 4

OnProblem = Callable[[InputError], None]
OnNote = Callable[[str], None]


class AmbiguousDateError(QuestionError):
    """A date reads in several ways, and nothing in the input says which is meant. `date_order` settles it."""


class LimitError(InputError):
    """The input as a whole is past a stated limit, so reading ends here."""


def stop(problem: InputError) -> NoReturn:
    raise problem


def ignore(_: object) -> None:
    pass


@contextmanager
def reporting(on_problem: OnProblem) -> Iterator[None]:
    """Hand a problem in the block to `on_problem`. If that returns, reading goes on after the block."""
    try:
        yield
    except InputError as problem:
        # A caller that gives up raises through every enclosing block, and must not be told again.
        if isinstance(problem, LimitError) or getattr(problem, "ends_reading", False):
            raise
        try:
            on_problem(problem)
        except InputError as final:
            vars(final)["ends_reading"] = True
            raise


def quoted(value: object, length: int = 60) -> str:
    """Quote a value from a file, made short and printable enough for a message."""
    text = " ".join(str(value)[: length * 4].split())
    text = "".join(character if character.isprintable() else "?" for character in text)
    return f"“{text[:length]}…”" if len(text) > length else f"“{text}”"


def note_files(on_note: OnNote, reason: str, files: Sequence[File]) -> None:
    """Tell `on_note` that these files are left out, naming a few, from differently named folders first."""
    if files:
        by_folder = {file.folder.rpartition("/")[2]: file.name for file in reversed(files)}
        names = list(
            dict.fromkeys([*sorted(by_folder.values()), *(each.name for each in files[:MOST_FILES_NAMED])])
        )
        more = f" and {len(files) - MOST_FILES_NAMED:,} more" if len(files) > MOST_FILES_NAMED else ""
        on_note(f"Left out ({reason}): {', '.join(names[:MOST_FILES_NAMED])}{more}.")
