"""These are the roles that a column, key or subfolder of texts can play, with their usual names."""

from ordering.formats.inputs.limits import ID_CHARACTERS

SET_ROLES = {
    "set": "The set’s id",
    "set-title": "The set’s title",
    "documents": "Documents",
    "references": "Summaries in a person’s order",
    "summaries": "Other summaries",
    "reference-sentences": "Sentences in a person’s order",
    "sentences": "Sentences in no such order",
    "order": "The sentences’ true order, as indices",
    "text": "One document’s text",
    "title": "The document’s headline",
    "published": "The document’s date",
    "time": "The document’s time",
    "url": "The document’s address",
    "document": "The document’s id",
    "sentence": "One sentence",
    "summary": "The summary’s id",
    "summary-text": "One summary’s text",
    "position": "The sentence’s position",
    "reference": "Whether the summary is in a person’s order",
    "ignore": "Not used",
}
FOLDER_ROLES = {
    **{role: SET_ROLES[role] for role in ("documents", "references", "summaries")},
    "set": "A set of its own",
    "ignore": SET_ROLES["ignore"],
}

SET = ("set", "set id", "document set", "docset", "cluster", "cluster id", "topic id", "topic")
SUMMARY = ("summary", "summary id")
DOCUMENT = ("document", "document id", "doc id", "doc", "docno", "article id")
TITLE = ("title", "headline")
URL = ("url", "uri", "link", "source url", "web url")
TEXT = ("text", "body", "content", "article", "document text", "article text", "full text")
POSITION = ("position", "rank", "sentence number")
DATE = ("published", "date", "datetime", "timestamp", "datum", "fecha", "created", "created at", "posted")
ROW_IDS = ("id", "story id", "article id", "paper id", "doc id", "example id", "guid", "uid", "aid")
SENTENCE = ("sentence", "sentence text")
DOCUMENT_LISTS = ("documents", "articles", "docs", "sources", "source documents", "input documents")
REFERENCES = (
    *("reference #", "ref #", "summary #", "references", "reference summary", "summary text"),
    *("highlights", "abstract", "abstract text", "gold summary"),
)
SYSTEM = ("system", "system id", "annotator", "model", "model id", "method", "system name", "sys name")
OUTPUT = ("output", "prediction", "hypothesis", "generated", "decoded")
WORDS_IN_AN_ID = 4


def is_prose(text: str) -> bool:
    """Tell whether a text is prose, and not an id or a label. Some scripts have no spaces to count."""
    return len(text.split(None, WORDS_IN_AN_ID)) > WORDS_IN_AN_ID or "。" in text or len(text) > ID_CHARACTERS
