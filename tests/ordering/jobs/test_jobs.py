import datetime as dt
import threading
import time

import pytest
from django.db import OperationalError, transaction
from django.urls import reverse
from django.utils import timezone

from fusion_site.celery import app
from ordering.corpus import InputError, OfferedChoice, QuestionError
from ordering.jobs import queue, tasks, worker
from ordering.jobs.queue import wake_workers
from ordering.models import JobPart, JobState


@pytest.fixture
def start(collection, settings, monkeypatch):
    """Starts a job whose handler is the given function."""
    handlers = {}
    settings.JOB_HANDLERS = {}
    monkeypatch.setattr(worker, "import_string", handlers.get)

    def start(handler, parts=1):
        kind = f"kind{len(handlers)}"
        handlers[kind], settings.JOB_HANDLERS[kind] = handler, kind
        return queue.start(queue.create(collection, kind, "A job"), [{}] * parts)

    return start


def state_of(job):
    job.refresh_from_db()
    return job.state


def raiser(error):
    def handler(part):
        raise error

    return handler


def let_its_worker_die(job):
    part = worker._claim(job)
    job.parts.update(heartbeat=timezone.now() - 2 * worker.STALE_AFTER)
    worker.requeue_stale()
    return part


def test_jobs_take_turns(start):
    done = []
    long, short = start(lambda part: done.append("long"), 3), start(lambda part: done.append("short"))
    worker.drain()
    assert done == ["long", "short", "long", "long"]
    assert state_of(long) == state_of(short) == JobState.DONE


@pytest.mark.parametrize(
    ("error", "message"), [(InputError("Line 3 is bad."), "Line 3 is bad."), (KeyError("x"), "KeyError: 'x'")]
)
def test_a_failure_says_why(start, error, message):
    job = start(raiser(error), 2)
    worker.drain()
    assert (state_of(job), job.error) == (JobState.FAILED, message)


def test_running_again_does_only_what_is_left(start):
    done = []
    job = start(lambda part: done.append(part.number), 3)
    worker.do_next()
    queue.cancel(job)
    assert not worker.do_next()
    queue.resume(job)
    worker.drain()
    assert (done, state_of(job)) == ([0, 1, 2], JobState.DONE)


def test_a_claim_stays_lost_after_cancel_and_run_again(start):
    job = start(print)
    old = worker._claim(job)
    queue.cancel(job)
    queue.resume(job)
    worker.report_progress(worker._claim(job), 0.5)
    with pytest.raises(worker.ClaimLostError):
        worker.report_progress(old, 0.9)


def test_a_part_that_keeps_killing_workers_fails_and_can_be_run_again(start):
    job = start(print)
    for _ in range(2):
        for _ in range(worker.MOST_ATTEMPTS):
            assert job.is_unfinished
            let_its_worker_die(job)
            job.refresh_from_db()
        assert "memory" in job.error
        queue.resume(job)


def test_a_worker_that_is_stopped_hands_its_part_back(start):
    job = start(raiser(KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        worker.do_next()
    assert job.parts.values_list("state", "attempts").get() == (JobState.QUEUED, 0)


def test_a_database_fault_is_tried_again_before_it_fails_the_job(start):
    faults = [OperationalError("the database is restarting")]
    passing = start(lambda part: faults and raiser(faults.pop())(part))
    lasting = start(raiser(OperationalError("the disk is full")))
    worker.drain()
    assert state_of(passing) == JobState.DONE
    assert (state_of(lasting), lasting.error) == (JobState.FAILED, "OperationalError: the disk is full")


def test_the_sweeper_wakes_workers_only_for_queued_parts(start, monkeypatch):
    calls = []
    monkeypatch.setattr(queue, "wake_workers", calls.append)
    job = start(lambda part: None)
    worker.sweep()
    worker._claim(job)
    worker.sweep()
    assert calls == [1]


def test_health_tells_of_work_that_no_worker_takes(start, client, collection):
    start(print)
    assert client.get("/health/").json() == {"database": "ok", "jobs": "ok"}
    collection.jobs.update(created=timezone.now() - dt.timedelta(minutes=5))
    assert client.get("/health/").json()["jobs"] == "stalled"
    JobPart.objects.update(heartbeat=timezone.now())
    assert client.get("/health/").json()["jobs"] == "ok"


def test_a_job_ends_although_its_worker_died_right_after_the_last_part(collection):
    job = queue.start(queue.create(collection, "run", "A run"))
    job.parts.update(state="done")
    collection.jobs.update(state="running")
    worker.requeue_stale()
    assert collection.jobs.get().state == "done"


def test_a_job_waits_for_the_answer_to_its_question(start, owner_client):
    def handler(part):
        if "side" not in part.job.args:
            raise QuestionError(
                "Which?", [OfferedChoice(label="Left", option="--left", arguments={"side": "left"})]
            )

    job = start(handler)
    worker.drain()
    assert (state_of(job), job.error) == (JobState.WAITING, "Which? Left: add --left.")
    assert "add --left" not in owner_client.get(reverse("job", args=[job.id])).text

    owner_client.post(reverse("job_again", args=[job.id]), {"choice": "--right"})
    assert state_of(job) == JobState.WAITING
    owner_client.post(reverse("job_again", args=[job.id]), {"choice": "--left"})
    worker.drain()
    assert (state_of(job), job.args) == (JobState.DONE, {"side": "left"})


@pytest.mark.django_db(transaction=True)
def test_a_heartbeat_keeps_the_claim_of_a_part_that_reports_nothing(start, monkeypatch):
    monkeypatch.setattr(worker, "HEARTBEAT", dt.timedelta(milliseconds=10))
    long_ago = timezone.now() - 2 * worker.STALE_AFTER
    threads = set(threading.enumerate())

    def handler(part):
        JobPart.objects.update(heartbeat=long_ago)
        deadline = time.monotonic() + 20
        while JobPart.objects.get().heartbeat == long_ago and time.monotonic() < deadline:
            time.sleep(0.01)
        worker.requeue_stale()

    job = start(handler)
    worker.do_next()

    assert (state_of(job), job.parts.get().attempts) == (JobState.DONE, 1)
    for thread in set(threading.enumerate()) - threads:
        thread.join(20)
        assert not thread.is_alive()


@pytest.mark.django_db(transaction=True)
def test_a_commit_wakes_a_worker_and_a_rollback_does_not(start, monkeypatch):
    monkeypatch.setattr(queue, "wake_workers", wake_workers)
    messages = []
    monkeypatch.setattr(app, "send_task", lambda name, **_: messages.append(name))
    with transaction.atomic():
        start(print)
        transaction.set_rollback(True)
    with transaction.atomic():
        job = start(lambda part: None)
        assert not messages

    assert messages == [tasks.work.name]
    app.tasks[messages[0]]()
    assert state_of(job) == JobState.DONE
