"""Find a collection for its members. To anyone else, the collection and all in it do not exist."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from ordering.models import Collection


def get_collection(request: HttpRequest, collection_id: int) -> Collection:
    return get_object_or_404(Collection, id=collection_id, members=request.user.pk)
