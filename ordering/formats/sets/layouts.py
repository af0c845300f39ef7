"""The known layouts of a table of texts, which give each column or key its role by its name."""

import re
from collections.abc import Collection, Iterable

from ordering.formats.tabular.fields import DATE, DOCUMENT, POSITION, SET, SUMMARY, TEXT, TITLE
from ordering.formats.tabular.mapping import Roles, matching, role_of
from ordering.formats.tabular.records import plain_name

# With any of these, a row holds whole documents or summaries. Several columns may share one.
WHOLE_ROLES = ("documents", "references", "summaries", "reference-sentences", "sentences")
ROW_IDS = ("id", "story id", "article id", "paper id", "doc id", "example id", "guid", "uid", "aid")
SENTENCE = ("sentence", "sentence text")
# “doc #” stands for doc1, doc2 and so on, and “a + b” for both of those columns.
DOCUMENT_LISTS = ("documents", "articles", "docs", "sources", "source documents", "input documents")
DOCUMENTS = ("document #", "doc #", "article #", "text #", *DOCUMENT_LISTS, "source #")
ONE_DOCUMENT = ("document", "doc", "source text", "src", "source", "input")
REFERENCES = (
    *("reference #", "ref #", "summary #", "references", "reference summary", "summary text"),
    *("highlights", "abstract", "abstract text", "gold summary"),
)
SENTENCES = {
    "reference-sentences": ("sentence #", "input sentence #", "sent #", "s #"),
    "sentences": ("sentences", "shuf sents"),
    "order": ("orig sents",),
}
# The first that a table has is its layout: the columns that it must have, and those that it may have.
LAYOUTS: dict[str, tuple[Roles, Roles]] = {
    "a sentence a row": ({"sentence": SENTENCE}, {"text": TEXT}),
    "Multi-XScience": ({"references": ("related work",), "documents": ("abstract + ref abstract",)}, {}),
    "a document a row": ({"text": TEXT}, {"references": REFERENCES}),
    "a set a row": (
        {"documents": (*DOCUMENTS, *ONE_DOCUMENT)},
        {"references": ("summary + references", *REFERENCES, "target", "tgt", "gold"), **SENTENCES},
    ),
    "a summary a row": ({}, {"references": REFERENCES, **SENTENCES}),
}
# In our own JSON these keys hold lists. In a table they may only hold counts.
LISTS: Roles = {"documents": DOCUMENT_LISTS, "sentences": ("sentences",)}
PART_NAMES: dict[str, Roles] = {
    "a document": {
        "document": ("id", *DOCUMENT[1:]),
        "text": (*TEXT, "abstract"),
        "title": TITLE,
        "time": ("time",),
    },
    "a summary": {
        "summary": ("id", "summary id"),
        "sentences": ("sentences",),
        "text": ("text", "summary", "content"),
        "reference": ("reference",),
    },
    "a sentence": {"text": ("text", "sentence"), "document": ("document",)},
}
KNOWN_NAMES = {
    plain_name(name)
    for names in (SET, ROW_IDS, TEXT, TITLE, DATE, SUMMARY, SENTENCE, DOCUMENT_LISTS, DOCUMENT, REFERENCES)
    for name in (*names, "sentences", "sentence 1", "sentence 2", "position", "reference", "target", "gold")
    if "#" not in name
}
# A name that has one of these words in it is proposed for that role.
HINTS = {
    "references": re.compile(r"summar|abstract|gist|synopsis|highlight|tldr", re.I),
    "documents": re.compile(r"text|article|document|story|body|content|source", re.I),
}


def roles_by_name(names: Collection[str], given: Roles, lists: Collection[str]) -> dict[str, list[str]]:
    """Add to the `given` roles those that the names imply. `lists` are the names whose values are lists."""
    roles = _with(given, LISTS, lists)
    needed, optional = next(each for each in LAYOUTS.values() if _fits(each[0], roles, names))
    roles = _with(_with(roles, needed, names), optional, names)
    # Beside a summary, “reference” says whether that is one. Otherwise it is the summary.
    has_summary = roles.keys() & {"sentence", "sentences", "summaries", "reference-sentences"}
    if not has_summary and not matching("summary", names):
        roles = _with(roles, {"references": ("reference",)}, names)
    return _with(roles, _other_roles(roles, names, bool(lists)), names)


def proposed_roles(names: Iterable[str]) -> dict[str, list[str]]:
    """Propose roles for columns of prose, if the name of each hints at a role of its own."""
    hinted = [(next((role for role in HINTS if HINTS[role].search(name)), ""), name) for name in names]
    roles = {role: [name] for role, name in hinted}
    if "" in roles or len(roles) < len(hinted):
        return {}
    return {"text": roles["documents"]} if list(roles) == ["documents"] else roles


def date_names(names: Iterable[str]) -> list[str]:
    """List the usual names of a date, and those among `names` that are like `pub_date` or `publishedAt`."""
    plain = [name for name in map(plain_name, names) if name not in ("dateline", "candidate", "publishedby")]
    return [
        *DATE,
        *(name for name in plain if name.startswith(("date", "published")) or name.endswith("date")),
    ]


def _fits(needed: Roles, roles: Roles, names: Collection[str]) -> bool:
    if "documents" in roles and "text" in needed:
        return "text" in roles
    return needed.keys() <= _with(roles, needed, names).keys()


def _other_roles(roles: Roles, names: Collection[str], is_nested: bool) -> Roles:
    """List the usual names of the ids, dates and positions that can stand beside these texts."""
    is_whole = not roles.keys().isdisjoint(WHOLE_ROLES)
    usual: dict[str, tuple[str, ...]] = {
        "set": (*("id",) * is_nested, *SET, *ROW_IDS) if is_whole else SET,
        "set-title": ("set title", "story title", *(TITLE if is_whole and "text" not in roles else ())),
        "reference": ("reference",),
    }
    if roles.keys() & {"text", "documents"}:
        usual |= {"title": (*TITLE, "titles"), "published": (*date_names(names), "dates"), "time": ("time",)}
    if roles.keys() & {"text", "sentence"} or not is_whole:
        usual |= {"document": (*DOCUMENT, "id") if "text" in roles else DOCUMENT, "summary": SUMMARY}
    if "sentence" in roles or "summary" in _with(roles, usual, names):
        usual["position"] = (*POSITION, "order", "index")
    return usual


def _with(roles: Roles, usual: Roles, names: Iterable[str]) -> dict[str, list[str]]:
    """Give each role that is still open to the first of its `usual` names that is still free."""
    filled = {role: list(each) for role, each in roles.items()}
    for role, wanted in usual.items():
        free = [name for name in names if name and not role_of(name, filled)]
        if role not in filled and (
            found := next(filter(None, (_named(each, free) for each in wanted)), None)
        ):
            filled[role] = found
    return filled


def _named(wanted: str, names: list[str]) -> list[str]:
    if not wanted.endswith("#"):
        return [name for each in wanted.split(" + ") for name in matching(each, names)[:1]]
    pattern = re.compile(rf"{plain_name(wanted)}(\d{{1,3}})")
    numbers = {name: int(match[1]) for name in names if (match := pattern.fullmatch(plain_name(name)))}
    return sorted(numbers, key=numbers.__getitem__) if len(numbers) > 1 else []
