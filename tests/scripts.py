"""The Python client, joined to the site within this process. Jobs are done as soon as they are queued."""

import httpx
from django.test import Client

from fusion_site.accounts import tokens
from ordering.jobs import worker
from seriatim.client.connection import Connection
from seriatim.client.site import RemoteSite


def deliver(request):
    response = Client(enforce_csrf_checks=True).generic(
        request.method,
        request.url.raw_path.decode(),
        request.read(),
        request.headers.get("Content-Type", ""),
        headers={name: value for name, value in request.headers.items() if not name.startswith("content-")},
    )
    content = response.getvalue()
    worker.drain()
    return httpx.Response(response.status_code, headers=dict(response.items()), content=content)


def connected(researcher, network=deliver):
    headers = {"Authorization": f"Bearer {tokens.issue(researcher)}"}
    transport = httpx.MockTransport(network)
    return RemoteSite(
        Connection(httpx.Client(base_url="http://localhost/api/", headers=headers, transport=transport))
    )
