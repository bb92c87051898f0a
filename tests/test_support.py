"""The suite's own guards can fail."""

import shutil
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.install import CHECKOUT
from tests.support.processes import Command, beyond_loopback, run, traced

ORPHAN = "import subprocess; print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
BIND = "import socket; [socket.socket().bind((host, 0)) for host in ('127.0.0.1', '0.0.0.0')]"
LEAK = """
import os
def test_first(): os.environ["ALEA_GAMES"] = "mine"
def test_second(): assert "ALEA_GAMES" not in os.environ
"""


def run_under_our_conftest(folder, source, **env):
    shutil.copy(Path(__file__).with_name("conftest.py"), folder)
    (folder / "test_it.py").write_text(source)
    return run([sys.executable, "-m", "pytest"], cwd=folder, env={**env, "PYTHONPATH": CHECKOUT})


def test_an_orphan_is_found_by_id_and_then_killed():
    with Command([sys.executable, "-c", ORPHAN]) as command:
        orphan = int(command.wait().stdout)
        assert list(command.survivors(grace=0)) == [orphan]
    assert not psutil.pid_exists(orphan)


def test_a_trace_shows_a_socket_on_all_interfaces(tmp_path):
    run(traced([sys.executable, "-c", BIND], tmp_path / "trace"))
    assert beyond_loopback(tmp_path / "trace") == {"0.0.0.0"}


@pytest.mark.slow
@pytest.mark.parametrize(("ci", "status"), [("true", 1), (None, 0)])
def test_a_skipped_test_fails_the_run_only_under_ci(tmp_path, ci, status):
    result = run_under_our_conftest(tmp_path, "import pytest\ndef test_it(): pytest.skip()", CI=ci)
    assert result.returncode == status, result.stdout


@pytest.mark.slow
def test_a_variable_that_one_test_sets_is_gone_in_the_next(tmp_path):
    result = run_under_our_conftest(tmp_path, LEAK)
    assert "2 passed" in result.stdout
