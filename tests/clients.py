"""A judge who does over HTTP what the page does. A round submits one answer and gets the next item."""

import gzip
import json
import random
import re
import select
import ssl
from functools import partial
from http.client import HTTPConnection, HTTPSConnection
from typing import Any, Protocol
from urllib.parse import urlencode, urlsplit

# Where a judge marks errors in every text.
MARKED = [(4, 10), (30, 48)]


class RefusedError(Exception):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(status, body[:300])
        self.status, self.body = status, body


class OutOfWorkError(Exception):
    pass


class Browser:
    """A kept-alive connection with cookies. It is light, because it shares the processor with the server."""

    def __init__(self, port: int, tls: ssl.SSLContext | None = None) -> None:
        connect = partial(HTTPSConnection, context=tls) if tls else HTTPConnection
        self.connection = connect("127.0.0.1", port, timeout=120)
        self.cookies: dict[str, str] = {}
        self.headers = {"Accept-Encoding": "gzip"} | ({"Origin": f"https://127.0.0.1:{port}"} if tls else {})

    def get(self, url: str) -> bytes:
        return self.request("GET", urlsplit(url)._replace(scheme="", netloc="").geturl(), None, {})

    def post(self, path: str, body: object) -> Any:
        reply = self.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        return json.loads(reply)

    def submit(self, path: str, **fields: str | list[str]) -> bytes:
        form = urlencode({**fields, "csrfmiddlewaretoken": self.cookies["csrftoken"]}, doseq=True).encode()
        return self.request("POST", path, form, {"Content-Type": "application/x-www-form-urlencoded"})

    def request(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        # As a browser does, notice that the server has closed an idle connection.
        if self.connection.sock and select.select([self.connection.sock], [], [], 0)[0]:
            self.connection.close()
        try:
            self.connection.request(method, path, body, {**self.headers, **headers, "Cookie": cookies})
            response = self.connection.getresponse()
            content = response.read()
        except Exception:
            self.connection.close()  # The next request then opens another.
            raise
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        if response.headers["Content-Encoding"] == "gzip":
            content = gzip.decompress(content)
        if response.status >= 400:
            raise RefusedError(response.status, content)
        return self.get(response.headers["Location"]) if "Location" in response.headers else content


class Judge(Protocol):
    browser: Browser

    def round(self) -> None: ...


class SeriatimJudge:
    """A repair that ends a block is sent within the round before it: it costs time, and does not count."""

    def __init__(self, port: int, link: str, tls: ssl.SSLContext | None = None) -> None:
        self.browser, self.chance = Browser(port, tls), random.Random(link)
        found = re.search(rb'type="application/json">(.*?)</script>', self.browser.get(link), re.DOTALL)
        assert found
        self.page = json.loads(found[1])
        self.browser.headers["X-CSRFToken"] = self.page["csrf"]
        tasks = self.browser.post(self.page["urls"]["next"], {})["tasks"]
        self.tasks = [task for task in tasks if not task["answer"]]
        self.acknowledged: dict[str, Any] = {}
        self.draft: Any = None

    def round(self) -> None:
        self._repair()  # Only if the last round broke off.
        if not self.tasks:
            raise OutOfWorkError
        field, answer = self._any_answer(self.tasks[0])
        self.draft = self.draft or answer
        self.acknowledged[self._submit(**{field: self.draft})] = self.draft
        self.draft = None
        self._repair()

    def _any_answer(self, task: dict[str, Any]) -> tuple[str, Any]:
        asked = self.page["questions"]
        if task["kind"] == "rank":
            return "order", self.chance.sample(range(len(task["texts"])), len(task["texts"]))
        if task["kind"] == "pair":
            return "choices", {each["key"]: self.chance.randint(-1, 1) for each in asked}
        return "grades", {each["key"]: self._any_grade(each) for each in asked}

    def _any_grade(self, question: dict[str, Any]) -> Any:
        if question["type"] == "marks":
            named = {"category": question["categories"][0], "severity": question["severities"][0]}
            return [{"start": start, "end": end, **named} for start, end in MARKED]
        return self.chance.randint(1, len(question["levels"]) if "levels" in question else 100)

    def _repair(self) -> None:
        if self.tasks and self.tasks[0]["kind"] == "repair":
            self._submit(order=list(reversed(range(len(self.tasks[0]["sentences"])))))

    def _submit(self, **answer: object) -> str:
        key: str = self.tasks[0]["key"]
        reply = self.browser.post(
            self.page["urls"]["answer"], {"task": key, "revision": 0, "ms": 9000, **answer}
        )
        assert reply["stored"]
        self.tasks = reply["next"]["tasks"] if reply["next"] else self.tasks[1:]
        return key
