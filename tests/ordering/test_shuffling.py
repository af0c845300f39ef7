import io
import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from ordering.corpus import DocumentSet, InputError, QuestionError, Sentence, Summary
from ordering.formats import read_sets
from ordering.formats.sets.jsonl import dump_set
from ordering.formats.systems.orderings import read_orderings
from ordering.shuffling import shuffle_set


def set_of(texts):
    return DocumentSet("s", summaries=(Summary("A", tuple(map(Sentence, texts)), reference=True),))


def shuffled(texts, seed):
    return "".join(shuffle_set(set_of(texts), seed).summaries[0].texts)


@given(st.text("abc", min_size=1, max_size=5), st.integers())
def test_a_shuffle_has_the_same_sentences(texts, seed):
    assert sorted(shuffled(texts, seed)) == sorted(texts)


def test_a_shuffle_and_its_ids_say_nothing_of_the_stored_order():
    assert shuffle_set(set_of("abcdefgh"), 0) == shuffle_set(set_of("hgfedcab"), 0)
    counts = Counter(shuffled("abc", seed) for seed in range(1200))
    assert len(counts) == 6
    assert 160 < min(counts.values()) <= max(counts.values()) < 240


@pytest.fixture
def read(tmp_path):
    def read(row, stored, **options):
        (tmp_path / "a.jsonl").write_text(json.dumps(row))
        (ordering,) = read_orderings(tmp_path / "a.jsonl", {"s": set_of(stored).summaries}.get, **options)
        return "".join(stored[index] for index in ordering.order)

    return read


@pytest.mark.parametrize("copied", [["set"], ["summary"], ["set", "summary"]])
@pytest.mark.parametrize("claimed", [None, "none", 3])
def test_an_answer_that_copies_an_id_is_read_rightly_whatever_is_claimed(tmp_path, read, copied, claimed):
    path = tmp_path / "sets.jsonl"
    path.write_text(dump_set(set_of("abcde")))
    call_command("shuffle", path, seed=-7, stdout=(output := io.StringIO()))
    path.write_text(output.getvalue())
    (given_set,) = read_sets([path])
    (summary,) = given_set.summaries
    ids = {"set": given_set.id, "summary": summary.id}
    row = {"set": "s", "order": [summary.texts.index(text) for text in "abced"]}
    row |= {name: ids[name] for name in copied}

    assert not summary.reference
    assert read(row, "abcde", shuffle=claimed) == read(row, "edcba", shuffle=claimed) == "abced"
    with pytest.raises(InputError, match="edited or renamed since"):
        read(row, "abcdX", shuffle=claimed, record_failures=True)


# What format 1 wrote for the summary "abc" with seeds 0 to 11.
FORMAT_1_SHUFFLES = ["bac", "bac", "cab", "acb", "cab", "bca", "bac", "cba", "bac", "bac", "acb", "bac"]


@pytest.mark.parametrize("stored_with_the_job", [None, 1])
def test_answers_to_a_file_of_format_1_are_read_rightly_or_refused_with_the_step(read, stored_with_the_job):
    refused = 0
    for seed, shown in enumerate(FORMAT_1_SHUFFLES):
        row = {"set": "s", "shuffle": seed, "order": [0, 1, 2]}
        if shuffled("abc", seed) == "abc":
            refused += 1
            with pytest.raises(QuestionError, match=r"“sentences” as texts.*--shuffle-format 2"):
                read(row, "abc", shuffle_format=stored_with_the_job, record_failures=True)
            assert read({"set": "s", "shuffle": seed, "sentences": list(shown)}, "abc") == shown
            assert read(row, "abc", shuffle_format=2) == "abc"
        else:
            assert read(row, "abc", shuffle_format=stored_with_the_job) == shown
    assert refused


def test_asking_for_format_1_gives_the_step():
    with pytest.raises(CommandError, match="“sentences” as texts"):
        call_command("evaluate", "sets.jsonl", "--shuffle-format", "1")


def test_convert_gives_back_its_own_output(tmp_path):
    (tmp_path / "a.jsonl").write_text(line := dump_set(set_of("ab")) + "\n")
    call_command("convert", tmp_path / "a.jsonl", stdout=(output := io.StringIO()))
    assert output.getvalue() == line


def test_articles_alone_give_nothing_to_shuffle(tmp_path):
    (tmp_path / "a.txt").write_text("It rained.")
    with pytest.raises(CommandError, match="no summaries to shuffle"):
        call_command("shuffle", tmp_path, stdout=io.StringIO())
