"""Record that a form was acted on, with the response that it got.

A response may hold secret links and cookies, so it is sealed with a key that is made from the form itself.
Only the browser that sent the form can have it opened again: the database and its backups cannot.
"""

import base64
import datetime as dt
import hashlib
import json
import zlib
from dataclasses import asdict, dataclass
from typing import Self

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from fusion_site.models import Receipt


@dataclass(frozen=True)
class Outcome:
    """An `Outcome` is a response in a form that can be stored and sent again.

    `sessions` holds the sender's session cookie before and after, since signing in changes it.
    """

    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: str
    sessions: list[str]

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> Self:
        before, after = session_of(request), response.cookies.get(settings.SESSION_COOKIE_NAME)
        return cls(
            response.status_code,
            {name: value for name, value in response.items() if name != "Content-Length"},
            [cookie.OutputString() for cookie in response.cookies.values()],
            response.content.decode("latin-1"),
            [before, before if after is None else after.value],
        )


def session_of(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


class SentForm:
    """A `SentForm` identifies one form, sent from one view of its page, with one content.

    Django masks the CSRF token afresh for each page, which makes it the page's own secret number.
    A script's request has no page, so its `secrets` are given.
    """

    def __init__(self, request: HttpRequest, *secrets: str) -> None:
        self.is_claimed = False
        content = hashlib.sha256(
            json.dumps([request.get_full_path(), *request.POST.lists(), *secrets]).encode()
        )
        for field, files in request.FILES.lists():
            for file in files:
                content.update(json.dumps([field, file.name, file.size]).encode())
                for chunk in file.chunks():
                    content.update(chunk)
                file.seek(0)
        self._id = salted_hmac("receipt's id", content.digest(), algorithm="sha256").hexdigest()
        key = salted_hmac("receipt's Fernet key", content.digest(), algorithm="sha256").digest()
        self._key = base64.urlsafe_b64encode(key)

    def receipt(self) -> Receipt | None:
        return self._rows().first()

    def claim(self) -> bool:
        """Claim the right to act on this form.

        Just one request gets True, whichever servers the others reach.
        """
        now = timezone.now()
        try:
            with transaction.atomic():
                Receipt.objects.create(key=self._id, changed=now)
                Receipt.objects.filter(
                    changed__lt=now - dt.timedelta(seconds=settings.SESSION_COOKIE_AGE)
                ).delete()
        except IntegrityError:
            return False
        self.is_claimed = True
        return True

    def release(self) -> None:
        self._rows().delete()

    def record(self, outcome: Outcome) -> None:
        from cryptography.fernet import Fernet  # A process that serves only participants never needs it.

        sealed = Fernet(self._key).encrypt(zlib.compress(json.dumps(asdict(outcome)).encode()))
        self._rows().update(sealed=sealed.decode(), changed=timezone.now())

    def open(self, receipt: Receipt) -> Outcome | None:
        """Return the stored response, or None if it is damaged or an earlier version sealed it."""
        from cryptography.fernet import Fernet, InvalidToken

        try:
            packed = Fernet(self._key).decrypt(receipt.sealed.encode())
        except InvalidToken:
            return None
        return Outcome(**json.loads(zlib.decompress(packed)))

    def _rows(self) -> QuerySet[Receipt]:
        return Receipt.objects.filter(key=self._id)
