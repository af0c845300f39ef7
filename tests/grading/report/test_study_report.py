import json
from collections import Counter

import krippendorff
import numpy as np
import pytest

from grading.design import rules
from grading.design.studies import open_study
from grading.models import Answer, Assignment, AssignmentState, Study
from grading.people.participants import set_excluded
from grading.people.removal import withdraw
from grading.report import files
from grading.report.assemble import assemble_report
from grading.report.load.study import fingerprint, study_data
from grading.work.simulation import simulate
from ordering.models import Document, Job, JobState, Ordering, Score, Source
from tests.factories import make_participant, make_study, make_summary, make_system, make_writer
from tests.grading.report.reading import by_name, report_of
from tests.needs import real_data

ALPHA = "krippendorff_alpha_ordinal"


def claims(report):
    return " ".join(finding["claim"] for finding in report["findings"])


def study_of(collection, summaries, systems, **design):
    study = Study.objects.create(collection=collection, name="Pilot", seed=1, **design)
    study.summaries.set(summaries)
    study.systems.set(systems)
    open_study(study)
    return study


@pytest.mark.parametrize(
    ("design", "people", "says"),
    [
        ({"opened": False, "sets": 0, "systems": []}, [], "No annotator has answered"),
        ({}, [], "No system has a grade"),
        ({"opened": False, "systems": [], "annotators_per_summary": 0}, [], "No system has a grade"),
        ({}, ["judges"], "Agreement between judges is undefined"),
        ({"sets": 1, "systems": ["alpha"]}, ["judges", "judges"], "no two systems to compare"),
        ({"annotators_per_summary": 0}, ["judges", "judges"], "too little data"),
        ({"systems": [], "judges_per_summary": 0}, ["annotates", "annotates"], "The annotators agree"),
    ],
)
def test_every_stage_gives_every_format(collection, design, people, says):
    study = make_study(collection, **design)
    for role in people:
        simulate(make_participant(study, **{role: True}), assignments=2)
    written = dict(files.quick_files(assemble_report(study_data(study))))
    assert says in claims(json.loads(written["report.json"]))
    assert not any(word in written["report.md"].split() for word in ("nan", "None", "inf"))


def test_headline_agreement_leaves_out_controls_and_repeats(answered):
    grades = Answer.objects.filter(task__kind="grade", task__repeat=False).order_by("task__item")

    def alpha(answers):
        matrix = np.reshape(answers.values_list("values__grade", flat=True), (-1, 3))
        return pytest.approx(krippendorff.alpha(matrix.T, level_of_measurement="ordinal"))

    row = report_of(answered)["tables"]["agreement"][0]
    assert row[ALPHA]["value"] == alpha(grades.exclude(task__item__credits=None))
    assert row["alpha_with_controls"]["value"] == alpha(grades)


def test_a_shared_ordering_counts_for_each_system_and_once_in_agreement(collection):
    summaries = [make_summary(collection, f"set{number}") for number in range(6)]
    orders = {"twin": [1, 0, 2, 3, 4, 5], "other twin": [1, 0, 2, 3, 4, 5], "backwards": [5, 4, 3, 2, 1, 0]}
    systems = [make_system(collection, name, summaries, order) for name, order in orders.items()]
    study = study_of(collection, summaries, systems)
    for _ in range(3):
        simulate(make_participant(study))
    report = report_of(study)
    assert [by_name(report["tables"]["means"])[name]["grades"] for name in orders] == [18, 18, 18]
    assert report["tables"]["agreement"][0]["grades"] == 36
    assert (
        report["findings"][0]["claim"]
        == "other twin and twin are graded better than backwards by these 3 judges on “Overall grade”."
    )
    assert by_name(report["tables"]["against_author"])["twin"]["tau"]["value"] == pytest.approx(13 / 15)
    moved = {row["system"]: row["moved"]["value"] for row in report["tables"]["repair_distance"]}
    assert moved["backwards"] > moved["twin"] == moved["other twin"]


