"""A draft warns if judges would lack the sources that its questions need."""

import tomllib

from grading.design import rules, study_file
from grading.design.workload import workload_of
from grading.questions.ready import SUMMEVAL
from ordering.models import Document
from tests.factories import make_study


def test_a_question_of_a_study_file_says_so(collection):
    file = study_file.StudyFile(
        question=[{"key": "true", "prompt": "Is it true?", "levels": ["No", "Yes"], "needs_sources": True}]
    )
    study = make_study(collection, opened=False)
    assert not workload_of(study).sources_warning
    study = rules.save(study, file.changes())
    assert tomllib.loads(study_file.dump(study))["question"][0]["needs_sources"]
    assert "answer “True”, but the design does not show them" in workload_of(study).sources_warning
    assert not workload_of(rules.save(study, {"judges_see_sources": True})).sources_warning


def test_a_summeval_draft_that_was_stored_without_the_setting_names_the_sets_that_lack_them(collection):
    stored = [
        {name: value for name, value in each.as_json().items() if name != "needs_sources"}
        for each in SUMMEVAL
    ]
    study = make_study(collection, opened=False, questions=stored, judges_see_sources=True)
    Document.objects.filter(document_set=(bare := collection.sets.first())).delete()
    expected = f"“Consistency” and “Relevance”, but there are none for 1 of the 3 sets ({bare.key})."
    assert expected in workload_of(study).sources_warning
