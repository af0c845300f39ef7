"""Find the words and shapes that tie a sentence to the start, the middle or the end of an English text."""

import re

import numpy as np

from ordering.methods.learned.model import Table
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Floats
from ordering.text.word_classes import MONTHS

CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "starts with a pronoun": r"^\W*(he|she|they|it|his|her|their|its)\b",
        "pronoun": r"\b(he|she|they|his|her|their|him|them)\b",
        "demonstrative": r"\b(this|these|such)\b(?! (year|week|month))",
        "contrast": r"^\W*(but|yet|still|nevertheless|nonetheless|instead)\b|\bhowever\b",
        "addition": r"\b(also|too|as well|additional(ly)?|in addition|further(more)?|moreover)\b|^and\b",
        "other": r"\b(others?|another)\b",
        "later": r"\b(later|then|subsequent(ly)?|afterwards?|next|soon|again|thereafter)\b",
        "finally": r"\b(finally|eventually|ultimately|overall|in the end)\b",
        "meanwhile": r"\b(meanwhile|meantime)\b",
        "future": r"\b(will|expect(s|ed)?|plan(s|ned)?|scheduled|future|hope[sd]?|likely)\b",
        "modal": r"\b(would|could|(?-i:may)|might|should|must)\b",
        "opinion": r"\b(believ|claim|denie|argu|critic|fear|suggest|warn|concern|felt|feel)",
        "negation": r"\b(not|no|never)\b|n['’]t",
        "beginning": r"\b(began|begun|start(ed)?|born|founded|initial(ly)?|original(ly)?|first|early)\b",
        "death": r"\b(died|death|dead|kill(ed|ing))\b",
        "superlative": r"\b(worst|largest|biggest|most|greatest)\b",
        "past": r"^(?!.*\b(is|are|has|have|will)\b).*(\w\wed|\bwas|\bwere)\b",
        "month": rf"\b(?-i:{'|'.join(f'{name[:3]}({name[3:]})?' for name in MONTHS)}|Sept)\b",
    }.items()
}
# Patterns over the letters of `word_classes.classify`.
SHAPES = {
    name: re.compile(pattern)
    for name, pattern in {
        "starts with a known noun": "^dj*[ns]+[vSahmer]",
        "adjectives": "j",
        "to": "t",
    }.items()
}
NUMBER = re.compile(r"\d[\d,.]*")
COMMA = re.compile(r", |[،，、]")


def wording(summary: SummaryAnalysis) -> Table:
    texts = [" ".join(text.split()) for text in summary.texts]
    english = texts if summary.language == "en" else [""] * len(texts)
    shapes = [classes for _, classes in summary.word_classes]
    return (
        {name: np.array([bool(cue.search(text)) for text in english]) for name, cue in CUES.items()}
        | {name: _log_counts(shape, shapes) for name, shape in SHAPES.items()}
        | {"numbers": _log_counts(NUMBER, texts), "commas": _log_counts(COMMA, texts)}
    )


def _log_counts(pattern: re.Pattern[str], texts: list[str]) -> Floats:
    return np.log1p([len(pattern.findall(text)) for text in texts])


def alike(wording: Table) -> Table:
    """Mark at [a, b] whether two sentences share a tense or a mood, since writers keep to one for a while."""
    past, unreal, opinion = wording["past"], wording["future"] | wording["modal"], wording["opinion"]
    return {
        "same tense": past[:, None] == past,
        "both look ahead": unreal[:, None] & unreal,
        "both opinions": opinion[:, None] & opinion,
    }
