"""A study from a script."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command

import seriatim
from fusion_site.accounts import tokens
from fusion_site.management.sample import NEWS
from fusion_site.server.middleware import MOST_ANONYMOUS_BYTES
from grading.models import Participant, Study
from grading.report import builds
from grading.work.simulation import simulate
from ordering.models import Collection, Job, SystemText
from seriatim import InputError
from seriatim.client import connection
from seriatim.results import Agreement
from tests.scripts import connected, deliver
from tests.servers import free_port

AWKWARD = ["None", "NA", "0", "nan", "007", "=1+1"]
TEXTS = [
    {"set": key, "system": system, "text": f"It rained in {key}. So says {system}."}
    for key in AWKWARD
    for system in AWKWARD[:3]
]
GRADES = [
    {"set": key, "system": system, "judge": judge, "fluency": 1 + (number + len(judge + key)) % 5}
    for key in AWKWARD
    for number, system in enumerate(AWKWARD[:3])
    for judge in AWKWARD[:3]
]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(connection, "PAUSES", lambda state: 0)
    monkeypatch.setattr(connection, "SHORTEST_POLL_SECONDS", 0)


@pytest.fixture
def site(owner):
    return connected(owner)


@pytest.fixture
def news(site):
    return site.collection("News", create=True)


@pytest.fixture
def study(news):
    news.add(TEXTS, kind="texts")
    return news.create_study("Main", {"judges": 2})


def stored_texts():
    return set(SystemText.objects.values_list("document_set__key", "system__name", "text"))


def test_a_study_runs_from_texts_to_a_report(study, tmp_path, capsys):
    assert (study.status()["state"], study.status()["complete"]) == ("draft", False)
    study.open()
    links = study.invite(judges=["Ann", "Bo"])
    assert [(link.participant, link.note) for link in links] == [("P001", "Ann"), ("P002", "Bo")]
    assert all(link.startswith("http://localhost/p/") for link in links)
    Participant.objects.update(kind="simulated")
    for participant in Participant.objects.all():
        simulate(participant)
    study.pause()
    study.close()
    call_command("study", "status", "Main", "--json")
    status = study.status()
    assert status == json.loads(capsys.readouterr().out)
    assert (status["state"], status["complete"], status["judging"]["done"]) == ("closed", True, 12)

    grades = study.table("grades")
    frame = pd.DataFrame(grades)
    assert ([*frame.columns], len(frame)) == (grades.columns, len(grades.rows))
    assert (set(frame["set"]), set(frame["system"].dropna()) - {""}) == (set(AWKWARD), set(AWKWARD[:3]))
    assert (frame["grade"].dtype, frame["simulated"].dtype) == (np.int64, bool)
    assert f"has {len(frame)} rows" in repr(grades)
    for name in study.tables():
        table = study.table(name)
        assert name in table._repr_html_()
        for extension in ("csv", "xlsx", "json"):
            table.save(tmp_path / f"{name}.{extension}")
    assert len(pd.read_csv(tmp_path / "grades.csv")) == len(frame)

    report = study.report()
    assert isinstance(report, Agreement)
    report.save(tmp_path / "report.zip")
    assert zipfile.ZipFile(tmp_path / "report.zip").read("report.json").decode() == report.json()
    assert seriatim.agreement(grades).ranking == report.ranking


def test_rows_keep_their_names_in_any_shape(site, tmp_path):
    frame = pd.DataFrame(TEXTS)
    (folder := tmp_path / "parts").mkdir()
    for number, row in enumerate(TEXTS):
        (folder / f"{number}.jsonl").write_text(json.dumps(row))
    for number, source in enumerate(
        [TEXTS, iter(TEXTS), frame, frame.set_index("set"), [frame[:4], frame[4:]], folder]
    ):
        SystemText.objects.all().delete()
        assert "Imported 18 texts" in site.collection(number, create=True).add(source, kind="texts")
        assert stored_texts() == {tuple(row.values()) for row in TEXTS}


def test_imported_grades_are_a_study_with_the_same_report(news):
    news.add(pd.DataFrame(GRADES), kind="grades", name="Pilot", questions="fluency", scale=(np.int64(1), 5))
    study, direct = news.study("Pilot"), seriatim.agreement(GRADES, (1, 5), questions="fluency")
    assert study.report().rows == direct.rows
    assert {row["system"] for row in study.table("grades")} == set(AWKWARD[:3])
    with pytest.raises(InputError, match="collected elsewhere"):
        study.open()


def test_methods_run_on_imported_sets(news, tmp_path):
    news.add(NEWS[0])
    news.run(["ro", "co"], seed=3)
    (path := tmp_path / "study.toml").write_text('task = "rank"\nannotators = 1\n', encoding="utf-16")
    study = news.create_study("Ranks", path)
    study.open()
    assert (Study.objects.get().systems.count(), study.status()["task"]) == (2, "rank")
    assert [link.role for link in study.invite(1, annotators=1)] == [
        each.role_names for each in Participant.objects.order_by("id")
    ]
    assert news.studies() == [study]


def test_a_collection_is_made_once_and_a_number_may_be_its_name(site, news):
    assert site.collection("News", create=True) == site.collection("News") == site.collection(news.id) == news
    assert site.collection(str(news.id), create=True, language="German").language == "de"
    assert len(site.collections()) == 2
    with pytest.raises(InputError, match="News is in English"):
        site.collection("News", create=True, language="de")
    with pytest.raises(InputError, match=r"No collection is called 'Nwes'.*News"):
        site.collection("Nwes")
    with pytest.raises(InputError, match="but one is called 'News'"):
        site.collection("news", create=True)


def test_rows_that_name_systems_need_their_kind(news):
    with pytest.raises(InputError, match="give kind texts"):
        news.add(TEXTS)


def test_errors_are_in_the_callers_terms_and_change_nothing(news, study):
    unnamed = [{"where": "a", "system": "b", "words": "It rained."}]
    for call, words in [
        (lambda: news.add(GRADES, kind="grades", questions="fluency"), r"scale=\(lowest, highest\)"),
        (lambda: news.add(unnamed, kind="texts"), "mapping={'set': NAME}"),
        (
            lambda: news.add([{"set": "a", "system": "b", "text": ""}], kind="texts"),
            "line 1: this text is empty",
        ),
        (lambda: news.add(TEXTS, kind="texts", scale=(1, 5)), "scale goes with kind grades"),
        (lambda: news.add(TEXTS, kind="texts", nmae="x"), "no option “nmae”"),
        (lambda: news.add(TEXTS, kind="text"), "kind: .*'texts'"),
        (lambda: news.add("absent.csv"), "absent.csv"),
        (lambda: news.add([]), "nothing to add"),
        (lambda: news.add(pd.DataFrame(TEXTS)[:0]), "nothing to add"),
        (lambda: study.request("DELETE", "status"), "takes GET"),
        (lambda: news.add([1, 2]), "not int"),
        (lambda: news.run("magic"), "magic"),
        (lambda: news.run("co", parameters={"mo": {"a": 1}}), "not among the methods"),
        (lambda: news.run("co", sets="absent"), "no set called absent"),
        (lambda: news.create_study("B", {"judgs": 2}), "no setting “judgs”"),
        (lambda: news.create_study("B", {"judges": -2}), "judges: "),
        (lambda: news.create_study("B", {"systems": ["absent"]}), "absent"),
        (study.close, "is draft"),
        (study.invite, "Give a number"),
        (lambda: study.invite(2, annotators=2001), "2000"),
        (lambda: study.table("grade"), "It has answers, grades"),
    ]:
        with pytest.raises(InputError, match=words) as caught:
            call()
        assert "--" not in str(caught.value)
    assert (Study.objects.count(), Participant.objects.count(), len(stored_texts())) == (1, 0, len(TEXTS))
    assert not Job.objects.filter(state="waiting").exists()


def test_a_token_lifts_the_limit_on_what_a_stranger_may_send(news):
    rows = [{**row, "unused": "x" * MOST_ANONYMOUS_BYTES} for row in TEXTS[:2]]
    assert "Imported 2 texts" in news.add(rows, kind="texts")


def test_a_package_that_is_damaged_or_leaves_its_folder_is_refused(news):
    with zipfile.ZipFile(escaping := io.BytesIO(), "w") as archive:
        archive.writestr("../texts.csv", "set,text")
    for content, words in [(b"no zip", "cannot be read as a zip"), (escaping.getvalue(), "name of a file")]:
        with pytest.raises(InputError, match=words):
            news.request("POST", "imports", data={"options": "{}"}, files={"package": ("package", content)})
    assert not Job.objects.exists()


@pytest.mark.parametrize("fault", [httpx.ReadTimeout("lost"), httpx.RemoteProtocolError("cut off"), 502])
def test_every_call_acts_once_when_its_first_reply_is_lost(owner, fault):
    sent = []

    def losing_every_other_reply(request):
        sent.append(response := deliver(request))
        if len(sent) % 2 == 0:
            return response
        if fault == 502:
            return httpx.Response(502, text="<h1>Bad gateway</h1>")
        raise fault

    news = connected(owner, losing_every_other_reply).collection("News", create=True)
    assert "Imported 18 texts" in news.add(TEXTS, kind="texts")
    study = news.create_study("Main", {"task": "pair"})
    study.open()
    assert [link.participant for link in study.invite(3)] == ["P001", "P002", "P003"]
    assert [model.objects.count() for model in (Collection, Study, Participant)] == [1, 1, 3]
    assert Job.objects.filter(kind="import_texts").count() == 1


def test_requests_that_race_act_once(transactional_db, live_server, owner, study):
    headers = {"Authorization": f"Bearer {tokens.issue(owner)}", "Idempotency-Key": "one"}
    url = f"{live_server.url}/api/studies/{study.id}/invitations"
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: httpx.post(url, json={"judges": 2}, headers=headers).text, range(4))
        assert len(set(replies)) == 1
    assert Participant.objects.count() == 2


def test_a_report_is_not_taken_from_a_build_that_began_before_the_last_change(study):
    study.open()
    early = builds.current_build(Study.objects.get(), builds.Scope.STRUCTURE)
    Job.objects.filter(id=early.id).update(state="running")
    assert study.request("POST", "reports", json={"file": builds.STRUCTURE})["id"] != early.id


def test_a_table_that_is_cut_short_is_an_error(owner, study):
    def cutting(request):
        response = deliver(request)
        return (
            httpx.Response(200, content=response.content[:-2]) if "tables" in request.url.path else response
        )

    with pytest.raises(ConnectionError, match="cut short"):
        connected(owner, cutting).collection("News").study("Main").table("questions")


def test_connecting_says_what_is_missing_and_never_shows_the_token(monkeypatch):
    monkeypatch.delenv("SERIATIM_TOKEN", raising=False)
    url = f"http://127.0.0.1:{free_port()}"
    for arguments, words in [
        ((), "SERIATIM_URL"),
        ((url,), "SERIATIM_TOKEN"),
        ((url, "secret\nmore"), "a token"),
    ]:
        with pytest.raises(InputError, match=words):
            seriatim.connect(*arguments)
    monkeypatch.setenv("SERIATIM_URL", url + "/")
    monkeypatch.setenv("SERIATIM_TOKEN", "secret\n")
    with pytest.raises(ConnectionError, match=f"no reply from {url}: ") as caught:
        seriatim.connect()
    assert "secret" not in str(caught.value)