def test_results_come_with_and_without_the_excluded(answered):
    before = report_of(answered)
    for pseudonym in ("P001", "P004"):
        set_excluded(answered.participants.get(pseudonym=pseudonym), True)
    after = report_of(answered)
    both_ways = by_name(after["tables"]["with_excluded"])
    alpha = both_ways["Ordinal α: Overall grade"]
    assert alpha["with_excluded"] == before["agreement"]["grade"][ALPHA] != alpha["without_excluded"]
    assert alpha["without_excluded"] == after["agreement"]["grade"][ALPHA]
    assert after["tables"]["comparisons_with_excluded"] == before["tables"]["comparisons"]
    assert both_ways["τ between annotators"]["without_excluded"]["undefined"]
    assert any("P001 and P004" in warning for warning in after["warnings"])
    assert any("had fewer than 3 judges" in note for note in after["notes"])


def test_methods_and_the_banner_say_who_was_left_out_and_why(collection):
    study = make_study(collection, sets=2, annotators_per_summary=0, judges_per_summary=5)
    people = [make_participant(study, judges=True) for _ in range(6)]
    careless, returned, gone, _, late, idle = people
    for each in people[:5]:
        simulate(each)
    own = [Answer.objects.filter(task__assignment__participant=each) for each in people]
    sizes = [each.count() for each in own]
    Answer.objects.create(task=own[2].first().task, revision=1, skipped=True)
    left = returned.assignments.latest("id").id
    Assignment.objects.filter(id=left).update(state=AssignmentState.ABANDONED, finished_by=None)
    unfinished = Answer.objects.filter(task__assignment=left).count()
    before = fingerprint(study)
    study.participants.filter(id__in=[returned.id, idle.id]).update(platform_status="returned")
    assert fingerprint(study) != before
    for each in (careless, returned, idle):
        set_excluded(each, True)
    withdraw(gone)
    study.judges_per_summary = 1
    study.save()

    report = report_of(study)

    assert (
        f"We excluded 1 participant, with {sizes[0]} answers. We excluded 1 participant, with "
        f"{sizes[1] - unfinished} answers from finished work, because the crowd platform listed their work "
        f"as returned. We did not use the {sizes[2]} answers of 1 participant who withdrew. We left out "
        f"{sizes[4]} answers given after the planned number of people had answered and {unfinished} answers "
        "from unfinished work. That left 1 participant with no answer that counts."
    ) in report["methods"]
    in_table = Counter(status for _, status in study_data(study).tally.elements())
    assert (in_table["excluded"], in_table["abandoned"]) == (sum(sizes[:2]) - unfinished, unfinished)
    assert late.pseudonym not in str(report["warnings"])
    assert (
        "The results leave out P001, whom the researchers excluded, and P002, whose work the crowd platform "
        "listed as returned."
    ) in report["warnings"]
    assert "as returned: P002 and P006 (who gave no answer)." in str(report["notes"])


def test_excluding_someone_who_never_answered_is_no_exclusion_to_report(answered):
    set_excluded(make_participant(answered, judges=True), True)
    report = report_of(answered)
    assert "exclu" not in report["methods"] + str(report["warnings"])


def test_every_answer_is_accounted_for(answered):
    first, second, third = Assignment.objects.filter(block__kind="order").order_by("id")[:3]
    Assignment.objects.filter(id=first.id).update(state=AssignmentState.OPEN, finished_by=None)
    Assignment.objects.filter(id=second.id).update(state=AssignmentState.ABANDONED, finished_by=None)
    Answer.objects.create(task=third.tasks.get(), revision=1, skipped=True, comment="Garbled")
    rows = report_of(answered)["tables"]["answer_counts"]
    references = {row["status"]: row["references"] for row in rows if row["references"]}
    assert references == {"counted": 9, "unfinished": 1, "abandoned": 1, "skipped": 1, "superseded": 1}
    assert sum(row["grades"] + row["references"] + row["repairs"] for row in rows) == Answer.objects.count()


