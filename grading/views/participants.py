"""These are the researcher's pages for participants: links, exclusion and erasure."""

from collections.abc import Sequence
from urllib.parse import quote

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading.design.workload import workload_of
from grading.forms.people import InviteForm
from grading.models import Participant, Study
from grading.people import changes, participants
from grading.people.activity import activity_of
from grading.people.evidence import assignment_rows, check_rows
from grading.terms import ParticipantKind
from grading.views.access import get_participant, get_study
from grading.views.sharing import share_command
from ordering.addresses import public_url
from ordering.corpus import InputError
from ordering.views.paging import page_of


@never_cache
def participant_list(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    form = InviteForm(request.POST or None, study)
    if not study.imported and form.is_valid():
        return _links_page(request, study, form.invite())
    everyone = activity_of(study)
    # How many people are needed matters before the work begins, and takes a large study a while to tell.
    has_begun = study.imported or any(row.last_answer for row in everyone)
    workload = None if has_begun else workload_of(study)
    context = {"study": study, "form": form, "page": page_of(request, everyone), "workload": workload}
    models = study.participants.exclude(asked=None).order_by("id")
    return render(request, "participants/list.html", context | {"models": models})


def detail(request: HttpRequest, participant_id: int) -> HttpResponse:
    participant = get_participant(request, participant_id)
    assignments = participant.assignments.select_related("block__document_set")
    page = page_of(request, assignments.order_by("-id"), 20)
    context = {
        "study": participant.study,
        "participant": participant,
        "activity": [row for row in activity_of(participant.study) if row.participant == participant],
        "page": page,
        "rows": assignment_rows(participant, page),
        "checks": check_rows(participant),
        "consents": participant.consents.order_by("-id"),
    }
    return render(request, "participants/detail.html", context)


@require_POST
@never_cache
def change(request: HttpRequest, participant_id: int) -> HttpResponse:
    participant = get_participant(request, participant_id)
    match request.POST.get("action"):
        case "reissue" if not participant.study.imported and participant.kind != ParticipantKind.MODEL:
            return _links_page(request, participant.study, [(participant, participants.reissue(participant))])
        case "revoke" | "exclude" | "include" | "model" | "person" as action:
            try:
                messages.success(request, changes.change(participant, action))
            except InputError as error:
                messages.error(request, str(error))
        case _:
            raise Http404
    return redirect("participant", participant.id)


def erase(request: HttpRequest, participant_id: int) -> HttpResponse:
    participant = get_participant(request, participant_id)
    if request.method == "POST":
        messages.success(request, changes.change(participant, "erase"))
        return redirect("participants", participant.study_id)
    return render(
        request, "participants/erase.html", {"study": participant.study, "participant": participant}
    )


def _links_page(
    request: HttpRequest, study: Study, invited: Sequence[tuple[Participant, str]]
) -> HttpResponse:
    """Show new links for the only time. Their download is in the page, as they cannot be made again."""
    links = [(participant, public_url(participants.link(token), request)) for participant, token in invited]
    sheet = "data:text/csv;charset=utf-8," + quote("".join(participants.links_sheet(links)))
    context = {
        "study": study,
        "links": links,
        "sheet": sheet,
        "share_command": share_command(request, links[0][1]),
    }
    return render(request, "participants/links.html", context)
