"""These hashes are the same on every machine and in every process, as `hash` is not."""

import hashlib
import json

FOLDS = 5


def stable_hash(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8])


def fold_of(set_id: str) -> int:
    return stable_hash(set_id.casefold()) % FOLDS
