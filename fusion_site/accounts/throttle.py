"""Limit the rate of signing in, of wrong tokens and of joining a study.

A class may share one address, so an address alone has a generous limit. The tight one is on wrong passwords
for one account from one address, which cannot lock out a neighbour, or the same person somewhere else.
"""

import datetime as dt
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from fusion_site.models import Tally
from fusion_site.server import errors

WINDOW_MINUTES = 10


@dataclass(frozen=True)
class Limit:
    name: str
    most: int

    def take(self, *subject: str) -> bool:
        """Count one try, or return False at the limit.

        Call this before the try, or parallel tries slip by.
        """
        now = timezone.now()
        tally = self._tally(subject)
        if tally.filter(count__gte=self.most, expires__gt=now).exists():
            return False
        with transaction.atomic():
            Tally.objects.filter(expires__lte=now).delete()
            fresh = Tally(key=self._key(subject), expires=now + dt.timedelta(minutes=WINDOW_MINUTES))
            Tally.objects.bulk_create([fresh], ignore_conflicts=True)
            return bool(tally.filter(count__lt=self.most).update(count=F("count") + 1))

    def give_back(self, *subject: str) -> None:
        self._tally(subject).filter(count__gt=0).update(count=F("count") - 1)

    def _tally(self, subject: tuple[str, ...]) -> QuerySet[Tally]:
        return Tally.objects.filter(key=self._key(subject))

    def _key(self, subject: tuple[str, ...]) -> str:
        # Hashed with the secret, so that the database holds nobody's address.
        return salted_hmac(self.name, repr(subject), algorithm="sha256").hexdigest()


PASSWORDS_FOR_ACCOUNT = Limit("passwords for one account from one address", 10)
PASSWORDS_FROM_ADDRESS = Limit("passwords from one address", 200)
FORMS_FROM_ADDRESS = Limit("receipts for a stranger's forms from one address", 200)
WRONG_TOKENS_FROM_ADDRESS = Limit("wrong tokens from one address", 20)
JOINS_FROM_ADDRESS = Limit("joins from one address", 600)


class LimitJoining:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        is_joining = request.resolver_match and request.resolver_match.url_name == "join"
        if is_joining and not JOINS_FROM_ADDRESS.take(client_address(request)):
            return too_many_tries(request)
        return None


def too_many_tries(request: HttpRequest) -> HttpResponse:
    advice = f"Wait {WINDOW_MINUTES} minutes, then try again."
    response = errors.explain(request, HTTPStatus.TOO_MANY_REQUESTS, "Too many tries", advice)
    response["Retry-After"] = WINDOW_MINUTES * 60
    return response


def client_address(request: HttpRequest) -> str:
    """Return the address that our outermost proxy saw. Earlier ones in the header may be made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in forwarded if hop.strip()] + [request.META.get("REMOTE_ADDR", "")]
    hop: str = hops[max(0, len(hops) - 1 - settings.PROXIES)]
    try:
        address = ipaddress.ip_address(hop)
    except ValueError:
        return hop
    if isinstance(address, ipaddress.IPv4Address):
        return hop
    # One IPv6 subscriber has a whole /64 to choose from.
    return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
