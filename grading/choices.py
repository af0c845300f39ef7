"""These are the values that the models' fields choose among."""

from django.db import models


class StudyState(models.TextChoices):
    DRAFT = "draft"
    # Its work is being prepared. It opens then, unless someone has paused or closed it meanwhile.
    OPENING = "opening"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class PayUnit(models.TextChoices):
    HOUR = "hour", "Active hour"
    ITEM = "item", "Screen answered"


class Entry(models.TextChoices):
    PASSED = "passed"
    FAILED = "failed"


class AssignmentState(models.TextChoices):
    # Kept for a crowd worker, and not yet shown. It has no tasks.
    RESERVED = "reserved"
    OPEN = "open"
    DONE = "done"
    SKIPPED = "skipped"
    ABANDONED = "abandoned"


IN_HAND = (AssignmentState.RESERVED, AssignmentState.OPEN)
