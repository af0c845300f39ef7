"""A study of systems' own texts gets questions and words that suit it."""

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from grading.models import Study
from grading.questions.ready import COMPARISON, DUC, SUMMEVAL, YUE
from ordering.models import Collection, Document, Summary
from tests.factories import make_study, make_summary, make_writer
from tests.pages import main_form


@pytest.fixture
def written(collection):
    sets = [make_summary(collection).document_set]
    Summary.objects.all().delete()
    for name in ("mine", "theirs"):
        make_writer(collection, name, sets)
    return collection


@pytest.fixture
def command(capsys):
    def command(*arguments):
        call_command("study", *map(str, arguments))
        return "".join(capsys.readouterr())

    return command


@pytest.mark.parametrize(
    ("has_documents", "typed", "asked"),
    [
        (True, {}, SUMMEVAL),
        (False, {}, DUC),
        (True, {"ready_set": "yue"}, YUE),
        (True, {"task": "pair"}, (COMPARISON,)),
    ],
)
def test_the_page_proposes_questions_that_can_be_answered(written, owner_client, has_documents, typed, asked):
    if not has_documents:
        Document.objects.all().delete()
    page = owner_client.get(reverse("new_study", args=[written.id]))
    main_form(page).send(owner_client, name="Main", **typed)
    study = Study.objects.get()
    assert (tuple(study.asked), study.judges_see_sources) == (asked, asked == SUMMEVAL)
    draft = owner_client.get(reverse("study", args=[study.id])).text
    assert ("How well are the sentences ordered?" in draft) == (asked == YUE)


def test_the_command_keeps_the_default_questions_and_says_what_they_ask(written, command):
    said = command("create", written.id, "Main")
    assert tuple(Study.objects.get().asked) == YUE
    assert "A draft of 1 set: 9 grades." in said
    assert "will rest on “How well are the sentences ordered?”" in said
    assert "will rest on" not in command("create", written.id, "Pairs", "--task", "pair")


def test_progress_is_told_in_sets_and_without_references(written, command, owner_client):
    command("create", written.id, "Main")
    assert command("open", "Main") == "Main is open. Sets judged, once for each judge: 0 of 3.\n"
    assert "<dt>Sets judged" in owner_client.get(reverse("study", args=[Study.objects.get().id])).text


def test_a_study_of_orderings_is_told_in_summaries_and_is_not_warned(collection, command):
    make_study(collection, sets=1, opened=False)
    said = command("create", collection.id, "Main")
    assert "A draft of 1 summary: 2 references and" in said
    assert "will rest on" not in said


def test_studies_of_one_name_are_told_apart_by_their_collections(collection, command):
    other = Collection.objects.create(name="Other")
    first, _, second = (
        Study.objects.create(collection=each, name=name)
        for each, name in ((collection, "Main"), (collection, "Pilot"), (other, "Main"))
    )
    with pytest.raises(CommandError) as refusal:
        command("status", "Main")
    listed = f"these: Main in {collection.name} (number {first.id}), Main in Other (number {second.id})."
    assert str(refusal.value).endswith(listed)
