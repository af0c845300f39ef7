"""How long a page of the texts behind a figure takes, through the real server.

Run: python -m benchmarks.texts
"""

import statistics
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.reports import seconds_to_get, served_study
from benchmarks.tables import print_table
from tests import workload
from tests.servers import Site

GRADES, REQUESTS = 100_000, 9
PAGES = {
    "A system, worst first": {"system": "system0"},
    "All, by disagreement, page 900": {"sort": "disagreement", "page": "900"},
    "One level": {"system": "system0", "only": "Answers of “{level}”"},
    "One set": {"set": "set7"},
    "Side by side": {"system": "system0", "against": "system1"},
}


def seconds_for_pages(client: httpx.Client, study: int, level: str) -> list[str]:
    seconds_to_get(client, f"/studies/{study}/report/")
    cells = []
    for asked in PAGES.values():
        query, times = {name: each.format(level=level) for name, each in asked.items()}, []
        for _ in range(REQUESTS):
            start = time.perf_counter()
            page = client.get(f"/studies/{study}/report/texts/", params=query).raise_for_status().text
            times.append(time.perf_counter() - start)
        if 'class="prose' not in page or query.get("only", "") not in page.partition('class="sum"')[2]:
            raise RuntimeError(f"{query} did not show its texts")
        cells.append(f"{statistics.median(times):.2f} ({max(times):.2f})")
    return cells


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        with served_study(site, GRADES) as (client, count):
            here = seconds_for_pages(client, 1, "Poor")
            (table := site.home / "grades.csv").write_bytes(
                client.get("/studies/1/report/raw/grades.csv").content
            )
            site.run("import", table, "--kind", "grades", "--collection", workload.COLLECTION)
            # The table has the values of the levels, and not their names.
            imported = seconds_for_pages(client, 2, "2")
    title = f"Seconds for a page of texts at {count:,} grades: the median of {REQUESTS}, and the longest"
    print_table(title, ["Study", *PAGES], [["Run here", *here], ["Imported", *imported]])


if __name__ == "__main__":
    main()
