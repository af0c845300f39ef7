"""A small fictional story, for the tests of the methods."""

import datetime as dt
from dataclasses import replace

from ordering.corpus import Document, DocumentSet, Sentence, Summary
from ordering.methods import Orderer
from ordering.text.analysis import SetAnalysis

FLOOD = [
    "The river Aune burst its banks at Millbrook on Monday, flooding 300 homes.",
    "Mayor Ilse Varga ordered the lower town to be evacuated.",
    "Soldiers brought boats and sandbags to Millbrook on Tuesday.",
    "They rescued 40 people from rooftops.",
    "The water finally began to fall on Friday.",
    "Varga said that repairs will take a year.",
]


def document(name, sentences, day=None, time=None):
    return Document(name, "\n\n".join(sentences), date=day and dt.date(2024, 3, day), time=time)


def summary(sentences, name="A"):
    return Summary(name, tuple(Sentence(s) if isinstance(s, str) else s for s in sentences), reference=True)


FLOOD_DOCUMENTS = (document("c", FLOOD[4:], 8), document("a", FLOOD[:2], 4), document("b", FLOOD[2:4], 5))


def flood_sets(count, sentences=FLOOD):
    return [DocumentSet(f"s{number}", FLOOD_DOCUMENTS, (summary(sentences),)) for number in range(count)]


def other_floods(count, sentences=FLOOD):
    """Sets like those of `flood_sets`, but with no sentence in common with them or with each other."""

    def told(text, number):
        return text.replace(".", f", says report {number}.")

    return [
        DocumentSet(
            f"s{number}",
            tuple(replace(each, text=told(each.text, number)) for each in FLOOD_DOCUMENTS),
            (summary([told(text, number) for text in sentences]),),
        )
        for number in range(count)
    ]


def analyse(sentences, documents=(), language="en"):
    return SetAnalysis(DocumentSet("s", tuple(documents)), language).analyse(summary(sentences).sentences)


def run(method, sentences, documents=(), *, language="en", seed=0, **parameters):
    sources = SetAnalysis(DocumentSet("s", tuple(documents)), language)
    return Orderer(method, parameters, seed=seed).order(sources, summary(sentences))


def ordered(method, sentences, documents=(), **options):
    return [sentences[index] for index in run(method, sentences, documents, **options).order]
