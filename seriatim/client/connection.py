"""Send requests to a server in a way that is safe to repeat, and wait for its jobs."""

import os
import secrets
import time
from http import HTTPStatus
from typing import Any, Self

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from tqdm import tqdm

from ordering.corpus import InputError

ATTEMPTS = 7
PAUSES = wait_exponential(multiplier=0.25)  # 16 seconds in all, which outlasts a restart
TIMEOUT = httpx.Timeout(300, connect=10)
AWAY = (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)
SHORTEST_POLL_SECONDS, LONGEST_POLL_SECONDS = 0.05, 1


class Connection:
    """A `Connection` sends one researcher's requests to a server.

    A refusal raises `InputError`. A server that is away or at fault raises `ConnectionError`.
    """

    def __init__(self, http: httpx.Client) -> None:
        self.http = http
        self.url = str(http.base_url).removesuffix("/api/")

    @classmethod
    def to(cls, url: str | None, token: str | None) -> Self:
        url = (url or os.environ.get("SERIATIM_URL", "")).strip().rstrip("/")
        token = (token or os.environ.get("SERIATIM_TOKEN", "")).strip()
        if not url.lower().startswith(("http://", "https://")):
            raise InputError("Give the server's address, such as http://127.0.0.1:8000, or set SERIATIM_URL.")
        if not (token.isascii() and token.isidentifier()):
            raise InputError("Give a token from your account page, or set SERIATIM_TOKEN.")
        headers = {"Authorization": f"Bearer {token}"}
        try:
            return cls(httpx.Client(base_url=f"{url}/api/", headers=headers, timeout=TIMEOUT))
        except httpx.InvalidURL as error:
            raise InputError(f"The server's address cannot be used: {error}") from None

    def request(self, method: str, path: str, **content: Any) -> Any:
        """Send a request, with httpx's arguments such as `json`, and return the JSON that comes back."""
        response = self.send(method, path, **content)
        try:
            return response.json()
        except ValueError:
            raise ConnectionError(f"The reply from {self.url} is cut short, or is not Seriatim's.") from None

    def send(self, method: str, path: str, *, attempts: int = ATTEMPTS, **content: Any) -> httpx.Response:
        """Send a request, and try again while the server is away.

        Every attempt has the same key, so the server acts once even if its first reply was lost.
        """
        retrying = Retrying(
            retry=retry_if_exception_type(ConnectionError),
            stop=stop_after_attempt(attempts),
            wait=PAUSES,
            reraise=True,
        )
        headers = {"Idempotency-Key": secrets.token_hex(16)}
        response = retrying(self._attempt, method, path, headers=headers, **content)
        if response.is_success:
            return response
        raise (InputError if response.is_client_error else ConnectionError)(self._complaint(response))

    def _attempt(self, method: str, path: str, **content: Any) -> httpx.Response:
        try:
            response = self.http.request(method, path, **content)
        except httpx.RequestError as error:
            raise ConnectionError(f"There is no reply from {self.url}: {error}") from None
        if response.status_code in AWAY:
            raise ConnectionError(self._complaint(response))
        return response

    def _complaint(self, response: httpx.Response) -> str:
        if response.is_redirect:
            return (
                f"{self.url} redirects to {response.headers.get('Location')}. Use the server's own address."
            )
        try:
            return str(response.json()["error"])
        except (ValueError, LookupError, TypeError):
            return f"{response.url} answered {response.status_code} {response.reason_phrase}."

    def wait_for(self, job: dict[str, Any]) -> dict[str, Any]:
        """Return the job once it is done, or raise its error. A slow job shows a progress bar."""
        pause = SHORTEST_POLL_SECONDS
        layout = "{l_bar}{bar}| {elapsed}{postfix}"
        with tqdm(desc=job["title"], total=1.0, bar_format=layout, delay=1, miniters=0, leave=False) as bar:
            while not job["ended"]:
                time.sleep(pause)
                pause = min(pause * 1.2, LONGEST_POLL_SECONDS)
                job = self.request("GET", f"jobs/{job['id']}")
                bar.set_postfix_str(job["activity"], refresh=False)
                bar.update(job["progress"] - bar.n)
        if job["state"] != "done":
            raise InputError(job["error"] or f"The job is {job['state']}.")
        return job
