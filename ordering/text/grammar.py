"""These patterns over the classes of a sentence's words are enough English grammar to find a subject.

A rule names word classes and parts. `[noun plural]` is either class, and `[^comma]` any other.
`*+` and `(?>…)` never give back what they have matched.
"""

from ordering.text.word_classes import pattern

PARTS = {
    "finite": "[verb says be have modal participle bare]",
    "modifier": """[adjective number noun plural name]
        | (?<=[noun plural name]) possessive determiner?
        | (?<=adjective) [conjunction comma] (?=adjective)""",
    "noun_phrase": """pronoun
        | determiner*+ modifier* [noun plural name number]
        | determiner* adjective+
        | determiner+""",
    # What may stand before the subject: "However,"; "On the eve of Easter the"; "In 1993 Peru";
    # "If it rains,"; "When the wall fell they"; "Two days later,".
    "connective": "[comma break conjunction adverb day]",
    "setting": """[preposition by] determiner? adjective* ([noun plural]+ preposition)? (name+ preposition?)?
        (number (comma number)? | [noun plural day]+ | name+) (?=[determiner pronoun])""",
    "year": "preposition number (?=[name adjective])",
    "clause_to_comma": """([preposition by subordinator to ing participle relative]
        | adjective [preposition to]) [^comma]*+ comma ([number name]+ comma)?""",
    "clause_to_pronoun": "[preposition by subordinator] [^pronoun]*+ (?=pronoun)",
    "interval": "[number determiner adjective]* [noun plural day] adverb comma",
    "opening": "(?>connective | setting | year | clause_to_comma | clause_to_pronoun | interval)",
    "aside": "comma [^comma]*+ comma",
    # What may follow a speaker's name: "of the port authority".
    "affiliation": "[preposition conjunction] [^comma verb says be have modal]*",
    "passive": "[modal have adverb]* be [be adverb]* [participle verb] (conjunction [participle verb])?",
    "same_clause": "[^comma verb says be have modal subordinator relative to conjunction]",
}

MAIN_CLAUSE = pattern("opening* (?P<subject>noun_phrase) (aside | [^comma])*? (?P<verb>finite)", PARTS)
ANY_CLAUSE = pattern("(?P<subject>noun_phrase) adverb* (?P<verb>finite)", PARTS)
ANY_PHRASE = pattern("noun_phrase", PARTS)
SPEAKER = pattern(
    """comma (says (?P<after>noun_phrase) (?=[comma preposition] | $)
    | (?P<before>noun_phrase) (affiliation | aside)? [adverb day]* have? says)""",
    PARTS,
)
AGENT = pattern("passive same_clause*? by (?P<agent>noun_phrase)", PARTS)
