import os

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings
from hypothesis.internal.conjecture import providers

from ordering.jobs import queue
from ordering.models import Collection

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=30, database=None
)
hypothesis_settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever modules are loaded, so a test's examples would depend on
# the tests that ran before it. It has no setting for this.
providers._get_local_constants = providers.Constants


def pytest_collection_modifyitems(config, items):
    """A run on another database leaves out the tests that never touch it."""
    if os.environ.get("TEST_DATABASE_URL"):
        config.hook.pytest_deselected(items=[item for item in items if not uses_database(item)])
        items[:] = filter(uses_database, items)


def uses_database(item):
    return bool(
        item.get_closest_marker("django_db") or {"django_db_setup", "live_server"} & {*item.fixturenames}
    )


@pytest.fixture(autouse=True)
def no_broker(monkeypatch):
    """Jobs wait until the test calls `worker.drain()`. Servers in their own processes have a real broker."""
    monkeypatch.setattr(queue, "wake_workers", lambda count: None)


@pytest.fixture
def owner(db, django_user_model):
    return django_user_model.objects.create_user("owner", password="the owner's password")


@pytest.fixture
def outsider(db, django_user_model):
    return django_user_model.objects.create_user("outsider", password="the outsider's password")


@pytest.fixture
def collection(owner):
    collection = Collection.objects.create(name="News")
    collection.members.add(owner)
    return collection


@pytest.fixture
def owner_client(owner):
    client = Client()
    client.force_login(owner)
    return client
