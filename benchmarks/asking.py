"""How near 16 calls at once come to the possible rate, against a stand-in chat server that takes 200 ms.

Run: python -m benchmarks.asking
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seriatim
from benchmarks.tables import print_table
from grading.asking.exchange import ModelScreen
from tests import workload
from tests.chat_server import chat_server
from tests.servers import Site

AT_ONCE, SECONDS_PER_CALL, CALLS, ROUNDS = 16, 0.2, 960, 3
TARGET_SHARE = 0.9


def rate_without_a_study(model: seriatim.ChatModel) -> float:
    """Make the calls alone, which shows what the machine allows just now."""
    screen = ModelScreen(0, "", "", "", [], {"text": "It rained."}, {"type": "object", "properties": {}})
    start = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        replies = list(pool.map(lambda _: model.reply(screen, []), range(CALLS)))
    return sum(not each.failure for each in replies) / (time.perf_counter() - start)


def measure(site: Site) -> list[str]:
    """Each round is a whole `study.ask` under a new name, through a real server that stores every answer."""
    workload.open_study(site, CALLS)
    with site.serve("--workers", "0") as server, chat_server(SECONDS_PER_CALL) as stand_in:
        workload.first_account(site, server)
        token, rates = site.run("token", "researcher").stdout, []
        study = seriatim.connect(site.url, token).collections()[0].study(workload.STUDY)
        model = seriatim.ChatModel("stand-in", url=stand_in.url)
        for number in range(ROUNDS):
            start = time.perf_counter()
            asked = study.ask(model, name=f"round {number}", at_once=AT_ONCE, limit=CALLS)
            rates.append(CALLS / (time.perf_counter() - start))
            if asked.answered != CALLS:
                raise RuntimeError(str(asked))
        alone = rate_without_a_study(model)
    rate, possible = statistics.median(rates), AT_ONCE / SECONDS_PER_CALL
    each = ", ".join(f"{own:.1f}" for own in rates)
    return [
        f"{CALLS:,}",
        each,
        f"{alone:.1f}",
        f"{possible:.0f}",
        f"{rate / possible:.0%}",
        f"{TARGET_SHARE:.0%}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        row = measure(Site(Path(folder)))
    header = ["Calls", "Calls a second, in each round", "With no study", "Possible", "Median share", "Target"]
    print_table(f"{AT_ONCE} calls at once", header, [row])


if __name__ == "__main__":
    main()
