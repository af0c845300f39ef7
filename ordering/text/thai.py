"""Split Thai, which has no full stop, into sentences.

A space ends a sentence, but it also stands around names, numbers and clauses.
"""

import re

SHORTEST_SENTENCE = 18  # characters
LETTER = (
    "[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0e4e]"  # without digits, and the marks of repetition and omission
)
# “That”, “such as”, “namely”, “is”, “and”, “or”, “of”, “by”, “in”, “at”, “with”, “from”, “on the date”.
LEADS_ON = "ว่า|เช่น|ได้แก่|คือ|และ|หรือ|ของ|โดย|ใน|ที่|กับ|จาก|อย่างไรก็ตาม|นอกจากนี้|ดังนั้น|ทั้งนี้"
# “And”, “or”, “which”, “that”, “in order to”, “by”, “but”, “because”, “so”, “then” and the like.
CARRIES_ON = "และ|หรือ|ซึ่ง|ที่|เพื่อ(?!น)|โดย|แต่(?!ละ)|เพราะ|จึง|ก็|แล้ว|เช่น|ได้แก่|รวม|จะ|ของ|กับ|ว่า|คือ|เนื่องจาก"

_GAP = re.compile(rf"(?<={LETTER}) (?={LETTER})(?!{CARRIES_ON})|(?<=[!?]) |(?<={LETTER}{{4}}\.) ")
_UNFINISHED = re.compile(f"(?:{LEADS_ON})$")


def thai_sentences(paragraph: str) -> list[str]:
    sentences, start = [], 0
    for gap in _GAP.finditer(paragraph):
        before = paragraph[start : gap.start()]
        is_long_enough = min(len(before), len(paragraph) - gap.end()) >= SHORTEST_SENTENCE
        if before.endswith(("!", "?", ".")) or (is_long_enough and not _UNFINISHED.search(before[-20:])):
            sentences.append(before)
            start = gap.end()
    return [*sentences, paragraph[start:]]
