"""What a researcher does at the command line."""

import csv
import io
import json
from pathlib import Path

import tomli_w
from django.core.management import call_command

from grading.models import Study

CHECKOUT = Path(__file__).resolve().parents[3]
SAMPLE, MORE = (
    json.loads((CHECKOUT / "fusion_site" / name).read_text(encoding="utf-8"))
    for name in ("sample.json", "sample_more.json")
)

imports = []


def seriatim(*arguments):
    call_command(*map(str, arguments), stdout=(printed := io.StringIO()))
    return printed.getvalue()


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(name, rows):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return written(name, text.getvalue())


def bring_in(collection, kind, path, *options):
    seriatim("import", path, "--collection", collection, "--kind", kind, *options)
    imports.append({"collection": collection, "kind": kind, "file": path, "options": options})


def import_records(collection, kind, records):
    bring_in(collection, kind, written(f"{kind}-{len(imports) + 1}.jsonl", lines(records)))


def draft(name, collection="News", **settings):
    path = written("study.toml", tomli_w.dumps({"seed": Study.objects.count() + 1, **settings}))
    return Study.objects.get(id=seriatim("study", "create", collection, name, "--from", path))


def become(study, action):
    seriatim("study", action, study.id)
    study.refresh_from_db()
    return study


def opened(name, collection="News", **settings):
    return become(draft(name, collection, **settings), "open")
