from django.utils.http import content_disposition_header
from django.utils.text import slugify

LONGEST_STEM = 60


def saved_as(title: str, ending: str) -> dict[str, str]:
    """Return the header that makes a response a file, named after a title that may hold any character."""
    stem = slugify(title, allow_unicode=True)[:LONGEST_STEM] or "seriatim"
    return {"Content-Disposition": str(content_disposition_header(True, stem + ending))}
