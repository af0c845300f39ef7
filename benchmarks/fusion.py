"""Fusion's content and reading, beside LexRank and the latest article's lead.

python -m benchmarks.fusion CORPUS…
python -m benchmarks.fusion --query DUC2006
python -m benchmarks.fusion --fit DUC2002 DUC2006

Each corpus is English, with dated articles and people's abstracts. ROUGE is Google's rouge-score, stemmed.
"""

import datetime as dt
import functools
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.reading_faults import DAY, FAULTS, PLACED, count_faults
from benchmarks.stale_figures import stale_figures
from benchmarks.tables import print_table
from ordering.corpus import DocumentSet, Sentence
from ordering.formats import read_sets
from ordering.fusion import fuse
from ordering.fusion.coverage import answer_ratings, pair_features, word_pairs
from ordering.fusion.pool import central_candidates
from ordering.text.analysis import SetAnalysis
from ordering.text.days import as_read
from ordering.text.vectors import Floats, VectorSpace, cosines
from ordering.text.words import terms

System = Callable[[DocumentSet, int], Sequence[Sentence]]  # so many sentences, in reading order
READ = 10  # sentences in the texts whose faults are counted
BUDGET = 250  # words, as at DUC 2006
QUERY_TARGET = 0.1  # the rise in ROUGE-2 that a query should give
SMALL = 3  # articles in a small set, and sentences in each
SCORER = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
COLUMNS = ["", "ROUGE-1", "ROUGE-2", *FAULTS, "Days placed", "Stale figures in all"]
analysed = functools.lru_cache(maxsize=1)(SetAnalysis)


def fusion(document_set: DocumentSet, count: int) -> Sequence[Sentence]:
    fused = fuse(document_set, sentences=count)
    return fused.sentences if fused else ()


def lexrank(document_set: DocumentSet, count: int) -> Sequence[Sentence]:
    """Erkan and Radev 2004: PageRank over cosines above 0.1, without short sentences or near repeats."""
    sources = analysed(document_set)
    similarity = cosines(sources.vectors, sources.vectors)
    links = (similarity > 0.1) | np.eye(len(similarity), dtype=bool)
    steps, rank = links / links.sum(axis=1, keepdims=True), np.ones(len(links))
    for _ in range(30):
        rank = 0.15 + 0.85 * rank @ steps
    chosen: list[int] = []
    for index in np.argsort(-rank, kind="stable"):
        is_new = similarity[index, chosen].max(initial=0) < 0.5
        if len(chosen) < count and is_new and len(sources.sentences[index].split()) >= 9:
            chosen.append(int(index))
    return [
        Sentence(sources.sentences[each], sources.documents[sources.document_of[each]].id)
        for each in sorted(chosen)
    ]


def latest_lead(document_set: DocumentSet, count: int) -> Sequence[Sentence]:
    sources = analysed(document_set)
    latest = max(
        range(len(sources.documents)), key=lambda each: (sources.documents[each].date or dt.date.min, each)
    )
    return [
        Sentence(text, sources.documents[latest].id) for text in sources.sentences_by_document[latest][:count]
    ]


SYSTEMS: dict[str, System] = {"Fusion": fusion, "LexRank": lexrank, "Latest lead": latest_lead}


