"""These rows hold a study, and the settings that it has had."""

import datetime as dt
import json
import secrets
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from grading.choices import PayUnit, StudyState
from grading.kinds import JUDGING_KINDS, ORDER, USUAL_JUDGING, JudgingKind
from grading.questions import Question, stored_question
from grading.questions.base import primary_of
from ordering.models import (
    KEY_LENGTH,
    Collection,
    DocumentSet,
    Imported,
    Summary,
    System,
)
from ordering.output.phrases import plural

MOST_PLACES = 100
KIND_LENGTH = 20
LONGEST_IDLE_MINUTES = 60 * 24 * 30


def random_seed() -> int:
    return secrets.randbelow(2**31)


def default_questions() -> list[dict[str, Any]]:
    return [question.as_json() for question in USUAL_JUDGING.usual_questions]


def between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def judging_titles() -> dict[str, str]:
    return {name: kind.title for name, kind in JUDGING_KINDS.items()}


@lru_cache(maxsize=256)
def _questions_in(stored: str) -> tuple[Question, ...]:
    """Read a study's questions from their JSON, and remember them, since every answer needs them."""
    return tuple(map(stored_question, json.loads(stored)))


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
    markdown = models.BooleanField(default=True)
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
        """Return the judges' questions."""
        return list(_questions_in(json.dumps(self.questions)))

    @property
    def primary(self) -> Question:
        """Return the question that the verdict rests on."""
        return primary_of(self.asked)

    @property
    def judging(self) -> JudgingKind:
        return JUDGING_KINDS[self.task]

    def ask(self, questions: Iterable[Question]) -> None:
        self.questions = [question.as_json() for question in questions]

    @property
    def has_repairs(self) -> bool:
        return self.repairs and self.judging.judges_alone

    @cached_property
    def is_by_set(self) -> bool:
        """Tell whether the study has no summaries, but only a group of systems' own texts for each set."""
        named = self.systems.filter(texts__summary_key__gt="")
        return not self.summaries.exists() and self.sets.exists() and not named.exists()

    @property
    def block_noun(self) -> str:
        return "set" if self.is_by_set else "summary"

    @property
    def blocks_noun(self) -> str:
        return plural(self.block_noun)

    @property
    def lease(self) -> dt.timedelta:
        return dt.timedelta(minutes=self.idle_minutes)

    def cap(self, kind: str, *, one_judge: bool = False) -> int:
        return self.annotators_per_summary if kind == ORDER else 1 if one_judge else self.judges_per_summary

    def shows_sources(self, kind: str) -> bool:
        return self.show_sources if kind == ORDER else self.judges_see_sources

    def locked(self) -> "Study":
        """Read the study afresh, and lock it so that nobody else changes it until the transaction ends."""
        return Study.including_hidden.select_for_update(no_key=True).get(id=self.id)


class Edition(models.Model):
    """An `Edition` keeps the settings that a study had until they were changed, as a study file's."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="editions")
    settings = models.JSONField()
    until = models.DateTimeField(auto_now_add=True)
