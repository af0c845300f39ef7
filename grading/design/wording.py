"""Work out a study's wording. A study stores only the phrases that its researcher reworded."""

import re
import string
import unicodedata
from functools import cache

from grading.design.phrases import ANY_TEXTS, BY_TYPE, COME_BACK, COMPARING, JOINING, SECTIONS, STAND_INS
from grading.models import Study
from grading.questions.ready import GRADE_LEVELS, needs_sources

DEFAULTS = {key: text for section in SECTIONS.values() for key, text in section.items()}
# The page reads these as data, and shows none of them as a phrase.
SETTING = re.compile(r"language|practice_(\d|order)_(grade|text)")
SUGGESTED_GRADE = re.compile(r"practice_\d_grade")
PLACEHOLDER = re.compile(r"\{\w+\}")
LANGUAGE_CODE = re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*")
UNKNOWN_LANGUAGE = "und"
# A study that rewords more phrases than this is taken for a translation, even if it names no language.
MOST_REWORDED = 40
END_OF_ALPHABETS = 0x20000
# The letters by which these scripts name the items of a list. Other scripts commonly use Latin ones.
LIST_LETTERS = {"ARABIC": "أبجدهوزحطيكلمنسعفصقرشتثخذض", "HEBREW": "אבגדהוזחטיכלמנסעפצקרשת"}


def judges_order(study: Study) -> bool:
    """Tell whether the study's first question is the usual one, on how well sentences are ordered."""
    return study.judging.is_about_order(study.asked[0])


def practice_has_source(study: Study) -> bool:
    """Tell whether judges practise beside a source. It is the story in order, so it can give answers away."""
    return study.judges_see_sources and (not judges_order(study) or any(map(needs_sources, study.asked)))


def defaults_of(study: Study) -> dict[str, str]:
    """Return the default phrases that suit this study, before any are reworded."""
    has_own_texts = bool(study.id) and study.systems.filter(texts__isnull=False).exists()
    return DEFAULTS if judges_order(study) and not has_own_texts else DEFAULTS | ANY_TEXTS


def is_translated(study: Study) -> bool:
    language = study.wording.get("language", DEFAULTS["language"]).partition("-")[0].lower()
    return language != DEFAULTS["language"] or len(study.wording) > MOST_REWORDED


def wording_of(study: Study) -> dict[str, str]:
    """Return every phrase as this study words it, and the `direction` in which its language is written."""
    defaults = defaults_of(study)
    direction = direction_of(study.wording.get("language", DEFAULTS["language"]))
    if direction == "rtl":
        defaults = {
            key: text if SETTING.fullmatch(key) else _isolated(text) for key, text in defaults.items()
        }
    wording = defaults | study.wording
    stand_ins = {key: wording.get(other, "") for key, other in STAND_INS.items() if is_translated(study)}
    if "wrong_browser" in study.wording:  # It may say whom to write to.
        stand_ins["worker_wrong_browser"] = wording["wrong_browser"]
    return {**defaults, **stand_ins, **study.wording, "direction": direction}


def introduction_in(wording: dict[str, str], *, has_one_sitting: bool) -> str:
    """Return the introduction, in which a crowd worker is warned instead of being invited to come back."""
    if not has_one_sitting:
        return wording["introduction"]
    return f"{wording['introduction'].replace(COME_BACK, '')}\n\n{wording['one_sitting']}".strip()


def wording_for_page(study: Study, *, has_one_sitting: bool = False) -> dict[str, str]:
    """Return the study's phrases, without those for tasks and types of question that it does not have."""
    asked = {question["type"] for question in study.questions}
    idle = {key for name, phrases in BY_TYPE.items() if name not in asked for key in phrases}
    # `text_name` is always kept, since the letters of sentences and the feedback on checks use it.
    idle.update(COMPARING.keys() - {"text_name"} if study.judging.judges_alone else ())
    phrases = {key: text for key, text in wording_of(study).items() if key not in idle and key not in JOINING}
    phrases["introduction"] = introduction_in(phrases, has_one_sitting=has_one_sitting)
    del phrases["one_sitting"]
    return phrases | {"letters": _letters_beside(phrases["text_name"])}


def _letters_beside(text_name: str) -> str:
    """Return the letters that name the texts, in the script of the word that stands beside them."""
    scripts = (unicodedata.name(each, "").partition(" ")[0] for each in text_name)
    return next((LIST_LETTERS[each] for each in scripts if each in LIST_LETTERS), string.ascii_uppercase)


def _isolated(english: str) -> str:
    """Wrap an untranslated phrase so that it still runs left to right on a mirrored page."""
    return re.sub(r".+", "\N{LEFT-TO-RIGHT ISOLATE}\\g<0>\N{POP DIRECTIONAL ISOLATE}", english)


def problem_with(key: str, text: str) -> str:
    """Say why the page could not use this wording of a phrase, or return an empty string if it could."""
    if key == "language" and not LANGUAGE_CODE.fullmatch(text):
        return "Give a language code, such as en, pt-BR or ar."
    if key == "practice_order_text" and len({line.strip() for line in text.splitlines()} - {""}) < 2:
        return "Give at least two sentences, one a line."
    if SUGGESTED_GRADE.fullmatch(key) and text not in map(str, range(1, len(GRADE_LEVELS) + 1)):
        return f"Give a grade from 1 to {len(GRADE_LEVELS)}."
    known = PLACEHOLDER.findall(DEFAULTS[key])
    if known and (unknown := [name for name in PLACEHOLDER.findall(text) if name not in known]):
        return f"The page cannot fill in {unknown[0]}. Keep these untranslated: {', '.join(known)}."
    return ""


@cache
def direction_of(code: str) -> str:
    """Return a language's `dir` attribute, going by the script in which Unicode expects it."""
    import regex
    from langcodes import Language, tag_is_valid

    if code == UNKNOWN_LANGUAGE or not tag_is_valid(code):
        return "auto"
    letters = map(chr, range(END_OF_ALPHABETS))
    leftward = "".join(letter for letter in letters if unicodedata.bidirectional(letter) in ("R", "AL"))
    script = Language.get(code).maximize().script
    try:
        return "rtl" if regex.search(rf"\p{{Script={script}}}", leftward) else "ltr"
    except regex.error:  # Chinese, Japanese and Korean have codes for mixtures of scripts.
        return "ltr"
