"""Limit how many systems a collection has, and rename them. Nothing here loads a method."""

from django.db import transaction

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.models import Collection, System


def check_room_for_systems(collection: Collection, more: int) -> None:
    count = System.including_hidden.filter(collection=collection).count()
    limits.check(collection.name, count + more, limits.SYSTEMS, "systems in a collection")


@transaction.atomic
def rename_system(system: System, name: str) -> None:
    systems = System.including_hidden.filter(collection=system.collection_id)
    if systems.filter(name=name).exclude(id=system.id).exists():
        raise InputError(f"The collection already has a system called {name}.")
    systems.filter(id=system.id).update(name=name)
