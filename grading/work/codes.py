"""Issue the codes that crowd workers leave with. A page shows only a code that has been stored."""

import hashlib
import re
from urllib.parse import parse_qs, quote_plus

from django.utils import timezone

from grading.kinds.base import Json
from grading.models import IssuedCode, Participant, Study
from grading.work.stay import Code
from ordering.formats.inputs.decoding import storable

ADDRESS = re.compile(r"://|^www\.|^[\w-]+\.[\w.-]+/|(^|[?&])cc=")


def code_in(address: str) -> str:
    """Return the code that a platform's completion address carries, or an empty string."""
    query = address.partition("#")[0].split("?", 1)[-1]
    code = storable(parse_qs(query).get("cc", [""])[0]).strip()[:100]
    return "" if ADDRESS.search(code) else code


def early_code(study: Study) -> str:
    """Give the code for those who could not finish, which is never the completion code."""
    # Earlier releases stored a pasted address whole.
    code = code_in(study.no_work_code) or study.no_work_code
    if code not in ("", study.completion_code):
        return code
    return hashlib.sha256(f"{study.created} {study.seed}".encode()).hexdigest()[:8].upper()


def issue(worker: Participant, code: Code) -> None:
    study = worker.study
    text, url = study.completion_code if code == Code.COMPLETION else early_code(study), study.return_url
    if study.completion_code:
        # Prolific's return address carries the code.
        url = re.sub(f"(?<==){re.escape(quote_plus(study.completion_code))}(?![^&#])", quote_plus(text), url)
    IssuedCode.objects.create(
        participant=worker, text=text, url=url, reason=worker.reason, created=timezone.now()
    )


def as_json(worker: Participant) -> Json | None:
    code = worker.codes.last()
    return {"code": code.text, "url": code.url} if code and (code.text or code.url) else None
