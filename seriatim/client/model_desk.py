"""Fetch one model's screens from a study on a server, and send back its replies."""

from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from grading.asking.exchange import Json, RawReply, ScreenCounts, ScreenPage
from seriatim.client.connection import Connection

PAGE = TypeAdapter(ScreenPage)


class RemoteDesk:
    def __init__(self, connection: Connection, study_id: int, name: str, settings: Json) -> None:
        self.connection, self.path = connection, f"studies/{study_id}/models/"
        self.model = {"name": name, "settings": settings}

    def leave_draft(self) -> bool:
        if job := self.connection.request("PUT", self.path + "work")["job"]:
            self.connection.wait_for(job)
        return bool(job)

    def standing(self) -> ScreenCounts:
        return ScreenCounts(**self._request("PUT", "standing"))

    def screens(self, after: int, retry: bool) -> ScreenPage:
        return PAGE.validate_python(self._request("PUT", "screens", after=after, retry=bool(retry)))

    def store(self, replies: list[RawReply]) -> list[str]:
        return list(self._request("POST", "replies", replies=[*map(asdict, replies)]))

    def _request(self, method: str, route: str, **fields: Any) -> Any:
        return self.connection.request(method, self.path + route, json=self.model | fields)
