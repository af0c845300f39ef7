"""Runs the examples on a page of the manual, from top to bottom, in the current folder.

`sh` blocks run in bash, and `python` blocks share one namespace (with `>>>`, as doctests). A block with
`title="NAME"` is written to that file. A block under `<!-- not run: REASON -->` is left out.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

from tests.needs import program

BLOCK = re.compile(
    r"(?P<left_out><!-- not run: [^\n]+ -->\s*?)?^ *```(?P<language>\w*)(?: title=\"(?P<name>[^\"]+)\")?\n"
    r"(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
# They install, or change the machine. `make test-install` and the test of the large set-up cover that.
NOT_RUN = ["make", "uv", "uvx", "pip", "git", "source", "docker", "systemctl", "journalctl", "sudo"]
CHECKOUT = shlex.quote(str(Path(__file__).resolve().parents[2]))
PREAMBLE = f"""
set -e -o pipefail
{" ".join(f"{name}() {{ :; }};" for name in NOT_RUN)}
python() {{ case "$*" in "-m benchmarks"* | "-m venv"* | "-m pip"*) ;; *) command python "$@" ;; esac; }}
seriatim() {{
    case "$1" in
        serve | demo | worker) PYTHONPATH={CHECKOUT} python -m tests.manual.briefly "$@" ;;
        *) command seriatim "$@" ;;
    esac
}}
"""


def blocks(page):
    return [block for block in BLOCK.finditer(page) if not block["left_out"]]


def has_examples(page):
    return any(block["language"] in ("sh", "python") for block in blocks(page))


def run(page, site, meanwhile=lambda namespace: None):
    """`meanwhile` does what a page leaves to other people, after each block."""
    namespace = {"__name__": "example"}
    for block in blocks(page):
        code = textwrap.dedent(block["code"])
        if block["name"]:
            Path(block["name"]).parent.mkdir(parents=True, exist_ok=True)
            Path(block["name"]).write_text(code, encoding="utf-8")
        elif block["language"] == "sh":
            _run_shell(code, site)
        elif block["language"] == "python" and code.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(code, namespace, "example", None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed, code
            namespace = test.globs
        elif block["language"] == "python":
            exec(code, namespace)
        meanwhile(namespace)


def _run_shell(code, site):
    script = PREAMBLE + re.sub(r"(uv run |\.venv/bin/)seriatim", "seriatim", code)
    env = {**site.env, "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    result = subprocess.run(
        [program("bash"), "-c", script], env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert result.returncode == 0, f"{code}\n{result.stderr}"
