"""Build the addresses at which other people reach this site."""

from django.conf import settings
from django.http import HttpRequest

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


def public_url(
    path: str = "", request: HttpRequest | None = None, *, host: str = DEFAULT_HOST, port: int = DEFAULT_PORT
) -> str:
    """Return a path's address at SERIATIM_URL, or else at the request's host, or else at `host`."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    if request:
        return f"{request.scheme}://{request.get_host()}{path}"
    return f"http://[{host}]:{port}{path}" if ":" in host else f"http://{host}:{port}{path}"
