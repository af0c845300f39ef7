"""Pearmut and Potato, each installed into a cached environment and started on its stock server.

    with pearmut(texts, judges=20) as peer:    # or potato(...)
        peer.links                             # one work page for each judge

Both get the same study: every text is an item, with the overall grade and three more questions.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from platformdirs import user_cache_path

from tests.servers import Process, free_port, is_listening

PACKAGES = {"pearmut": "pearmut==1.1.6", "potato": "potato-annotation==2.12.*", "evalica": "evalica==0.4.2"}
PYTHON = "3.12"
CAMPAIGN = "benchmark"
QUESTIONS = {
    "overall": ["Unacceptable", "Poor", "Acceptable", "Perfect"],
    **{name: ["1", "2", "3", "4", "5"] for name in ("q1", "q4", "q5")},
}


@dataclass(frozen=True)
class Peer:
    port: int
    judges: list[str]
    links: list[str]
    launched: float  # by perf_counter


def install(name: str) -> Path:
    """The folder of this peer's programs. The first call needs a package index."""
    folder = user_cache_path("seriatim") / "peers" / name
    if not (folder / "bin" / name).exists():
        print(f"Installing {PACKAGES[name]} into {folder}", file=sys.stderr)
        uv = shutil.which("uv") or str(Path(sys.executable).with_name("uv"))
        if shutil.which("micromamba"):
            create = ["micromamba", "create", "-qy", "-c", "conda-forge", f"python={PYTHON}", "-p"]
        else:
            create = [uv, "venv", "--quiet", "--clear", "--python", PYTHON]
        subprocess.run([*create, folder], check=True, stdout=sys.stderr)
        options = ["--quiet", "--compile-bytecode", "--python", str(folder / "bin" / "python")]
        subprocess.run([uv, "pip", "install", *options, PACKAGES[name]], check=True, stdout=sys.stderr)
    return folder / "bin"


@contextmanager
def pearmut(texts: Sequence[str], judges: int, *, marking: bool = False) -> Iterator[Peer]:
    """Serve the four questions or, if `marking`, Pearmut's own ESA protocol."""
    programs, port, names = install("pearmut"), free_port(), _names(judges)
    sliders = [{"name": name, "min": 1, "max": len(levels), "step": 1} for name, levels in QUESTIONS.items()]
    protocol: dict[str, object] = {"protocol": "ESA"} if marking else {"protocol": "DA", "sliders": sliders}
    campaign = {
        "campaign_id": CAMPAIGN,
        "info": {"assignment": "single-stream", "users": names, **protocol},
        "data": [[{"item_id": str(number), "tgt": {"system": text}}] for number, text in enumerate(texts)],
    }
    with tempfile.TemporaryDirectory(prefix="pearmut-") as folder:
        env = {**os.environ, "PEARMUT_ROOT": folder}
        Path(folder, "campaign.json").write_text(json.dumps(campaign))
        add = [str(programs / "pearmut"), "add", "campaign.json"]
        subprocess.run(add, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
        # `pearmut run` starts this same server, but on every interface.
        command = [str(programs / "python"), "-m", "uvicorn", "pearmut.app:app", "--host", "127.0.0.1"]
        launched = perf_counter()
        with Process([*command, "--port", str(port)], cwd=folder, env=env) as server:
            server.wait_until(lambda: is_listening(port))
            page = f"http://127.0.0.1:{port}/annotate.html?campaign_id={CAMPAIGN}&user_id="
            yield Peer(port, names, [page + name for name in names], launched)


@contextmanager
def potato(texts: Sequence[str], judges: int) -> Iterator[Peer]:
    programs, port, names = install("potato"), free_port(), _names(judges)
    config = {
        "annotation_task_name": CAMPAIGN,
        "task_dir": ".",
        "output_annotation_dir": "answers",
        "data_files": ["items.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "num_annotators_per_item": 3,
        "login": {"type": "url_direct", "url_argument": "PROLIFIC_PID"},
        "annotation_schemes": [
            {"annotation_type": "radio", "name": name, "description": name, "labels": levels}
            for name, levels in QUESTIONS.items()
        ],
    }
    with tempfile.TemporaryDirectory(prefix="potato-") as folder:
        items = (json.dumps({"id": f"item{number}", "text": text}) for number, text in enumerate(texts))
        Path(folder, "items.jsonl").write_text("\n".join(items))
        Path(folder, "config.yaml").write_text(json.dumps(config))  # JSON is YAML.
        command = [str(programs / "potato"), "start", "config.yaml", "--host", "127.0.0.1"]
        launched = perf_counter()
        with Process([*command, "--port", str(port)], cwd=folder) as server:
            server.wait_until(lambda: is_listening(port))
            yield Peer(
                port, names, [f"http://127.0.0.1:{port}/?PROLIFIC_PID={name}" for name in names], launched
            )


def _names(count: int) -> list[str]:
    return [f"judge{number}" for number in range(count)]
