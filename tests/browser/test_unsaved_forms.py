"""What a researcher typed in one form outlasts the buttons of another."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from grading.models import Study
from tests.factories import make_study


@pytest.fixture
def study(collection):
    return make_study(collection, sets=1)


@pytest.fixture
def page(open_page, live_server, owner_client, settings):
    """It says no to every dialog, and lists their types in `asked`."""
    page = open_page(base_url=live_server.url)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies(
        [{"name": name, "value": owner_client.cookies[name].value, "url": live_server.url}]
    )
    page.asked = []
    page.on("dialog", lambda dialog: (page.asked.append(dialog.type), dialog.dismiss()))
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def edit_both(page, study):
    page.goto(reverse("study_questions", args=[study.id]))
    page.get_by_text("Overall grade").first.click()
    page.locator("#id_form-0-label").fill("Flow")
    page.get_by_text("Ask participants about themselves").click()
    page.get_by_label("Question 1").fill("Age?")


@pytest.mark.parametrize("step", [1, -1])
def test_the_questions_and_the_questionnaire_are_saved_in_either_order(page, study, step):
    edit_both(page, study)
    for name in ("questions", "questionnaire")[::step]:
        press(page, f"Save {name}")
        expect(page.locator(".notice.success")).to_contain_text(f"The {name} ")
    saved = Study.objects.get()
    assert (saved.asked[0].label, saved.questionnaire[0]["prompt"], page.asked) == ("Flow", "Age?", [])


def test_a_refused_save_outlasts_the_other_form(page, study):
    edit_both(page, study)
    page.locator("#id_form-0-levels").fill("Perfect\nAcceptable\nPoor\nUnacceptable")
    press(page, "Save questions")
    expect(page.get_by_text("would now be better")).to_be_visible()
    press(page, "Save questionnaire")
    expect(page.get_by_text("The questionnaire is saved.")).to_be_visible()
    press(page, "Save questions")
    expect(page.get_by_text("The questions are saved.")).to_be_visible()
    assert (Study.objects.get().asked[0].levels[0], page.asked) == ("Perfect", [])


def test_both_forms_stay_when_the_server_does_not_answer(page, study):
    edit_both(page, study)
    page.route("**/questionnaire/", lambda route: route.abort())
    press(page, "Save questionnaire")
    expect(page.get_by_role("alert")).to_contain_text("may not be saved")
    expect(page.get_by_label("Question 1")).to_have_value("Age?")
    expect(page.locator("#id_form-0-label")).to_have_value("Flow")


def test_any_other_way_out_of_an_edited_form_asks_first(page, study, collection):
    make_study(collection, name="Other", systems=(), opened=False, wording={"title": "Theirs"})
    page.goto(reverse("study_wording", args=[study.id]))
    page.locator("#id_title").fill("Mine")
    press(page, "Fill in")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Dashboard").click(no_wait_after=True)
    press(page, "Save the wording")
    expect(page.get_by_text("The wording is saved.")).to_be_visible()
    assert (Study.objects.get(id=study.id).wording, page.asked) == (
        {"title": "Mine"},
        ["confirm", "beforeunload"],
    )


def test_untouched_forms_are_left_without_a_question(page, study, collection):
    page.goto(reverse("upload", args=[collection.id]))
    page.get_by_role("heading", level=1).click()
    page.get_by_role("link", name="Studies").click()
    page.goto(reverse("study_design", args=[study.id]))
    for tab in ("Questions", "Wording", "Participants", "Crowd", "Dashboard"):
        page.get_by_role("link", name=tab, exact=True).first.click()
    assert page.asked == []
