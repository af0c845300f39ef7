"""Measure how long a researcher waits for a report, through the real page, server and worker.

Run: python -m benchmarks.reports
"""

import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import django
import httpx
import numpy as np

from benchmarks.tables import print_table
from tests import workload
from tests.servers import Site

GRADES = (5_000, 100_000)
JUDGES, ANNOTATORS, PEOPLE_PER_SUMMARY = 30, 10, 3
# Five systems and two controls for each summary.
GRADES_PER_ORDERING = PEOPLE_PER_SUMMARY * (workload.SYSTEMS + 2) / workload.SYSTEMS
ACCOUNT = {"username": "researcher", "password": "only for this benchmark"}


def fill_study(home: Path) -> int:
    """Write a finished study's answers straight into its database, and return the number of grades."""
    os.environ.update(SERIATIM_HOME=str(home), DATABASE_URL="", DJANGO_SETTINGS_MODULE="fusion_site.settings")
    django.setup()
    from django.contrib.auth import get_user_model

    from grading.models import Answer, Assignment, AssignmentState, Study, Task
    from grading.people.participants import invite

    study, rng = Study.objects.get(), np.random.default_rng(0)
    study.collection.members.add(get_user_model().objects.create_user(**ACCOUNT))
    people = {
        "grade": [person for person, _ in invite(study, JUDGES, judges=True, simulated=True)],
        "order": [person for person, _ in invite(study, ANNOTATORS, annotates=True, simulated=True)],
    }
    keys = [question.key for question in study.asked]
    assignments, tasks, answers = [], [], []
    for block in study.blocks.prefetch_related("items"):
        shown = list(block.items.all())
        items = shown if block.kind == "grade" else []
        qualities = rng.normal(2.5, 0.8, len(items))
        for number in rng.choice(len(people[block.kind]), study.cap(block.kind), replace=False):
            assignment = Assignment(
                participant=people[block.kind][number], block=block, state=AssignmentState.DONE, finished_by=0
            )
            assignments.append(assignment)
            for position, (item, quality) in enumerate(zip(items, qualities, strict=True)):
                tasks.append(Task(assignment=assignment, kind="grade", position=position, item=item))
                grades = np.clip(rng.normal(quality, 0.6, 4).round(), 1, 4).astype(int).tolist()
                answers.append(Answer(task=tasks[-1], values=dict(zip(keys, grades, strict=True)), ms=20_000))
            # Each assignment ends with an order: an annotator's reference, or a judge's repair.
            order = rng.normal(np.arange(workload.SENTENCES_PER_SUMMARY), 2.5).argsort().tolist()
            kind = "repair" if items else "order"
            tasks.append(
                Task(assignment=assignment, kind=kind, position=len(items), item=shown[0], shown=order)
            )
            answers.append(Answer(task=tasks[-1], order=order, ms=60_000))
    Assignment.objects.bulk_create(assignments)
    Task.objects.bulk_create(tasks)
    Answer.objects.bulk_create(answers)
    return sum(bool(answer.values) for answer in answers)


def seconds_to_get(client: httpx.Client, path: str) -> float:
    """Time a page as a browser gets it: follow any redirect to a job, wait for the job, and load again."""
    start = time.perf_counter()
    response = client.get(path).raise_for_status()
    if build := response.url.params.get("build"):
        while not client.get(f"/jobs/{build}/status/").json()["ended"]:
            time.sleep(0.1)
        response = client.get(path, params={"build": build}).raise_for_status()
    if b'class="card findings"' not in response.content and "Content-Disposition" not in response.headers:
        raise RuntimeError(f"{path} was not built")
    return time.perf_counter() - start


@contextmanager
def served_study(site: Site, grades: int) -> Iterator[tuple[httpx.Client, int]]:
    """Serve a study of about so many grades. Yield a client that is signed in, and the number of grades."""
    workload.open_study(site, round(grades / GRADES_PER_ORDERING) + workload.ORDERINGS_PER_SET)
    with ProcessPoolExecutor(1) as pool:  # Django can be set up for one data folder only.
        count = pool.submit(fill_study, site.home).result()
    with (
        site.serve() as server,
        httpx.Client(base_url=site.url, follow_redirects=True, timeout=120) as client,
    ):
        server.printed("A worker is ready")
        client.get("/sign-in/")
        client.post("/sign-in/", data={**ACCOUNT, "csrfmiddlewaretoken": client.cookies["csrftoken"]})
        yield client, count


def measure(site: Site, grades: int) -> list[str]:
    with served_study(site, grades) as (client, count):
        page = "/studies/1/report/"
        times = [seconds_to_get(client, page)]
        site.run("study", "close", workload.STUDY)
        times += [
            seconds_to_get(client, page + path)
            for path in ("", "", "raw/answers.csv", "files/report.zip", "files/report.xlsx")
        ]
    return [f"{count:,}", *(f"{seconds:.2f}" for seconds in times)]


def main() -> None:
    rows = []
    for grades in GRADES:
        with tempfile.TemporaryDirectory() as folder:
            rows.append(measure(Site(Path(folder)), grades))
    header = [
        "Grades",
        "First report after a start",
        "After a change",
        "Unchanged",
        "All answers as CSV",
        "The zip",
        "The whole workbook",
    ]
    print_table("Seconds to a report, with references and repairs", header, rows)


if __name__ == "__main__":
    main()
