import pytest
from django.urls import reverse

from grading.design import rules
from grading.design.wording import judges_order
from grading.questions.ready import READY_SETS
from grading.report.load.raw import raw_sheets
from grading.work.simulation import simulate
from tests.factories import make_participant, make_study, question
from tests.grading.work.acting import exported


class Editor:
    """A tab with the Questions page in it."""

    def __init__(self, client, study):
        self.client, self.address = client, reverse("study_questions", args=[study.id])
        self.page = client.get(self.address)

    def press(self, action, **typed):
        context = self.page.context
        forms = (context["formset"].management_form, *context["formset"])
        sent = {
            field.html_name: field.value() for form in forms for field in form if field.value() is not None
        }
        sent["seen"] = context["guard"].seen_input().split('value="')[1].split('"')[0]
        sent |= {f"form-{name[1:].replace('_', '-', 1)}": value for name, value in typed.items()}
        self.page = self.client.post(self.address, sent | {"action": action}, follow=True)
        return self.page.text


def keys(study):
    return [question.key for question in study.locked().asked]


@pytest.fixture
def study(collection):
    return make_study(collection, sets=1)


def test_questions_are_added_removed_reworded_and_reordered(study, owner_client):
    editor = Editor(owner_client, study)
    editor.press("remove 1")
    editor.press("add", q0_label="Readability")
    assert keys(study) == ["grade", "q1", "q4", "q5"]
    editor.press(
        "up 3", q3_label="Editing effort", q3_prompt="How much?", q3_type="slider", q3_low=0, q3_high=100
    )
    editor.press("save", q2_better="lower")
    study.refresh_from_db()
    assert keys(study) == ["grade", "q4", "editing_effort", "q5"]
    assert (study.asked[0].label, len(study.asked[0].meanings)) == ("Readability", 4)
    assert (study.asked[2].range, study.asked[2].better) == ((0, 100), "lower")


def test_a_refused_question_stays_on_the_page(study, owner_client):
    page = Editor(owner_client, study).press(
        "save", q0_levels="Only one", q0_meanings="", q1_prompt="Typed with care"
    )
    assert ("2 to 11 levels" in page, "Typed with care" in page) == (True, True)
    assert len(study.locked().asked[0].levels) == 4


def test_summevals_questions_bring_the_sources(collection, owner_client):
    study = make_study(collection, opened=False)
    editor = Editor(owner_client, study)
    editor.press("summeval")
    editor.press("save")
    assert keys(study) == ["coherence", "consistency", "fluency", "relevance"]
    assert study.locked().judges_see_sources


def test_an_older_tab_erases_nothing(study, owner_client):
    older, newer = Editor(owner_client, study), Editor(owner_client, study)
    newer.press("remove 0")
    newer.press("save")
    assert "Nothing was saved" in older.press("save")
    assert keys(study) == ["q1", "q4", "q5"]


def test_questions_are_fixed_once_a_judge_has_begun_and_exported_as_asked(study, owner_client):
    editor = Editor(owner_client, study)
    editor.press("save", q1_label="Grammatik", q1_prompt="Stimmen die Sätze?")
    simulate(make_participant(study.locked()))
    assert "Judges have begun" in editor.press("save", q1_label="Other")
    study.refresh_from_db()
    assert list(exported(study, "questions")[1].values())[:3] == ["q1", "Grammatik", "Stimmen die Sätze?"]
    assert "Grammatik: Stimmen die Sätze?" in str(raw_sheets(study)[0])


def test_the_usual_questions_follow_the_task_and_a_researchers_own_stay(collection):
    study = rules.save(make_study(collection, opened=False), {"task": "rank"})
    assert keys(study) == ["overall"]
    study = rules.save(study, {"task": "grade"})
    study = rules.save(study, {"questions": study.questions[:2]})
    assert keys(rules.save(study, {"task": "pair"})) == ["grade", "q1"]


