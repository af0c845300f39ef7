import tomllib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from grading.design import creation, study_file
from grading.models import Study
from ordering.models import DocumentSet
from tests.factories import make_summary, make_system, make_writer

FILE = """\
annotators = 0
judges = 4

[[question]]
key = "fluency"
prompt = "How fluent is this “text”?"
levels = ["Not at all", "Partly", "Mostly", "Fully"]

[[question]]
key = "effort"
prompt = "How much would you have to edit?"
range = [0, 100]
better = "lower"

[[questionnaire]]
prompt = "First language?"

[wording]
consent = "Line one.\\n\\nLine two."
"""


@pytest.fixture
def create(collection, tmp_path, capsys):
    make_system(collection, "alpha", [make_summary(collection, f"set{number}") for number in range(3)])

    def run(content, *options, name="Study"):
        (path := tmp_path / "study.toml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        call_command("study", "create", "News", name, "--from", path, *options)
        capsys.readouterr()
        call_command("study", "show", name)
        return capsys.readouterr().out

    return run


def test_a_study_file_makes_the_study_that_printed_it(create):
    shown = create(FILE, "--summaries", "2", "--judges", "5")
    assert create(shown, name="Again") == shown
    settings = tomllib.loads(shown)
    assert (settings["annotators"], settings["judges"], len(settings["summaries"])) == (0, 5, 2)
    assert settings["wording"] == {"consent": "Line one.\n\nLine two."}
    effort = Study.objects.get(name="Again").asked[1]
    assert (effort.label, effort.range, effort.better) == ("Effort", (0, 100), "lower")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_reads_the_same(create, encoding):
    create(FILE.replace("\n", "\r\n").encode(encoding))
    assert Study.objects.get().asked[0].prompt == "How fluent is this “text”?"


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("", ["grade", "q1", "q4", "q5"]),
        ('task = "pair"', ["overall"]),
        ('task = "rank"\n[[question]]\nkey = "coherence"\nprompt = "Which hangs together?"', ["coherence"]),
    ],
)
def test_every_setting_is_optional(create, content, keys):
    create(content)
    assert [question.key for question in Study.objects.get().asked] == keys


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("judges = 4", "judgs = 4", "no setting “judgs”"),
        ("judges = 4", "judges = 400", "judges: .* 100"),
        ("judges = 4", "judges = 0", "annotators, judges, or both"),
        ("judges = 4", "judges = true", "judges"),
        ("judges = 4", "judges 4", "line 2"),
        ("judges = 4", 'systems = ["beta"]', "names beta"),
        ("judges = 4", 'summaries = ["set9/A"]', "names set9/A"),
        ('better = "lower"', "quota = 2", "above the first"),
        ("range = [0, 100]", "", "either levels or a range"),
        ("[0, 100]", "[100, 0]", "must rise"),
        ("[0, 100]", "[0, inf]", "must rise"),
        pytest.param(
            "[0, 100]", f"[0, {10**400}]", "range: Input should be a valid number", id="a vast range"
        ),
        ("First language?", "First\\u0000language?", "questionnaire 1 prompt"),
        (', "Partly", "Mostly", "Fully"', "", "2 to 11 levels"),
        ('"effort"', '"Fluency"', "Two questions"),
        ('"effort"', '"system"', "already have a column"),
        ("consent =", "consnet =", "consnet"),
        ("consent =", "language =", "language code"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(create, old, new, cause):
    with pytest.raises(CommandError, match=cause):
        create(FILE.replace(old, new))
    assert not Study.objects.exists()


def test_a_range_that_a_ranking_would_not_use_is_checked_too(create):
    with pytest.raises(CommandError, match="must rise"):
        create(FILE.replace("[0, 100]", "[0, nan]"), "--task", "rank")


def test_the_page_takes_the_file_and_gives_it_back(create, collection, owner_client):
    address = reverse("new_study", args=[collection.id])
    form = owner_client.get(address).context["form"]
    untouched = {field.name: field.value() for field in form if field.value() not in (None, False)}
    owner_client.post(
        address, untouched | {"name": "Sent", "file": SimpleUploadedFile("a.toml", FILE.encode())}
    )
    downloaded = tomllib.loads(owner_client.get(reverse("study_file", args=[Study.objects.get().id])).text)
    assert (downloaded["judges"], downloaded["systems"], len(downloaded["question"])) == (4, ["alpha"], 2)


def test_a_study_of_texts_keeps_its_sets_when_they_gain_summaries(collection):
    sets = [DocumentSet.objects.create(collection=collection, key=key) for key in ("fire", "flood")]
    make_writer(collection, "mine", sets)
    study = creation.create(collection, study_file.StudyFile(), {"name": "Texts"})
    make_summary(collection, "fire"), make_summary(collection, "flood")
    file = study_file.StudyFile.model_validate(tomllib.loads(study_file.dump(study)))
    assert file.summaries == ["fire", "flood"]
    assert set(creation.create(collection, file, {"name": "Again"}).sets.all()) == set(sets)
