"""The command line, in processes of its own."""

import shutil
import subprocess
import sys

import pytest
from django.core.management import get_commands

from fusion_site.main import COMMAND_GROUPS
from tests.servers import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "data")


def python(site, code, **options):
    env = {**site.env, "DJANGO_SETTINGS_MODULE": "fusion_site.settings"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True, **options).stdout


def test_help_lists_our_commands_and_no_others(site):
    listed = {line.split()[0] for line in site.run("--help").stdout.splitlines() if line.startswith("  ")}
    ours = {name for name, app in get_commands().items() if not app.startswith("django")}
    assert listed == ours == {name for names in COMMAND_GROUPS.values() for name in names}
    assert not site.home.exists()


def test_only_a_command_that_stores_something_makes_the_data_folder(site, tmp_path):
    (tmp_path / "sets.jsonl").write_text('{"id": "a", "documents": [{"id": "b", "text": "It rained."}]}')
    site.run("convert", tmp_path / "sets.jsonl")
    site.run("backup", "--help")
    site.run("check")
    assert not site.home.exists()
    site.run("import", tmp_path / "sets.jsonl")
    secret = (site.home / "secret").read_text()
    assert len(secret) >= 50
    site.run("import", tmp_path / "sets.jsonl", "--collection", "Another")
    assert (site.home / "secret").read_text() == secret
    assert not (site.home / "backups").exists()


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    site = Site(tmp_path, SERIATIM_URL="https://study.example.org")
    assert "no issues (0 silenced)" in site.run("check", "--deploy").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SERIATIM_URL", "study.example.org"),
        ("SERIATIM_URL", "https://example.org/study"),
        ("DATABASE_URL", "mysql://127.0.0.1/study"),
        ("REDIS_URL", "127.0.0.1"),
    ],
)
def test_a_bad_setting_gets_a_sentence(tmp_path, name, value):
    result = Site(tmp_path, **{name: value}).run("check", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith(f"{name} must be like")


def test_the_web_process_starts_without_the_heavy_libraries(site):
    code = """
import django, sys; django.setup()
import fusion_site.wsgi; from django.urls import reverse; reverse("sign_in")
import grading.views.work, ordering.views.uploads; print(*sys.modules)
from ordering.views import lazy; assert len(lazy.import_all()) > 50; print(*sys.modules)
"""
    at_first, with_every_view = map(str.split, python(site, code).splitlines())
    assert not {"numpy", "grading.report", "ordering.methods", "ninja"} & set(at_first)
    assert not {"sklearn", "scipy", "nltk", "uharfbuzz", "dateparser", "celery"} & set(with_every_view)
    assert not {"cryptography", "httpx"} & set(with_every_view)
    assert not site.home.exists()


def test_changing_a_static_file_changes_every_static_address(site, tmp_path, settings):
    for folder in ("fusion_site", "static"):
        shutil.copytree(settings.ASSETS / folder, tmp_path / folder)
    code = "from fusion_site.settings import STATIC_URL; print(STATIC_URL)"
    assert python(site, code, cwd=tmp_path).strip() == settings.STATIC_URL
    (tmp_path / "static/js/job.js").write_text("// A later version.")
    assert python(site, code, cwd=tmp_path).strip() != settings.STATIC_URL
