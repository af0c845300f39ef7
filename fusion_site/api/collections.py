"""These routes list and make a researcher's collections, and run the built-in methods on them."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import Field

from fusion_site.accounts.views.account import signed_in
from fusion_site.api.bodies import Body, Name
from fusion_site.api.jobs import JobStatus
from fusion_site.models import Researcher
from ordering.corpus import InputError
from ordering.methods.orderer import Orderer
from ordering.methods.registry import check_not_for_training, method_ids_in
from ordering.models import Collection
from ordering.store import runs
from ordering.store.finding import check_language, check_new_name, find_named, find_sets
from ordering.text.languages import language_code
from ordering.views.access import get_collection

router = Router()


class ListedCollection(Schema):
    id: int
    name: str
    language: str


class NewCollection(Body):
    name: Name
    language: Name | None = Field(
        None, description="A name or a code. A new collection's default is English."
    )


class NewRun(Body):
    methods: list[Name] = Field(list(runs.DEFAULT_METHODS), min_length=1)
    parameters: dict[Name, dict[Name, bool | int | float | Name]] = Field({}, description="By method.")
    seed: int = 0
    sets: list[Name] | None = Field(None, min_length=1, description="Only these document sets.")
    afresh: bool = Field(False, description="Order everything again, under new names.")


def _own(request: HttpRequest) -> QuerySet[Collection]:
    return signed_in(request).collections.filter(provisional=False).order_by("id")


@router.get("/collections", response=list[ListedCollection])
def list_collections(request: HttpRequest, name: Name | None = None) -> list[Collection]:
    """List the collections. With `name`, list only the one with that name or number, or give an error."""
    return list(_own(request)) if name is None else [find_named(_own(request), name, "collection")]


@router.post("/collections", response=ListedCollection)
def create_collection(request: HttpRequest, asked: NewCollection) -> Collection:
    """Make a collection, or return the researcher's collection of this name if there is one."""
    language = asked.language and language_code(asked.language)
    with transaction.atomic():
        researcher = Researcher.objects.select_for_update().get(id=signed_in(request).id)
        if not _own(request).filter(name=asked.name).exists():
            check_new_name(_own(request), asked.name)
            return researcher.collections.create(name=asked.name, language=language or "en")
    collection = find_named(_own(request), asked.name, "collection")
    check_language(collection, language)
    return collection


@router.post("/collections/{int:collection_id}/runs", response=JobStatus)
def start_run(request: HttpRequest, collection_id: int, asked: NewRun) -> JobStatus:
    """Run methods, and store their orderings. Only what is missing is made."""
    collection, method_ids = get_collection(request, collection_id), method_ids_in(asked.methods)
    for method_id, values in asked.parameters.items():
        if method_id not in method_ids:
            raise InputError(f"There are parameters for {method_id}, which is not among the methods.")
        check_not_for_training(method_id, values)
    orderers = [Orderer(each, asked.parameters.get(each), seed=asked.seed) for each in method_ids]
    sets = find_sets(collection, asked.sets)
    return JobStatus.of(runs.start_run(collection, orderers, sets=sets, afresh=asked.afresh))