def rouge(system: System, document_set: DocumentSet) -> list[float]:
    """Recall, of just enough sentences to reach the references' mean length, cut to that length."""
    references = [" ".join(summary.texts) for summary in document_set.summaries]
    length = round(statistics.mean(len(text.split()) for text in references))
    count, words = 0, list[str]()
    while len(words) < length and count < length // 8:
        count += max((length - len(words)) // 40, 1)
        words = " ".join(sentence.text for sentence in system(document_set, count)).split()
    return recalls_of(" ".join(words[:length]), document_set)


def recalls_of(text: str, document_set: DocumentSet) -> list[float]:
    scores = [SCORER.score(" ".join(summary.texts), text) for summary in document_set.summaries]
    return [statistics.mean(score[name].recall for score in scores) for name in SCORER.rouge_types]


def faults(sentences: Sequence[Sentence], document_set: DocumentSet, places_days: bool) -> Counter[str]:
    sources = {each.id: each for each in document_set.documents if places_days}
    shown = [as_read(sentence.text, sources.get(sentence.document or "")) for sentence in sentences]
    days = [bool(PLACED.match(text, day.end())) for text in shown for day in DAY.finditer(text)]
    return count_faults(sentences, shown, document_set) + Counter(
        sentences=len(shown),
        days=len(days),
        placed=sum(days),
        stale=len(list(stale_figures(sentences, analysed(document_set)))),
    )


def row(name: str, system: System, sets: Sequence[DocumentSet]) -> list[str]:
    recalls, counts = [], Counter[str]()
    for document_set in sets:
        recalls.append(rouge(system, document_set))
        counts += faults(system(document_set, READ), document_set, places_days=system is fusion)
    return cells(name, recalls, counts)


def cells(name: str, recalls: Sequence[list[float]], counts: Counter[str]) -> list[str]:
    return [
        name,
        *(f"{100 * mean:.1f}" for mean in np.mean(recalls, axis=0)),
        *(f"{100 * counts[fault] / counts['sentences']:.1f}" for fault in FAULTS),
        f"{counts['placed']} of {counts['days']}",
        str(counts["stale"]),
    ]


def share_kept(document_set: DocumentSet) -> float:
    """Return the share of a small set's terms that fusion keeps. The set is the first articles' openings."""
    sources = analysed(document_set)
    first = zip(sources.documents[:SMALL], sources.sentences_by_document, strict=False)
    documents = tuple(replace(each, text="\n\n".join(sentences[:SMALL])) for each, sentences in first)
    kept = " ".join(each.text for each in fusion(replace(document_set, documents=documents), READ))
    return len(set(terms(kept))) / len(set(terms(" ".join(each.text for each in documents))))


def with_another_topic(document_set: DocumentSet, other: DocumentSet) -> DocumentSet:
    documents = {each.id: each for each in (*other.documents, *document_set.documents)}
    return replace(document_set, documents=tuple(documents.values()))


def compare_queries(heading: str, sets: Sequence[DocumentSet]) -> None:
    """Fuse within the budget, without a query and with the title as one."""
    rows, bigrams = [], []
    for name, is_asked in (("No query", False), ("Title as query", True)):
        recalls, counts = [], Counter[str]()
        for each in sets:
            fused = fuse(each, words=BUDGET, query=each.title * is_asked)
            recalls.append(recalls_of(" ".join(fused.texts if fused else ()), each))
            counts += faults(fused.sentences if fused else (), each, places_days=True)
        rows.append(cells(name, recalls, counts))
        bigrams.append(np.array(recalls)[:, 1])
    print_table(f"{heading}, in {BUDGET} words", COLUMNS, rows)
    draws = np.random.default_rng(0).integers(len(sets), size=(10_000, len(sets)))
    without, with_query = bigrams
    low, high = np.quantile(with_query[draws].sum(axis=1) / without[draws].sum(axis=1) - 1, [0.025, 0.975])
    rise = with_query.sum() / without.sum() - 1
    print(f"ROUGE-2 changes by {rise:+.1%} (95% interval {low:+.1%} to {high:+.1%}).\n")


def measure_queries(path: str) -> None:
    sets = list(read_sets([path]))[1::2]  # The odd-numbered sets were tuned on.
    compare_queries(f"The {len(sets)} even-numbered sets, where the target is {QUERY_TARGET:+.0%}", sets)
    mixed = list(map(with_another_topic, sets, [*sets[1:], sets[0]]))
    compare_queries("Each mixed with the next one's articles", mixed)


def examples(document_set: DocumentSet, query: str) -> dict[str, Floats]:
    """Describe the candidates' pairs of words, with the share of people's summaries that have each."""
    sources = analysed(document_set)
    answers = answer_ratings(sources, query)
    pool, _ = central_candidates(sources, answers)
    pairs = VectorSpace([word_pairs(each.sentence.text, "en") for each in pool])
    references = [set(word_pairs(" ".join(each.texts), "en")) for each in document_set.summaries]
    shares = np.mean([[pair in each for pair in pairs.columns] for each in references], axis=0)
    return {**pair_features(sources, pairs, answers), "share": shares}


def fit_weights(duc2002: str, duc2006: str) -> None:
    """Print fusion's `WEIGHTS`. DUC 2006's odd-numbered sets count with their title as query, and without."""
    found = [examples(each, "") for each in read_sets([duc2002])]
    found += [examples(each, query) for each in list(read_sets([duc2006]))[::2] for query in ("", each.title)]
    columns = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    shares, features = columns.pop("share"), np.column_stack(list(columns.values()))
    regression = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    regression.fit(np.tile(features, (2, 1)), np.repeat([1, 0], len(shares)), np.append(shares, 1 - shares))
    for name, weight in zip(columns, regression.coef_[0], strict=True):
        print(f'    "{name}": {weight:.2f},')


def main(paths: Sequence[str]) -> None:
    for path in paths:
        sets = [each for each in read_sets([path]) if each.summaries and each.documents]
        print_table(
            f"{Path(path).stem}, {len(sets)} sets: recall, and faults in 100 sentences",
            COLUMNS,
            (row(name, system, sets) for name, system in SYSTEMS.items()),
        )
        print(f"Of a small set's terms, fusion keeps {statistics.mean(map(share_kept, sets)):.0%}.\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with threadpool_limits(1):
        if sys.argv[1] == "--query":
            measure_queries(sys.argv[2])
        elif sys.argv[1] == "--fit":
            fit_weights(*sys.argv[2:])
        else:
            main(sys.argv[1:])
