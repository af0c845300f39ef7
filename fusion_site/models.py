from django.contrib.auth.models import AbstractUser
from django.db import models

from ordering.models import Collection


class Researcher(AbstractUser):
    """A `Researcher` has an account, whereas participants have links. A superuser is an administrator."""


class Invitation(models.Model):
    """An `Invitation` is a link that works once, to join a collection or else to make the first account."""

    token_hash = models.CharField(max_length=64, unique=True)
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="invitations")
    sender = models.ForeignKey(Researcher, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=100, blank=True)
    expires = models.DateTimeField()


class Tally(models.Model):
    """A `Tally` counts the recent tries under one rate limit. It is a row, so that all processes share it."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)


class Receipt(models.Model):
    """A `Receipt` records that a form was acted on. `sealed` has the response, once that has been made."""

    key = models.CharField(max_length=64, primary_key=True)
    sealed = models.TextField(blank=True)
    changed = models.DateTimeField(db_index=True)


class ApiToken(models.Model):
    """An `ApiToken` lets a script act as a researcher."""

    token_hash = models.CharField(max_length=64, unique=True)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="tokens")
    note = models.CharField(max_length=100, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True)
