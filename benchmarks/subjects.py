"""How often the subject's head word is the one that spaCy's dependency parser finds.

python -m benchmarks.subjects PYTHON CORPUS...

PYTHON is an interpreter that has spaCy and en_core_web_sm. They are a yardstick, and no part of Seriatim.
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.tables import print_table
from ordering.formats import read_sets
from ordering.intervals import mean_by_set
from ordering.text.analysis import SetAnalysis
from ordering.text.subjects import find_subject
from ordering.text.words import words

SAMPLE = 500
DRAWN = 700  # the parser finds no subject in headings and the like

# Jawas's rule on the parse: the root's subject, else its agent, else its passive subject.
PARSER = """
import json, sys, spacy

def head(text):
    roles = {child.dep_: child for child in reversed(list(max(text.sents, key=len).root.children))}
    agents = [each for each in roles["agent"].children if each.dep_ == "pobj"] if "agent" in roles else []
    found = [roles.get("nsubj"), roles.get("expl"), *agents, roles.get("nsubjpass")]
    return next((token.text for token in found if token is not None), None)

json.dump([head(text) for text in spacy.load("en_core_web_sm").pipe(json.load(sys.stdin))], sys.stdout)
"""


def parser_heads(python: str, sentences: Sequence[str]) -> list[str | None]:
    result = subprocess.run(
        [python, "-c", PARSER], input=json.dumps(sentences), stdout=subprocess.PIPE, text=True, check=True
    )
    heads: list[str | None] = json.loads(result.stdout)
    return heads


def compare(python: str, set_of: dict[str, str]) -> list[str]:
    drawn = random.Random(0).sample(sorted(set_of), min(DRAWN, len(set_of)))
    parsed = [(text, head) for text, head in zip(drawn, parser_heads(python, drawn), strict=True) if head]
    parsed = parsed[:SAMPLE]
    started = time.process_time()
    found = [find_subject(text).head for text, _ in parsed]
    seconds = time.process_time() - started
    # spaCy splits "vice-president" and "al-Sabah" at the hyphen, so the last parts are compared.
    agrees = [words(ours)[-1:] == words(head)[-1:] for ours, (_, head) in zip(found, parsed, strict=True)]
    share = mean_by_set(agrees, [set_of[text] for text, _ in parsed], bounds=(0, 1))
    interval = f"{share.low:.0%} to {share.high:.0%}" if share.low is not None else "–"
    return [str(len(parsed)), f"{share.value:.1%}", interval, f"{seconds / len(parsed) * 1e6:.0f}"]


def main(python: str, paths: Sequence[Path]) -> None:
    sets = list(read_sets(paths))
    find_subject("The lexicon loads before the clock starts.")
    samples = {
        "summaries": {text: each.id for each in sets for summary in each.summaries for text in summary.texts},
        "articles": {text: each.id for each in sets for text in SetAnalysis(each).sentences},
    }
    print_table(
        "Subjects against spaCy's parser",
        ["Sentences of", "Count", "Same head word", "95% interval by set", "CPU µs each"],
        [[name, *compare(python, set_of)] for name, set_of in samples.items() if set_of],
    )


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], [Path(argument) for argument in sys.argv[2:]])
