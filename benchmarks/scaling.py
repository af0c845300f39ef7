"""Time and memory of fusion and of every method, at 1× and 10× the sets, documents and sentences.

python -m benchmarks.scaling CORPUS

The sets are made of the corpus's articles, and the summaries by fusion.
"""

import itertools
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.tables import print_table
from ordering.corpus import Document, DocumentSet, Sentence, Summary
from ordering.formats import read_sets
from ordering.fusion import FusionOptions
from ordering.fusion.choosing import choose
from ordering.methods.orderer import Orderer
from ordering.methods.registry import USUAL_METHODS
from ordering.text.analysis import SetAnalysis
from ordering.text.subjects import find_subject

SIZES = {  # sets, documents in each, sentences in each summary
    "1×": (2, 10, 20),
    "10× sets": (20, 10, 20),
    "10× documents": (2, 100, 20),
    "10× sentences": (2, 10, 200),
    "One set: 200 sentences from 100 documents": (1, 100, 200),
}


def make_sets(articles: Sequence[Document], sets: int, documents: int, sentences: int) -> list[DocumentSet]:
    supply = itertools.cycle(articles)
    made = []
    for number in range(sets):
        own = tuple(replace(next(supply), id=str(index)) for index in range(documents))
        sources = SetAnalysis(DocumentSet(str(number), own))
        # Ten articles seldom yield 200 distinct sentences, so fusion's are topped up with others.
        chosen = {
            each.sentence.text: each.sentence for each in choose(sources, FusionOptions(sentences)).sentences
        }
        chosen |= {text: Sentence(text) for text in sources.sentences if text not in chosen}
        summary = Summary("fused", tuple(chosen.values())[:sentences])
        assert len(summary.sentences) == sentences, "the corpus's articles are too short"
        made.append(DocumentSet(sources.id, own, (summary,)))
    return made


def choose_all(sets: Sequence[DocumentSet]) -> None:
    for each in sets:
        choose(SetAnalysis(each), FusionOptions(len(each.summaries[0].sentences)))


def order_all(method: str, sets: Sequence[DocumentSet]) -> None:
    orderer = Orderer(method)
    for each in sets:
        orderer.order(SetAnalysis(each), each.summaries[0])


def measure(work: Callable[[], None]) -> str:
    """Run twice, because tracing memory slows the work."""
    find_subject.cache_clear()
    started = time.process_time()
    work()
    seconds = time.process_time() - started
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 1e6:.0f} MB"


def main(path: Path) -> None:
    articles = [document for each in read_sets([path]) for document in each.documents]
    inputs = [make_sets(articles, *size) for size in SIZES.values()]
    rows: dict[str, Callable[[Sequence[DocumentSet]], None]] = {"fusion, less ordering": choose_all}
    rows |= {method: partial(order_all, method) for method in USUAL_METHODS}
    for work in rows.values():
        work(inputs[0])  # loads its libraries
    print_table(
        "CPU time and peak memory allocated, with the analysis of the documents",
        ["", *SIZES],
        [[name, *(measure(partial(work, sets)) for sets in inputs)] for name, work in rows.items()],
    )
    print("1× is {} sets, each of {} documents and a summary of {} sentences.".format(*SIZES["1×"]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
