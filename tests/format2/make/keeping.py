"""Writes the files in `data/`."""

import gzip
import hashlib
import json
import re
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

from grading.models import Study
from ordering.models import Collection, System
from tests.format2.figures import figures
from tests.format2.make.commands import CHECKOUT, MORE, SAMPLE, imports, lines, seriatim, written
from tests.manual import examples
from tests.servers import Site, postgresql

DATA = Path(__file__).resolve().parents[1] / "data"
EXPORTS = Path("exports")
# The rest of a zip is the report again, in forms that are large and that nothing reads back.
KEPT_OF_A_ZIP = ("README.txt", "report.json", "raw/", "protocol/")


def keep(name, content):
    (DATA / name).parent.mkdir(parents=True, exist_ok=True)
    (DATA / name).write_bytes(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)


def keep_folder(folder, name):
    def ownerless(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(DATA / name, "w:xz", preset=9) as archive:
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name, filter=ownerless)


def export(name, content):
    (EXPORTS / name).parent.mkdir(parents=True, exist_ok=True)
    (EXPORTS / name).write_bytes(content)


def download(client, path):
    reply = client.get(path)
    assert reply.status_code == 200, path
    return reply.getvalue()


def export_zip(study):
    """Its members are not compressed, so that the archive around it can find what they have in common."""
    seriatim("report", study.id, "--output", "whole.zip")
    with zipfile.ZipFile("whole.zip") as whole, zipfile.ZipFile("kept.zip", "w") as kept:
        for name in whole.namelist():
            if name.startswith(KEPT_OF_A_ZIP):
                kept.writestr(name, whole.read(name))
        report = json.loads(whole.read("report.json"))
    export(f"{study.name}/report.zip", Path("kept.zip").read_bytes())
    return report


def export_study(client, study):
    """Gives what its researcher saw of it."""
    facts = {"id": study.id, "collection": study.collection.name, "state": study.state, "task": study.task}
    facts["imported"] = study.imported
    if not study.imported:
        export(f"{study.name}/study.toml", seriatim("study", "show", study.id).encode())
    if study.state == "draft":
        return facts
    for path in ("report/identities.csv", "payment.csv"):
        export(f"{study.name}/{Path(path).name}", download(client, f"/studies/{study.id}/{path}"))
    report = export_zip(study)
    return facts | figures(report)


def keep_exports(client):
    for each in Collection.objects.all():
        for name, path in (("sets.jsonl", "download"), ("orderings.jsonl", "systems/orderings")):
            export(f"{each.name}/{name}", download(client, f"/collections/{each.id}/{path}/"))
    for given in imports:
        export(f"given/{given['file']}", Path(given["file"]).read_bytes())
    studies = {study.name: export_study(client, study) for study in Study.objects.order_by("id")}
    keep_folder(EXPORTS, "exports.tar.xz")
    return studies


def keep_weights(client):
    """Those of the refitted systems, as their pages give them, and those that `train` fits without folds."""
    sets = SAMPLE + MORE[-1:]
    bare = [
        each | {"id": f"{each['id']}-bare", "documents": [], "summaries": each["summaries"][:1]}
        for each in sets
    ]
    keep("weights/sets.jsonl.gz", lines(sets + bare).encode())
    corpus, ordered = written("corpus.jsonl", lines(SAMPLE)), written("ordered.jsonl", lines(sets + bare))
    refitted = {}
    for method in ("learned", "neural"):
        system = System.objects.filter(method=method).latest("id")
        refitted[method] = system.name
        for origin, weights in (
            ("refitted", download(client, f"/systems/{system.id}/weights/").decode()),
            ("trained", seriatim("train", corpus, "--method", method, "--no-folds")),
        ):
            keep(f"weights/{method}-{origin}.json.gz", weights.encode())
            printed = seriatim("order", ordered, "--method", method, "--weights", written("w.json", weights))
            rows = map(json.loads, printed.splitlines())
            orders = lines({key: row[key] for key in ("set", "summary", "order")} for row in rows)
            keep(f"weights/{method}-{origin}-orders.jsonl", orders.encode())
    return refitted


def keep_databases(site):
    backup = Path(seriatim("backup", Path.cwd()).strip())
    keep("backup.sqlite3.gz", backup.read_bytes())
    with postgresql() as server:
        Site(Path("restored").resolve(), DATABASE_URL=server.url).run("restore", backup)
        dump = subprocess.check_output(["pg_dump", "--rows-per-insert=200", "--no-owner", server.url])
    keep("postgresql.sql.gz", re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump))
    # The broker's messages name this machine, and only wake workers.
    for message in site.home.glob("broker/celery/*"):
        message.unlink()
    # Our connection is still open, so the latest writes are in the log alone, as after a power cut.
    keep_folder(site.home, "home.tar.xz")


def keep_release():
    """Its migrations' hashes, and its manual's examples."""
    shutil.rmtree(DATA, ignore_errors=True)
    hashes = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(CHECKOUT)}\n"
        for path in sorted(CHECKOUT.glob("*/migrations/0*.py"))
    ]
    keep("migrations.sha256", "".join(hashes).encode())
    for path in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/**/*.md")]:
        if examples.has_examples(page := path.read_text(encoding="utf-8")):
            keep(
                f"manual/{path.stem}.txt",
                "\n".join(f"{each[0]}\n" for each in examples.blocks(page)).encode(),
            )


def keep_facts(facts):
    """A line for each study, person or answer, so that they can be searched."""

    def dumped(value, depth):
        if not (depth and value and isinstance(value, dict | list)):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, list):
            return "[\n" + ",\n".join(dumped(each, 0) for each in value) + "\n]"
        return (
            "{\n" + ",\n".join(f'"{key}": {dumped(each, depth - 1)}' for key, each in value.items()) + "\n}"
        )

    keep("facts.json", f"{dumped(facts, 3)}\n".encode())
