"""These are the known layouts of each kind of table, which give columns roles by their names alone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ordering.formats.tabular import fields as usual
from ordering.formats.tabular.mapping import Roles
from ordering.formats.tabular.records import plain_name


class Layout(NamedTuple):
    """A `Layout` fits a table that has a column for each role in `needs`, and the columns in `marks`.

    Among a role's names, “doc #” stands for doc1, doc2 and so on, and “a + b” for both of those columns.
    """

    title: str
    needs: Roles
    may_have: Roles = {}
    marks: Sequence[str] = ()
    codes: Mapping[str, Mapping[str, str]] = {}  # by column, what some of its cells stand for
    holds_ranks: bool = False


DOCUMENTS = (
    *("document #", "doc #", "article #", "text #", *usual.DOCUMENT_LISTS, "source #"),
    *("document", "doc", "source text", "src", "source", "input"),
)
SUMMARIES: Roles = {
    "references": usual.REFERENCES,
    "reference-sentences": ("sentence #", "input sentence #", "sent #", "s #"),
    "sentences": ("sentences", "shuf sents"),
    "order": ("orig sents",),
}
BESIDE_DOCUMENTS: Roles = {
    **SUMMARIES,
    "references": ("summary + references", "summary", *usual.REFERENCES, "target", "tgt", "gold"),
}
NAMES: Roles = {"set": usual.SET, "summary": usual.SUMMARY, "system": usual.SYSTEM}
ORDER = ("order", "ordering", "indices")
SIDES = (
    *("model_a + model_b", "left_model + right_model", "left + right"),
    *("system_a + system_b", "system1 + system2", "model1 + model2", "option a + option b"),
)
ENDS = (
    *(("chosen model", "rejected model"), ("winner", "loser"), ("best", "worst")),
    *(("chosen", "rejected"), ("preferred", "rejected")),
)
# Qualtrics writes these codes when it exports numeric values.
QUALTRICS_STATUSES = dict.fromkeys(("1", "2", "17"), "preview") | dict.fromkeys(
    ("8", "9", "12", "40"), "spam"
)

# Of each kind's layouts, a table has the first that fits it.
LAYOUTS = {
    "sets": [
        Layout("a sentence a row", {"sentence": usual.SENTENCE}, {"text": usual.TEXT}),
        Layout(
            "Multi-XScience",
            {"references": ("related work",), "documents": ("abstract + ref abstract", "ref abstract")},
            marks=["related work"],
        ),
        Layout("a set a row, whose documents are mapped or in a list", {"documents": ()}, BESIDE_DOCUMENTS),
        Layout("a document a row", {"text": usual.TEXT}, {"references": usual.REFERENCES}),
        Layout("a set a row", {"documents": DOCUMENTS}, BESIDE_DOCUMENTS),
        Layout("a summary a row", {}, SUMMARIES),
    ],
    "orderings": [
        Layout(
            "a sentence a row",
            {"sentence": ("sentence", "text")},
            {**NAMES, "position": (*usual.POSITION, *ORDER), "shuffle": ("shuffle",)},
        ),
        Layout(
            "indices in a list",
            {"order": ORDER},
            {**NAMES, "sentences": ("sentences",), "shuffle": ("shuffle",)},
        ),
        Layout("sentences in a list", {"sentences": ("sentences",)}, NAMES),
        Layout(
            "an index a row",
            {},
            {**NAMES, "index": ("index",), "position": usual.POSITION, "shuffle": ("shuffle",)},
        ),
    ],
    "texts": [
        Layout("a column for each system", {"systems": ()}, {"set": usual.SET, "summary": usual.SUMMARY}),
        # Beside one of the other names, “text” is the system's input.
        Layout("a text a row", {}, {**NAMES, "text": (*usual.OUTPUT, "text")}),
    ],
    "scores": [
        Layout("columns that are mapped as metrics", {"metrics": ()}, NAMES),
        # A study's own export has “better” and “question” too.
        Layout(
            "a score a row",
            {"metric": ("metric",), "value": ("value", "score")},
            {**NAMES, "better": ("better",), "question": ("question",)},
        ),
        Layout("a column for each metric", {}, NAMES),
    ],
    "judgements": [
        Layout(
            "a Qualtrics survey",
            {},
            marks=["StartDate", "Status", "ResponseId"],
            codes={"Status": QUALTRICS_STATUSES},
        ),
        Layout(
            "WMT's rankings",
            {"set": ("srcIndex", "segmentId")},
            marks=["system1Id", "system1rank"],
            codes={"*rank": {"-1": ""}},
            holds_ranks=True,
        ),
        Layout("a winner of two", {"system": SIDES, "winner": ("winner",)}),
        Layout("a preference for one of two", {"system": SIDES, "winner": ("preference",)}),
        *(Layout("a winner and a loser", {"best": [best], "worst": [worst]}) for best, worst in ENDS),
        Layout("a judgement a row", {}),
    ],
}


def known_names(*groups: Iterable[Iterable[str]]) -> set[str]:
    """Return the plain names by which a header is told from the rows around it."""
    return {plain_name(name) for group in groups for names in group for name in names if not name.isdecimal()}
