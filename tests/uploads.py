"""Files for the import tests, and the steps that a researcher takes with them."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from ordering.jobs import worker
from ordering.models import Job

SENTENCES = ["The river rose.", "People left.", "The water fell."]


def news(key="flood", **changes):
    documents = [
        {"id": "a", "published": "2024-03-02T09:30", "title": "Rain", "text": " ".join(SENTENCES[:2])},
        {"id": "b", "published": None, "text": SENTENCES[2]},
    ]
    summaries = [{"id": "A", "reference": True, "sentences": SENTENCES}]
    return {"id": key, "documents": documents, "summaries": summaries, **changes}


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def sent(name, text):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def submit(client, url, **fields):
    """Post a form, let the worker do what it started, and give the page that the browser ends on."""
    response = client.post(url, fields)
    if response.status_code != 302:
        return response
    worker.drain()
    return client.get(response.url, follow=True)


def upload(client, collection, page="upload", **fields):
    return submit(client, reverse(page, args=[collection.id]), **fields)


def decide(client, **fields):
    return submit(client, reverse("import_decide", args=[Job.objects.latest("id").id]), **fields)


def confirm(client, **fields):
    """Press Import on the preview of texts or scores."""
    return submit(client, reverse("rows_preview", args=[Job.objects.latest("id").id]), **fields)
