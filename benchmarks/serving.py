"""Rounds a second of Seriatim, Pearmut and Potato, side by side: python -m benchmarks.serving [--json]

Each trial starts a stock server on a fresh study of 1,000 orderings of 12 sentences. The tools take turns,
and the median trial counts. Seriatim is killed with SIGKILL after each trial, before answers are counted.
"""

import argparse
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.judges import PearmutJudge, PearmutMarker, PotatoJudge
from tests import workload
from tests.clients import Judge
from tests.load import Load, after, drive
from tests.servers import Site

ORDERINGS = 1000
CLIENTS = (1, 20)
TRIALS = 3
# A trial ends at the first of these. Pearmut hands each item out only once, so it has no more rounds to give.
SECONDS, ROUNDS = 6, 900
# A round of ranking judges all the texts of a summary, so it always starts a new block.
OURS = {
    "seriatim": ["--task", "grade"],
    "seriatim, ranking": ["--task", "rank"],
    "seriatim, pairs": ["--task", "pair"],
    "seriatim, marks": ["--questions", "esa"],
}
PEERS: dict[str, tuple[Callable[..., AbstractContextManager[peers.Peer]], Callable[[int, str], Judge]]] = {
    "pearmut": (peers.pearmut, PearmutJudge),
    "pearmut, marks": (partial(peers.pearmut, marking=True), PearmutMarker),
    "potato": (peers.potato, PotatoJudge),
}


def try_seriatim(template: Site, clients: int) -> tuple[Load, int]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(shutil.copytree(template.home, Path(folder, "data")))
        with site.serve() as server:
            server.printed(workload.BOTH_WORKERS_READY)
            judges = workload.invite_judges(site, clients)
            load = drive(judges, after(seconds=SECONDS, rounds=ROUNDS))
        return load, workload.lost_answers(site, judges)


def try_peer(name: str, texts: list[str], clients: int) -> Load:
    start, judge = PEERS[name]
    with start(texts, clients) as peer:
        return drive([judge(peer.port, link) for link in peer.links], after(seconds=SECONDS, rounds=ROUNDS))


def measure() -> tuple[dict[tuple[str, int], list[Load]], int]:
    trials: dict[tuple[str, int], list[Load]] = defaultdict(list)
    texts, lost = workload.ordered_texts(ORDERINGS), 0
    with tempfile.TemporaryDirectory() as folder:
        templates = {name: Site(Path(folder, name)) for name in OURS}
        for name, design in OURS.items():
            workload.open_study(templates[name], ORDERINGS, *design)
        for clients in CLIENTS * TRIALS:
            for name, template in templates.items():
                load, lost_now = try_seriatim(template, clients)
                lost += lost_now
                trials[name, clients].append(load)
            for name in PEERS:
                trials[name, clients].append(try_peer(name, texts, clients))
    return trials, lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="end with the figures as one line of JSON")
    as_json = parser.parse_args().json
    trials, lost = measure()
    figures: dict[str, dict[int, dict[str, float]]] = defaultdict(dict)
    print("| Tool | Clients | Rounds a second | Slowest and fastest trial | Median ms | p95 ms | Errors |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for (tool, clients), loads in trials.items():
        loads.sort(key=lambda load: load.rate)
        median, errors = loads[TRIALS // 2], sum(len(load.errors) for load in loads)
        figures[tool][clients] = {"rounds_per_second": median.rate, "p95_ms": median.ms(95), "errors": errors}
        print(
            f"| {tool.capitalize()} | {clients} | {median.rate:.0f} | {loads[0].rate:.0f}–"
            f"{loads[-1].rate:.0f} | {median.ms(50):.1f} | {median.ms(95):.1f} | {errors} |"
        )
    rates = {tool: figures[tool][max(CLIENTS)]["rounds_per_second"] for tool in figures}
    ratio = round(rates["seriatim"] / max(rates["pearmut"], rates["potato"]), 2)
    print(f"\nRatio to the fastest peer at {max(CLIENTS)} clients: {ratio}. Lost answers: {lost}.")
    if as_json:
        print(json.dumps({"ratio_to_fastest_peer": ratio, "lost_answers": lost, "tools": figures}))


if __name__ == "__main__":
    main()
