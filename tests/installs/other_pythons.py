"""Users' bots on conda-forge's Pythons. `make test-pythons` makes the environments, and names this file."""

import subprocess
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

import sim
from tests.support.bot_files import CAREFUL, write_bot
from tests.support.install import CHECKOUT
from tests.support.processes import run

LIBRARIES_AND_A_SECRET = """
import ctypes, sqlite3, scipy.special
assert ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 7)() == 7
try:
    open({secret!r})
except PermissionError:
    pass
else:
    raise AssertionError("not confined")
"""


def ask(python, expression):
    words = [
        CHECKOUT / ".pythons" / python / "bin/python",
        "-P",
        "-c",
        f"import sim, sys; print({expression})",
    ]
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.parametrize(("python", "workers"), [("oldest", 0), ("newest", 1)])
def test_a_plain_and_a_compiled_bot_play_confined(python, workers, tmp_path):
    (tmp_path / "secret").touch()
    top = LIBRARIES_AND_A_SECRET.format(secret=str(tmp_path / "secret"))
    write_bot(tmp_path, "plain", CAREFUL, top)
    write_bot(tmp_path, "fast", CAREFUL, top, form="compiled")
    words = ["run", "chip-trick", "--bots", "plain.py,fast.py,random", "--games", 300, "--name", "there"]
    alea = CHECKOUT / ".pythons" / python / "bin/alea"
    done = run([alea, *words, "--seed", 1, "--workers", workers], tmp_path, timeout=600)
    assert done.returncode == 0, done.stderr
    games = sim.open_run("there", tmp_path / "results").games().collect()
    assert (games["bot"].n_unique(), len(games), games["fault"].sum()) == (3, 900, 0)


def test_these_are_the_oldest_and_the_newest_python_that_alea_allows():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    allowed = [minor for minor in range(100) if f"3.{minor}" in SpecifierSet(project["requires-python"])]
    assert [int(ask(python, "sys.version_info[1]")) for python in ("oldest", "newest")] == [
        allowed[0],
        allowed[-1],
    ]


def test_the_oldest_has_its_packages_as_links():
    assert ask("oldest", "__import__('os').path.islink(sim.__file__)") == "True"
