"""Split text into words, and into the terms by which sentences are compared."""

import functools
import re
import unicodedata
from collections.abc import Callable

from ordering.text.languages import LANGUAGES
from ordering.text.light_imports import import_alone

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out combining marks, such as the vowels of Indic scripts.
_MARKS = "".join(chr(code) for code in range(0x300, 0x2000) if unicodedata.category(chr(code))[0] == "M")
_WORD = re.compile(rf"[\w{_MARKS}]+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
QUOTE_MARK = re.compile(r"``|''|[\"“”„«»「」『』]")
QUOTATION = re.compile(rf"(?:{QUOTE_MARK.pattern}).*?(?:{QUOTE_MARK.pattern})")


def words(text: str) -> list[str]:
    """Return the words in lower case. A script without spaces gives overlapping pairs of characters."""
    text = unicodedata.normalize("NFKC", text).lower().replace("_", " ")
    return _WORD.findall(text if text.isascii() else _UNSPACED_RUN.sub(_character_pairs, text))


def word_count(text: str) -> int:
    """Count what stands between spaces. In a script without them, two characters count as a word."""
    unspaced = sum(map(len, _UNSPACED_RUN.findall(text)))
    return max(len(text.split()), (unspaced + 1) // 2)


def _character_pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(run[start : start + 2] for start in range(max(len(run) - 1, 1)))} "


def terms(text: str, language: str = "en") -> list[str]:
    """Return the stems of the words that are not stop words."""
    return list(filter(None, map(_term_maker(language), words(text))))


def stems(text: str, language: str) -> list[str]:
    """Return each word's term, or the word itself if it is a stop word."""
    term_of = _term_maker(language)
    return [term_of(word) or word for word in words(text)]


@functools.cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        # The ISO list for English also holds content words, such as "world", "million" and "home".
        listed = import_alone("sklearn.feature_extraction._stop_words").ENGLISH_STOP_WORDS
        return frozenset(listed - {"bill", "fire", "interest", "system"} | {"s", "t", "said"})
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


@functools.cache
def _term_maker(language: str) -> Callable[[str], str]:
    stemmer = import_alone("nltk.stem.snowball").SnowballStemmer
    name = LANGUAGES[language].lower()
    stem = stemmer(name).stem if name in stemmer.languages else str
    stopped = stop_words(language)
    return functools.lru_cache(maxsize=200_000)(lambda word: "" if word in stopped else stem(word))
