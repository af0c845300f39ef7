"""Find or make the system that a run means, describe a system, and delete one."""

from typing import Any

from ordering.corpus import InputError
from ordering.methods.folds import Weights, shipped_weights
from ordering.methods.orderer import Orderer
from ordering.methods.registry import METHODS
from ordering.models import UNFINISHED, Collection, System
from ordering.store.deletion import graded, is_studied, purge
from ordering.store.names import free_name
from ordering.store.roster import check_room_for_systems
from ordering.store.sets import out_of_date

SEEDS = range(-(2**63), 2**63)


def system_for(collection: Collection, orderer: Orderer, *, afresh: bool) -> System:
    """Return the latest system with this method, version, parameters, seed and weights, or make one.

    A study keeps the orderings that it has, so a new system is also made if one of those is out of date. Call
    this in a transaction. Shipped weights are stored too, so that no upgrade changes what a system means.
    """
    if orderer.seed not in SEEDS:
        raise InputError("The seed must fit in 64 bits.")
    Collection.objects.select_for_update(no_key=True).get(id=collection.id)
    identity: dict[str, Any] = {
        "method": orderer.method_id,
        "version": (orderer.weights or orderer.method).version,
        "parameters": orderer.parameters.model_dump(mode="json"),
        "seed": orderer.seed,
        "weights": orderer.weights.model_dump(mode="json") if orderer.weights else None,
    }
    defaults = orderer.method.parameters().model_dump(mode="json")
    for system in collection.systems.filter(method=orderer.method_id, seed=orderer.seed).order_by("-id"):
        system.parameters = defaults | system.parameters  # It may be older than some of them.
        if all(getattr(system, name) == value for name, value in identity.items()):
            if afresh or graded(out_of_date(system.orderings.all())).exists():
                break
            return system
    check_room_for_systems(collection, 1)
    return System.objects.create(collection=collection, name=_new_name(collection, orderer), **identity)


def _new_name(collection: Collection, orderer: Orderer) -> str:
    """Name a new system after its method, with “-refit” for other weights and a number if that is taken."""
    is_refitted = orderer.weights and orderer.weights != shipped_weights(orderer.method_id)
    stem = f"{orderer.method_id}-refit" if is_refitted else orderer.method_id
    taken = set(System.including_hidden.filter(collection=collection).values_list("name", flat=True))
    return free_name(stem, taken)


def is_runnable(system: System) -> bool:
    return system.method in METHODS and METHODS[system.method].runs(system.version)


def orderer_of(system: System) -> Orderer:
    if not is_runnable(system):
        raise InputError(
            f"{system.name} was not made by a method of this version, so it cannot be run again."
        )
    weights = Weights.model_validate(system.weights) if system.weights else None
    return Orderer(system.method, system.parameters, seed=system.seed, weights=weights)


def changed_settings(system: System) -> list[str]:
    """List what sets a system apart from its method's defaults, such as "seed 3"."""
    fields = METHODS[system.method].parameters.model_fields if system.method in METHODS else {}
    changed = [
        f"{name} {value}"
        for name, value in sorted(system.parameters.items())
        if name not in fields or value != fields[name].default
    ]
    return [*changed, f"seed {system.seed}"] if system.seed else changed


def running_ids(collection: Collection) -> set[int]:
    runs = collection.jobs.filter(kind="run", state__in=UNFINISHED).values_list("args", flat=True)
    return {system_id for args in runs for system_id in args["systems"]}


def why_kept(system: System) -> str:
    """Return why the system cannot be deleted now, or an empty string if it can."""
    if is_studied(System.objects.filter(id=system.id)):
        return f"{system.name} cannot be deleted while a study uses it."
    if system.id in running_ids(system.collection):
        return f"{system.name} cannot be deleted while it is running."
    return ""


def delete_system(system: System) -> None:
    def guard() -> None:
        if reason := why_kept(system):
            raise InputError(reason)

    purge(System.objects.filter(id=system.id), guard)