def test_failures_are_shown_and_also_counted_as_random(collection):
    summaries = [make_summary(collection, f"set{number}") for number in range(4)]
    good = [1, 0, 2, 3, 4, 5]
    steady, shaky = (
        make_system(collection, "steady", summaries, good),
        make_system(collection, "shaky", summaries[:2], good),
    )
    Ordering.objects.create(summary=summaries[2], system=shaky, source=Source.SYSTEM, order=None)
    report = report_of(study_of(collection, summaries, [steady, shaky]))
    row = by_name(report["tables"]["coverage"])["shaky"]
    assert (row["coverage"], row["failed"], row["not_run"]) == (0.5, 1, 1)
    [shared], [filled] = report["tables"]["differences_author"], report["tables"]["failures_as_random_author"]
    assert (shared["summaries"], shared["difference"]["value"]) == (2, 0)
    assert (filled["summaries"], abs(filled["difference"]["value"])) == (3, pytest.approx(13 / 45))
    assert any("Not every system" in warning for warning in report["warnings"])


def test_a_system_that_echoes_the_stored_order_is_named(collection):
    summaries = [make_summary(collection, f"set{number}") for number in range(5)]
    systems = [
        make_system(collection, "echo", summaries, list(range(6))),
        make_system(collection, "fair", summaries),
        fuser := make_system(collection, "fuser", summaries, list(range(6))),
    ]
    fuser.method = "learned"
    fuser.save()
    warnings = report_of(study_of(collection, summaries, systems))["warnings"]
    assert [warning.split()[0] for warning in warnings if "suspiciously" in warning] == ["echo"]


def test_too_few_sets_are_named_as_the_reason_for_no_verdict(collection):
    summaries = [make_summary(collection, f"set{number}") for number in range(5)]
    systems = [make_system(collection, name, summaries) for name in "ab"]
    finding = report_of(study_of(collection, summaries, systems))["findings"][-1]
    assert finding["claim"].startswith("There is too little data")
    assert finding["detail"].endswith("A verdict needs references in 6 document sets.")


def test_the_methods_paragraph_gives_what_was_reached(answered):
    answered.annotators_per_summary = 4
    Answer.objects.filter(task__kind="order").latest("id").delete()
    set_excluded(answered.participants.get(pseudonym="P001"), True)
    methods = report_of(answered)["methods"]
    assert "from 2 annotators, 1 to 2 (mean 1.8) for each of 6 summaries." in methods
    assert "orderings, with 2 judges for each." in methods


def test_identical_sentences_are_interchangeable(collection):
    summary = make_summary(collection, texts=["Again.", "Between.", "Again."])
    study = study_of(collection, [summary], [make_system(collection, "swapper", [summary], [2, 1, 0])])
    assert report_of(study)["tables"]["against_author"][0]["exact"]["value"] == 1


def test_the_methods_paragraph_follows_the_record_and_not_later_settings(answered):
    answered.participants.update(practised=False)
    before = report_of(answered)["methods"]
    assert "12 reference orders from 2 annotators" in before
    assert "practice" not in before
    rules.save(answered, {"practice": False})
    changed = rules.save(answered, {"practice": True, "wording": {"grade_instructions": "Too late."}})
    report = assemble_report(study_data(changed))
    assert report.methods == before
    assert "Too late." not in report.protocol["protocol.md"] + report.protocol["study.toml"]


def test_a_rewording_halfway_is_on_record(collection):
    study = make_study(collection, wording={"grade_instructions": "First."})
    simulate(make_participant(study))
    study = rules.save(study, {"wording": {"grade_instructions": "Second."}})
    simulate(make_participant(study))
    report = assemble_report(study_data(study))
    assert "reworded while the study ran" in report.methods
    assert (
        "version 1 of 2\n\n> First.\n\n## Grade instructions, version 2 of 2\n\n> Second."
        in report.protocol["protocol.md"]
    )
    assert "4 is Perfect: No reordering would improve it." in report.protocol["protocol.md"]


