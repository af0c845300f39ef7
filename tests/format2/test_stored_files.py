"""Format 2's migrations, weights files and study files still serve."""

import tomllib

import pytest
from django.core.management import call_command

from tests.format1.release import orders
from tests.format2.stored import FACTS, STUDIES, stored
from tests.needs import neural_model


def test_no_released_migration_has_changed():
    assert stored.edited_migrations() == [], "Add a migration instead of editing one"


@pytest.mark.parametrize("origin", ["refitted", "trained"])
@pytest.mark.parametrize("method", ["learned", "neural"])
def test_stored_weights_give_the_orders_that_they_gave(tmp_path, capsys, method, origin):
    if method == "neural":
        neural_model()
    weights = stored.unpacked(f"weights/{method}-{origin}.json.gz", tmp_path)
    sets = stored.unpacked("weights/sets.jsonl.gz", tmp_path)
    call_command("order", str(sets), "--method", method, "--weights", str(weights))
    then = (stored.data / f"weights/{method}-{origin}-orders.jsonl").read_text()
    assert orders(capsys.readouterr().out) == orders(then)


@pytest.fixture
def run(db, tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds the release's exports, and gives what it prints."""
    for name, content in stored.exports.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    return run


def test_exported_sets_orderings_and_study_files_make_the_same_studies_again(run):
    run("import", "News/sets.jsonl", "--collection", "News")
    run("import", "News/orderings.jsonl", "--collection", "News", "--kind", "orderings")
    texts = [
        each["file"] for each in FACTS["imports"] if (each["collection"], each["kind"]) == ("News", "texts")
    ]
    run("import", *(f"given/{name}" for name in texts), "--collection", "News", "--kind", "texts")
    for name, study in STUDIES.items():
        if study["collection"] == "News" and not study["imported"]:
            run("study", "create", "News", name, "--from", f"{name}/study.toml")
            then = tomllib.loads(stored.exports[f"{name}/study.toml"].decode())
            now = tomllib.loads(run("study", "show", name))
            assert sorted(now.pop("systems")) == sorted(then.pop("systems")), name
            assert {key: now[key] for key in then} == then, name
