"""These rows record the models that were asked to judge in a study, and all that they replied."""

from django.db import models

from grading.models.people import Participant
from grading.models.studies import KIND_LENGTH
from grading.models.work import Block
from ordering.models import KEY_LENGTH


class AskedModel(models.Model):
    """An `AskedModel` records how a participant of the kind `model` was asked. An imported one has none."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="asked")
    # These are empty for a function.
    settings = models.JSONField(default=dict)
    # Each distinct prompt, without the texts, which the study's items have.
    prompts = models.JSONField(default=list)


class ModelReply(models.Model):
    """A `ModelReply` is appended for each call to a model. One with no failure also became an `Answer`."""

    model = models.ForeignKey(AskedModel, models.CASCADE, related_name="replies")
    block = models.ForeignKey(Block, models.CASCADE, related_name="+")
    # An answer's `Task` is made from these four. `items` has its one item, or those that are compared.
    key = models.CharField(max_length=24)
    kind = models.CharField(max_length=KIND_LENGTH)
    items = models.JSONField()
    question = models.CharField(max_length=KEY_LENGTH, blank=True)
    # This is an index into the model's `prompts`.
    prompt = models.PositiveSmallIntegerField()
    # Whether a reply came at all. If none did, the screen is asked again.
    arrived = models.BooleanField()
    text = models.TextField(blank=True)
    failure = models.TextField(blank=True)
    version = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
