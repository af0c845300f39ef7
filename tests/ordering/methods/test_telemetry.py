"""The libraries of `neural` tell their makers nothing. These tests stay off the network even if they fail."""

import shutil
import subprocess
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from ordering.methods.neural.files import LIBRARIES, REPOSITORY, REVISION, VOCABULARY

pytestmark = pytest.mark.skipif(not all(map(find_spec, LIBRARIES)), reason="the extra neural is absent")

CHECKOUT = Path(__file__).resolve().parents[3]
WITHOUT_NETWORK = ["unshare", "--map-root-user", "--net"]


def run_python(code, home, *, prefix=(), **variables):
    """Nothing is inherited, since a variable such as CI would turn ONNX Runtime's telemetry off too."""
    variables |= {"HOME": str(home), "TMPDIR": str(home)}
    command = [*prefix, sys.executable, "-c", code]
    return subprocess.run(command, env=variables, cwd=CHECKOUT, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("module", ["ordering.methods.neural.layer", "benchmarks.neural"])
def test_the_switch_is_set_before_onnxruntime_is_imported(tmp_path, module):
    code = f"""
import os, sys
def stop_at_onnxruntime(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime"):
        sys.exit(os.environ.get("ORT_DISABLE_TELEMETRY", "unset"))
sys.addaudithook(stop_at_onnxruntime)
import {module}
"""
    assert run_python(code, tmp_path).stderr.strip() == "1"


def test_running_a_model_writes_no_device_id(tmp_path):
    if not shutil.which("unshare") or run_python("", tmp_path, prefix=WITHOUT_NETWORK).returncode:
        pytest.skip("a process cannot be cut off from the network here")
    code = "from ordering.methods.neural import layer; layer._signed_products_overflow()"
    result = run_python(code, tmp_path, prefix=WITHOUT_NETWORK)
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.rglob("*")) == []


def test_the_hub_is_asked_for_the_file_and_nothing_else(tmp_path):
    paths = set()

    class EmptyHub(BaseHTTPRequestHandler):
        def refuse(self):
            paths.add(self.path)
            self.send_error(HTTPStatus.NOT_FOUND)

        do_GET = do_HEAD = do_POST = refuse  # noqa: N815

    code = "from ordering.methods.neural import files; files.model_file(files.VOCABULARY)"
    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        result = run_python(code, tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}")
        hub.shutdown()
    assert "could not download" in result.stderr
    assert paths == {f"/{REPOSITORY}/resolve/{REVISION}/{VOCABULARY}"}
