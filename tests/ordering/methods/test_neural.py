import itertools
import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from ordering.corpus import InputError
from ordering.jobs import worker
from ordering.methods.neural import files
from ordering.methods.neural.pairs import pairs_to_read
from ordering.models import Ordering
from ordering.store import runs
from ordering.store.summaries import store_summary
from tests.needs import neural_model
from tests.ordering.methods.fingerprints import FROZEN_SAMPLE
from tests.ordering.methods.news import FLOOD, analyse, ordered, run, summary

STORY = [
    "Nadia had never baked bread before.",
    "She borrowed a recipe from her neighbour.",
    "She kneaded the dough and put it in the oven.",
    "An hour later, smoke filled the kitchen.",
    "Now she buys her bread at the shop.",
]
ABSTRACT = [
    "sorting networks are widely used in hardware , but finding small ones is hard .",
    "in this paper , we propose a randomised search for such networks .",
    "the search exploits symmetries to prune its candidates .",
    "experiments on twelve input sizes show that it outperforms earlier methods .",
]


@pytest.fixture
def encoder():
    neural_model()
    from ordering.methods.neural.encoder import shared_encoder

    return shared_encoder()


@pytest.mark.parametrize("text", [STORY, ABSTRACT])
def test_it_restores_bare_sentences(encoder, text):
    assert ordered("neural", text[::-1]) == text


def test_the_encoder_agrees_with_transformers(encoder):
    """The figures are from AlbertModel, in full precision: the last layer, at the first token."""
    [vector] = encoder.read([(encoder.tokens(STORY[0]), encoder.tokens(STORY[1]))])
    errors = vector[:12] - [0.77, -0.38, 0.74, -0.82, -0.86, 1.21, 0.32, -0.63, 1.47, 0.15, 0.88, 0.38]
    # Which channel the 8-bit rounding hits hardest hangs on the processor.
    assert np.sqrt(np.mean(errors**2)) < 0.1
    assert np.abs(errors).max() < 0.3


def test_a_pairs_vector_is_the_same_in_any_company_and_on_any_number_of_threads(encoder):
    alone, together = type(encoder)(), type(encoder)()
    alone.threads, together.threads = 1, 3
    pairs = list(itertools.permutations(map(encoder.tokens, STORY), 2))
    assert np.array_equal(together.read(pairs), np.vstack([alone.read([pair]) for pair in pairs]))


def test_processors_whose_signed_products_overflow_get_the_same_vectors(encoder, monkeypatch):
    monkeypatch.setattr("ordering.methods.neural.layer._signed_products_overflow", lambda: True)
    pair = encoder.tokens(STORY[0]), encoder.tokens(STORY[1])
    assert type(encoder)().read([pair]) == pytest.approx(encoder.read([pair]), abs=0.3)


def test_typography_and_tokenising_make_no_difference(encoder):
    typed = encoder.tokens("“Zoë’s café (open late) isn’t far,” he said.")
    assert typed == encoder.tokens("``zoe 's cafe ( open late ) is n't far ,'' he  said .")


def test_other_systems_read_no_pair_again(encoder, monkeypatch):
    texts = [f"Boat {number} left." for number in range(22)]
    run("neural", texts)
    monkeypatch.setattr(encoder, "_encode", lambda pairs: pytest.fail(f"read {len(pairs)} pairs again"))
    assert sorted(run("neural", texts, seed=5, continuity=2).order) == list(range(22))


def test_pairs_grow_in_step_with_a_long_summary():
    texts = [f"{FLOOD[number % 6]} Report {number}." for number in range(200)]
    short, long = pairs_to_read(analyse(texts[:20])), pairs_to_read(analyse(texts))
    assert (short.sum(), long.sum()) == (20 * 19, 200 * 16)
    assert (long == long.T).all()
    assert not long.diagonal().any()
    assert (pairs_to_read(analyse(texts[::-1])) == long[::-1, ::-1]).all()


def test_the_command_runs_it_when_named(encoder, capsys, tmp_path):
    (tmp_path / "story.tsv").write_text("\t".join(STORY) + "\n")
    call_command("evaluate", str(tmp_path / "story.tsv"), "--method", "neural", "--json")
    assert json.loads(capsys.readouterr().out)["systems"]["neural"]["tau"]["value"] == 1


def test_a_worker_runs_it(encoder, collection):
    store_summary(collection.sets.create(key="bread"), summary(STORY[::-1]))
    runs.start_run(collection, ["neural"])
    worker.drain()
    assert Ordering.objects.get(system__method="neural").order == [4, 3, 2, 1, 0]


def test_another_language_is_refused_before_any_job_starts(collection):
    collection.language = "fr"
    with pytest.raises(InputError, match="neural reads only English"):
        runs.start_run(collection, ["neural"])
    assert not collection.systems.exists()


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(files, "LIBRARIES", ("a_library_that_is_absent",))
    files.check_installed.cache_clear()
    with pytest.raises(CommandError, match=r'pip install "\.\[neural\]"'):
        call_command("order", str(FROZEN_SAMPLE), "--method", "neural")


def test_without_the_network_it_says_how_to_work_offline(encoder, monkeypatch, tmp_path):
    monkeypatch.delenv("SERIATIM_MODEL", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    with pytest.raises(InputError, match=r"could not download.*set SERIATIM_MODEL"):
        files.model_file(files.VOCABULARY)


def test_a_named_folder_is_used_and_checked(encoder, monkeypatch, tmp_path):
    content = files.model_file(files.VOCABULARY)
    monkeypatch.setenv("SERIATIM_MODEL", str(tmp_path))
    with pytest.raises(InputError, match=r"cannot read .*spiece.model: No such file"):
        files.model_file(files.VOCABULARY)
    (tmp_path / files.VOCABULARY).write_bytes(content[:-1])
    with pytest.raises(InputError, match="is damaged, or is from another model"):
        files.model_file(files.VOCABULARY)
    (tmp_path / files.VOCABULARY).write_bytes(content)
    assert files.model_file(files.VOCABULARY) == content
