"""What users stored with one release, set out as they would have it."""

import csv
import gzip
import hashlib
import json
import re
import tarfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import psycopg

from tests.clients import Browser
from tests.servers import Site, postgresql

CHECKOUT = Path(__file__).resolve().parents[2]
FORMS = ["sqlite", "sqlite-backup", "postgresql", "postgresql-backup"]


class Release:
    def __init__(self, data):
        self.data = data
        self.facts = json.loads((data / "facts.json").read_text(encoding="utf-8"))

    def data_folder(self, folder):
        with tarfile.open(self.data / "home.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        return Site(folder)

    def postgresql_database(self, folder, url):
        with psycopg.connect(url) as database:
            database.execute(gzip.decompress((self.data / "postgresql.sql.gz").read_bytes()))
        return Site(folder, DATABASE_URL=url)

    @contextmanager
    def site(self, form, folder):
        """Gives a site with the data in one of its `FORMS`."""
        with ExitStack() as running:
            url = running.enter_context(postgresql()).url if "postgresql" in form else ""
            if "backup" in form:
                site = Site(folder, DATABASE_URL=url)
                site.run("restore", self.unpacked("backup.sqlite3.gz", folder))
                yield site
            else:
                yield self.postgresql_database(folder, url) if url else self.data_folder(folder)

    def unpacked(self, name, folder):
        path = folder / Path(name).stem
        path.write_bytes(gzip.decompress((self.data / name).read_bytes()))
        return path

    @cached_property
    def exports(self):
        with tarfile.open(self.data / "exports.tar.xz") as archive:
            return {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}

    def signed_in(self, site, username="owner"):
        browser = Browser(site.port)
        browser.get("/sign-in/")
        browser.submit("/sign-in/", username=username, password=self.facts["passwords"][username])
        return browser

    def returning(self, site, story):
        """Gives someone whose browser still has its cookie, and what their page is told."""
        browser, person = Browser(site.port), self.facts["people"][story]
        browser.cookies["participant"] = person["cookie"]
        page = json.loads(re.search(rb'application/json">(.*?)</script>', browser.get(person["page"]))[1])
        browser.headers["X-CSRFToken"] = page["csrf"]
        return browser, page

    def browser_state(self, site, story):
        """Gives someone's localStorage in the form that Playwright takes."""
        kept = [
            {"name": name, "value": value} for name, value in self.facts["people"][story]["storage"].items()
        ]
        return {"origins": [{"origin": site.url, "localStorage": kept}]}

    def edited_migrations(self):
        listed = map(str.split, (self.data / "migrations.sha256").read_text().splitlines())
        return [
            name
            for digest, name in listed
            if hashlib.sha256((CHECKOUT / name).read_text(encoding="utf-8").encode()).hexdigest() != digest
        ]


def records(name, content):
    if name.endswith(".csv"):
        return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    if name.endswith(".jsonl"):
        return list(map(json.loads, content.splitlines()))
    return json.loads(content)


def assert_same_records(then, now, name, *, but=()):
    """Today's export may have more columns, and another order."""
    columns = [column for column in (then[0] if then else ()) if column not in but]
    now, then = (
        Counter(json.dumps([row[column] for column in columns]) for row in rows) for rows in (now, then)
    )
    assert now == then, name


def orders(lines):
    return {(row["set"], row["summary"]): row["order"] for row in map(json.loads, lines.splitlines())}
