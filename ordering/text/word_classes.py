"""Give each English word a class, written as one letter, from TextBlob's bundled lexicon."""

import functools
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from ordering.text.light_imports import import_alone

WORD = re.compile(
    r"""(?:[A-Za-z]\.){2,} | [A-Z][a-z]{0,3}\.(?=\ \w)  # U.S., Gen.
    | n't | 's\b | (?<=s)'(?=\ [a-z]) | \w+(?=n't)
    | \w+(?:(?:[-&/] | (?<=\d)[.,](?=\d) | '(?=[A-Z]))\w+)*  # well-known, 3,461, O'Brien
    | -- | [,:;—]""",
    re.VERBOSE,
)
ASIDE = re.compile(r"\([^()]*\)")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

# Each class's name, its letter, the Penn tags that fall in it, and the words that do whatever their tag.
_TABLE = [
    ("determiner", "d", "DT PDT PRP$", ""),
    ("adjective", "j", "JJ JJR JJS", ""),
    ("number", "c", "CD", ""),
    ("noun", "n", "NN FW", ""),
    ("plural", "s", "NNS", ""),
    ("name", "N", "NNP NNPS", ""),
    ("day", "D", "", f"yesterday today tomorrow tonight {' '.join(WEEKDAYS).lower()}"),
    ("pronoun", "p", "PRP EX", ""),
    ("possessive", "'", "", "'s '"),
    ("verb", "v", "VBD VBZ VBP", ""),
    ("says", "S", "", "said says say told added reported reports announced"),
    ("bare", "b", "VB", ""),
    ("participle", "e", "VBN", ""),
    ("ing", "g", "VBG", ""),
    ("be", "a", "", "am is are was were be been being"),
    ("have", "h", "", "has have had"),
    ("modal", "m", "MD", "do does did"),
    ("adverb", "r", "", ""),  # and any other word
    ("preposition", "i", "IN RP", ""),
    ("by", "y", "", "by"),
    ("to", "t", "TO", ""),
    ("subordinator", "u", "", "although though while because if unless whereas when once whether"),
    ("relative", "w", "WDT WP WP$ WRB", ""),
    ("conjunction", "&", "CC", ""),
    ("comma", ",", ",", ""),
    ("break", ":", "", ": ; -- —"),
]
CLASSES = {name: letter for name, letter, _, _ in _TABLE}
TAG_CLASSES = {tag: letter for _, letter, tags, _ in _TABLE for tag in tags.split()}
WORD_CLASSES = {word: letter for _, letter, _, words in _TABLE for word in words.split()}


def pattern(rule: str, parts: Mapping[str, str] = {}) -> re.Pattern[str]:
    """Compile a rule that names classes and parts into a pattern over classes. Spaces mean nothing."""

    def meaning(word: re.Match[str]) -> str:
        return CLASSES.get(word[0]) or f"(?:{pattern(parts[word[0]], parts).pattern})"

    return re.compile("".join(re.sub(r"(?<!P<)\b[a-z_]+", meaning, rule).split()))


# The lexicon has one class for each word. These mend it where the neighbours rule that class out.
CORRECTIONS = [
    (pattern(rule), CLASSES[name])
    for rule, name in [
        ("(?<=[determiner possessive adjective]) [verb bare]", "noun"),  # the vote
        ("(?<=[determiner possessive by]) [participle ing] (?=[adjective noun plural name])", "adjective"),
        ("(?<=[determiner possessive by]) ing | (?<=noun) ing (?=[be have modal])", "noun"),  # the sinking
        (
            """(?<=[name noun]) plural (?=[determiner pronoun] | adjective+ [noun plural] | to bare)
            | (?<=plural) noun (?=[determiner pronoun adjective preposition to])
            | (?<=[noun name]) noun (?=determiner) | (?<=pronoun) [noun plural]""",
            "verb",  # China pledges to
        ),
    ]
]


def classify(sentence: str) -> tuple[list[str], str]:
    """Return the sentence's words, and a string with a letter for the class of each."""
    words = WORD.findall(ASIDE.sub("", sentence.replace("’", "'")))
    classes = "".join(_word_class(word, tag) for word, tag in _tagger()(words))
    for mistake, letter in CORRECTIONS:
        classes = mistake.sub(letter, classes)
    return words, classes


@functools.cache
def _tagger() -> Callable[[list[str]], list[list[str]]]:
    # TextBlob fills its own table slowly, and in sight of other threads, which then miss words.
    english = import_alone("textblob.en")
    lines = Path(english.lexicon.path).read_text("utf-8").split("\n")
    lexicon = dict(line.split(" ")[:2] for line in lines if line and not line.startswith(";;;"))
    return functools.partial(english.parser.find_tags, lexicon=lexicon)


def _word_class(word: str, tag: str) -> str:
    is_acronym = len(word) > 1 and word.isupper() and tag != "DT"
    return "N" if is_acronym else WORD_CLASSES.get(word.lower()) or TAG_CLASSES.get(tag, "r")
