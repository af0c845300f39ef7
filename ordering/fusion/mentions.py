"""Find what an English sentence takes as known, and what it makes known to the sentences after it."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ordering.fusion.candidates import lead_position
from ordering.text.analysis import SetAnalysis
from ordering.text.subjects import find_subject
from ordering.text.word_classes import CLASSES, MONTHS, WEEKDAYS, classify, pattern
from ordering.text.words import QUOTATION, stop_words, terms

MOST_WITNESSES = 200  # documents that are asked how a name is introduced

_CAPITALISED = r"(?:O['’])?[A-Z][\w-]*"
_BETWEEN_NAMES = r"\.? (?:[A-Z]\. )*|(?: (?:al|bin|da|de|der|el|van|von))+ "
_NAME = re.compile(rf"\b{_CAPITALISED}(?:(?:{_BETWEEN_NAMES}){_CAPITALISED})*")
_LONG_NAME = re.compile(r"\b[A-Z][\w-]+(?: (?:(?:of|the|and|for|on) )*[A-Z][\w-]+)+")
_ACRONYM = re.compile(r"[A-Z]{2,6}")
_TITLES = (
    "Mr Mrs Ms Miss Dr Prof Rev Sen Rep Gov Gen Col Capt Lt Sgt "
    "President Premier Minister Secretary Senator Governor Mayor General Judge Chairman"
)
_NO_PART_OF_A_NAME = {*_TITLES.split(), *WEEKDAYS, *MONTHS}
_NOUN_PHRASE = pattern(
    """determiner [adjective number participle noun plural name]*
    ([noun plural] | (?<=adjective) ing) (?![noun plural])
    (?P<identified> name | relative | [participle ing] by)?"""
)
_DEFINITE = {"the", "this", "these", "those", "such"}
_SAYS = {"claims", "estimates", "notes", "shows", "states", "warns"}  # which the lexicon takes for nouns
_IDENTIFIES = re.compile(r"last|next|only|most|\w{2,}est|worst|past|(?:of|that|between)$")
# Nouns that need no antecedent, since every reader knows which is meant.
_KNOWN_TO_ALL = (
    "world government public police press media economy environment law military "
    "time day night morning afternoon evening week weekend month season year decade century spring "
    "summer fall autumn winter past future way end air ground sun sea earth street north south east west"
)
# Words that say that something of the kind has just been told.
_CONTINUES = re.compile(
    r"""^[^,]*\b(?:also|another|too|instead|similar(?:ly)?)\b
    | ^(?:\w+\ ){0,3}(?:[Ll]ater|[Ee]arlier|[Aa]fterwards?),
    | ^(?:\w+\ ){0,2}(?:same|second|third|other|remaining|latter|further)\b
    | ^(?:\w+\ ){0,2}(?:addition|contrast|result|example|cases?)\b
    | \b(?:do|does|did|done|doing)\ (?:so|this|that)\b | ^One\ (?:would|will|is|was|has|had)\b
    | ^The\ (?:\w+\ ones?\b|[a-z]+,\ [A-Z])  # "The biggest one", "The pilot, Ines Valdora"
    | \b(?i:about|after|at|by|during|for|from|in|of|on|to|with)\ (?:that\b|this[,.])
    | \b(?:meanwhile|though,|[Tt]hat(?:['’]s|\ (?:time|day|night|week|month|year))\b)""",
    re.VERBOSE,
)
# The place that these mean stood only in the dateline.
_WHERE_WRITTEN = re.compile(
    r"\bhere\b|(?:^The|\b[Tt]his(?: [\w-]+){0,3}) (?:city|town|capital|village|island|state|country|nation)\b"
)
_OF_THE_COUNTRY = re.compile(r"The (?:[a-z]+ )?(?:government|ministry|president|parliament|army)\b(?! of)")
# What a pronoun could stand for: a name or a speaker ("the mayor said he would"); several, or a body.
_ANTECEDENTS = dict.fromkeys(
    ("he", "she", "his", "her", "him"),
    pattern("(?<![preposition name comma]) name | [name noun] [^comma]* says"),
)
_ANTECEDENTS |= dict.fromkeys(("they", "their", "them"), pattern("[plural name]"))
# "rejected that plan", where the lexicon takes every such "that" for a conjunction.
_THAT_THING = pattern("[verb bare participle] . adjective? noun ([conjunction comma] | $)")


@dataclass(frozen=True, slots=True)
class Mentions:
    full_names: frozenset[str] = frozenset()  # by their short forms: a surname, or an acronym
    short_names: frozenset[str] = frozenset()  # those that the sentence does not give in full
    known_nouns: frozenset[str] = frozenset()  # the terms of "the attack" and the like
    implied_nouns: frozenset[str] = frozenset()  # "the driver", where its article told only of a bus
    # A sentence leans if it goes on from the one just before it. `leans_on` is any term that it picks up.
    leans: bool = False
    leans_on: str = ""
    needs_dateline: bool = False
    points_back: bool = False  # by its first word, so that it is of no use anywhere else


class MentionFinder:
    """A `MentionFinder` finds the `Mentions` of one set's sentences.

    A name needs introducing if at least half of the articles that use it give it in full the first time.
    """

    def __init__(self, sources: SetAnalysis) -> None:
        self._sources = sources
        self._known_to_all = set(terms(_KNOWN_TO_ALL))
        self._firsts: dict[str, list[bool]] = defaultdict(list)
        step = max(len(sources.documents) // MOST_WITNESSES, 1)
        for sentences in sources.sentences_by_document[::step]:
            in_full: dict[str, bool] = {}
            for name, is_full in itertools.chain.from_iterable(map(_names, sentences)):
                in_full.setdefault(name, is_full)
            for name, is_full in in_full.items():
                self._firsts[name].append(is_full)

    def mentions(self, text: str, document: int, position: int) -> Mentions:
        """Return the mentions of a sentence that stands `position` places after its document's lead."""
        if self._sources.language != "en":
            return Mentions()
        names = list(_names(text))
        full = frozenset(name for name, is_full in names if is_full)
        short = frozenset(name for name, _ in names if name not in full and self._needs_introducing(name))
        unquoted, subject = QUOTATION.sub("", text), find_subject(text).head
        nouns = [
            (determiner, term, opens or noun == subject)
            for determiner, noun, opens in _definite_nouns(text)
            for term in set(terms(noun)[-1:]) - self._known_to_all
        ]
        points = any(determiner != "the" for determiner, _, _ in nouns)  # "this plan"
        needs_dateline = bool(_WHERE_WRITTEN.search(unquoted))
        if not position:
            needs_dateline |= points or bool(_OF_THE_COUNTRY.match(text))
            return Mentions(full, short, needs_dateline=needs_dateline)
        start = self._sources.starts[document] + lead_position(self._sources.sentences_by_document[document])
        earlier = set(itertools.chain(*self._sources.terms[start : start + position]))
        definite = frozenset(term for _, term, _ in nouns)
        # These need the very sentence that they followed. For "The fire", any that tells of it will do.
        continues = points or bool(_CONTINUES.search(unquoted)) or _has_loose_pronoun(text)
        leans_on = next((term for _, term, is_prominent in nouns if is_prominent and not continues), "")
        leans = continues or bool(leans_on)
        return Mentions(full, short, definite & earlier, definite - earlier, leans, leans_on, needs_dateline)

    def _needs_introducing(self, name: str) -> bool:
        firsts = self._firsts.get(name, ())
        return 2 * sum(firsts) >= max(len(firsts), 1)


def _names(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each name's short form, and whether the name stands here in full."""
    for name in _LONG_NAME.findall(text):
        initials = "".join(word[0] for word in name.split() if word[0].isupper())
        yield from ((initials[start:], True) for start in range(len(initials) - 1))
    for match in _NAME.finditer(text):
        parts = [part for part in match[0].replace(".", " ").split() if _can_be_a_name(part)]
        for part in filter(_ACRONYM.fullmatch, parts):
            yield part, f"({part})" in text
        if parts and not parts[-1].isupper():
            yield parts[-1], len(parts) > 1
        # Some are known by the first part, such as a Chinese family name. "European" is no such part.
        if len(parts) > 1 and not parts[-2].isupper() and classify(parts[-2])[1] == CLASSES["name"]:
            yield parts[-2], True


def _can_be_a_name(word: str) -> bool:
    return word not in _NO_PART_OF_A_NAME and (word.isupper() or word.lower() not in stop_words("en"))


def _definite_nouns(text: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each definite noun that the sentence does not itself identify.

    Each comes as its determiner, the noun, and whether its phrase opens the sentence.
    """
    words, classes = classify(text)
    for phrase in _NOUN_PHRASE.finditer(classes):
        start, end = phrase.start(), phrase.start("identified") if phrase["identified"] else phrase.end()
        end -= end - start > 2 and words[end - 1] in _SAYS
        determiner, noun = words[start].lower(), words[end - 1]
        is_identified = phrase["identified"] or any(map(_IDENTIFIES.fullmatch, words[start + 1 : end + 1]))
        is_repeated = set(terms(noun)) & set(terms(" ".join(words[:start])))
        needs_nothing = is_repeated or (is_identified and determiner in ("the", "those"))
        if determiner in _DEFINITE and not needs_nothing:
            yield determiner, noun, not start


def _has_loose_pronoun(text: str) -> bool:
    """Tell whether a pronoun comes before anything in the sentence that it could stand for."""
    words, classes = classify(text)
    for place, word in enumerate(words):
        if word in _ANTECEDENTS and not _ANTECEDENTS[word].search(classes[:place]):
            return True
        if word == "that" and place and _THAT_THING.match(classes, place - 1):
            return True
    return find_subject(text).head.lower() == "it"
