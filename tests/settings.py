"""The real settings, pointed at a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["SERIATIM_HOME"] = tempfile.mkdtemp(prefix="seriatim-tests-")
os.environ["SERIATIM_SECRET_KEY"] = "only for tests"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ["SERIATIM_URL"] = ""
atexit.register(shutil.rmtree, os.environ["SERIATIM_HOME"], ignore_errors=True)

from fusion_site.settings import *  # noqa: E402, F403
from fusion_site.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, because threads that share an in-memory database do not lock as real clients do.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
