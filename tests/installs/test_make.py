"""Which Python `make` takes. The Pythons here are the tests' own, made to claim other versions."""

import shutil
import subprocess
import sys

import pytest

from tests.support.install import CHECKOUT
from tests.support.processes import require

PRETENDER = """#!{python} -IS
import sys, sysconfig
if sys.argv[1] == "-c":
    sysconfig.get_config_var = {{"Py_GIL_DISABLED": {free_threaded}}}.get
    sys.version_info, code, sys.argv = {version}, sys.argv[2], ["-c", *sys.argv[3:]]
    exec(code)
print("made with", {version})
"""


def pretend(path, version, free_threaded=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        PRETENDER.format(python=sys._base_executable, version=version, free_threaded=free_threaded)
    )
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path):
    require("make")
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(CHECKOUT / name, tmp_path)
    pretend(tmp_path / "bin/python3", (3, 15))
    pretend(tmp_path / "bin/python", (2, 7))
    pretend(tmp_path / "bin/python3.13", (3, 13), free_threaded=True)
    program, env = shutil.which("make"), {"PATH": str(tmp_path / "bin")}
    return lambda *words: subprocess.run(
        [program, *words], cwd=tmp_path, env=env, capture_output=True, text=True
    )


def test_it_passes_over_pythons_that_ray_has_no_wheels_for(make, tmp_path):
    pretend(tmp_path / "bin/python3.14", (3, 14))
    assert "made with (3, 14)" in make(".venv/pyvenv.cfg").stdout


@pytest.mark.parametrize("words", [[], ["PYTHON=python3"]])
def test_without_a_fitting_python_it_says_which_do(make, words):
    done = make("install", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Alea needs Python 3.11 to 3.14" in done.stderr


def test_an_environment_left_by_a_python_that_is_too_new_is_named(make, tmp_path):
    pretend(tmp_path / ".venv/bin/python", (3, 15))
    (tmp_path / ".venv/pyvenv.cfg").touch()
    assert "Remove the folder .venv" in make("install").stderr


def test_a_missing_micromamba_is_named(make):
    assert "with micromamba. Install it" in make(".pythons/newest/bin/python").stderr
