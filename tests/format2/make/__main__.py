"""How the files in `data/` were made. They are never made again: they stand for what users have stored.

Copy this folder into a checkout of commit 6ddfe49, and run it there. It needs Chromium and PostgreSQL:

    .venv/bin/python -m tests.format2.make

Every participant and every model judge is this program. Their answers are drawn at random, and their names,
comments and replies are invented.
"""

import os
import tempfile
from pathlib import Path

import django

from tests.servers import Site

with tempfile.TemporaryDirectory() as scratch:
    site = Site(Path(scratch, "home"))
    site.run("import", "fusion_site/sample.json", "--collection", "News")
    os.environ.update(SERIATIM_HOME=str(site.home), DJANGO_SETTINGS_MODULE="fusion_site.settings")
    django.setup()

    from tests.format2.make.everything import make

    # Files are given by their bare names, so that no path of this machine is stored.
    os.chdir(scratch)
    make(site)
