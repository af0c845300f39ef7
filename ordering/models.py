import datetime as dt
import json
from operator import attrgetter
from typing import Any, ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import ExpressionWrapper, F, Min, Q, Value, Window
from django.db.models.functions import Cast, Coalesce, ExtractHour, ExtractMinute, ExtractSecond

from ordering import corpus

KEY_LENGTH = 200
# A document's instant in UTC is its date's midnight, plus its time, less its offset.
# With no time, it is the latest midnight among its set's writers, which follows everyone's evening before.
_LATEST_MIDNIGHT = -Window(Min("offset"), partition_by="document_set")
_MINUTES = Coalesce(ExtractHour("time") * 60 + ExtractMinute("time") - F("offset"), _LATEST_MIDNIGHT)
_SINCE_MIDNIGHT = ExpressionWrapper(_MINUTES * Value(dt.timedelta(minutes=1)), models.DurationField())
_INSTANT = Cast("date", models.DateTimeField()) + _SINCE_MIDNIGHT
# The undated come last.
EARLIEST_FIRST = (_INSTANT.asc(nulls_last=True), ExtractSecond("time").asc(nulls_first=True), "id")


class Collection(models.Model):
    name = models.CharField(max_length=KEY_LENGTH)
    language = models.CharField(max_length=12, default="en")
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="collections")
    created = models.DateTimeField(auto_now_add=True)
    # A provisional collection was made for an upload, and is not listed until that is imported.
    provisional = models.BooleanField(default=False)

    @property
    def summaries(self) -> models.QuerySet["Summary"]:
        return Summary.objects.filter(document_set__collection=self)


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting", "Waits for you"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    UNDONE = "undone"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Job(models.Model):
    """A `Job` is work for the workers. Its row is the truth, and the broker only wakes them."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20)
    title = models.CharField(max_length=300)
    args = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    result_url = models.CharField(max_length=300, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED


class JobPart(models.Model):
    """A `JobPart` is the share of a job that one worker claims."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    number = models.PositiveIntegerField()
    args = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    # Rises whenever a worker takes the part, so one that was presumed dead finds that its claim is gone.
    claim = models.PositiveIntegerField(default=0)
    # Attempts are counted since the user last started the job.
    attempts = models.PositiveIntegerField(default=0)
    # Whether this running part is the one that may change its collection's imports.
    has_turn = models.BooleanField(default=False)
    heartbeat = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["state", "number", "job"])]


class Attachment(models.Model):
    """An `Attachment` is a piece of a job's upload or output, stored so that workers need no shared disk."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=1000)
    number = models.PositiveIntegerField()
    content = models.BinaryField()


Row = TypeVar("Row", bound="Imported")


class VisibleManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(Q(import_job=None) | Q(import_job__state=JobState.DONE))


class Imported(models.Model):
    """An import may write these rows. `objects` hides them until its job is done, so all show or none."""

    import_job = models.ForeignKey(Job, models.RESTRICT, null=True, related_name="+")

    objects: ClassVar[VisibleManager[Self]] = VisibleManager()
    including_hidden: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True


class Holding(Imported):
    """A `Holding` records that an import's files had a row that was there already, or a set's title.

    What an import holds stays when another is undone. A title that was typed is held by no import, for good.
    """

    TITLE = "title"

    # The name of the row's model, or `TITLE` for the title of the set with that id.
    kind = models.CharField(max_length=20)
    row_id = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["kind", "row_id"], name="holders")]


class DocumentSet(Imported):
    """A `DocumentSet` is all that a collection has under one key.

    It may have systems' texts, scores or grades before it has any documents.
    """

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="sets")
    key = models.CharField(max_length=KEY_LENGTH)
    title = models.TextField(blank=True)
    # Rises whenever its documents change.
    revision = models.PositiveIntegerField(default=0)
    # The key that it came with, once it has been renamed.
    first_key = models.CharField(max_length=KEY_LENGTH, blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "key"], name="one_set_per_key")]

    @property
    def lasting_key(self) -> str:
        """Return the set's first key, which methods get as its id even after a renaming.

        Weights from before release 0.3.0 know a set only by that id.
        """
        return self.first_key or self.key

    def to_corpus(self) -> corpus.DocumentSet:
        # Sorted here and not by the database, so that prefetched rows are used.
        by_id = attrgetter("id")
        return corpus.DocumentSet(
            id=self.key,
            title=self.title,
            documents=tuple(document.to_corpus() for document in sorted(self.documents.all(), key=by_id)),
            summaries=tuple(summary.to_corpus() for summary in sorted(self.summaries.all(), key=by_id)),
        )


class Document(Imported):
    document_set = models.ForeignKey(DocumentSet, models.CASCADE, related_name="documents", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    title = models.TextField(blank=True)
    date = models.DateField(null=True, blank=True)
    time = models.TimeField(null=True, blank=True)
    offset = models.SmallIntegerField(default=0)  # the minutes by which the writer's clock is ahead of UTC
    url = models.TextField(blank=True, default="")
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document_set", "key"], name="one_document_per_key")]
        # With this index, counting documents and their dates does not read past their texts.
        indexes = [models.Index(fields=["document_set", "date", "import_job"], name="document_dates")]

    def to_corpus(self) -> corpus.Document:
        return corpus.Document(self.key, self.text, self.title, self.date, self.time, self.offset, self.url)


class SearchableJSON(json.JSONEncoder):
    """This encoder writes every script as it is, where the default writes escapes that no search finds."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{**options, "ensure_ascii": False})


