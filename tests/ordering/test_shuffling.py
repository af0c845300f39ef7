import io
import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from ordering.corpus import DocumentSet, Sentence, Summary
from ordering.formats import read_sets
from ordering.formats.jsonl import dump_set
from ordering.formats.orderings import read_orderings
from ordering.shuffling import shuffle_set


def set_of(texts):
    return DocumentSet("s", summaries=(Summary("A", tuple(map(Sentence, texts)), reference=True),))


def shuffled(texts, seed):
    return "".join(shuffle_set(set_of(texts), seed).summaries[0].texts)


@given(st.text("abc", min_size=1, max_size=5), st.integers())
def test_a_shuffle_never_echoes_where_another_order_exists(texts, seed):
    assert sorted(shuffled(texts, seed)) == sorted(texts)
    assert (shuffled(texts, seed) == texts) == (len(set(texts)) == 1)


def test_a_shuffle_says_nothing_of_the_stored_order():
    assert shuffled("abcdefgh", 0) == shuffled("hgfedcab", 0)
    counts = Counter(shuffled("abc", seed) for seed in range(1000))
    assert len(counts) == 5
    assert min(counts.values()) > 160


def test_indices_into_the_shuffle_come_back_as_stored_indices(tmp_path):
    path = tmp_path / "sets.jsonl"
    path.write_text(dump_set(set_of("abcde")))
    call_command("shuffle", path, seed=7, stdout=(output := io.StringIO()))
    path.write_text(output.getvalue())
    (given_out,) = next(read_sets([path])).summaries
    assert not given_out.reference
    path.write_text(
        json.dumps({"set": "s", "shuffle": 7, "order": [given_out.texts.index(t) for t in "abced"]})
    )
    (ordering,) = read_orderings(path, {"s": set_of("abcde").summaries}.get)
    assert ordering.order == (0, 1, 2, 4, 3)


def test_convert_gives_back_its_own_output(tmp_path):
    (tmp_path / "a.jsonl").write_text(line := dump_set(set_of("ab")) + "\n")
    call_command("convert", tmp_path / "a.jsonl", stdout=(output := io.StringIO()))
    assert output.getvalue() == line


def test_articles_alone_give_nothing_to_shuffle(tmp_path):
    (tmp_path / "a.txt").write_text("It rained.")
    with pytest.raises(CommandError, match="no summaries to shuffle"):
        call_command("shuffle", tmp_path, stdout=io.StringIO())
