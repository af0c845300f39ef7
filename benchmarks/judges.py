"""Judges who do over HTTP what each peer's page does, as `tests.clients.SeriatimJudge` does for ours."""

import re
import time
from typing import Any

from benchmarks import peers
from tests.clients import MARKED, Browser, OutOfWorkError


class PearmutJudge:
    def __init__(self, port: int, link: str) -> None:
        self.browser = Browser(port)
        self.browser.get(link)
        self.who = {"campaign_id": peers.CAMPAIGN, "user_id": link.rpartition("=")[2]}
        self.item = self.browser.post("/get-next-item", self.who)

    def round(self) -> None:
        if self.item["status"] != "ok":
            raise OutOfWorkError
        now = time.time()
        annotation, actions = self.answer()
        moves = [{"time": now, "index": 0, "model": "system", **action} for action in actions]
        payload = {
            "annotation": [{"system": {"score": None, "error_spans": [], "textfield": None, **annotation}}],
            "actions": [{"time": now, "action": "load"}, *moves, {"time": now, "action": "submit"}],
            "item": self.item["payload"],
        }
        self.browser.post(
            "/log-response", {**self.who, "item_i": self.item["info"]["item_i"], "payload": payload}
        )
        self.item = self.browser.post("/get-next-item", self.who)

    def answer(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Return what the judge says of the text, and the actions that the page logs on the way."""
        sliders = dict.fromkeys(peers.QUESTIONS, 2)
        return {"sliders": sliders}, [{"action": name, "value": 2} for name in sliders]


class PearmutMarker(PearmutJudge):
    def answer(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        spans = [{"start_i": start, "end_i": end - 1} for start, end in MARKED]
        marks = [span | {"category": None, "severity": "minor"} for span in spans]
        actions = [*({"action": "create_span", **span} for span in spans), {"action": "score", "value": 70}]
        return {"score": 70, "error_spans": marks}, actions


class PotatoJudge:
    def __init__(self, port: int, link: str) -> None:
        self.browser = Browser(port)
        self.page = self.browser.get(link)
        self.browser.headers["X-Potato-Navigation"] = "1"

    def round(self) -> None:
        if not (shown := re.search(rb'"id": "(item\d+)"', self.page)):
            raise OutOfWorkError
        item = {"instance_id": shown[1].decode()}
        grades = {f"{name}:{levels[1]}": levels[1] for name, levels in peers.QUESTIONS.items()}
        self.browser.post("/updateinstance", {**item, "annotations": grades})
        self.browser.post("/annotate", {**item, "action": "next_instance"})
        self.page = self.browser.get("/")
