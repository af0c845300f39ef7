"""Get the pretrained encoder's files from the folder that the user names, or else from its hub."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from ordering.corpus import InputError

REPOSITORY, REVISION = "albert/albert-base-v2", "8e2f239c5f8a2c0f253781ca60135db913e5c80c"
WEIGHTS, VOCABULARY = "model.safetensors", "spiece.model"
SHA256 = {
    WEIGHTS: "d24c30ec641e40087eed68adf958afe2dab0432790ec3ffa88b31ce773ae33eb",
    VOCABULARY: "fefb02b667a6c5c2fe27602d28e5fb3428f66ab89c7d6f388e7c8d44a02d0336",
}
MEGABYTES = {WEIGHTS: 47, VOCABULARY: 1}
LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "sentencepiece")
PATIENCE = 20.0  # how many seconds a download may be silent
HOW_TO_COPY = (
    f"Save {WEIGHTS} and {VOCABULARY} from https://huggingface.co/{REPOSITORY}/tree/{REVISION} in a folder, "
    "and set SERIATIM_MODEL to that folder."
)


@functools.cache
def check_installed() -> None:
    if not all(map(find_spec, LIBRARIES)):
        raise InputError(
            "neural needs some more libraries. Install Seriatim again as you did before, but with its "
            'extra, as in: pip install ".[neural]"'
        )


def fetch(report: Callable[[str], None]) -> None:
    """Make sure that the model is here and whole. It is quick once it has succeeded."""
    for name in SHA256:
        _check(name, _locate(name, report))


def model_file(name: str) -> bytes:
    return _read(name, _locate(name, lambda line: None))


@functools.cache
def _check(name: str, path: Path) -> None:
    _read(name, path)


def _read(name: str, path: Path) -> bytes:
    """Read a model file, and refuse any but the one that the probe was fitted on.

    Any other file would give nonsense without a warning.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"neural cannot read {path}: {error.strerror}. {HOW_TO_COPY}") from error
    if hashlib.sha256(content).hexdigest() != SHA256[name]:
        raise InputError(f"{path} is damaged, or is from another model than neural's. {HOW_TO_COPY}")
    return content


def _locate(name: str, report: Callable[[str], None]) -> Path:
    import httpx
    from huggingface_hub import cached_assets_path, constants, try_to_load_from_cache

    if folder := os.environ.get("SERIATIM_MODEL"):
        return Path(folder).expanduser() / name
    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    try:
        kept = cached_assets_path("seriatim", REPOSITORY, REVISION, assets_dir=constants.HF_ASSETS_CACHE)
        path = Path(kept, name)
        if not path.exists():
            _download(path, report)
    except httpx.TimeoutException as error:
        raise _failure(f"nothing came for {PATIENCE:g} seconds") from error
    except httpx.HTTPStatusError as error:
        raise _failure(f"it answered with status {error.response.status_code}") from error
    except (httpx.HTTPError, OSError) as error:
        raise _failure(str(error) or type(error).__name__) from error
    return path


def _download(path: Path, report: Callable[[str], None]) -> None:
    """Download a model file without the hub's own client, which retries for minutes and cannot be stopped."""
    import httpx
    from huggingface_hub import constants, hf_hub_url
    from tqdm import tqdm

    if constants.HF_HUB_OFFLINE:
        raise _failure("HF_HUB_OFFLINE is set")
    title, size = f"Downloading neural's {path.name}", MEGABYTES[path.name]
    url, content = hf_hub_url(REPOSITORY, path.name, revision=REVISION), bytearray()
    report(f"{title}: 0 of {size} MB")
    with (
        tqdm(desc=title, total=size, unit="MB", leave=False, disable=None) as bar,
        httpx.stream("GET", url, follow_redirects=True, timeout=PATIENCE) as response,
    ):
        for chunk in response.raise_for_status().iter_bytes():
            content += chunk
            if (done := len(content) // 10**6) > size:
                break
            if done > bar.n:
                bar.n = done
                bar.refresh()
                report(f"{title}: {done} of {size} MB")
    if hashlib.sha256(content).hexdigest() != SHA256[path.name]:
        raise _failure("what came is not that model")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # so that no process finds half of it
        Path(folder, path.name).write_bytes(content)
        Path(folder, path.name).replace(path)


def _failure(reason: str) -> InputError:
    return InputError(
        f"neural could not download its model (48 MB) from huggingface.co: {reason}. "
        f"Try again with a connection, or work offline: {HOW_TO_COPY}"
    )
