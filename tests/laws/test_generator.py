from grading.kinds import JUDGING_KINDS
from grading.questions import GRADED_TYPES, declared_question
from tests.laws.generated import ANSWERS, QUESTIONS, World


def test_every_kind_and_type_is_generated():
    assert ANSWERS.keys() == JUDGING_KINDS.keys()
    unscaled = {declared_question(each).type for each in World.drawn(0).asked("grade")}
    assert {*QUESTIONS, *unscaled} == {each.type for each in GRADED_TYPES}
