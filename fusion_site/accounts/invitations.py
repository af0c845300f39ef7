"""Make and accept the links that let researchers in: invitations, and one-time links to an account."""

import datetime as dt
import secrets

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from fusion_site.models import Invitation, Researcher
from grading.people.tokens import token_hash
from ordering.models import Collection

LINK_LIFETIME = dt.timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)


class SignInTokens(PasswordResetTokenGenerator):
    """These tokens stop working at the researcher's next sign-in, however soon that is."""

    key_salt = "seriatim.sign-in"

    def _make_hash_value(self, user: Researcher, timestamp: int) -> str:
        return f"{user.pk} {user.password} {user.last_login and user.last_login.timestamp()} {timestamp}"


def sign_in_link(researcher: Researcher) -> str:
    """Return the path of a link that signs this researcher in, once."""
    return reverse("sign_in_once", args=[researcher.id, SignInTokens().make_token(researcher)])


def reset_link(researcher: Researcher) -> str:
    """Return the path of a link at which this researcher chooses a new password, once."""
    number = urlsafe_base64_encode(str(researcher.id).encode())
    return reverse("reset_password", args=[number, default_token_generator.make_token(researcher)])


def first_account_link() -> str | None:
    return None if Researcher.objects.exists() else invite(None, None)


def invite(collection: Collection | None, sender: Researcher | None, note: str = "") -> str:
    """Make an invitation and return its path. Only its hash is kept, so it can be shown only now."""
    token = secrets.token_urlsafe(24)
    expires = timezone.now() + LINK_LIFETIME
    Invitation.objects.create(
        token_hash=token_hash(token), collection=collection, sender=sender, note=note, expires=expires
    )
    return reverse("invitation", args=[token])


def open_invitations() -> QuerySet[Invitation]:
    invitations = Invitation.objects.filter(expires__gt=timezone.now())
    return invitations.exclude(collection=None) if Researcher.objects.exists() else invitations


def find_invitation(token: str) -> Invitation | None:
    return (
        open_invitations().select_related("collection", "sender").filter(token_hash=token_hash(token)).first()
    )


@transaction.atomic
def accept(invitation: Invitation, researcher: Researcher) -> bool:
    """Use the invitation up and save the researcher. Return False if someone else has used it first."""
    used, _ = Invitation.objects.filter(id=invitation.id).delete()
    if not used:
        return False
    if invitation.collection:
        researcher.save()
        researcher.collections.add(invitation.collection)
    else:
        researcher.is_superuser = True
        researcher.save()
        adopt_collections(researcher)
    return True


def adopt_collections(first: Researcher) -> None:
    """Give the first account the collections that commands made before there was anyone to own them."""
    first.collections.add(*Collection.objects.filter(members=None))


@transaction.atomic
def remove_member(collection: Collection, researcher: Researcher) -> bool:
    """Remove a member, or return False for the last one, without whom nobody could reach the collection."""
    Collection.objects.select_for_update(no_key=True).get(id=collection.id)
    if not collection.members.exclude(id=researcher.id).exists():
        return False
    collection.members.remove(researcher)
    # Otherwise they could let themselves back in.
    collection.invitations.filter(sender=researcher).delete()
    return True
