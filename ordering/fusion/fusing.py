"""Choose a set's sentences, and put them in order."""

from dataclasses import replace
from typing import Any

from ordering.corpus import DocumentSet, Summary
from ordering.fusion.arranging import arrange
from ordering.fusion.article import Article, article_of
from ordering.fusion.choosing import NothingToFuseError, choose
from ordering.fusion.options import FusionOptions
from ordering.methods.orderer import Orderer
from ordering.text.analysis import SetAnalysis
from ordering.text.languages import language_code
from ordering.text.markdown import prose_of

FUSED = "fused"
# A method compares each chosen sentence with every document. Past this, it sees only those cited.
MOST_DOCUMENTS_COMPARED = 200


def fuse(document_set: DocumentSet, *, language: str = "en", **given: Any) -> Summary | None:
    """Return a new summary of the set, or None if nothing is usable. `given` are `FusionOptions`."""
    try:
        return fused_summary(document_set, language=language, **given)
    except NothingToFuseError:
        return None


def fused_summary(document_set: DocumentSet, *, language: str = "en", **given: Any) -> Summary:
    """Do as `fuse` does, but raise `NothingToFuseError` with the reason if nothing is usable."""
    options = FusionOptions(**given)
    orderer = Orderer(options.method)
    documents = tuple(replace(each, text=prose_of(each.text)) for each in document_set.documents)
    sources = SetAnalysis(replace(document_set, documents=documents), language)
    choice = choose(sources, options)
    chosen = choice.sentences
    if len(sources.documents) > MOST_DOCUMENTS_COMPARED:
        cited = tuple(sources.documents[number] for number in {each.document for each in chosen})
        sources = SetAnalysis(DocumentSet(document_set.id, cited), language)
    order = orderer.order(sources, Summary(FUSED, tuple(each.sentence for each in chosen))).order
    text = arrange([chosen[index] for index in order], choice)
    return Summary(FUSED, tuple(each.sentence for each in text))


def fused_article(document_set: DocumentSet, *, language: str = "en", **options: Any) -> Article:
    """Fuse the set as `fused_summary` does, and lay the sentences out as an article."""
    fused = fused_summary(document_set, language=language, **options)
    title = document_set.title or document_set.id
    return article_of(title, fused.sentences, document_set.documents, language_code(language))
