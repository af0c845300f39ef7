import pytest
from django.urls import reverse

from grading.models import Answer, Assignment, Item
from grading.people.participants import set_excluded
from grading.report.load.study import fingerprint
from grading.work.simulation import simulate
from ordering.jobs import worker
from ordering.models import Job, JobState
from tests.factories import make_participant, make_study, make_system
from tests.grading.report.reading import download

ANSWER = 'class="card findings"'


@pytest.fixture
def study(collection):
    study = make_study(collection)
    simulate(make_participant(study), assignments=1)
    return study


@pytest.fixture
def url(study):
    return reverse("report", args=[study.id])


def built(client, url):
    waiting = client.get(url).url
    worker.drain()
    return waiting


def test_the_page_waits_for_the_worker_and_then_reuses_its_work(owner_client, url, django_assert_num_queries):
    waiting = owner_client.get(url).url
    assert owner_client.get(url).url == waiting
    assert "<progress" in owner_client.get(waiting).text
    worker.drain()
    with django_assert_num_queries(23):
        page = owner_client.get(url).text
    assert ANSWER in page
    assert "<svg" in page
    assert "style=" not in page
    assert Job.objects.count() == 1


def test_answers_that_keep_coming_never_send_the_page_round_again(owner_client, study, url):
    waiting = built(owner_client, url)
    simulate(make_participant(study), assignments=1)
    page = owner_client.get(waiting).text
    assert ANSWER in page
    assert "Bring it up to date" in page
    assert Job.objects.count() == 1
    updating = owner_client.get(url, follow=True).text
    assert "<progress" in updating
    assert "the earlier report" in updating
    assert ANSWER in updating


def test_old_builds_are_removed(owner_client, study, url):
    addresses = []
    for _ in range(3):
        addresses.append(built(owner_client, url))
        simulate(make_participant(study), assignments=1)
    assert Job.objects.count() == 2
    assert owner_client.get(addresses[0]).status_code == 302


def test_a_failed_build_says_why_and_a_new_visit_tries_again(owner_client, url):
    waiting = owner_client.get(url).url
    Job.objects.update(state=JobState.FAILED, error="The disk is full.")
    assert "The disk is full." in owner_client.get(waiting).text
    assert owner_client.get(url).url != waiting


@pytest.mark.parametrize(
    "change",
    [
        lambda study: set_excluded(study.participants.get(), True),
        lambda study: study.participants.all().delete(),
        lambda study: Answer.objects.create(
            task=Answer.objects.first().task, revision=1, values={"grade": 1}
        ),
        lambda study: Assignment.objects.update(finished_by=None, state="abandoned"),
        lambda study: study.systems.add(make_system(study.collection, "late", [])),
        lambda study: study.systems.filter(name="alpha").update(name="renamed"),
        lambda study: setattr(study, "state", "closed"),
    ],
)
def test_whatever_changes_the_report_makes_it_stale(study, change):
    before = fingerprint(study)
    change(study)
    assert fingerprint(study) != before


def test_a_slow_download_waits_and_then_starts(owner_client, study, url):
    waiting = owner_client.get(f"{url}files/figures/grade_means.pdf").url
    assert "<progress" in owner_client.get(waiting).text
    worker.drain()
    assert 'http-equiv="refresh"' in owner_client.get(waiting).text
    assert download(owner_client, study, "files/figures/grade_means.pdf").startswith(b"%PDF")
    assert owner_client.get(f"{url}files/figures/unknown.pdf").status_code == 404


def test_a_disputed_item_links_to_its_text_and_answers(owner_client, study, url, django_assert_num_queries):
    item = Item.objects.exclude(credits=None).filter(tasks__isnull=False).first()
    simulate(make_participant(study, judges=True, simulated=True), assignments=1)
    for grade, answer in zip((1, 4), Answer.objects.filter(task__item=item, task__kind="grade"), strict=True):
        Answer.objects.create(task=answer.task, revision=1, values={"grade": grade}, comment="<b>odd</b>")
    item_url = reverse("report_item", args=[study.id, item.id])
    assert item_url in owner_client.get(built(owner_client, url)).text
    with django_assert_num_queries(10):
        page = owner_client.get(item_url).text
    for text in (item.block.summary.texts[0], "Perfect", "P002 (simulated)", "&lt;b&gt;odd"):
        assert text in page


def test_only_members_see_anything(client, outsider, study, url):
    client.force_login(outsider)
    item_url = reverse("report_item", args=[study.id, Item.objects.first().id])
    for address in (
        url,
        f"{url}files/report.json",
        f"{url}raw/answers.csv",
        f"{url}identities.csv",
        item_url,
    ):
        assert client.get(address).status_code == 404
    assert not Job.objects.exists()


def test_a_build_belongs_to_its_own_study(owner_client, collection, url):
    other = make_study(collection, name="Other", systems=["secret"])
    query = built(owner_client, reverse("report", args=[other.id])).partition("?")[2]
    assert "secret" not in owner_client.get(f"{url}?{query}", follow=True).text
    assert owner_client.get(f"{url}?build={'9' * 30}").status_code == 302
