"""What users stored with format 2. The folder `make/` tells what is in it."""

import io
import json
import zipfile
from pathlib import Path

from tests.format1.release import Release

stored = Release(Path(__file__).with_name("data"))
FACTS = stored.facts
COLLECTIONS, STUDIES, PEOPLE, CHOICES = (
    FACTS[key] for key in ("collections", "studies", "people", "choices")
)
REPORTED = [name for name, study in STUDIES.items() if study["state"] != "draft"]


def study_of(story):
    return story.partition("/")[0]


def address(study):
    return f"/studies/{STUDIES[study]['id']}"


def raw_tables(study):
    """Gives the rows of each raw table in the zip that the release made."""
    with zipfile.ZipFile(io.BytesIO(stored.exports[f"{study}/report.zip"])) as archive:
        paths = map(Path, archive.namelist())
        return {
            path.stem: json.loads(archive.read(path.as_posix())) for path in paths if path.match("raw/*.json")
        }


def raw_table_today(owner, study, table):
    return json.loads(owner.get(f"{address(study)}/report/raw/{table}.json"))
