"""Order sentences from Python in one call. `Orderer` also gives indices and details, and shares work."""

from collections.abc import Iterable
from typing import Any

from ordering.corpus import Document, DocumentSet, InputError, Sentence, Summary
from ordering.methods.folds import Weights
from ordering.methods.orderer import Orderer
from ordering.text.analysis import SetAnalysis


def order_sentences(
    sentences: Iterable[str | Sentence],
    documents: Iterable[str | Document] = (),
    *,
    method: str = "learned",
    language: str = "en",
    seed: int = 0,
    weights: Weights | None = None,
    set_id: str = "",
    **parameters: Any,
) -> list[str]:
    """Return the sentences' texts in reading order.

    `documents` are the sources: plain texts, or `Document`s, which can carry dates. Only weights that were
    trained before release 0.3.0 use `set_id`, to pick the model that did not see the set.
    """
    if isinstance(sentences, str) or isinstance(documents, str):
        raise InputError("Give the sentences and the documents as lists, not as one string.")
    summary = Summary("", tuple(Sentence(each) if isinstance(each, str) else each for each in sentences))
    sources = tuple(
        Document(f"#{number}", each) if isinstance(each, str) else each
        for number, each in enumerate(documents, 1)
    )
    orderer = Orderer(method, parameters, seed=seed, weights=weights)
    result = orderer.order(SetAnalysis(DocumentSet(set_id, sources), language), summary)
    return [summary.sentences[index].text for index in result.order]
