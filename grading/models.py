import datetime as dt
import secrets
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q

from grading.choices import IN_HAND as IN_HAND
from grading.choices import AssignmentState as AssignmentState
from grading.choices import Entry
from grading.choices import PayUnit as PayUnit
from grading.choices import StudyState as StudyState
from grading.kinds import JUDGING_KINDS, ORDER, USUAL_JUDGING, JudgingKind
from grading.kinds.base import Screen
from grading.questions import Question, stored_question
from grading.terms import ParticipantKind
from ordering.models import (
    KEY_LENGTH,
    Collection,
    DocumentSet,
    Imported,
    Ordering,
    SearchableJSON,
    Summary,
    System,
    SystemText,
)

MOST_PLACES = 100
KIND_LENGTH = 20
LONGEST_IDLE_MINUTES = 60 * 24 * 30


def opaque_key() -> str:
    """An id that tells a participant nothing."""
    return secrets.token_hex(12)


def random_seed() -> int:
    return secrets.randbelow(2**31)


def default_questions() -> list[dict[str, Any]]:
    return [question.as_json() for question in USUAL_JUDGING.usual_questions]


def between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def judging_titles() -> dict[str, str]:
    return {name: kind.title for name, kind in JUDGING_KINDS.items()}


class Study(Imported):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=KEY_LENGTH)
    state = models.CharField(max_length=10, choices=StudyState, default=StudyState.DRAFT)
    seed = models.PositiveIntegerField(default=random_seed, validators=between(0, 2**31 - 1))
    created = models.DateTimeField(auto_now_add=True)
    # Grades collected elsewhere: of the settings below, only the task and the questions apply.
    imported = models.BooleanField(default=False)

    summaries = models.ManyToManyField(Summary, related_name="studies")
    # Sets that were chosen for their systems' own texts, and not by a summary.
    sets = models.ManyToManyField(DocumentSet, related_name="studies", blank=True)
    systems = models.ManyToManyField(System, related_name="studies", blank=True)
    task = models.CharField(max_length=KIND_LENGTH, choices=judging_titles, default=USUAL_JUDGING.name)
    # In the row, because every answer is checked against them. `asked` reads them.
    questions = models.JSONField(default=default_questions, blank=True)
    annotators_per_summary = models.PositiveSmallIntegerField(default=2, validators=between(0, MOST_PLACES))
    judges_per_summary = models.PositiveSmallIntegerField(default=3, validators=between(0, MOST_PLACES))
    overlap = models.FloatField(default=1)  # The share of summaries that get them all. The rest get one.
    quota = models.PositiveIntegerField(null=True, blank=True, validators=between(1, 10**6))
    idle_minutes = models.PositiveIntegerField(default=60, validators=between(1, LONGEST_IDLE_MINUTES))
    show_sources = models.BooleanField(default=True)
    judges_see_sources = models.BooleanField(default=False)
    repairs = models.BooleanField(default=True)
    practice = models.BooleanField(default=True)
    controls = models.BooleanField(default=True)
    # Texts with known answers, as `grading.design.checks` has them.
    checks = models.JSONField(default=list, blank=True)
    pass_mark = models.FloatField(default=0.8, validators=[MinValueValidator(0.01), MaxValueValidator(1)])
    # Pseudonyms are never used twice, even after a participant is erased.
    pseudonyms_issued = models.PositiveIntegerField(default=0)
    # Only what the researcher reworded; `grading.design.wording` has the rest.
    wording = models.JSONField(default=dict, blank=True)
    # What participants are asked about themselves, as `{"prompt", "options"}` objects.
    questionnaire = models.JSONField(default=list, blank=True)

    crowd_open = models.BooleanField(default=False)
    crowd_token = models.CharField(max_length=64, blank=True)
    crowd_parameter = models.SlugField(default="PROLIFIC_PID")
    crowd_cap = models.PositiveIntegerField(null=True, blank=True)
    crowd_annotates = models.BooleanField(default=False)
    crowd_judges = models.BooleanField(default=True)
    completion_code = models.CharField(max_length=100, blank=True)
    no_work_code = models.CharField(max_length=100, blank=True)
    return_url = models.URLField(max_length=500, blank=True)
    pay_rate = models.DecimalField(
        max_digits=10, decimal_places=3, null=True, blank=True, validators=[MinValueValidator(Decimal(0))]
    )
    pay_unit = models.CharField(max_length=4, choices=PayUnit, default=PayUnit.HOUR)

    @property
    def asked(self) -> list[Question]:
        """The judges' questions, the primary one first."""
        return [stored_question(stored) for stored in self.questions]

    @property
    def judging(self) -> JudgingKind:
        return JUDGING_KINDS[self.task]

    def ask(self, questions: Iterable[Question]) -> None:
        self.questions = [question.as_json() for question in questions]

    @property
    def has_repairs(self) -> bool:
        return self.repairs and self.judging.judges_alone

    @property
    def lease(self) -> dt.timedelta:
        return dt.timedelta(minutes=self.idle_minutes)

    def cap(self, kind: str, *, one_judge: bool = False) -> int:
        return self.annotators_per_summary if kind == ORDER else 1 if one_judge else self.judges_per_summary

    def shows_sources(self, kind: str) -> bool:
        return self.show_sources if kind == ORDER else self.judges_see_sources

    def locked(self) -> "Study":
        """The study as it is stored, which nobody else can change until this transaction ends."""
        return Study.including_hidden.select_for_update(no_key=True).get(id=self.id)


