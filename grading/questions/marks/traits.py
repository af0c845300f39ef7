"""These are the traits that the tables of errors count in an answer."""

from grading.questions.graded import Trait

NO_ERRORS = Trait("Share with no errors", "share")


def score_from(category: str) -> Trait:
    return Trait(f"Score from “{category}”", "number")


def marks_of(category: str, severity: str) -> Trait:
    return Trait(f"Marks of “{category}” that are “{severity}”", "count")
