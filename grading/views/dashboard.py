from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from grading.design import studies
from grading.design.blocks import left_out
from grading.design.counting import count
from grading.models import StudyState
from grading.people.activity import activity_of
from grading.views.access import get_study
from grading.views.studies import plan_of
from grading.work import progress
from ordering.views.paging import page_of

SHOWN = 12


def dashboard(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    context = {"study": study, "next_states": studies.next_states(study)}
    if study.state == StudyState.DRAFT:
        return render(request, "studies/draft.html", context | plan_of(study))
    counted = count(study)
    everyone = activity_of(study, counted)
    # Those who need a look come first, then whoever answered last.
    everyone.sort(
        key=lambda row: (row.needs_a_look, row.last_answer.timestamp() if row.last_answer else 0),
        reverse=True,
    )
    page = page_of(request, progress.ranks(study), SHOWN)
    places = progress.StudyProgress(study, counted)
    context |= {
        "progress": places.of(study.blocks.all()),
        "left_out": 0 if study.imported or study.state == StudyState.OPENING else left_out(study),
        "recent_answers": progress.recent_answers(study),
        "activity": everyone[:SHOWN],
        "participant_count": len(everyone),
        "flagged_count": sum(row.needs_a_look for row in everyone),
        "simulated": any(row.participant.simulated for row in everyone),
        "comments": progress.comments(study)[:5],
        "page": page,
        "summaries": places.by_summary(list(page)),
    }
    return render(request, "studies/dashboard.html", context)


def comments(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    return render(
        request, "studies/comments.html", {"study": study, "page": page_of(request, progress.comments(study))}
    )