class Edition(models.Model):
    """The settings that a study had, as its study file gives them, until they were changed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="editions")
    settings = models.JSONField()
    until = models.DateTimeField(auto_now_add=True)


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
    # Opens nothing. It lets a link that has stopped say so in the study's language.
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

    # For crowd workers: the weight of the share that they were let in with.
    hired_for = models.FloatField(null=True)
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
        """The kinds of block that they take."""
        return [ORDER] * self.annotates + [self.study.task] * self.judges

    @property
    def quota(self) -> float | None:
        return self.hired_for or self.study.quota

    def meets_quota(self, done: float) -> bool:
        return self.quota is not None and round(done - self.quota, 6) >= 0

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
    """Appended each time that someone agrees to a consent text, or refuses it."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="consents")
    text = models.TextField()
    agreed = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)


class IssuedCode(models.Model):
    """Appended before a crowd worker is shown a code. They are shown the last one from then on."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="codes")
    text = models.CharField(max_length=100, blank=True)
    url = models.TextField(blank=True)
    reason = models.CharField(max_length=20, blank=True)
    # Null where the version that showed it kept no time.
    created = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]


class Block(models.Model):
    """The work on one summary, or on systems' own texts for one set: to order it, or to judge it."""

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
    # Only stops too many people from starting. `grading.design.counting` derives it, and says what counts.
    places_left = models.PositiveIntegerField()
    # The length of its shortest text, by which a rushed answer is known.
    words = models.PositiveIntegerField(default=0)
    # Whether its set had documents when the study first took it in.
    has_sources = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["study", "kind", "rank"], condition=Q(places_left__gt=0), name="free_blocks")
        ]


class SourceCopy(models.Model):
    """A document as a study's participants read it, whatever has become of it in the collection since."""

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
    """One distinct text, as participants read it. It is under test if it has credits; it may be a control.

    A block to be ordered has one item: its summary, in the stored order.
    """

    block = models.ForeignKey(Block, models.CASCADE, related_name="items")
    # One that ends a paragraph ends in an empty line. An imported item has none: see `design.joining`.
    sentences = models.JSONField(default=list, encoder=SearchableJSON)
    # Indices into the block's summary, if the text is an ordering of it.
    order = models.JSONField(null=True)
    random_control = models.BooleanField(default=False)
    human_control = models.BooleanField(default=False)
    # It was the order of someone who has since withdrawn or been erased. That order is gone from it.
    retracted = models.BooleanField(default=False)


class Credit(models.Model):
    """Says that a system made an item, and so earns its answers."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="credits")
    system = models.ForeignKey(System, models.RESTRICT, related_name="credits")
    own_text = models.ForeignKey(SystemText, models.RESTRICT, null=True, related_name="+")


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

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "block"], name="one_assignment_per_block")
        ]
        indexes = [models.Index(fields=["expires"], condition=Q(expires__isnull=False), name="expiring")]


class Task(models.Model):
    """One screen of an assignment. It shows one `item`, or several that are `compared`."""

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
        """The latest revision of each task."""
        later = Answer.objects.filter(task=OuterRef("task"), revision__gt=OuterRef("revision"))
        return self.filter(~Exists(later))

    def of_study(self, study: Study) -> Self:
        return self.filter(task__assignment__participant__study=study)


class Answer(models.Model):
    """Appended, never overwritten: a change is a row with the next revision."""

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
    """One of the study's checks as a judge was given it, with their latest answer if there is one yet."""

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