class Summary(Imported):
    """A `Summary` is a list of sentences to be ordered.

    `sentences` holds `{"text", "document"}` objects, and is frozen once an ordering or a study uses it.
    """

    document_set = models.ForeignKey(DocumentSet, models.CASCADE, related_name="summaries")
    key = models.CharField(max_length=KEY_LENGTH)
    sentences = models.JSONField(encoder=SearchableJSON)
    # If true, the summary also has an ordering whose source is its author.
    reference = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document_set", "key"], name="one_summary_per_key")]

    @property
    def texts(self) -> list[str]:
        return [sentence["text"] for sentence in self.sentences]

    def to_corpus(self) -> corpus.Summary:
        sentences = tuple(corpus.Sentence(**sentence) for sentence in self.sentences)
        return corpus.Summary(id=self.key, sentences=sentences, reference=self.reference)


class System(Imported):
    """A `System` is a method with its parameters or, where `method` is blank, an outside system."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="systems")
    name = models.CharField(max_length=KEY_LENGTH)
    method = models.CharField(max_length=40, blank=True)
    parameters = models.JSONField(default=dict)
    seed = models.BigIntegerField(default=0)
    version = models.CharField(max_length=40, blank=True)
    weights = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "name"], name="one_system_per_name")]


class Source(models.TextChoices):
    SYSTEM = "system"
    AUTHOR = "author"
    ANNOTATOR = "annotator"


class Ordering(Imported):
    """An `Ordering` is one permutation of a summary, and never changes. A null `order` records a failure."""

    summary = models.ForeignKey(Summary, models.CASCADE, related_name="orderings")
    source = models.CharField(max_length=10, choices=Source)
    system = models.ForeignKey(System, models.CASCADE, null=True, related_name="orderings")
    annotator = models.CharField(max_length=KEY_LENGTH, blank=True)
    order = models.JSONField(null=True)
    details = models.JSONField(default=dict)
    # The revision of the set whose documents a method read. Null if none were read.
    set_revision = models.PositiveIntegerField(null=True)
    # False for a reference that was revised, came as surplus, or whose annotator is excluded.
    counts = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["summary", "system"], name="one_ordering_per_system")]


class SystemText(Imported):
    """A `SystemText` is a text that a system wrote itself. `ordering.naming` says how it is identified."""

    system = models.ForeignKey(System, models.CASCADE, related_name="texts")
    document_set = models.ForeignKey(DocumentSet, models.CASCADE, related_name="system_texts")
    # It groups the texts that are judged together, whether or not the set has a summary of that name.
    summary_key = models.CharField(max_length=KEY_LENGTH, blank=True, default="")
    text = models.TextField()
    # The text as a list of strings, which the random control shuffles.
    sentences = models.JSONField(encoder=SearchableJSON)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document_set", "summary_key", "system"], name="one_text_per_name"
            )
        ]


class Score(Imported):
    """A `Score` is the number that a metric or a model, run elsewhere, gave a system's text or ordering."""

    system = models.ForeignKey(System, models.CASCADE, related_name="scores")
    document_set = models.ForeignKey(DocumentSet, models.CASCADE, related_name="scores")
    summary_key = models.CharField(max_length=KEY_LENGTH, blank=True, default="")
    # The name of the metric or the model.
    metric = models.CharField(max_length=KEY_LENGTH)
    # The question that a model answered. A metric has none.
    question = models.CharField(max_length=KEY_LENGTH, blank=True, default="")
    # "higher" or "lower". If nobody said, higher is better for a metric, and a model follows the question.
    better = models.CharField(max_length=6, blank=True, default="")
    value = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document_set", "summary_key", "system", "metric", "question"],
                name="one_score_per_name",
            )
        ]
