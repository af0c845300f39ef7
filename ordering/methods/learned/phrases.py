"""Tell where in a text a sentence's phrases tend to stand, such as "one day" or "we show".

News places its phrases differently from stories and abstracts, so the probe has a column for each, and a
third that tells the two apart. Phrases are known only by their hashes.
"""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ordering.methods.probes import Probe, read_probe
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats, Integers, Vectors

PROBE = "phrases"
BUCKETS = 2**17
FEWEST_SETS = 3  # that have a phrase, for it to get a weight
PENALTY = 3.0
TOKEN = re.compile(r"\w+|[^\w\s]")
PLAINER = str.maketrans("123456789’‘`“”", "000000000'''\"\"")


class PhraseCues(NamedTuple):
    lateness: Floats  # of each sentence
    outside_news: float  # 0 for a text that reads as news, 1 for one that does not


def phrasing(summary: SummaryAnalysis, fold: int) -> PhraseCues:
    if summary.language != "en":
        return PhraseCues(np.zeros(len(summary)), 0)
    table = read_probe(PROBE, fold)["table"]
    in_news, elsewhere, kind = (_sentence_rows(summary.texts) @ table).T.astype(float)
    outside_news = float(np.clip(0.5 + kind.mean(), 0, 1))
    return PhraseCues(in_news + outside_news * (elsewhere - in_news), outside_news)


def _buckets(text: str) -> list[int]:
    words = TOKEN.findall(text.lower().translate(PLAINER))
    opening = [" ".join(["^", *words[:count]]) for count in (1, 2)]
    phrases = {*words, *map(" ".join, pairwise(words)), *opening, f"length {min(len(words) // 3, 15)}"}
    return sorted(zlib.crc32(phrase.encode(errors="replace")) % BUCKETS for phrase in phrases)


def _sentence_rows(texts: Sequence[str]) -> Vectors:
    from scipy.sparse import csr_array

    buckets = [_buckets(text) for text in texts]
    sizes = np.array([len(each) for each in buckets])
    values = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    return csr_array((values, np.concatenate(buckets), [0, *sizes.cumsum()]), (len(texts), BUCKETS))


def fit_probe(references: Sequence[tuple[SummaryAnalysis, Integers]]) -> Probe:
    """Fit the probe's three columns by ridge regression. A set counts as news if it has documents."""
    from scipy.sparse import csr_array, hstack
    from scipy.sparse.linalg import lsqr

    sizes = [len(order) for _, order in references]
    rows = _sentence_rows([summary.texts[index] for summary, order in references for index in order])
    is_news = np.repeat([bool(summary.sources.documents) for summary, _ in references], sizes)
    ids = [f"{bool(each.sources.documents)} {each.sources.id.casefold()}" for each, _ in references]
    sets = np.repeat(np.unique(ids, return_inverse=True)[1], sizes)
    by_set = csr_array((np.ones(len(sets)), (sets, np.arange(len(sets))))) @ rows
    common = np.flatnonzero((by_set > 0).sum(axis=0) >= FEWEST_SETS)
    rows = rows[:, common].astype(float)

    def regress(features: Vectors, targets: Floats) -> Floats:
        return np.asarray(lsqr(features, targets, damp=PENALTY**0.5)[0])

    # Each kind's weights are a shared part and one of its own.
    by_kind = hstack([rows, rows * is_news[:, None], rows * ~is_news[:, None]]).tocsr()
    places = np.concatenate([np.linspace(-0.5, 0.5, size) for size in sizes])
    shared, in_news, elsewhere = regress(by_kind, places).reshape(3, -1)
    table = np.zeros((BUCKETS, 3), np.float32)
    table[common] = np.stack([shared + in_news, shared + elsewhere, regress(rows, 1 - 2.0 * is_news)], axis=1)
    return {"table": table}
