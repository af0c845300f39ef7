"""Make a draft study from a study file and the researcher's other settings."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from grading.design import rules, studies
from grading.design.study_file import StudyFile, names_of
from grading.models import Study
from ordering.corpus import InputError
from ordering.models import Collection, System
from ordering.output.phrases import listed


@transaction.atomic
def create(
    collection: Collection,
    file: StudyFile,
    changes: dict[str, Any],
    systems: Iterable[System] | None = None,
    summaries: int | None = None,
) -> Study:
    """Create a draft from a study file. `changes`, `systems` and `summaries` override the file."""
    if systems is None:
        systems = _systems(collection, file.systems)
    settings = file.changes(changes.get("task")) | changes
    study = rules.save(Study(collection=collection), settings, systems)
    wanted = file.summaries if summaries is None else summaries
    if isinstance(wanted, list):
        nameable = names_of(collection.summaries, studies.sets_with_texts(collection))
        subjects = {name: subject for subject, name in nameable.items()}
        _check_known("summary", wanted, subjects)
        studies.choose(study, [subjects[name] for name in wanted])
    else:
        studies.add_summaries(study, wanted)
    return study


def _systems(collection: Collection, names: list[str] | None) -> Iterable[System]:
    systems = studies.systems_with_output(collection)
    if names is None:
        return systems
    _check_known("system with orderings or texts", names, systems.values_list("name", flat=True))
    return systems.filter(name__in=names)


def _check_known(noun: str, names: list[str], known: Iterable[str]) -> None:
    if unknown := sorted(set(names).difference(known)):
        raise InputError(
            f"The study file names {listed(unknown[:5])}, but this collection has no such {noun}. "
            "Take that setting out of the file to use all that it has."
        )
