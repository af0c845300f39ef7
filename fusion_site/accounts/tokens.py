"""Issue and check the tokens that scripts use. Each is shown once, and only its hash is stored."""

from django.utils import timezone

from fusion_site.models import ApiToken, Researcher
from fusion_site.server.logs import TOKEN_PREFIX
from grading.people.tokens import new_token, token_hash
from ordering.corpus import InputError

MOST_TOKENS = 100
LONGEST_NOTE = 100


def issue(researcher: Researcher, note: str = "") -> str:
    if len(note) > LONGEST_NOTE:
        raise InputError(f"A token's note has at most {LONGEST_NOTE} characters.")
    if researcher.tokens.count() >= MOST_TOKENS:
        raise InputError(f"An account has at most {MOST_TOKENS} tokens. Revoke one on the account page.")
    token = TOKEN_PREFIX + new_token()
    researcher.tokens.create(token_hash=token_hash(token), note=note)
    return token


def holder_of(token: str) -> Researcher | None:
    """Return the researcher for whom a token stands, and note the day of its use."""
    rows = ApiToken.objects.filter(token_hash=token_hash(token), researcher__is_active=True)
    if (found := rows.select_related("researcher").first()) is None:
        return None
    if found.last_used != (today := timezone.now().date()):
        rows.update(last_used=today)
    return found.researcher
