"""What users stored with format 1. `make.py` tells what is in it."""

from pathlib import Path

from tests.format1.release import Release

stored = Release(Path(__file__).with_name("data"))
FACTS = stored.facts
STUDIES, PEOPLE = FACTS["studies"], FACTS["people"]
# For the tests of upgrading, which need only some data from an earlier release.
data_folder, postgresql_database, unpacked = stored.data_folder, stored.postgresql_database, stored.unpacked
