"""These are the roles that a column of judgements can play, and the names that each usually goes by."""

import re

from ordering.formats.tabular.fields import SET, SUMMARY
from ordering.formats.tabular.grids import NUMBER_IN_LIST
from ordering.formats.tabular.mapping import IGNORE, last_part
from ordering.formats.tabular.records import plain_name, words_of

GRADE = "grade"
# The reader adds these columns to a table. It adds `FILE_COLUMN` only if there are several tables.
FILE_COLUMN, ROW_COLUMN = "file or sheet", "row number"
# Where folders hold files of the same names, `FILE_COLUMN` has the folder's name, and this has the file's.
STEM_COLUMN = "file name"
ADDED_COLUMNS = (FILE_COLUMN, STEM_COLUMN, ROW_COLUMN)
GRADE_ROLES = {
    "judge": "The judge",
    "set": "The set",
    "summary": "The summary",
    "system": "The system, or one of several on the row",
    "item": "The text’s id, in place of set and system",
    GRADE: "The overall grade, or the rank",
    "questions": "Answers to a question of its own",
    "winner": "Which of two systems is better",
    "loser": "The same as “worst”",
    "best": "The better of two systems, or the best of more",
    "worst": "The worse of two systems, or the worst of more",
    "judges": "One judge’s grades",
    "systems": "One system’s grades or text",
    "items": "One text’s grades",
    "criterion": "The question that the row answers",
    "screen": "Which of a judge’s rankings the row is part of",
    "comment": "The judge’s comment",
    "status": "Whether the work was accepted",
    IGNORE: "Not used",
    "pattern": "How the names of the columns of grades are built, such as {set}_{system}",
    "levels": "The words that stand for the grades, lowest first",
    "sides": "The words for the first system winning, for the second, and for any ties",
}
GRADE_SETTINGS = ("pattern", "levels", "sides")  # these take no column's name
NAMING_ROLES = ("judge", "set", "summary", "system", "item")
WIDE_ROLES = {"judges": "judge", "systems": "system", "items": "item"}
CHOICE_ROLES = ("winner", "best", "worst")

JUDGE_WORDS = ("judge", "rater", "annotator", "evaluator", "participant", "worker", "coder", "assessor")
USUAL_NAMES = {
    "judge": (
        *(word + ending for ending in ("", " id", "s ids") for word in JUDGE_WORDS),
        *("prolific pid", "completed by", "user id", "username", "user", "response id", "respondent id"),
    ),
    "set": (*SET, "document", "document id", "doc id", "doc", "article id"),
    "summary": SUMMARY,
    "system": ("system", "system id", "peer", "model", "model id", "system name", "method", "sys id", "sys"),
    "item": ("item", "item id", "instance id"),
    "criterion": ("criterion", "question", "dimension", "aspect", "from name", "metric"),
    "screen": ("ranking id",),
    "comment": ("comment", "comments", "remark", "remarks", "note", "notes", "feedback"),
}
# These name the set only where no column names the item.
INPUT_IDS = tuple(f"{noun} id" for noun in ("question", "prompt", "segment", "seg", "sentence", "sent"))
STATUS_NAMES = (
    *("status", "assignment status", "finished", "distribution channel"),
    *("reject", "rejected", "was cancelled"),
)
PLAIN_ANSWERS = {
    "score",
    "scores",
    "rating",
    "overall",
    "rank",
    "value",
    "choices",
    "answer",
    "judgment",
    "label",
}
CRITERIA = re.compile(
    "fluen|coheren|consisten|relevan|adequa|accura|faithful|factual|gramma|informativ|natural|quality|readab"
    "|flow|simplic|helpful|clarity|redundan|effort|(?:score|rating|grade)$"
)
BOOKKEEPING = re.compile(
    r"\b(?:ids?|ms|seconds|secs|time|duration|date|position|revision|index|progress|age|length|words"
    rf"|reward|block|shown|flagged|skipped|unnamed|latitude|longitude|{NUMBER_IN_LIST}|z ?score)\b"
    r"|^(?:mean|average|avg|median|total|sum|sd|std|order|text|output|source|response)$"
    r"|^file or sheet$|^file name$|recaptcha|inseconds$|^(?:max|lifetime|last\d|auto)"
)
# This splits names such as “score1”, “system2Id” and “model_a”.
SLOT = re.compile(r"(.*?[^\W\d_])(?:[-_ .]?(\d\d?)[-_ ]?(\D*)|[-_ ]([a-hA-H]))")


def is_bookkeeping(name: str) -> bool:
    """Tell whether a column's name says that it holds no answers."""
    return bool(BOOKKEEPING.search(words_of(last_part(name))))


def names_an_answer(name: str) -> bool:
    plain = plain_name(last_part(name))
    return not is_bookkeeping(name) and (plain in PLAIN_ANSWERS or bool(CRITERIA.search(plain)))


def stem_and_slot(name: str) -> tuple[str, str]:
    """Split a name from any mark of its place on the row: “system2rank” gives “rank” and “2”."""
    if not (match := SLOT.fullmatch(name)):
        return name, ""
    before, after = match[1], match[3] or ""
    is_about_a_system = plain_name(last_part(before)) in ("system", "model", "sys")
    stem = (
        after
        if is_about_a_system and after.lower() not in ("", "id", "name")
        else f"{before} {after}".strip()
    )
    return stem, (match[2] or match[4]).lower()
