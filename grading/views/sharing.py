"""Advise a researcher whose links work only on this machine."""

import shlex
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def share_command(request: HttpRequest, link: str) -> str:
    """Return the command that serves the same data to the network, if the link works only here."""
    if urlsplit(link).hostname not in LOOPBACK:
        return ""
    port = request.get_port()
    return (
        f"SERIATIM_HOME={shlex.quote(str(settings.HOME))} SERIATIM_URL=http://THIS-MACHINE:{port} "
        f"seriatim serve --host 0.0.0.0 --port {port}"
    )
