import secrets

from django.contrib.auth.decorators import login_not_required
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from ordering.jobs import worker

# More than any answer needs, or it could fit into the room that a refused answer left.
TRIAL_BYTES = 64 * 1024
SECONDS_BETWEEN_TRIALS = 1


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Reply with 200 while answers can be stored, and otherwise with the error that an answer would get."""
    cache.get_or_set("has_written", _try_a_write, SECONDS_BETWEEN_TRIALS)
    return JsonResponse({"database": "ok", "jobs": "stalled" if worker.is_stalled() else "ok"})


def _try_a_write() -> bool:
    """Write a trial row. It is an expired session, which opens nothing and which backups leave out."""
    trial = {"session_data": secrets.token_hex(TRIAL_BYTES // 2), "expire_date": timezone.now()}
    Session.objects.update_or_create(session_key="health", defaults=trial)
    return True
