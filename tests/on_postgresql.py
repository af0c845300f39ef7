"""Run the tests on a throw-away PostgreSQL: python -m tests.on_postgresql [pytest's arguments]"""

import os
import subprocess
import sys

from tests.servers import postgresql

if __name__ == "__main__":
    with postgresql() as server:
        env = {**os.environ, "TEST_DATABASE_URL": server.url}
        status = subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=env)
    sys.exit(status)
