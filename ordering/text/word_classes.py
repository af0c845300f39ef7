"""English words and their classes, one letter each, from TextBlob's bundled lexicon.

d determiner   j adjective   c number   n noun   s plural noun   N name   D day or month   p pronoun
' possessive   v finite verb   S verb of saying   b bare verb   e participle   g -ing form
a form of "be"   h form of "have"   m modal or "do"   r adverb   i preposition   y "by"   t "to"
u subordinator   w relative word   & conjunction   , comma   : dash, colon or semicolon
"""

import re

WORD = re.compile(
    r"(?:[A-Za-z]\.){2,}|[A-Z][a-z]{0,3}\.(?= \w)|n't|'s\b|(?<=s)'(?= [a-z])|\w+(?=n't)|\w+(?:(?:[-&/]|(?<=\d)[.,](?=\d)|'(?=[A-Z]))\w+)*|--|[,:;—%]"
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
        "S": "said says say told added",
        "y": "by",
        "u": "although though while because if unless whereas when once whether",
        "'": "'s '",
        ":": ": ; -- —",
    }.items()
    for word in words.split()
}


def classify(sentence: str) -> tuple[list[str], str]:
    """The sentence's words, and a string of their classes."""
    from textblob.en import parser

    words = WORD.findall(ASIDE.sub("", sentence.replace("’", "'")))
    classes = "".join(
        WORD_CLASSES.get(word.lower()) or TAG_CLASSES.get(tag, "r") for word, tag in parser.find_tags(words)
    )
    return words, re.sub(r"(?<=[d'j])[vb]", "n", re.sub(r"(?<=[d'])[eg]", "j", classes))
