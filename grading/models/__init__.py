"""These models store studies. The functions are listed here because migrations name them."""

from grading.choices import IN_HAND, AssignmentState, PayUnit, StudyState
from grading.models.asking import AskedModel, ModelReply
from grading.models.people import Consent, IssuedCode, Participant, opaque_key
from grading.models.studies import Edition, Study, default_questions, judging_titles, random_seed
from grading.models.work import (
    Answer,
    AnswerQuerySet,
    Assignment,
    Block,
    CheckAnswer,
    Credit,
    Item,
    SourceCopy,
    Task,
)

__all__ = [
    "IN_HAND",
    "Answer",
    "AnswerQuerySet",
    "AskedModel",
    "Assignment",
    "AssignmentState",
    "Block",
    "CheckAnswer",
    "Consent",
    "Credit",
    "Edition",
    "IssuedCode",
    "Item",
    "ModelReply",
    "Participant",
    "PayUnit",
    "SourceCopy",
    "Study",
    "StudyState",
    "Task",
    "default_questions",
    "judging_titles",
    "opaque_key",
    "random_seed",
]
