"""Jobs that an earlier format left queued, running or waiting go on after the upgrade."""

from importlib import import_module

from django.apps import apps
from django.db import connection

from ordering.jobs import queue, worker
from ordering.models import JobState
from ordering.store import runs
from ordering.store.imports import start_import
from tests.uploads import lines, news


def upgrade():
    for operation in import_module("ordering.migrations.0004_job_meanings").Migration.operations:
        operation.code(apps, connection.schema_editor())


def test_attempts_count_from_the_start_of_their_round(collection):
    job = queue.start(queue.create(collection, "import", "Old"), [{}] * 3)
    for number, (state, attempts) in enumerate([("running", 6), ("queued", 3), ("queued", 4)]):
        job.parts.filter(number=number).update(state=state, attempts=attempts, progress=0.001)

    upgrade()

    rows = job.parts.order_by("number").values_list("claim", "attempts", "has_turn")
    assert list(rows) == [(6, 3, True), (3, 0, False), (4, 1, False)]


def test_a_preview_that_was_waiting_still_waits(collection, tmp_path):
    (tmp_path / "news.jsonl").write_text(lines(news()))
    job = start_import(collection, [tmp_path / "news.jsonl"])
    collection.jobs.update(kind="preview", state="done", result={"ambiguous_date": ""})
    job.parts.update(state="done", attempts=1)

    upgrade()
    worker.drain()

    job.refresh_from_db()
    assert (job.state, job.result["sets"], collection.sets.count()) == (JobState.WAITING, 1, 0)


def test_a_fusion_that_was_queued_keeps_its_number_of_sentences(collection):
    text = "A river flooded Eastmere on Monday. Boats carried people to a school. Engineers mended a wall."
    document_set = collection.sets.create(key="flood")
    document_set.documents.create(key="a", text=text)
    job = runs.start_fusion(collection)
    collection.jobs.update(args={"most_sentences": 2, "method": "co"})

    renaming = import_module("ordering.migrations.0010_document_url").Migration.operations[-1]
    renaming.code(apps, connection.schema_editor())
    worker.drain()

    job.refresh_from_db()
    assert (job.state, job.args) == (JobState.DONE, {"sentences": 2, "method": "co"})
    assert len(document_set.summaries.get().texts) == 2
