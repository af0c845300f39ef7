"""This route brings files into a collection."""

from itertools import chain

from django.http import HttpRequest
from ninja import File, Router, UploadedFile

from fusion_site.api.jobs import JobStatus
from grading.imports.options import ImportOptions
from ordering.formats.inputs import packing
from ordering.formats.inputs.decoding import storable
from ordering.jobs.attachments import MOST_UPLOAD_BYTES
from ordering.store.imports import starting
from ordering.views.access import get_collection

router = Router()


@router.post("/collections/{int:collection_id}/imports", response=JobStatus)
def start_import(
    request: HttpRequest,
    collection_id: int,
    options: ImportOptions,
    files: File[list[UploadedFile] | None] = None,
    package: File[UploadedFile | None] = None,
) -> JobStatus:
    """Import up to 100 `files`, or any number wrapped in a zip as `package`. It is all or nothing."""
    collection = get_collection(request, collection_id)
    kind, arguments = options.job()
    loose = [packing.SentFile(storable(file.name or ""), file) for file in files or ()]
    wrapped = packing.files_in(package, MOST_UPLOAD_BYTES) if package else ()
    with packing.packed(chain(loose, wrapped)) as upload:
        return JobStatus.of(starting.start(collection, kind, upload, **arguments))
