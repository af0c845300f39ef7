"""Find what a sentence's terms say of its place: an opening names the topic, and later terms come later."""

import functools
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ordering.methods.learned.mentions import proper_names
from ordering.methods.learned.model import Table
from ordering.methods.learned.provenance import document_times
from ordering.text.analysis import SetAnalysis, SummaryAnalysis
from ordering.text.vectors import Floats
from ordering.text.words import terms


class _TermStatistics:
    """These arrays say how widely and how early the sources use each of their terms."""

    def __init__(self, sources: SetAnalysis) -> None:
        documents = max(len(sources.documents), 1)
        times = document_times(sources)
        in_sentence = (sources.vectors > 0).T.astype(float)
        in_document = (sources.document_vectors > 0).T.astype(float).tocsr()
        count = np.diff(in_document.indptr)
        self.spread: Floats = count / documents
        self.first_time: Floats = times[in_document.indices[in_document.indptr[:-1]]]
        self.lateness: Floats = in_document @ (times - 0.5) / np.sqrt(count)
        self.in_leads: Floats = in_sentence @ (sources.position_of == 0) / documents
        earliness = np.exp(-3 * times) / np.exp(-3 * times).sum()
        self.in_early_leads: Floats = in_sentence @ (
            (sources.position_of < 2) * earliness[sources.document_of]
        )


_statistics = functools.lru_cache(maxsize=1)(_TermStatistics)  # a set's summaries come one after another


def topic_features(summary: SummaryAnalysis) -> Table:
    known, statistics = summary.sources.space.columns, _statistics(summary.sources)

    def totals(values: Floats, term_lists: Iterable[list[str]] = summary.terms) -> Floats:
        columns = ([known[term] for term in dict.fromkeys(each) if term in known] for each in term_lists)
        return np.array([values[each].sum() for each in columns])

    size = totals(np.ones(len(known))) + 1
    names = [terms(" ".join(found)) for found in proper_names(summary)]
    uses = Counter(term for each in summary.terms for term in set(each))
    shared = np.array([sum(uses[term] - 1 for term in set(each)) for each in summary.terms])
    return {
        "widespread terms": totals(statistics.spread) / size,
        "terms of every document": np.sqrt(totals(statistics.spread**3)),
        "starts with the topic": totals(statistics.spread, (each[:3] for each in summary.terms)),
        "terms that appear late": (totals(statistics.first_time) + 0.3) / size,
        "terms of late documents": totals(statistics.lateness) / np.sqrt(size),
        "lead terms": np.sqrt(totals(statistics.in_leads)),
        "share of lead terms": totals(statistics.in_leads) / size,
        "early lead terms": np.sqrt(totals(statistics.in_early_leads)),
        "lead names": np.sqrt(totals(statistics.in_leads, names)),
        "terms of other sentences": np.log1p(shared / np.sqrt(len(summary))),
    }