def test_sources_are_mentioned_only_where_the_sets_have_any(answered):
    assert "annotators could read the source" in report_of(answered)["methods"].replace(
        "had a practice round and ", ""
    )
    Document.objects.all().delete()
    assert "could read the source" in report_of(answered)["methods"]
    answered.blocks.update(has_sources=False)
    assert "source" not in report_of(answered)["methods"]


def test_built_in_methods_are_spelt_out(answered):
    answered.systems.filter(name="alpha").update(name="co", method="co")
    report = assemble_report(study_data(answered))
    assert "Of these, co orders sentences chronologically" in report.methods
    assert report.headline_table.explanation.count("co: Chronological") == 1


def test_automatic_scores_are_set_against_the_people(answered):
    before, means = fingerprint(answered), by_name(report_of(answered)["tables"]["means"])
    for system in answered.systems.all():
        for summary in answered.summaries.all():
            value = means[system.name]["grade"]["value"]
            Score.objects.create(
                system=system, document_set=summary.document_set, metric="oracle", value=value
            )
    assert fingerprint(answered) != before
    row = report_of(answered)["tables"]["tracking_automatic"][0]
    assert (row["metric"], row["by_system"]["value"], row["systems"]) == ("oracle", 1, 3)


def test_a_score_follows_its_text_in_a_set_of_several_summaries(collection):
    summaries = [make_summary(collection, "flood", key) for key in "AB"]
    writer = make_writer(collection, "mine", [summaries[0].document_set])
    Score.objects.create(system=writer, document_set=summaries[0].document_set, metric="rouge", value=0.4)
    data = study_data(study_of(collection, summaries, [writer]))
    judged = next(item.summary for item in data.items if item.own_text)
    assert data.scorers[0].values[0, judged] == np.nansum(data.scorers[0].values) == 0.4


def test_simulated_answers_are_marked_in_every_file(answered):
    answered.participants.update(kind="simulated")
    for name, text in files.quick_files(assemble_report(study_data(answered))):
        assert "simulated" in str(text) or name.endswith((".pdf", ".bib", ".toml")), name


def test_real_orders_agree_as_published(collection):
    sets = json.loads(real_data("ratings/barzilay2002-orders.json").read_text())["orders"]
    job = Job.objects.create(collection=collection, kind="import", state=JobState.DONE)
    summaries = []
    for key, orders in sets.items():
        letters = sorted(orders[0])
        summaries.append(make_summary(collection, key, texts=letters, reference=False))
        for number, order in enumerate(orders):
            Ordering.objects.create(
                summary=summaries[-1],
                source=Source.ANNOTATOR,
                annotator=f"subject {number}",
                order=[letters.index(letter) for letter in order],
                import_job=job,
            )
    tables = report_of(study_of(collection, summaries, []))["tables"]
    assert tables["annotator_agreement"][0]["mean"]["value"] == pytest.approx(0.45, abs=0.02)
    assert [row["search"] for row in tables["consensus"]] == ["exact"] * 10


@pytest.mark.parametrize(("words", "is_said"), [("yesterday", True), ("at last [sic]", False)])
def test_methods_says_when_days_were_shown_with_their_dates(collection, words, is_said):
    study = make_study(collection, sets=1, opened=False)
    summary = study.summaries.get()
    summary.sentences[0] = {"text": f"The river rose {words}.", "document": "day2"}
    summary.save()
    open_study(study)
    simulate(make_participant(study))
    assert ("date in brackets" in report_of(study)["methods"]) == is_said


def test_a_flag_counts_only_on_the_latest_revision(answered):
    revised, kept = Answer.objects.order_by("id")[:2]
    Answer.objects.filter(id__in=[revised.id, kept.id]).update(flagged=True)
    assert study_data(answered).flagged == 2
    Answer.objects.create(task=revised.task, revision=1, values=revised.values, order=revised.order)
    assert study_data(answered).flagged == 1
