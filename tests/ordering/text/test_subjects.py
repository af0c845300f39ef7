import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordering.text.subjects import SubjectPhrase, cluster_by_subject, find_subject, subject_similarities


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("The harbour master closed the port.", "The harbour master"),
        ("The bridge was rebuilt by army engineers.", "army engineers"),
        ("The bridge has not been rebuilt.", "The bridge"),
        ("If the rain goes on, farmers will lose the harvest.", "farmers"),
        ("In 1998 the council sold the mill.", "the council"),
        ("However, she refused.", "she"),
        ("The mayor, a former teacher, opened the school.", "The mayor"),
        ("The owners of the mill denied it.", "The owners"),
        ("The town’s mayor resigned.", "The town's mayor"),
        ('"The wall is safe," the engineer said.', "the engineer"),
        ("The wall is safe, said the engineer.", "the engineer"),
        ("The US pledges to pay.", "The US"),
        ("The vote (held in secret) was close.", "The vote"),
    ],
)
def test_the_subject_is_the_main_clauses_or_its_agent(sentence, phrase):
    subject = find_subject(sentence)
    assert (subject.phrase, subject.head) == (phrase, phrase.split()[-1])


@pytest.mark.parametrize("sentence", ["", "...", "Quickly!"])
def test_some_texts_have_no_subject(sentence):
    assert find_subject(sentence) == SubjectPhrase()


@given(
    st.lists(st.sampled_from(["the", "in", "today", "too", ",", "May", "1998", "said", "by", "was", "'s"]))
)
def test_any_run_of_words_has_a_head_from_among_them(words):
    assert find_subject(" ".join(words * 20)).head in {"", *words}


def test_similarity_is_twice_the_matches_over_all_words():
    sentences = ["Danish police came.", "The Danish air force came.", "Farmers came.", "..."]
    expected = [[1, 2 / 5, 0, 0], [2 / 5, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
    np.testing.assert_allclose(subject_similarities([find_subject(text) for text in sentences]), expected)


def test_subjects_that_share_a_word_cluster():
    subjects = ["Danish police", "Local farmers", "The Danish air force", "Farmers", "The mayor"]
    assert cluster_by_subject([find_subject(f"{each} came.") for each in subjects]) == [[0, 2], [1, 3], [4]]
    assert cluster_by_subject([]) == []
