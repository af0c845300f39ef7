"""Present stored summaries to a reader. No document's text is loaded, so this is cheap in any set.

A caller that has the documents already can give them as `cited`, to spare a query.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from django.db.models import Q

from ordering import corpus
from ordering.models import Document, Summary
from ordering.text.days import as_read

if TYPE_CHECKING:
    from ordering.fusion.article import Article


def sentences_as_read(summary: Summary, cited: Iterable[Document] | None = None) -> list[str]:
    """Return a summary's sentences in the stored order, with the dates that they mean in brackets.

    A sentence reads the same wherever an ordering puts it.
    """
    sources = {document.id: document for document in _sources(summary, cited)}
    language = summary.document_set.collection.language
    return [as_read(each["text"], sources.get(each.get("document")), language) for each in summary.sentences]


def stored_article(
    summary: Summary, order: Sequence[int] | None = None, cited: Iterable[Document] | None = None
) -> "Article":
    from ordering.fusion.article import article_of  # It brings numpy, which participants' pages do without.

    document_set, stored = summary.document_set, summary.to_corpus().sentences
    sentences = stored if order is None else [stored[index] for index in order]
    title = document_set.title or document_set.key
    return article_of(title, sentences, _sources(summary, cited), document_set.collection.language)


def cited_by(summary: Summary) -> Q:
    """Return a filter for the documents that a summary's sentences cite."""
    keys = {sentence.get("document") for sentence in summary.sentences} - {None}
    return Q(document_set=summary.document_set_id, key__in=keys)


def _sources(summary: Summary, rows: Iterable[Document] | None = None) -> list[corpus.Document]:
    rows = Document.objects.filter(cited_by(summary)).defer("text") if rows is None else rows
    return [corpus.Document(row.key, "", row.title, row.date, row.time, row.offset, row.url) for row in rows]
