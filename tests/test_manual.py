"""Every example in the manual works as written, and so does every one that format 1's manual gave."""

import json
import re
import shutil
import zipfile
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest

import seriatim
from tests.chat_server import chat_server
from tests.clients import OutOfWorkError, SeriatimJudge
from tests.manual import examples, inputs
from tests.servers import Site

CHECKOUT = Path(__file__).resolve().parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]
WITH_A_MODEL = CHECKOUT / "docs/how-to/judge-with-a-model.md"
# A newcomer follows these with no file and no data of their own.
SELF_CONTAINED = [CHECKOUT / name for name in ("README.md", "docs/tutorial.md", "docs/how-to/judge-texts.md")]
# Each of these may build on those before it, and none may stand in the way of a later one.
IN_TURN = [
    *SELF_CONTAINED,
    *(CHECKOUT / f"docs/how-to/{name}.md" for name in ("rank-texts", "mark-errors", "analyse-grades")),
    WITH_A_MODEL,
    *(CHECKOUT / f"docs/{name}.md" for name in ("how-to/run-a-study-on-prolific", "api", "study-design")),
]
MOST_WORDS = 20_000
RELEASED = sorted(CHECKOUT.glob("tests/format1/data/manual/*.txt"))
# What format 1's manual left for its reader to fill in.
FILLED_IN = {"/srv/backups": "FILE", "seriatim restore": "SERIATIM_HOME=elsewhere seriatim restore"}


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("pilot"))
    inputs.run_pilot(site)
    return site.home


def judge_by_the_links(site, namespace):
    for link in namespace.pop("links", ()):
        judge = SeriatimJudge(site.port, link)
        with suppress(OutOfWorkError):
            while True:
                judge.round()


def name_of(path):
    return path.relative_to(CHECKOUT).as_posix()


@contextmanager
def ready_for_scripts(site, monkeypatch):
    site.run("createsuperuser", "--noinput", "--username=ann", "--email=ann@example.org")
    monkeypatch.setenv("SERIATIM_URL", site.url)
    monkeypatch.setenv("SERIATIM_TOKEN", site.run("token", "ann").stdout)
    with site.serve(), chat_server() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        yield


@pytest.fixture
def follow(request, tmp_path, monkeypatch):
    """Follow a page outside the checkout, with only the files and the study that a reader would bring."""

    def follow(page):
        code = "".join(block["code"] for block in examples.blocks(page))
        makes_its_own = re.search(r"seriatim import (?!.*--kind).*--collection News", code)
        if re.search(r"seriatim (run|study|report|backup|import)", code) and not makes_its_own:
            shutil.copytree(request.getfixturevalue("pilot"), tmp_path / "data")
        inputs.write_files(tmp_path)
        monkeypatch.chdir(tmp_path)
        site = Site(tmp_path / "data")
        if "seriatim.connect(" not in code:
            examples.run(page, site)
            return
        with ready_for_scripts(site, monkeypatch):
            examples.run(page, site, partial(judge_by_the_links, site))

    return follow


@pytest.mark.parametrize(
    "path",
    [
        path
        for path in PAGES
        if path not in IN_TURN and examples.has_examples(path.read_text(encoding="utf-8"))
    ],
    ids=name_of,
)
def test_the_examples_work(follow, path):
    follow(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", SELF_CONTAINED[1:], ids=name_of)
def test_a_newcomers_examples_work_in_an_empty_folder(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    examples.run(path.read_text(encoding="utf-8"), Site(tmp_path / "data"))


def test_the_pages_work_in_turn_in_one_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site, pages = Site(tmp_path / "data"), [path.read_text(encoding="utf-8") for path in IN_TURN]
    first_script = IN_TURN.index(WITH_A_MODEL)
    for page in pages[:first_script]:
        examples.run(page, site)
    with ready_for_scripts(site, monkeypatch):
        for page in pages[first_script:]:
            examples.run(page, site, partial(judge_by_the_links, site))
        assert {"Floods", "News", "Summarisers"} < {each.name for each in seriatim.connect().collections()}
    names = [line.split("\t")[-1] for line in site.run("study", "list").stdout.splitlines()]
    assert len(set(names)) == len(names), "A name that two studies share can no longer be given to a command."


def test_a_script_goes_from_texts_to_a_report_with_people_and_a_model(follow):
    follow(WITH_A_MODEL.read_text(encoding="utf-8"))
    with zipfile.ZipFile("report.zip") as files:
        report = json.loads(
            files.read(next(name for name in files.namelist() if name.endswith("report.json")))
        )
    assert (report["counts"]["judges"], len(report["ranking"]), report["interim"]) == (3, 3, False)
    [calls] = report["tables"]["model_calls"]
    assert calls["answered"] == calls["calls"] >= 24
    assert report["tables"]["tracking_automatic"][0]["metric"] == "SmolLM2-135M-Instruct (model)"


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_program_that_follows_the_released_manual_still_works(follow, tmp_path, path):
    inputs.copy_sample_as_in_a_checkout(tmp_path)
    page = path.read_text(encoding="utf-8")
    for blank, value in FILLED_IN.items():
        page = page.replace(blank, value)
    follow(page)


@pytest.mark.parametrize(
    "page",
    [
        "```sh\nseriatim order absent.jsonl | cat\ntrue\n```",
        "```sh\nseriatim order fusion_site/sample.json\n```",
        "```python\n>>> 1 + 1\n3\n```",
    ],
)
def test_a_wrong_example_is_noticed(follow, page):
    with pytest.raises(AssertionError):
        follow(page)


def test_every_link_leads_to_a_page_and_a_heading():
    def anchors(path):
        headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [*PAGES, CHECKOUT / "CHANGELOG.md"]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("path", PAGES, ids=name_of)
def test_the_prose_names_each_file_to_save(path):
    """A block's title is not shown when the page is rendered."""
    page = path.read_text(encoding="utf-8")
    names = [block["name"] for block in examples.blocks(page) if block["name"]]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_manual_is_short():
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in PAGES) <= MOST_WORDS
