"""These are the questions on marked errors that come with Seriatim."""

from typing import Any

from grading.questions.marks import Marks
from grading.questions.slider import Slider

# Freitag et al. (2021) give these weights to a slip of punctuation and to a text that is no translation.
MINOR_PUNCTUATION, NON_TRANSLATION = 0.1, 25


def _marking(prompt: str, categories: dict[str, str], **more: Any) -> Marks:
    named = {"key": "errors", "label": "Errors", "prompt": prompt, "needs_sources": True}
    return Marks.declared({**named, "marks": [*categories], "meanings": [*categories.values()], **more})


ESA = (
    Slider.declared(
        {
            "key": "score",
            "label": "Score",
            "prompt": "With your marks in mind, how good is it? 0 keeps none of the meaning, 33 keeps some, "
            "66 keeps most with a few slips of language, and 100 is flawless.",
            "range": (0, 100),
        }
    ),
    _marking(
        "Mark each error. It is major if it changes or hides the meaning, and otherwise minor.", {"Error": ""}
    ),
)
MQM = _marking(
    "Mark each error in the translation. It is major if it could mislead a reader, and otherwise minor.",
    {
        "Accuracy": "The meaning differs from the source's, or something is added, left out or untranslated.",
        "Fluency": "The grammar, the spelling or the register is wrong.",
        "Punctuation": "A sign or a space is wrong or absent.",
        "Terminology": "A term is not the one that the field uses, or it changes along the way.",
        "Style": "It is correct, but no native writer would put it so.",
        "Locale": "A date, a number, an address or a currency is not written as readers expect.",
        "Other": "The error fits none of these.",
        "Non-translation": "It is too garbled for single errors to be told apart. Mark it once, as a whole.",
    },
    weights={
        "Punctuation": {"minor": MINOR_PUNCTUATION},
        "Non-translation": dict.fromkeys(("minor", "major"), NON_TRANSLATION),
    },
)
FAITHFULNESS = _marking(
    "Mark what the sources do not bear out. It is major if a reader would be left believing something false "
    "that matters, and otherwise minor.",
    {
        "Contradicted": "The sources say otherwise.",
        "Unsupported": "The sources do not say this, whether or not it is true.",
        "Misleading": "The sources say this, but here it gives a false impression.",
    },
)
ORDER_FAULTS = _marking(
    "Mark where the order lets the reader down. It is major if you lose the thread, and otherwise minor.",
    {
        "Out of place": "This belongs earlier or later in the text.",
        "Unclear reference": "At this point, a reader cannot tell who or what is meant.",
        "Abrupt change": "The subject or the time jumps here without warning.",
        "Repeat": "This has been said already.",
    },
    needs_sources=None,
)
