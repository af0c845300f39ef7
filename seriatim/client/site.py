"""These classes stand for a server, and for a researcher's collections on it."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs import packing
from ordering.formats.inputs.files import File
from ordering.formats.tabular.grids import Rows, as_json
from seriatim import inputs
from seriatim.client.connection import Connection
from seriatim.client.study import RemoteStudy
from seriatim.inputs import AnyPath, Table


@dataclass
class RemoteSite:
    connection: Connection

    def __repr__(self) -> str:
        return f"RemoteSite({self.connection.url!r})"

    def collections(self) -> list["RemoteCollection"]:
        return [self._collection(each) for each in self.connection.request("GET", "collections")]

    def collection(
        self, name: str | int, *, create: bool = False, language: str | None = None
    ) -> "RemoteCollection":
        """Return the collection with this name or number. With `create`, one that is missing is made."""
        if create:
            asked = {"name": name, "language": language}
            return self._collection(self.connection.request("POST", "collections", json=asked))
        if language:
            raise InputError("language goes with create=True.")
        return self._collection(self.connection.request("GET", "collections", params={"name": name})[0])

    def _collection(self, listed: dict[str, Any]) -> "RemoteCollection":
        return RemoteCollection(self.connection, listed["id"], listed["name"], listed["language"])


@dataclass
class RemoteCollection:
    connection: Connection = field(repr=False)
    id: int
    name: str
    language: str

    def request(self, method: str, path: str, **content: Any) -> Any:
        """Send a request to a route under this collection."""
        return self.connection.request(method, f"collections/{self.id}/{path}", **content)

    def add(
        self, source: AnyPath | Sequence[AnyPath] | Table, kind: str | None = None, **options: Any
    ) -> str:
        """Import rows, a data frame, or files and folders, and say what was done. It is all or nothing.

        `kind` is "sets" (the default), "texts", "orderings", "references", "scores" or "grades". The options
        are `name`, `mapping`, `date_order`, those of `seriatim.agreement`, and the others of the command
        `import`.
        """
        asked = {"options": json.dumps(as_json(options if kind is None else {"kind": kind, **options}))}
        with packing.packed(_files_of(source)) as package:
            job = self.request("POST", "imports", data=asked, files={"package": ("package", package.content)})
        try:
            return str(self.connection.wait_for(job)["message"])
        except (InputError, KeyboardInterrupt):
            # Otherwise an import that has asked a question would wait on the site for its answer.
            self.connection.request("POST", f"jobs/{job['id']}/cancel")
            raise

    def run(
        self,
        methods: str | Sequence[str] | None = None,
        *,
        parameters: Mapping[str, Mapping[str, Any]] | None = None,
        seed: int = 0,
        sets: str | Sequence[str] | None = None,
        afresh: bool = False,
    ) -> None:
        """Run built-in methods, and store the orderings that are missing. `parameters` go by method."""
        lists = {"methods": methods, "sets": sets}
        asked = {name: inputs.listed(given) for name, given in lists.items() if given is not None}
        settings = {"parameters": parameters or {}, "seed": seed, "afresh": afresh}
        self.connection.wait_for(self.request("POST", "runs", json=as_json(asked | settings)))

    def create_study(self, name: str, design: Mapping[str, Any] | AnyPath | None = None) -> RemoteStudy:
        """Make a draft from a study file, or from its settings as a dictionary."""
        given = File.at(design).text() if isinstance(design, str | PathLike) else as_json(design or {})
        return self._study(self.request("POST", "studies", json={"name": name, "design": given}))

    def studies(self) -> list[RemoteStudy]:
        return [*map(self._study, self.request("GET", "studies"))]

    def study(self, name: str | int) -> RemoteStudy:
        """Return the study with this name or number. Imported grades are a study too."""
        return self._study(self.request("GET", "studies", params={"name": name})[0])

    def _study(self, listed: dict[str, Any]) -> RemoteStudy:
        return RemoteStudy(self.connection, listed["id"], listed["name"])


def _files_of(source: Any) -> Iterator[packing.SentFile]:
    """Yield the files to upload.

    Rows go as JSON Lines, where a name such as “NA” cannot be taken for a gap.
    """
    items = inputs.listed(source)
    are_rows = all(isinstance(item, Mapping) for item in items)
    parts = [inputs.table_of(items)] if are_rows else [*map(inputs.table_of, items)]
    if all(isinstance(part, Rows) and not part.rows for part in parts):
        raise InputError("There is nothing to add: no rows were given.")
    yield from packing.files_at(part for part in parts if not isinstance(part, Rows))
    if lines := [json.dumps(row) for part in parts if isinstance(part, Rows) for _, row in part.values()]:
        yield packing.SentFile("rows.jsonl", io.BytesIO("\n".join(lines).encode()))
