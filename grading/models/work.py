"""These rows hold what a study shows, who was handed it, and what they answered."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from grading.choices import AssignmentState
from grading.kinds.base import Screen
from grading.models.people import Participant, opaque_key
from grading.models.studies import KIND_LENGTH, Study
from grading.terms import ParticipantKind
from ordering.models import (
    KEY_LENGTH,
    DocumentSet,
    Ordering,
    SearchableJSON,
    Summary,
    System,
    SystemText,
)


class Block(models.Model):
    """A `Block` is the work of ordering or judging one summary, or of judging a set's own texts."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="blocks")
    document_set = models.ForeignKey(DocumentSet, models.RESTRICT, related_name="+")
    # The name of its summary, or of a group of texts. It is empty for a set's texts that name none.
    summary_key = models.CharField(max_length=KEY_LENGTH, blank=True, default="")
    # Null for imported answers, which find their summary by its name.
    summary = models.ForeignKey(Summary, models.RESTRICT, null=True, related_name="blocks")
    # The kind of the tasks that fill its places.
    kind = models.CharField(max_length=KIND_LENGTH)
    rank = models.PositiveIntegerField()
    # Made for systems that joined after the summary's first block had been handed out.
    late = models.BooleanField(default=False)
    one_judge = models.BooleanField(default=False)
    # This only stops too many people from starting. `design.counting` derives it, and says what counts.
    places_left = models.PositiveIntegerField()
    # The length of its shortest text that is not empty, by which a rushed answer is known.
    words = models.PositiveIntegerField(default=0)
    # Whether its set had documents when the study first took it in.
    has_sources = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["study", "kind", "rank"], condition=Q(places_left__gt=0), name="free_blocks")
        ]


class SourceCopy(models.Model):
    """A `SourceCopy` keeps a document as participants read it, whatever the collection does with it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="sources", db_index=False)
    document_set = models.ForeignKey(DocumentSet, models.RESTRICT, related_name="+")
    # Its place in the list that participants see.
    number = models.PositiveIntegerField()
    title = models.TextField(blank=True)
    date = models.DateField(null=True)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "document_set", "number"], name="one_source_per_place")
        ]


class Item(models.Model):
    """An `Item` is one distinct text of a block, as participants read it.

    It is under test if it has credits, and it may also be a control. A block to be ordered has one item,
    which is its summary in the stored order.
    """

    block = models.ForeignKey(Block, models.CASCADE, related_name="items")
    # A sentence before a paragraph break ends in an empty line. For imported items, see `design.joining`.
    sentences = models.JSONField(default=list, encoder=SearchableJSON)
    # A system's text as it was written and laid out, where its sentences do not give that.
    formatted = models.JSONField(null=True)
    # Indices into the block's summary, if the text is an ordering of it.
    order = models.JSONField(null=True)
    random_control = models.BooleanField(default=False)
    human_control = models.BooleanField(default=False)
    # It was the order of someone who has since withdrawn or been erased. That order is gone from it.
    retracted = models.BooleanField(default=False)


class Credit(models.Model):
    """A `Credit` says that a system made an item, and so earns the item's answers."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="credits")
    system = models.ForeignKey(System, models.RESTRICT, related_name="credits")
    own_text = models.ForeignKey(SystemText, models.RESTRICT, null=True, related_name="+")


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def without_models(self) -> Self:
        return self.exclude(participant__kind=ParticipantKind.MODEL)


class Assignment(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="assignments")
    block = models.ForeignKey(Block, models.CASCADE, related_name="assignments")
    state = models.CharField(max_length=10, choices=AssignmentState, default=AssignmentState.OPEN)
    # The id of the answer that finished it, which gives the order of finishing. A repair may still be open.
    finished_by = models.BigIntegerField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)
    # How much of a crowd worker's share it is: see `grading.work.shares`.
    weight = models.FloatField(default=1)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "block"], name="one_assignment_per_block")
        ]
        indexes = [models.Index(fields=["expires"], condition=Q(expires__isnull=False), name="expiring")]


class Task(models.Model):
    """A `Task` is one screen of an assignment. It shows one `item`, or several that are `compared`."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="tasks")
    key = models.CharField(max_length=24, unique=True, default=opaque_key)
    kind = models.CharField(max_length=KIND_LENGTH)
    position = models.PositiveSmallIntegerField()
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="tasks")
    # Item ids, as first displayed.
    compared = models.JSONField(default=list)
    # A question's key, where the screen asks only that one.
    question = models.CharField(max_length=KEY_LENGTH, blank=True)
    # A hidden second showing of an item from one of the judge's earlier blocks.
    repeat = models.BooleanField(default=False)
    # For sentences to be sorted: indices into the summary, as first displayed.
    shown = models.JSONField(default=list)

    @property
    def item_ids(self) -> list[int]:
        return [self.item_id] if self.item_id else self.compared

    @property
    def screen(self) -> Screen:
        return Screen(self.kind, self.item_id, self.compared, self.question, self.shown, self.repeat)

    @classmethod
    def showing(cls, screen: Screen) -> Self:
        return cls(**screen._asdict() | {"compared": list(screen.compared), "shown": list(screen.shown)})


class AnswerQuerySet(models.QuerySet["Answer"]):
    def current(self) -> Self:
        """Keep only the latest revision of each task's answer."""
        later = Answer.objects.filter(task=OuterRef("task"), revision__gt=OuterRef("revision"))
        return self.filter(~Exists(later))

    def of_study(self, study: Study) -> Self:
        return self.filter(task__assignment__participant__study=study)

    def without_models(self) -> Self:
        return self.exclude(task__assignment__participant__kind=ParticipantKind.MODEL)


class Answer(models.Model):
    """An `Answer` is appended and never overwritten, so a change is a new row with the next revision."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="answers", db_index=False)
    revision = models.PositiveIntegerField(default=0)
    # By question key. The task's kind says what a value is.
    values = models.JSONField(default=dict)
    # An annotator's order or a judge's repair, as indices into the summary's sentences.
    order = models.JSONField(null=True)
    reference = models.ForeignKey(Ordering, models.RESTRICT, null=True, related_name="+")
    # The reason for a skip or a flag is the comment.
    skipped = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    # Active time spent on this revision. Null where it was not measured.
    ms = models.PositiveIntegerField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = AnswerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "revision"], name="one_answer_per_revision")]


class CheckAnswer(models.Model):
    """A `CheckAnswer` records that a judge was given a check, and holds their latest answer, if any."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="check_answers", db_index=False)
    # Its place in the study's `checks`, which no longer change.
    number = models.PositiveSmallIntegerField()
    key = models.CharField(max_length=24)
    # A hidden check stands before the task at this position.
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="+")
    position = models.PositiveSmallIntegerField(default=0)
    revisions = models.PositiveIntegerField(default=0)
    values = models.JSONField(default=dict)
    # Null until it is answered, and for a skip.
    passed = models.BooleanField(null=True)
    skipped = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    ms = models.PositiveBigIntegerField(default=0)
    answered = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "number"], name="one_answer_per_check")]
