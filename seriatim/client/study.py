"""Run a study on a server from a script."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote

from grading.asking import run
from grading.asking.judges import ChatModel
from grading.bulk import without_garbage_collection
from ordering.formats.tabular.grids import as_json
from seriatim.client.connection import Connection
from seriatim.client.model_desk import RemoteDesk
from seriatim.client.results import Link, StudyReport, StudyTable

People = int | Sequence[str]


@dataclass
class RemoteStudy:
    connection: Connection = field(repr=False)
    id: int
    name: str

    def request(self, method: str, path: str, **content: Any) -> Any:
        """Send a request to a route under this study, as in `request("GET", "status")`. Return its JSON."""
        return self.connection.request(method, f"studies/{self.id}/{path}", **content)

    def open(self) -> None:
        """Open the study, and bring in what its systems have made since it last opened."""
        self.connection.wait_for(self.request("PUT", "state", json={"state": "open"})["job"])

    def pause(self) -> None:
        self.request("PUT", "state", json={"state": "paused"})

    def close(self) -> None:
        self.request("PUT", "state", json={"state": "closed"})

    def invite(self, judges: People = 0, *, annotators: People = 0, both: People = 0) -> list[Link]:
        """Make personal links, for so many people or for these names. They cannot be shown again."""
        roles = {"judges": judges, "annotators": annotators, "both": both}
        asked = as_json(
            {role: [*who] if isinstance(who, Set | Iterator) else who for role, who in roles.items()}
        )
        return [*map(Link.of, self.request("POST", "invitations", json=asked))]

    def ask(
        self,
        model: ChatModel | Callable[[dict[str, Any]], Any],
        *,
        name: str | None = None,
        at_once: int | None = None,
        limit: int | None = None,
        retry: bool = False,
        dry_run: bool = False,
    ) -> run.Asked:
        """Have a model answer the screens that it has not yet answered, from this machine.

        A function gets one screen as a dictionary, and returns its answers by question key. `limit` bounds
        the calls, `retry` asks again where a reply was unusable, and `dry_run` only gives the first prompt.
        """
        desk_for = partial(RemoteDesk, self.connection, self.id)
        return run.ask(desk_for, model, name=name, at_once=at_once, limit=limit, retry=retry, dry_run=dry_run)

    def status(self) -> dict[str, Any]:
        """Say how far the study has got, as `seriatim study status --json` does."""
        return dict(self.request("GET", "status"))

    def tables(self) -> dict[str, str]:
        """Return the names of the raw tables, each with what it holds."""
        return {table["name"]: table["description"] for table in self.request("GET", "tables")}

    @without_garbage_collection()
    def table(self, name: str) -> StudyTable:
        """Fetch a raw table, such as "grades", "pairs" or "answers"."""
        table = self.request("GET", f"tables/{quote(name, safe='')}")
        rows = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
        return StudyTable(name, table["description"], table["columns"], rows)

    def report(self) -> StudyReport:
        """Return the report on the study as it is now."""
        return StudyReport.read(self._report_file("structure.json"), partial(self._report_file, "report.zip"))

    def _report_file(self, file: str) -> bytes:
        job = self.connection.wait_for(self.request("POST", "reports", json={"file": file}))
        return self.connection.send("GET", f"studies/{self.id}/reports/{job['id']}/{file}").content
