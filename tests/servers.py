"""Real processes for tests. Where Redis or PostgreSQL is missing, the test is skipped.

with Site(tmp_path).serve() as server:          # or .serve(command="demo"), or .worker()
    link = server.printed(r"first account: (\\S+)")
"""

from benchmarks import servers
from benchmarks.servers import Process, Site, wait_for
from tests.needs import program

__all__ = ["Process", "Site", "postgresql", "redis", "wait_for"]


def redis():
    return servers.redis(program("redis-server"))


def postgresql():
    program(*servers.INITDB)
    return servers.postgresql("fsync=off")