def test_a_ranking_draft_with_its_own_question_becomes_a_grading_one(collection):
    own = [question("flow", "Flow", "Which flows best?").as_json()]
    study = rules.save(make_study(collection, opened=False, task="rank", questions=own), {"task": "grade"})
    assert [(each.prompt, each.values) for each in study.asked] == [("Which flows best?", (1, 2, 3, 4, 5))]


def test_saving_the_page_unchanged_changes_nothing(study, owner_client):
    asked = [
        question("a", "A | B", "Two\nlines", ("Either | or", "Both"), meanings=("", "x | y")),
        question("b", "B", "Uneven", ("None", "Some", "Many"), values=(0, 0.5, 5), meanings=("Nil", "", "")),
        question("c", "C", "Down", ("5", "4", "3"), better="lower"),
        question("d", "D", "Share", range=(-0.5, 1)),
        question("e", "E", "Which?", options=("A, or B", "None"), several=True),
        question("f", "F", "Why?", text=True, optional=True),
        question(
            "g",
            "G",
            "Mark",
            marks=("A / b", "x = y"),
            meanings=("", "Equal"),
            severities={"a=b": 0.5, "grave": 3},
            weights={"A / b": {"grave": 25}},
        ),
    ]
    rules.save(study, {"questions": [each.as_json() for each in asked]})
    assert "are saved" in Editor(owner_client, study).press("save", q0_prompt="Two\r\nlines")
    assert study.locked().asked == asked


def test_numbered_levels_take_their_numbers_when_they_are_changed(study, owner_client):
    Editor(owner_client, study).press("save", q1_levels="0\r\n1\r\n5")
    assert study.locked().asked[1].values == (0, 1, 5)


def test_a_reworded_first_question_is_no_longer_about_order_unless_it_is_said_to_be(study, owner_client):
    editor = Editor(owner_client, study)
    assert "the practice suggests no answers" in editor.press("save", q0_prompt="How true is it?")
    assert not judges_order(study.locked())
    editor.press("save", q0_prompt="Wie gut ist die Reihenfolge?", q0_about_order="on")
    assert judges_order(study.locked())


def test_the_questionnaire_keeps_any_sign_in_its_words(study, owner_client):
    typed = {"prompt_0": "First | second\r\nlanguage?", "options_0": "A | B\r\n\r\nOther", "prompt_1": "Age?"}
    owner_client.post(reverse("study_questionnaire", args=[study.id]), typed)
    assert study.locked().questionnaire == [
        {"prompt": "First | second\nlanguage?", "options": ["A | B", "Other"]},
        {"prompt": "Age?", "options": []},
    ]


def test_only_the_boxes_of_the_chosen_way_to_answer_are_read(study, owner_client):
    Editor(owner_client, study).press(
        "save", q1_type="marks", q1_marks="Wrong\r\nOdd", q1_options="Left over"
    )
    marks = study.locked().asked[1]
    assert (marks.marks, marks.severities, marks.better) == (
        ("Wrong", "Odd"),
        (("minor", 1), ("major", 5)),
        "lower",
    )


@pytest.mark.parametrize("name", ["esa", "mqm", "faithfulness", "order-faults"])
def test_each_ready_set_of_marks_is_saved_as_it_is(collection, owner_client, name):
    editor = Editor(owner_client, study := make_study(collection, opened=False))
    editor.press(name)
    editor.press("save")
    assert tuple(study.locked().asked) == READY_SETS[name].questions


def test_a_new_question_takes_a_range_whatever_its_levels_say(study, owner_client):
    editor = Editor(owner_client, study)
    editor.press("add")
    slider = {"q4_label": "Effort", "q4_prompt": "How much?", "q4_type": "slider", "q4_low": 0}
    for refused in (slider, slider | {"q4_high": 0}):
        last_card = editor.press("save", **refused).split('class="card question"')[5]
        assert last_card.partition("<details")[2].startswith(" open")
    editor.press("save", q4_high=100)
    assert study.locked().asked[4].range == (0, 100)
