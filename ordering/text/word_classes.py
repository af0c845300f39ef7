"""English words and their classes, one letter each, from TextBlob's bundled lexicon.

d determiner   j adjective   c number   n noun   s plural noun   N name   D time word   p pronoun
' possessive   v finite verb   S verb of saying   b bare verb   e participle   g -ing form
a form of "be"   h form of "have"   m modal or "do"   r adverb   i preposition   y "by"   t "to"
u subordinator   w relative word   & conjunction   , comma   : dash, colon or semicolon
"""

import re

WORD = re.compile(
    r"""(?:[A-Za-z]\.){2,} | [A-Z][a-z]{0,3}\.(?=\ \w)  # U.S., Gen.
    | n't | 's\b | (?<=s)'(?=\ [a-z]) | \w+(?=n't)
    | \w+(?:(?:[-&/] | (?<=\d)[.,](?=\d) | '(?=[A-Z]))\w+)*  # well-known, 3,461, O'Brien
    | -- | [,:;—]""",
    re.VERBOSE,
)
ASIDE = re.compile(r"\([^()]*\)")

TAG_CLASSES = {
    tag: letter
    for letter, tags in {
        "d": "DT PDT PRP$",
        "j": "JJ JJR JJS",
        "c": "CD",
        "n": "NN FW",
        "s": "NNS",
        "N": "NNP NNPS",
        "p": "PRP EX",
        "v": "VBD VBZ VBP",
        "b": "VB",
        "e": "VBN",
        "g": "VBG",
        "m": "MD",
        "i": "IN RP",
        "t": "TO",
        "w": "WDT WP WP$ WRB",
        "&": "CC",
        ",": ",",
    }.items()
    for tag in tags.split()
}
WORD_CLASSES = {
    word: letter
    for letter, words in {
        "a": "am is are was were be been being",
        "h": "has have had",
        "m": "do does did",
        "S": "said says say told added reported reports announced",
        "D": "yesterday today tomorrow tonight monday tuesday wednesday thursday friday saturday sunday",
        "y": "by",
        "u": "although though while because if unless whereas when once whether",
        "'": "'s '",
        ":": ": ; -- —",
    }.items()
    for word in words.split()
}
# The lexicon has one class for each word. These mend it where the neighbours rule that class out.
CORRECTIONS = [
    (re.compile(pattern), letter)
    for pattern, letter in [
        (r"(?<=[d'j])[vb]", "n"),  # the vote
        (r"(?<=[d'y])[eg](?=[jnsN])", "j"),  # the infected birds
        (r"(?<=[d'y])g|(?<=n)g(?=[ahm])", "n"),  # the sinking
        (
            r"(?<=[Nn])s(?=[dp]|j+[ns]|tb)|(?<=s)n(?=[dpjit])|(?<=[nN])n(?=d)|(?<=p)[ns]",
            "v",
        ),  # China pledges to
    ]
]


def classify(sentence: str) -> tuple[list[str], str]:
    """The sentence's words, and a string of their classes."""
    from textblob.en import parser  # slow to import

    words = WORD.findall(ASIDE.sub("", sentence.replace("’", "'")))
    classes = "".join(_word_class(word, tag) for word, tag in parser.find_tags(words))
    for pattern, letter in CORRECTIONS:
        classes = pattern.sub(letter, classes)
    return words, classes


def _word_class(word: str, tag: str) -> str:
    is_acronym = len(word) > 1 and word.isupper() and tag != "DT"
    return "N" if is_acronym else WORD_CLASSES.get(word.lower()) or TAG_CLASSES.get(tag, "r")
