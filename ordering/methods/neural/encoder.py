"""Encode two sentences as one text with ALBERT, which was pretrained to tell whether they are in order."""

import functools
import itertools
import os
import re
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np
from safetensors.numpy import load
from sentencepiece import SentencePieceProcessor
from threadpoolctl import ThreadpoolController

from ordering.methods.neural.files import VOCABULARY, WEIGHTS, model_file
from ordering.methods.neural.layer import Layer, Tensor

Tokens: TypeAlias = tuple[int, ...]
Pair: TypeAlias = tuple[Tokens, Tokens]

LAYERS = 12
START, SEPARATOR = 2, 3
LONGEST_SENTENCE = 80  # in tokens. The rest is not read.
BATCH_TOKENS = 200  # few enough to stay in a core's cache
MOST_THREADS = 32

DOUBLE_QUOTES = re.compile("``|''|[“”„«»]")
MARKS = str.maketrans("‘’`–—", "'''--")
LOOSE_SPACES = re.compile(r" (?=[.,;:?!%)\]]|(?:n't|'s|'re|'ve|'ll|'d|'m)\b)|(?<=[(\[]) ")


def plain(text: str) -> str:
    """Write the text as ALBERT's own were: without capitals, accents or the spaces that tokenisers add."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return LOOSE_SPACES.sub("", " ".join(DOUBLE_QUOTES.sub('"', letters).translate(MARKS).lower().split()))


class Encoder:
    def __init__(self) -> None:
        self._vocabulary = SentencePieceProcessor(model_proto=model_file(VOCABULARY))
        weights = load(model_file(WEIGHTS))
        self._layer, self._last_layer = Layer(weights), Layer(weights, first_only=True)
        self._embeddings = {
            name.removeprefix("albert.").removeprefix("embeddings."): value
            for name, value in weights.items()
            if "embedding" in name
        }
        self._widening = self._embeddings["encoder.embedding_hidden_mapping_in.weight"].T.copy()
        self._pools = ThreadpoolController()
        self._lock = threading.Lock()
        self._recent: OrderedDict[Pair, Tensor] = OrderedDict()
        self.remembered_pairs = 10_000  # 46 MB
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.threads = min(cores or 1, MOST_THREADS)  # the site's workers give way by their low priority

    def tokens(self, text: str) -> Tokens:
        return tuple(self._vocabulary.encode(plain(text).encode(errors="replace"))[:LONGEST_SENTENCE])

    def read(self, pairs: Sequence[Pair]) -> Tensor:
        """Return a vector for each pair. A pair read lately, as for another system, is not read again."""
        with self._lock:
            batches = list(_batches([pair for pair in dict.fromkeys(pairs) if pair not in self._recent]))
            with self._pools.limit(limits=1), ThreadPoolExecutor(self.threads) as threads:
                for batch, vectors in zip(batches, threads.map(self._encode, batches), strict=True):
                    self._recent.update(zip(batch, vectors, strict=True))
            for pair in pairs:
                self._recent.move_to_end(pair)
            result = np.stack([self._recent[pair] for pair in pairs])
            while len(self._recent) > self.remembered_pairs:
                self._recent.popitem(last=False)
            return result

    def _encode(self, pairs: Sequence[Pair]) -> Tensor:
        """Encode each pair as the last layer's first token, and each sentence's mean in the layer before."""
        ids = np.array([(START, *first, SEPARATOR, *second, SEPARATOR) for first, second in pairs])
        places = np.arange(ids.shape[1])
        in_second = places >= np.array([[len(first) + 2] for first, _ in pairs])
        states = self._embed(ids, in_second)
        for _ in range(LAYERS - 1):
            states = self._layer(states)
        members = np.stack([(places > 0) & ~in_second, in_second], axis=1).astype(np.float32)
        means = members / members.sum(axis=2, keepdims=True) @ states
        return np.hstack([self._last_layer(states), means]).reshape(len(pairs), -1).astype(np.float16)

    def _embed(self, ids: Tensor, in_second: Tensor) -> Tensor:
        table = self._embeddings
        sums = table["word_embeddings.weight"][ids] + table["position_embeddings.weight"][: ids.shape[1]]
        sums += table["token_type_embeddings.weight"][in_second.astype(int)]
        sums -= sums.mean(axis=-1, keepdims=True)
        sums /= np.sqrt((sums * sums).mean(axis=-1, keepdims=True) + 1e-12)
        narrow = sums * table["LayerNorm.weight"] + table["LayerNorm.bias"]
        return np.asarray(narrow @ self._widening + table["encoder.embedding_hidden_mapping_in.bias"])


def _batches(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """Batch pairs of equal length, longest first, so that no padding changes a pair's result."""

    def length(pair: Pair) -> int:
        return len(pair[0]) + len(pair[1]) + 3

    for tokens, alike in itertools.groupby(sorted(pairs, key=length, reverse=True), length):
        group, size = list(alike), max(BATCH_TOKENS // tokens, 2)
        yield from (group[start : start + size] for start in range(0, len(group), size))


@functools.cache
def shared_encoder() -> Encoder:
    return Encoder()
