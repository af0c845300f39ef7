"""Format 1's migrations, weights files and scores."""

import json

import pytest
from django.core.management import call_command

from tests.format1.release import CHECKOUT, orders
from tests.format1.stored import stored

SAMPLE = str(CHECKOUT / "fusion_site/sample.json")


def test_no_released_migration_has_changed():
    assert stored.edited_migrations() == [], "Add a migration instead of editing one"


@pytest.mark.parametrize("method", ["learned", "chnno", "agl", "svm", "svm-subject"])
def test_stored_weights_give_the_orders_that_they_gave(tmp_path, capsys, method):
    weights = stored.unpacked(f"weights/{method}.json.gz", tmp_path)
    call_command("order", SAMPLE, "--method", method, "--weights", str(weights))
    then = (stored.data / f"weights/{method}-orders.jsonl").read_text()
    now = capsys.readouterr().out
    assert orders(now) == orders(then)


def test_evaluate_gives_the_same_scores(capsys):
    then = json.loads(stored.exports["evaluate.json"])["systems"]
    del then["ro"], then["chnno"]  # Their random draws hung on the sets' ids then.
    call_command("evaluate", SAMPLE, "--method", ",".join(then), "--json")
    now = json.loads(capsys.readouterr().out)["systems"]
    for system, scores in then.items():
        for metric, score in scores.items():
            assert now[system][metric] == pytest.approx(score), (system, metric)
