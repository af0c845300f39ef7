"""Getting the model of `neural`, from a hub on this machine that stalls, fails or serves other files."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest
from django.urls import reverse

from ordering.corpus import InputError
from ordering.jobs import queue, worker
from ordering.methods.neural import files
from ordering.models import JobState, Ordering
from ordering.store import runs
from tests.factories import make_summary
from tests.needs import neural_model

pytestmark = pytest.mark.skipif(not all(map(find_spec, files.LIBRARIES)), reason="the extra neural is absent")

CONTENT = b"x" * 1_500_000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:1_200_000])
        self.server.may_go_on.wait()
        self.wfile.write(CONTENT[1_200_000:])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    neural_model()
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.requests, server.may_go_on = 200, 0, threading.Event()
        server.may_go_on.set()
        server.handle_error = lambda *_: None  # A client that gives up breaks the pipe.
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.delenv("SERIATIM_MODEL", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda *_, **__: address)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        for cache in ("HF_HUB_CACHE", "HF_ASSETS_CACHE"):
            monkeypatch.setattr(f"huggingface_hub.constants.{cache}", str(tmp_path))
        yield server
        server.may_go_on.set()
        server.shutdown()


def stall(hub, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 1.0)
    hub.may_go_on.clear()


def test_a_download_says_how_far_it_is_and_is_kept(hub, monkeypatch):
    monkeypatch.setattr(files, "SHA256", {files.WEIGHTS: hashlib.sha256(CONTENT).hexdigest()})
    lines = []
    files.fetch(lines.append)
    assert lines == [f"Downloading neural's model.safetensors: {done} of 47 MB" for done in (0, 1)]
    assert (files.model_file(files.WEIGHTS), hub.requests) == (CONTENT, 1)


@pytest.mark.parametrize(
    ("status", "reason"), [(None, "nothing came for 1 second"), (404, "status 404"), (200, "not that model")]
)
def test_a_failed_download_says_why_and_keeps_nothing(hub, monkeypatch, tmp_path, status, reason):
    hub.status = status or 200
    if not status:
        stall(hub, monkeypatch)
    with pytest.raises(InputError, match=f"could not download.*{reason}.*SERIATIM_MODEL"):
        files.model_file(files.WEIGHTS)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def stored(method):
    return Ordering.objects.filter(system__method=method).count()


def test_a_run_without_the_model_stores_the_other_methods_and_can_be_run_again(hub, collection, monkeypatch):
    for key in "abc":
        make_summary(collection, key, texts=[f"Boat {key} left.", "It sank."])
    stall(hub, monkeypatch)
    job = runs.start_run(collection, ["neural", "co", "learned"])
    worker.drain()
    job.refresh_from_db()
    assert (job.state, hub.requests, job.result) == (JobState.FAILED, 1, {})
    assert "could not download" in job.error
    assert job.error.endswith("have stored their orderings.")
    assert (stored("neural"), stored("co"), stored("learned")) == (0, 3, 3)

    monkeypatch.undo()
    queue.resume(job)
    worker.drain()
    job.refresh_from_db()
    assert (job.state, job.error, stored("neural"), stored("co")) == (JobState.DONE, "", 3, 3)


def test_the_jobs_page_is_told_of_a_download_and_can_cancel_it(hub, collection, owner_client, monkeypatch):
    make_summary(collection)
    job = runs.start_run(collection, ["neural"])
    shown, report_activity = [], worker.report_activity

    def watch_and_cancel(part, line):
        report_activity(part, line)
        shown.append(owner_client.get(reverse("job_status", args=[job.id])).json()["activity"])
        owner_client.post(reverse("job_cancel", args=[job.id]))

    monkeypatch.setattr(worker, "report_activity", watch_and_cancel)
    worker.drain()
    job.refresh_from_db()
    assert (shown, job.state) == (["Downloading neural's model.safetensors: 0 of 47 MB"], JobState.CANCELLED)
