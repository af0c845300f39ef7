"""Compare how two sentences mention the same person or thing. The fuller mention comes first."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ordering.methods.learned.model import Table
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats
from ordering.text.words import terms

# These patterns are over the letters of `word_classes.classify`.
NAME = re.compile(r"(?P<title>[nj]?)(?P<name>N+)(?=(?P<apposition>,[dnjc])?)")
NOUN_PHRASE = re.compile(r"(?P<determiner>d?)(?P<phrase>[jcnsN]{0,20}[ns])")

DEFINITE = {"the", "this", "these"}
DEFINED_ACRONYM = re.compile(r"\(([A-Z]{2,})\)")
EARLY_PERSONAL_PRONOUN = re.compile(r"(\S+ ){0,3}(he|she|his|her)\b", re.IGNORECASE)


class Name(NamedTuple):
    words: int
    described: int  # its words, and one each for a title before it and an apposition after it


class Noun(NamedTuple):
    words: int
    definite: bool
    indefinite: bool


def proper_names(summary: SummaryAnalysis) -> list[list[str]]:
    return [
        [word for word, letter in zip(words, classes, strict=True) if letter == "N"]
        for words, classes in summary.word_classes
    ]


class SummaryMentions:
    def __init__(self, summary: SummaryAnalysis) -> None:
        self._summary = summary
        # For each sentence, its first mention of each last name and of each head noun.
        self._names = [dict(reversed(list(_names(*sentence)))) for sentence in summary.word_classes]
        self._nouns = [dict(reversed(list(_nouns(*sentence)))) for sentence in summary.word_classes]
        self._a_then_the = _compare(self._nouns, lambda a, b: a.indefinite & b.definite)

    def introductions(self) -> Table:
        """Rate at [a, b] how far sentence a introduces something that b takes as known."""
        texts = self._summary.texts
        defined = [set(DEFINED_ACRONYM.findall(text)) for text in texts]
        used = [set(re.findall("[A-Z]{2,}", text)) - own for text, own in zip(texts, defined, strict=True)]
        return {
            "full name, then last name": _compare(self._names, lambda a, b: (a.words > 1) & (b.words == 1)),
            "fuller name": _compare(self._names, lambda a, b: a.described > b.described),
            "a, then the": self._a_then_the,
            "fuller noun phrase": _compare(self._nouns, lambda a, b: a.words > b.words),
            "defines an acronym": _overlap(defined, used),
        }

    def continuations(self) -> Table:
        """Rate at [a, b] how far sentence b picks up something from a."""
        summary = self._summary
        own_terms = [set(each) for each in summary.terms]
        bare = [
            {head for head, noun in each.items() if noun.definite and noun.words == 1} for each in self._nouns
        ]
        subjects = summary.subjects
        named = [subject.head.lower() in names for subject, names in zip(subjects, self._names, strict=True)]
        pronoun = [bool(EARLY_PERSONAL_PRONOUN.match(text)) for text in summary.texts]
        return {
            "a, then the": self._a_then_the,
            "the noun again": _overlap(own_terms, bare),
            "subject from the last": _overlap(own_terms, [set(terms(each.phrase)) for each in subjects]),
            "name, then pronoun": np.outer(named, pronoun),
        }


def _names(words: list[str], classes: str) -> Iterator[tuple[str, Name]]:
    for match in NAME.finditer(classes):
        length = len(match["name"])
        described = length + bool(match["title"]) + bool(match["apposition"])
        yield words[match.end() - 1].lower(), Name(length, described)


def _nouns(words: list[str], classes: str) -> Iterator[tuple[str, Noun]]:
    for match in NOUN_PHRASE.finditer(classes):
        determiner = words[match.start()].lower() if match["determiner"] else ""
        for head in terms(words[match.end() - 1])[:1]:
            yield head, Noun(len(match["phrase"]), determiner in DEFINITE, determiner in ("", "a", "an"))


Mention = TypeVar("Mention", Name, Noun)


def _compare(mentions: Sequence[Mapping[str, Mention]], test: Callable[[Mention, Mention], Any]) -> Floats:
    """Rate at [a, b] how many things that both sentences mention pass the test.

    The test is given arrays, to do all pairs at once.
    """
    total = np.zeros((len(mentions), len(mentions)))
    for key, sentences in _holders(mentions).items():
        if len(sentences) > 1:
            found = [mentions[sentence][key] for sentence in sentences]
            fields = [np.array(field) for field in zip(*found, strict=True)]
            a, b = type(found[0])._make(field[:, None] for field in fields), type(found[0])._make(fields)
            total[np.ix_(sentences, sentences)] += test(a, b) / (len(sentences) - 1)
    return np.tanh(total)


def _overlap(offered: Sequence[set[str]], wanted: Sequence[set[str]]) -> Floats:
    """Rate at [a, b] how much a offers of what b wants. What many sentences offer counts for little."""
    total = np.zeros((len(offered), len(wanted)))
    givers = _holders(offered)
    for key, takers in sorted(_holders(wanted).items()):
        if key in givers:
            total[np.ix_(givers[key], takers)] += 1 / max(len(givers[key]) - 1, 1)
    return np.tanh(total)


def _holders(keys_by_sentence: Sequence[Iterable[str]]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for sentence, keys in enumerate(keys_by_sentence):
        for key in keys:
            holders[key].append(sentence)
    return holders
