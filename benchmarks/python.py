"""Times each call of `import seriatim`, on a small and a large input. The inputs are made up here.

python -m benchmarks.python [systems]

With `systems`, it only times `evaluate` on more and more systems.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import seriatim
from benchmarks.tables import print_table

SAMPLE = Path(__file__).parents[1] / "fusion_site/sample.json"
IMPORT_TARGET_SECONDS = 0.3
SYSTEM_COUNTS = (5, 20, 100, 200)
# The exact test is at its slowest with 24 texts. More texts get Student's t.
TEXT_COUNTS = (24, 500)
FRESH = "import time; t = time.process_time(); import seriatim; {}; print(time.process_time() - t)"


def fresh_seconds(statement: str) -> float:
    return min(
        float(subprocess.check_output([sys.executable, "-c", FRESH.format(statement)])) for _ in range(3)
    )


def seconds(call: Callable[[], object]) -> float:
    started = time.process_time()
    str(call())
    return time.process_time() - started


def grades(sets: int, draw: random.Random) -> list[dict[str, Any]]:
    return [
        {"set": number, "system": f"s{system}", "judge": (number + turn) % 30, "grade": draw.randint(1, 5)}
        for number in range(sets)
        for system in range(5)
        for turn in range(4)
    ]


def command_seconds(*arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, SAMPLE.parents[1] / "manage.py", *arguments], check=True, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def roughly_sorted(system: int, sentences: list[str]) -> list[str]:
    """Order numbered sentences with some slips, of which some systems make more than others."""
    draw = random.Random(f"{system} {min(sentences)}")
    return sorted(sentences, key=lambda text: int(text.split()[1]) + draw.gauss(0, 1 + system % 10 / 3))


def evaluation_seconds(text_count: int, system_count: int) -> tuple[float, float]:
    """Return the CPU time of `seriatim.evaluate` on functions, and of the command on their orderings."""
    texts = [[f"Step {step} of text {number}." for step in range(8)] for number in range(text_count)]
    systems = {f"s{number}": partial(roughly_sorted, number) for number in range(system_count)}
    sets = seriatim.read(texts)
    files: dict[str, list[dict[str, Any]]] = {
        "texts.jsonl": [
            {"id": each.id, "summaries": [{"id": "A", "reference": True, "sentences": text}]}
            for each, text in zip(sets, texts, strict=True)
        ],
        "orderings.jsonl": [
            {"set": each.id, "summary": "A", "system": name, "sentences": system(text)}
            for name, system in systems.items()
            for each, text in zip(sets, texts, strict=True)
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in files.items():
            Path(folder, name).write_text("\n".join(map(json.dumps, rows)))
        references, orderings = (Path(folder, name) for name in files)
        command = command_seconds("evaluate", references, "--orderings", orderings)
    return seconds(lambda: seriatim.evaluate(sets, systems)), command


def time_systems() -> None:
    evaluation_seconds(max(TEXT_COUNTS), 2)  # This loads what the first call loads.
    rows = []
    for texts in TEXT_COUNTS:
        python, command = zip(*(evaluation_seconds(texts, systems) for systems in SYSTEM_COUNTS), strict=True)
        rows.append([f"`seriatim.evaluate`, {texts} texts", *(f"{each:.2f}" for each in python)])
        rows.append([f"The command, {texts} texts", *(f"{each:.2f}" for each in command)])
    header = ["CPU seconds", *(f"{count} systems" for count in SYSTEM_COUNTS)]
    print_table("`evaluate` on more and more systems, with the printing of its result", header, rows)


def time_calls() -> None:
    draw = random.Random(0)
    sets = seriatim.read(SAMPLE)
    sentences = [text for each in sets for summary in each.summaries for text in summary.texts]
    words = " ".join(sentences).replace(".", "").split()

    def texts(count: int, size: int) -> list[list[str]]:
        return [
            [" ".join(draw.sample(words, 14)).capitalize() + "." for _ in range(size)] for _ in range(count)
        ]

    stories, articles, [long] = texts(5000, 5), [" ".join(each) for each in texts(100, 30)], texts(1, 200)
    few, many, read = grades(10, draw), grades(5000, draw), seriatim.read(stories)
    calls: dict[str, Callable[[], object]] = {
        "`order`, 5 sentences": lambda: seriatim.order(stories[0]),
        "`order`, 200 sentences with 100 documents": lambda: seriatim.order(long, articles),
        "`read`, the sample": lambda: seriatim.read(SAMPLE),
        "`read`, 5,000 texts": lambda: seriatim.read(stories),
        "`fuse`, a set of the sample": lambda: seriatim.fuse(sets[0]),
        "`fuse`, 100 documents": lambda: seriatim.fuse(articles),
        "`evaluate`, the sample, `co` and a function": lambda: seriatim.evaluate(sets, ["co", sorted]),
        "`evaluate`, 5,000 texts, a function": lambda: seriatim.evaluate(read, [sorted]),
        "`evaluate`, 500 texts, `learned`": lambda: seriatim.evaluate(read[:500], ["learned"]),
        "`agreement`, 200 grades": lambda: seriatim.agreement(few, (1, 5)),
        "`agreement`, 100,000 grades": lambda: seriatim.agreement(many, (1, 5)),
    }
    for name in (name for name in calls if "sample" in name or "200 grades" in name or "5 sentences" in name):
        calls[name]()  # Loads what the first call of a kind loads.
    rows = [
        [f"`import seriatim` (target: under {IMPORT_TARGET_SECONDS})", f"{fresh_seconds('pass'):.3f}"],
        ["The import and a first `order`", f"{fresh_seconds(f'seriatim.order({stories[0]!r})'):.3f}"],
        *([name, f"{seconds(call):.3f}"] for name, call in calls.items()),
    ]
    print_table("The Python calls, each with the printing of its result", ["Call", "CPU seconds"], rows)


if __name__ == "__main__":
    if sys.argv[1:] != ["systems"]:
        time_calls()
    time_systems()
