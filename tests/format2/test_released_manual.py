"""Every example in format 2's manual still works."""

import pytest

from tests.format2.stored import stored
from tests.manual import examples, inputs
from tests.test_manual import PAGES, follow, pilot  # noqa: F401


def examples_in(path):
    return [block[0] for block in examples.blocks(path.read_text(encoding="utf-8"))]


TODAYS = list(map(examples_in, PAGES))
# The test of today's manual has run those of a page whose examples are unchanged.
CHANGED = [path for path in sorted(stored.data.glob("manual/*.txt")) if examples_in(path) not in TODAYS]


@pytest.mark.parametrize("path", CHANGED, ids=lambda path: path.stem)
def test_a_program_that_follows_the_released_manual_still_works(follow, tmp_path, path):  # noqa: F811
    inputs.copy_sample_as_in_a_checkout(tmp_path)
    follow(path.read_text(encoding="utf-8"))
