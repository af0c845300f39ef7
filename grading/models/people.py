"""These rows hold a study's participants, with their consents and their codes."""

import secrets

from django.db import models
from django.db.models import Q

from grading.choices import Entry
from grading.kinds import ORDER
from grading.models.studies import Study
from grading.terms import ParticipantKind
from ordering.models import (
    KEY_LENGTH,
)


def opaque_key() -> str:
    """Make a random id, which tells a participant nothing."""
    return secrets.token_hex(12)


class Participant(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    key = models.CharField(max_length=24, unique=True, default=opaque_key)
    pseudonym = models.CharField(max_length=KEY_LENGTH)
    kind = models.CharField(max_length=10, default=ParticipantKind.PERSON.value)
    # Who this is: the researcher's own note, and the crowd platform's id. Exports leave both out by default.
    label = models.CharField(max_length=KEY_LENGTH, blank=True)
    worker_id = models.CharField(max_length=KEY_LENGTH, blank=True)
    annotates = models.BooleanField(default=False)
    judges = models.BooleanField(default=False)
    # Blank while the link is revoked.
    token_hash = models.CharField(max_length=64, blank=True, db_index=True)
    # This opens nothing, but lets a link that has stopped say so in the study's language.
    former_token_hash = models.CharField(max_length=64, blank=True)
    excluded = models.BooleanField(default=False)
    # Whoever has withdrawn is also excluded, for good.
    withdrawn = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    # The version of the consent text that they last agreed to, and whether they have refused one since.
    agreed_to = models.CharField(max_length=16, blank=True)
    declined = models.BooleanField(default=False)
    # Their answers to the questionnaire, by prompt.
    background = models.JSONField(default=dict)
    practised = models.BooleanField(default=False)
    # Blank until they have answered the study's practice checks and its entry test.
    entry = models.CharField(max_length=10, choices=Entry, blank=True)
    # When they went past the consent text and the practice round.
    started = models.DateTimeField(null=True)
    # Under a quota: the rank of the block at which their share of the work begins.
    first_rank = models.PositiveIntegerField(null=True)

    # Their page's last sign of life, or else when the study last opened.
    seen = models.DateTimeField(null=True)

    # Where they are in the table of `grading.work.stay`, and the event that took them there.
    stage = models.CharField(max_length=20, blank=True)
    reason = models.CharField(max_length=20, blank=True)

    # This is the weight of the work that was reserved for a crowd worker when they joined.
    hired_for = models.FloatField(null=True)
    # Crowd workers are asked to work in one sitting, but those who joined before release 0.3.0 were not.
    has_one_sitting = models.BooleanField(default=False)
    # Their id and status in the platform's list, and that status again if it is why they are excluded.
    listed_id = models.CharField(max_length=KEY_LENGTH, blank=True)
    listed_status = models.CharField(max_length=20, blank=True)
    platform_status = models.CharField(max_length=20, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "pseudonym"], name="one_participant_per_pseudonym"),
            models.UniqueConstraint(
                fields=["study", "worker_id"], condition=~Q(worker_id=""), name="one_participant_per_worker"
            ),
        ]

    @property
    def roles(self) -> list[str]:
        """List the kinds of block that the participant takes."""
        return [ORDER] * self.annotates + [self.study.task] * self.judges

    @property
    def quota(self) -> float | None:
        return self.hired_for or self.study.quota

    def meets_quota(self, done: float) -> bool:
        return self.quota is not None and round(done - self.quota, 6) >= 0

    @property
    def is_rejected(self) -> bool:
        return "rejected" in (self.listed_status, self.platform_status)

    @property
    def role_names(self) -> str:
        return " and ".join(["annotator"] * self.annotates + ["judge"] * self.judges)

    @property
    def simulated(self) -> bool:
        return self.kind == ParticipantKind.SIMULATED

    @property
    def name(self) -> str:
        return self.pseudonym if self.kind == ParticipantKind.PERSON else f"{self.pseudonym} ({self.kind})"


class Consent(models.Model):
    """A `Consent` is appended each time that someone agrees to a consent text, or refuses it."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="consents")
    text = models.TextField()
    agreed = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)


class IssuedCode(models.Model):
    """An `IssuedCode` is appended before a crowd worker sees a code. They see the latest from then on."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="codes")
    text = models.CharField(max_length=100, blank=True)
    url = models.TextField(blank=True)
    reason = models.CharField(max_length=20, blank=True)
    # Null where the version that showed it kept no time.
    created = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
