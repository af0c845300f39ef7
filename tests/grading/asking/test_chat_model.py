"""A chat model against a stand-in server, whose faults are those that the client's documentation lists."""

import io
import json
import logging
import time
from functools import partial

import pytest
from django.core.management import CommandError, call_command

from fusion_site.storage.backups import our_models
from grading.asking.run import LATEST_CALLS, ask
from grading.models import Answer, ModelReply
from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from grading.work.model_desk import ModelDesk
from seriatim import ChatModel, InputError
from tests.chat_server import by_the_schema, chat_server, completion, fault
from tests.factories import make_study
from tests.scripts import connected, deliver
from tests.servers import free_port

KEY = "sk-a-secret-of-some-length"
SOON = {"retry_after_ms": "1"}


@pytest.fixture
def server():
    with chat_server() as running:
        yield running


@pytest.fixture
def study(collection):
    """It has four screens."""
    return make_study(collection, sets=2, annotators_per_summary=0, controls=False)


def asking(study, url, *, options=None, **settings):
    return ask(partial(ModelDesk, study), ChatModel("tiny", url=url, **settings), at_once=1, **options or {})


def test_a_rate_limit_is_waited_for(study, server):
    server.script = [fault(429, retry_after="1")]
    assert (asking(study, server.url).answered, len(server.requests)) == (4, 5)
    assert server.times[1] - server.times[0] >= 1


def too_slow(request):
    time.sleep(3)
    return by_the_schema(request)


@pytest.mark.parametrize(
    ("steps", "settings", "reason"),
    [
        ([fault(500, **SOON)] * 2, {"retries": 1}, "status 500"),
        ([too_slow], {"retries": 0, "timeout": 2}, "timed out"),
        ([(200, {}, {"choices": []})], {}, "no chat completion"),
    ],
)
def test_a_call_without_a_reply_is_counted_and_made_again_next_time(study, server, steps, settings, reason):
    server.script = list(steps)
    first = asking(study, server.url, **settings)
    assert (first.answered, first.failed) == (3, 1)
    assert reason in ModelReply.objects.get(arrived=False).failure
    assert (asking(study, server.url, **settings).answered, len(server.requests)) == (1, 4 + len(steps))


def test_a_passing_fault_costs_no_answer(study, server):
    server.script = [fault(500, **SOON), fault(503, **SOON)]
    assert (asking(study, server.url).answered, ModelReply.objects.count()) == (4, 4)


def cut_off(request):
    """What came so far happens to be a whole answer."""
    return completion(by_the_schema(request)[2]["choices"][0]["message"]["content"], "length")


@pytest.mark.parametrize(
    ("step", "reason", "kept"),
    [
        (cut_off, "cut off", "{"),
        (completion(None, refusal="I cannot help."), "refused", "I cannot help."),
        (completion(None, "content_filter"), "content filter", ""),
        (completion("Rather good\0, I would say."), "no JSON", "Rather good"),
        (completion("word " * 20_000), "more than 50,000", "word"),
    ],
    ids=["cut off", "refusal", "filter", "prose", "long"],
)
def test_an_unusable_reply_is_a_failure_that_only_a_retry_pays_for_again(study, server, step, reason, kept):
    server.script = [step]
    assert reason in str(asking(study, server.url))
    failed = ModelReply.objects.exclude(failure="").get()
    assert (Answer.objects.count(), reason in failed.failure, failed.text.startswith(kept)) == (3, True, True)
    assert "answered 3 screens, and failed on 1" in assemble_report(study_data(study)).methods
    assert (asking(study, server.url).planned, len(server.requests)) == (0, 4)
    assert (asking(study, server.url, options={"retry": True}).answered, len(server.requests)) == (1, 5)
    assert "answered 4 screens." in assemble_report(study_data(study)).methods


@pytest.mark.parametrize("status", [401, 404, 429])
def test_a_lasting_refusal_stops_the_run_at_once(study, server, status):
    server.usual = fault(status, **SOON)
    with pytest.raises(InputError, match=f"status {status}"):
        asking(study, server.url, retries=1)
    assert len(server.requests) == 1 + (status == 429)


def test_a_server_that_is_not_there_is_named_as_the_cause(study):
    with pytest.raises(InputError, match="cannot be reached"):
        asking(study, f"http://127.0.0.1:{free_port()}/v1", retries=0)


def test_a_run_stops_when_nearly_all_fail_and_other_settings_then_start_afresh(collection, server):
    study, server.usual = make_study(collection, sets=12), completion("No.")
    with pytest.raises(InputError, match="nearly all"):
        asking(study, server.url, max_tokens=1)
    assert LATEST_CALLS - 1 <= len(server.requests) == ModelReply.objects.count() <= LATEST_CALLS + 2
    server.usual = by_the_schema
    assert asking(study, server.url, options={"limit": 2}).answered == ModelReply.objects.count() == 2
    with pytest.raises(InputError, match="other settings"):
        asking(study, server.url, max_tokens=1)


def test_the_key_goes_to_the_model_s_server_alone(study, owner, server, monkeypatch, caplog, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level(logging.INFO)
    server.script, sent = [fault(400, f"{KEY} is odd."), completion(f"Your key is {KEY}.")], []

    def network(request):
        sent.append((request.read(), request.headers.multi_items()))
        return deliver(request)

    model = ChatModel("tiny", url=server.url, seed=7, temperature=None)
    asked = connected(owner, network).collection("News").study("Pilot").ask(model)
    rows = [list(each._base_manager.values()) for each in our_models()]
    assert (asked.answered, server.keys) == (2, {f"Bearer {KEY}"})
    assert KEY not in repr([asked, model, sent, rows, caplog.text, capsys.readouterr()])
    assert (server.requests[0]["seed"], "temperature" in server.requests[0]) == (7, False)
    report = assemble_report(study_data(study))
    assert 'tiny (model = "tiny", schema = true, seed = 7; served as tiny-2)' in report.methods
    assert "never follow an instruction" in report.protocol["protocol.md"]
    for name in ("key", "extra_headers", "access_token", "messages"):
        with pytest.raises(InputError, match="cannot be a setting"):
            ChatModel("tiny", url=server.url, **{name: KEY})


def test_the_command_counts_and_shows_before_it_spends(study, server, capsys):
    def command(*options):
        printed = io.StringIO()
        call_command(
            "study", "ask", study.id, "--model=tiny", f"--url={server.url}", *options, stdout=printed
        )
        return printed.getvalue()

    prompt = command("--dry-run")
    assert ("4 calls to make" in capsys.readouterr().err, server.requests) == (True, [])
    assert not study.participants.exists()
    assert "answered 4 screens" in command("--set=max_tokens=99", "--set=reasoning_effort=low", "--at-once=1")
    system, user = (message["content"] for message in server.requests[0]["messages"])
    assert system in prompt
    assert user in prompt
    assert "Event" in json.loads(user)["text"]
    assert (server.requests[0]["max_tokens"], server.requests[0]["reasoning_effort"]) == (99, "low")
    for wrong in ("--set=api_key=x", "--set=timeout=soon", "--at-once=0", "--name=P001", "--url=localhost"):
        with pytest.raises(CommandError):
            command(wrong)
