import re

import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse

from grading.design.wording import DEFAULTS, direction_of, wording_of
from grading.models import Study
from ordering.models import Collection
from tests.factories import question


@pytest.fixture
def study(collection):
    return Study.objects.create(collection=collection, name="Pilot")


def save(client, study, **phrases):
    # A browser sends every field, and ends lines with CR LF.
    data = {key: text.replace("\n", "\r\n") for key, text in (DEFAULTS | phrases).items()}
    response = client.post(reverse("study_wording", args=[study.id]), data)
    study.refresh_from_db()
    return response


def test_only_what_was_reworded_is_kept(owner_client, study):
    save(owner_client, study, submit=" Envoyer ", back="", consent="Un.\n\nDeux.")
    assert study.wording == {"submit": "Envoyer", "consent": "Un.\n\nDeux."}
    assert wording_of(study)["back"] == "Back"


@pytest.mark.parametrize(
    ("languages", "direction"),
    [("en az ku zh ja ur-Latn", "ltr"), ("fa-IR HE ara prs iw az-Arab dv", "rtl"), ("und en-aa-bb", "auto")],
)
def test_the_language_sets_the_direction(languages, direction):
    assert {direction_of(code) for code in languages.split()} == {direction}


@pytest.mark.parametrize(
    ("phrase", "text", "message"),
    [
        ("progress", "{fait} sur {total}", "cannot fill in {fait}"),
        ("language", "French", "Give a language code"),
        ("practice_order_text", "Only one.", "at least two sentences"),
        ("practice_1_grade", "5", "valid choice"),
        ("submit", "x" * 501, "at most 500"),
    ],
)
def test_a_mistake_is_named_and_loses_no_typing(owner_client, study, phrase, text, message):
    page = save(owner_client, study, back="Retour", **{phrase: text}).text
    assert message in page
    assert "Retour" in page
    assert study.wording == {}


def test_wording_is_copied_only_from_the_researchers_own_studies(owner_client, study):
    own = Study.objects.create(collection=study.collection, name="French", wording={"back": "Retour"})
    foreign = Study.objects.create(collection=Collection.objects.create(name="B"), wording={"back": "Zurück"})
    url = reverse("study_wording", args=[study.id])
    assert "Retour" in owner_client.get(url, {"copy": own.id}).text
    assert "Zurück" not in owner_client.get(url, {"copy": foreign.id}).text
    study.refresh_from_db()
    assert study.wording == {}


def test_an_outsider_finds_no_such_page(outsider, study):
    client = Client()
    client.force_login(outsider)
    assert save(client, study, submit="Mine").status_code == 404
    assert study.wording == {}


def test_the_page_takes_few_queries(owner_client, study, django_assert_max_num_queries):
    with django_assert_max_num_queries(5):
        owner_client.get(reverse("study_wording", args=[study.id]))


def test_an_untranslated_phrase_keeps_its_direction_on_a_mirrored_page():
    wording = wording_of(Study(wording={"language": "ar", "back": "رجوع"}))
    assert (wording["back"], wording["submit"]) == ("رجوع", "\u2066Submit\u2069")
    assert (wording["consent"], wording["practice_1_grade"]) == ("", "4")


def test_a_study_with_its_own_questions_is_not_said_to_be_about_order(owner_client, study):
    study.ask([question("fluency", "Fluency", "How fluent is it?", ("Not", "Very"))])
    study.save()
    assert "only the order differs" not in owner_client.get(reverse("study_wording", args=[study.id])).text
    assert wording_of(study)["grade_heading"] == "Grade a text"


def test_the_pages_ask_only_for_phrases_that_exist():
    files = [*settings.ASSETS.glob("templates/work/*"), *settings.ASSETS.glob("static/js/work/**/*.js")]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    asked = set(re.findall(r'(?:\bw\.|\bsay\("(?!\w+" in ))([\w-]+)', source))
    assert len(asked) > 50
    assert asked - DEFAULTS.keys() == {"direction"}
