"""This module holds what all previews share: a mapping of columns to roles, which a reader may propose."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from ordering.corpus import InputError, NameTakenError, OfferedChoice, QuestionError
from ordering.formats.tabular.mapping import Field, MappingError, Roles

MOST_PROBLEMS = 100
MOST_PROPOSALS = 4  # an upload may have several files that each need one


@dataclass
class MappedPreview:
    """A `MappedPreview` says how an upload was read, in plain values that a job's result can hold."""

    mapping: dict[str, list[str]] = field(default_factory=dict)
    proposed: list[str] = field(default_factory=list)  # the reason for each proposal that is in `mapping`
    fields: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    question: str = ""
    choices: list[OfferedChoice] = field(default_factory=list)

    @property
    def met(self) -> list[Field]:
        return [Field(**each) for each in self.fields]

    @property
    def needs_a_look(self) -> bool:
        return bool(self.mapping or self.problems or (self.question and not self.choices))

    def add_field(self, met: Field) -> None:
        self.fields.append(asdict(met))

    def add_note(self, note: str) -> None:
        if len(self.notes) < MOST_PROBLEMS:
            self.notes.append(note)

    def add_problem(self, problem: InputError) -> None:
        """Record a problem, or raise an error if it proposes a mapping or there are too many problems."""
        if isinstance(problem, MappingError) and problem.proposal:
            raise problem
        if len(self.problems) == MOST_PROBLEMS:
            raise InputError(f"There are more problems. Reading stopped after the first {MOST_PROBLEMS}.")
        self.record(problem)

    def record(self, problem: InputError) -> None:
        if not isinstance(problem, QuestionError):
            self.problems.append(str(problem))
            if isinstance(problem, NameTakenError):
                self.choices = problem.choices
        elif not self.question:
            self.question, self.choices = problem.question, problem.choices


Kind = TypeVar("Kind", bound=MappedPreview)


def previewed(kind: type[Kind], mapping: Roles, read: Callable[[Kind], None]) -> Kind:
    """Return a preview that `read` has filled, reading again with any mapping that its error proposes."""
    proposed: list[str] = []
    while True:
        preview = kind(mapping={role: list(names) for role, names in mapping.items()}, proposed=proposed)
        try:
            read(preview)
        except InputError as problem:
            if isinstance(problem, MappingError):
                if problem.proposal and len(proposed) < MOST_PROPOSALS:
                    mapping, proposed = problem.proposal, [*proposed, problem.question]
                    continue
                preview.fields = preview.fields or list(map(asdict, problem.fields))
            preview.record(problem)
        return preview
