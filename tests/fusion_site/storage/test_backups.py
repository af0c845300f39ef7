import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from fusion_site.storage import backups, datafolder
from grading.models import AskedModel, Block, Participant, Study
from ordering.models import Collection, DocumentSet, Score, System, SystemText
from tests.fusion_site.world import populate
from tests.servers import Site, postgresql

pytestmark = pytest.mark.django_db(transaction=True)


def all_rows():
    return {model: list(model._base_manager.order_by("pk").values()) for model in backups.our_models()}


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.sqlite3"


def test_every_row_comes_back_from_a_journey_through_postgresql(tmp_path, backup):
    populate(tmp_path)
    made = {"system": System.objects.first(), "document_set": DocumentSet.objects.first()}
    SystemText.objects.create(**made, text="It rained.", sentences=["It rained."])
    Score.objects.create(**made, metric="rouge", value=0.1)
    Study.objects.get().sets.add(made["document_set"])
    judge = Participant.objects.first()
    judge.codes.create(text="C0DE", reason="finished", created=judge.created)
    judge.check_answers.create(number=0, key="ab", values={"grade": 2}, passed=False)
    model = AskedModel.objects.create(participant=judge, settings={"model": "tiny"}, prompts=["Grade it."])
    model.replies.create(block=Block.objects.first(), key="ab", items=[1], prompt=0, arrived=True, text="{}")
    before = all_rows()
    empty = {model.__name__ for model, rows in before.items() if not rows}
    assert empty == {"Receipt", "Researcher_groups", "Researcher_user_permissions"}
    call_command("backup", backup)
    with postgresql() as server:
        elsewhere = Site(tmp_path / "elsewhere", DATABASE_URL=server.url)
        elsewhere.run("restore", backup)
        returned = elsewhere.run("backup", elsewhere.home).stdout.strip()
        elsewhere.run("study", "invite", str(Study.objects.get().id))  # New rows get unused ids.
    call_command("flush", interactive=False)
    call_command("restore", returned)
    assert all_rows() == before


def test_a_backup_is_private_and_holds_no_session(owner_client, backup):
    call_command("backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    assert owner_client.session.session_key.encode() not in backup.read_bytes()
    assert list(backup.parent.iterdir()) == [backup]
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)


def test_data_is_replaced_only_on_request_and_is_backed_up_first(collection, backup, capsys):
    call_command("backup", backup)
    Collection.objects.update(name="Newer")
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    with datafolder.exclusive_use(), pytest.raises(CommandError, match="already running"):
        call_command("restore", backup, "--replace")
    call_command("restore", backup, "--replace")
    assert Collection.objects.get().name == "News"
    kept = capsys.readouterr().err.partition(" is in ")[2].strip()
    assert sql(kept, "SELECT name FROM ordering_collection") == [("Newer",)]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, "No such file"),
        (lambda path: path.write_text("set,system,judge,grade\n" * 9), "is not a backup"),
        (lambda path: path.write_bytes(b""), "is not a backup"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
        (lambda path: sql(path, "UPDATE django_migrations SET name = '9' WHERE id = 1"), "newer version"),
        (lambda path: sql(path, "DELETE FROM fusion_site_researcher"), "nothing was changed"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(collection, backup, spoil, message):
    call_command("backup", backup)
    spoil(backup)
    before = all_rows()
    with pytest.raises(CommandError, match=message):
        call_command("restore", backup, "--replace")
    assert all_rows() == before
