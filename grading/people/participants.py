"""Manage participants and links. Only a link's hash is kept, so a copied database opens nobody's work."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.urls import reverse

from grading.design import counting
from grading.models import Participant, Study
from grading.people.tokens import new_token, token_hash
from grading.terms import ParticipantKind
from grading.work import places
from ordering.corpus import InputError
from ordering.output.spreadsheet import csv_chunks

ROLES: dict[str, dict[str, Any]] = {
    "judge": {"judges": True},
    "annotator": {"annotates": True},
    "both": {"annotates": True, "judges": True},
}


def pseudonym(number: int) -> str:
    return f"P{number:03}"


def link(token: str) -> str:
    return reverse("enter", args=[token])


def links_sheet(links: Iterable[tuple[Participant, str]]) -> Iterator[str]:
    rows = (
        [participant.pseudonym, participant.label, participant.role_names, url] for participant, url in links
    )
    return csv_chunks(["participant", "note", "role", "link"], rows)


def why_idle(study: Study, *, annotates: bool = False, judges: bool = False) -> str:
    """Say why the study would have no work for people in these roles, or return an empty string."""
    if annotates and not study.summaries.exists():
        return "This study has no summaries, so annotators would have nothing to order."
    for is_wanted, places_each, role in (
        (annotates, study.annotators_per_summary, "annotators"),
        (judges, study.judges_per_summary, "judges"),
    ):
        if is_wanted and not places_each:
            return f"This study has no places for {role}. Give it some on its Design page first."
    return ""


@transaction.atomic
def invite(
    study: Study,
    count: int,
    *,
    annotates: bool = False,
    judges: bool = False,
    labels: Sequence[str] = (),
    simulated: bool = False,
) -> list[tuple[Participant, str]]:
    """Create participants, and return each with the token of their link."""
    issued = study.locked().pseudonyms_issued
    study.pseudonyms_issued = issued + count
    study.save(update_fields=["pseudonyms_issued"])
    tokens = [new_token() for _ in range(count)]
    participants = Participant.objects.bulk_create(
        Participant(
            study=study,
            pseudonym=pseudonym(issued + number + 1),
            kind=ParticipantKind.SIMULATED if simulated else ParticipantKind.PERSON,
            label=labels[number] if number < len(labels) else "",
            annotates=annotates,
            judges=judges,
            token_hash=token_hash(token),
        )
        for number, token in enumerate(tokens)
    )
    return list(zip(participants, tokens, strict=True))


def reissue(participant: Participant) -> str:
    """Return a new token that opens the same work, and stop the old link."""
    if participant.kind == ParticipantKind.MODEL:
        raise InputError(f"{participant.pseudonym} is a model, and has no link.")
    token = new_token()
    _replace_link(participant, token_hash(token))
    return token


@transaction.atomic
def revoke(participant: Participant) -> None:
    """Stop the participant's link, and open the work that they had in hand to others."""
    _replace_link(participant, "")
    places.release(participant)


def _replace_link(participant: Participant, new_hash: str) -> None:
    participant.former_token_hash = participant.token_hash or participant.former_token_hash
    participant.token_hash = new_hash
    participant.save(update_fields=["token_hash", "former_token_hash"])


@transaction.atomic
def set_excluded(participant: Participant, excluded: bool) -> None:
    """Exclude or include a participant, and recount: surplus work takes their place, or gives it back."""
    places.lock(participant)
    participant.refresh_from_db(fields=["withdrawn"])
    if participant.withdrawn and not excluded:
        raise InputError(f"{participant.pseudonym} has withdrawn, so their answers cannot be used.")
    participant.excluded = excluded
    participant.save(update_fields=["excluded"])
    block_ids = list(participant.assignments.values_list("block", flat=True))
    counting.lock_blocks(participant.study, block_ids)
    if excluded:
        places.release(participant)
    counting.recount(participant.study, block_ids)


def set_kind(participant: Participant, kind: ParticipantKind) -> None:
    """Mark a judge whose answers were imported as a person or as a model."""
    if not participant.study.imported:
        raise InputError("Only a judge whose answers were imported can be marked as a model or a person.")
    participant.kind = kind
    participant.save(update_fields=["kind"])
