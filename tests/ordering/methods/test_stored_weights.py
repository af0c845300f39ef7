"""Weights from release 0.1.0, in files and in databases, give the orders that they gave then."""

import gzip
import hashlib
import json
from dataclasses import replace

import pytest

from ordering.corpus import InputError
from ordering.formats import read_sets
from ordering.methods import Orderer, read_weights
from ordering.methods.folds import shipped_weights
from ordering.methods.probes import SHIPPED
from ordering.models import System
from ordering.store.systems import orderer_of, system_for
from ordering.text.analysis import SetAnalysis
from tests.ordering.methods.fingerprints import FROZEN_SAMPLE

WEIGHTS = json.loads(gzip.decompress(FROZEN_SAMPLE.with_name("weights.json.gz").read_bytes()))
ORDERS = json.loads(FROZEN_SAMPLE.with_name("orders.json").read_text())


def orders(orderer):
    sets = list(read_sets([FROZEN_SAMPLE]))
    sets += [replace(each, id=f"{each.id}-bare", documents=()) for each in sets]
    return {
        f"{each.id}/{summary.id}": orderer.order(sources, summary).order
        for each in sets
        if not orderer.lacks_sources(sources := SetAnalysis(each))
        for summary in each.summaries
    }


@pytest.mark.parametrize("name", WEIGHTS)
def test_a_file_gives_the_same_orders(name, tmp_path):
    (tmp_path / "weights.json").write_text(json.dumps(WEIGHTS[name]))
    weights = read_weights(tmp_path / "weights.json")
    assert orders(Orderer(weights.method, weights=weights)) == ORDERS[name]


@pytest.mark.parametrize("name", WEIGHTS)
def test_a_stored_system_gives_the_same_orders(name, collection):
    method = WEIGHTS[name]["method"]
    System.objects.create(collection=collection, name=name, method=method, version="1", weights=WEIGHTS[name])
    assert orders(orderer_of(System.objects.get())) == ORDERS[name]


def test_todays_weights_make_a_system_of_their_own(collection):
    old = shipped_weights("learned").model_validate(WEIGHTS["learned-shipped"])
    then = system_for(collection, Orderer("learned", weights=old), afresh=False)
    now = system_for(collection, Orderer("learned"), afresh=False)
    assert (then.version, now.version) == ("1", "3")
    assert orders(orderer_of(now)) != ORDERS["learned-shipped"]


def test_weights_from_a_later_version_are_refused():
    with pytest.raises(InputError, match="for version 99 of learned, and this is version 3"):
        Orderer("learned", weights=shipped_weights("learned").model_copy(update={"version": "99"}))


@pytest.mark.parametrize(
    ("probe", "digest"), [("pairs", "6617bfea4905ef47"), ("phrases", "1bf5ca5736d77879")]
)
def test_the_probes_that_stored_weights_rest_on_are_unchanged(probe, digest):
    assert hashlib.sha256((SHIPPED / f"{probe}.npz").read_bytes()).hexdigest().startswith(digest)
