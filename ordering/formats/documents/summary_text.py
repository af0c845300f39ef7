"""Read a summary in plain text, which has either a sentence on each line or running text."""

import re

from ordering.corpus import Sentence
from ordering.text.sentences import split_sentences

SENTENCE_END = re.compile(r"[.!?…。！？؟।;][\s\"'’”»)\]]*$")


def summary_sentences(text: str, language: str) -> list[Sentence]:
    """Split a summary into sentences, trusting its line breaks if they look like sentence breaks."""
    lines = [" ".join(line.split()) for line in text.split("\n") if any(map(str.isalnum, line))]
    inner_breaks = sum(len(split_sentences(line, language)) > 1 for line in lines)
    open_ends = [number for number, line in enumerate(lines[:-1]) if not SENTENCE_END.search(line)]
    continued = sum(lines[number + 1][0].islower() for number in open_ends)
    is_wrapped = len(open_ends) >= len(lines) / 2 - 1 and continued + inner_breaks > len(open_ends) / 3 > 0
    if is_wrapped:
        lines = split_sentences(re.sub(r"(?m)^[ \t]+", "", text), language)
    elif inner_breaks >= len(lines) / 2:
        lines = [sentence for line in lines for sentence in split_sentences(line, language)]
    return [Sentence(line) for line in lines]
