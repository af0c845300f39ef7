from django.contrib.auth.models import AbstractUser
from django.db import models

from ordering.models import Collection


class Researcher(AbstractUser):
    """Someone who signs in. Participants have links instead. A superuser is an administrator."""


class Invitation(models.Model):
    """A link that works once: into a collection or, where that is null, to the first account."""

    token_hash = models.CharField(max_length=64, unique=True)
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="invitations")
    sender = models.ForeignKey(Researcher, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=100, blank=True)
    expires = models.DateTimeField()


class Tally(models.Model):
    """How often something rate-limited was tried lately. A row, so that all web processes count together."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)


class Receipt(models.Model):
    """A form that was acted on. `sealed` is its response, and is empty while that is being made."""

    key = models.CharField(max_length=64, primary_key=True)
    sealed = models.TextField(blank=True)
    changed = models.DateTimeField(db_index=True)


class ApiToken(models.Model):
    """What a script shows in order to act as a researcher."""

    token_hash = models.CharField(max_length=64, unique=True)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="tokens")
    note = models.CharField(max_length=100, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True)
