from grading.kinds import JUDGING_KINDS
from grading.questions import GRADED_TYPES
from tests.laws.generated import ANSWERS, QUESTIONS


def test_every_kind_and_type_is_generated():
    assert ANSWERS.keys() == JUDGING_KINDS.keys()
    assert list(QUESTIONS) == [each.type for each in GRADED_TYPES]
