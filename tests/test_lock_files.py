"""The demo needs none of the libraries that some machines cannot install, and the checks get them all."""

import subprocess
from pathlib import Path

import pytest

from tests.needs import program

CHECKOUT = Path(__file__).resolve().parents[1]


def pins(name):
    return {
        line.split()[0] for line in (CHECKOUT / name).read_text().splitlines() if not line.startswith("#")
    }


def commands(target):
    command = [program("make"), "--dry-run", "--always-make", target]
    return subprocess.check_output(command, cwd=CHECKOUT, env={}, text=True)


def test_the_lock_file_has_no_extras_and_pins_what_the_tests_run_on():
    assert pins("requirements.lock") < pins("requirements-dev.lock")
    only_for_checks = pins("requirements-dev.lock") - pins("requirements.lock")
    assert {"onnxruntime", "playwright", "pytest"} <= {pin.split("==")[0] for pin in only_for_checks}


def test_the_demo_installs_no_extra():
    assert "--requirements requirements.lock --editable .\n" in commands("demo")
    assert "requirements-dev.lock" not in commands("demo")


@pytest.mark.parametrize("target", ["test", "lint", "test-postgresql", "test-install"])
def test_the_checks_install_both_extras(target):
    assert '--constraints requirements-dev.lock --editable ".[dev,neural]"' in commands(target)
