"""How long 100,000 grades take to reach a data frame through the API, against the download of their CSV.

Run: python -m benchmarks.api
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import httpx
import pandas as pd

import seriatim
from benchmarks.reports import ACCOUNT, GRADES_PER_ORDERING, fill_study
from benchmarks.tables import print_table
from tests import workload
from tests.servers import Site

GRADES = 100_000
ROUNDS = 5
TARGET_RATIO = 2


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(site: Site) -> list[str]:
    workload.open_study(site, round(GRADES / GRADES_PER_ORDERING) + workload.ORDERINGS_PER_SET)
    with ProcessPoolExecutor(1) as pool:  # Django can be set up for one data folder only.
        pool.submit(fill_study, site.home).result()
    token = site.run("token", ACCOUNT["username"]).stdout
    with site.serve("--workers", "0"), httpx.Client(base_url=site.url, timeout=120) as browser:
        browser.get("/sign-in/")
        browser.post("/sign-in/", data={**ACCOUNT, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        study = seriatim.connect(site.url, token).collections()[0].study(workload.STUDY)

        def download() -> httpx.Response:
            return browser.get(f"/studies/{study.id}/report/raw/grades.csv").raise_for_status()

        def frame() -> pd.DataFrame:
            return pd.DataFrame(study.table("grades").rows)

        if (rows := len(frame())) != len(download().text.splitlines()) - 1:
            raise RuntimeError("The data frame and the CSV have different numbers of rows.")
        # In turns, so that other work on the machine slows both alike.
        rounds = [(seconds_of(download), seconds_of(frame)) for _ in range(ROUNDS)]
    as_csv, as_frame = map(statistics.median, zip(*rounds, strict=True))
    return [
        f"{rows:,}",
        f"{as_csv:.2f}",
        f"{as_frame:.2f}",
        f"{as_frame / as_csv:.2f}",
        f"under {TARGET_RATIO}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        row = measure(Site(Path(folder)))
    header = ["Rows", "The CSV download", "A data frame through the API", "Ratio", "Target"]
    print_table(f"Seconds to the table of grades, as the median of {ROUNDS}", header, [row])


if __name__ == "__main__":
    main()
