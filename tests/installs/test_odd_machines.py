"""Disks without locks, forked pools, and what Windows does otherwise, by simulation."""

import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import sim
from sim.service.db import database
from sim.service.settings import Settings
from sim.store import Store, files
from sim.store.runs import RunFolder
from tests.support.bot_files import write_bot
from tests.support.browser import free_port
from tests.support.processes import ALEA, require, run
from tests.support.waiting import wait_until

FORKED_POOLS = """
import multiprocessing, sim

def play(name):
    return len(sim.run("chip-trick", ["random", "ducker"], 12, name=name, workers=0).leaderboard())

def look(name):
    return len(sim.open_run(name).leaderboard())

def in_a_pool(method, function, name):
    with multiprocessing.get_context(method).Pool(1) as pool:
        try:
            return pool.apply(function, [name])
        except sim.AleaError as error:
            return error

if __name__ == "__main__":
    print(in_a_pool("fork", play, "before"))
    play("parent")
    print(in_a_pool("fork", play, "after"))
    print(in_a_pool("spawn", look, "parent"))
"""


@pytest.mark.slow
def test_a_forked_pool_plays_or_is_told_to_use_spawn(tmp_path):
    (tmp_path / "pools.py").write_text(FORKED_POOLS)
    before, after, spawned = run([sys.executable, "pools.py"], tmp_path).stdout.splitlines()
    assert (before, spawned) == ("2", "2")
    assert 'multiprocessing.get_context("spawn")' in after
    assert not (tmp_path / "results/runs/after").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["run", "chip-trick", "--bots", "random,ducker", "--games", 12, "--workers", 0],
        ["sweep", "216", "--vary", "target=50,60", "--games", 12, "--workers", 0],
        ["submit", "mine.py"],
        ["serve", "--port"],
    ],
    ids=lambda words: words[0],
)
def test_a_disk_without_locks_is_named_as_the_cause(words, tmp_path):
    require("strace")
    write_bot(tmp_path, "mine")
    no_locks = ["-e", "trace=flock", "-e", "inject=flock:error=ENOLCK"]
    strace = ["strace", "-f", "-qq", "--seccomp-bpf", "-o", tmp_path / "trace", *no_locks]
    port = [free_port()] if words[0] == "serve" else []
    done = run([*strace, ALEA, *words, *port], tmp_path)
    assert done.returncode == 2
    assert "Its disk cannot lock files" in done.stderr.splitlines()[-1]
    assert not [*tmp_path.glob("results/runs/*"), *tmp_path.glob("results/sweeps/*")]


@pytest.fixture
def busy_files(monkeypatch):
    """As on Windows while another process uses them, the store's files refuse every second attempt."""
    monkeypatch.setattr(files, "_BUSY_FILE_SECONDS", 10)
    refused = []

    def refuse_first(method):
        usual, was_refused = getattr(Path, method), set()

        def attempt(path, *target):
            name = Path(*target or [path]).name
            if name in ("summary.zip", "manifest.json") and path not in was_refused:
                was_refused.add(path)
                refused.append((method, name))
                raise PermissionError(errno.EACCES, "Access is denied")
            was_refused.discard(path)
            return usual(path, *target)

        monkeypatch.setattr(Path, method, attempt)

    refuse_first("replace")
    refuse_first("read_bytes")
    return refused


def test_a_run_and_its_readers_wait_for_a_file_that_is_busy(busy_files, tmp_path):
    sim.run("chip-trick", ["random", "ducker"], 12, name="read", workers=0, results=tmp_path)
    assert RunFolder.open(Store(tmp_path), "read").read_checkpoint() is not None
    assert {("replace", "summary.zip"), ("read_bytes", "summary.zip"), ("read_bytes", "manifest.json")} <= {
        *busy_files
    }


def test_a_file_that_stays_busy_is_an_error_and_keeps_its_content(monkeypatch, tmp_path):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    files.write_whole(tmp_path / "file", b"old")
    monkeypatch.setattr(files, "_BUSY_FILE_SECONDS", 0.05)
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(files.StoreWriteError, match="Access is denied"):
        files.write_whole(tmp_path / "file", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"file": b"old"}


@pytest.mark.skipif(sys.platform != "linux", reason="it looks into /proc")
def test_the_runner_waits_on_its_pipe_where_no_library_looks(tmp_path):
    """On Windows, whatever touches standard input waits until a read of it has ended."""
    database.make_folder(Store(tmp_path))
    words = [
        sys.executable,
        "-m",
        "sim.service.jobs.runner",
        Settings(store=Store(tmp_path), workers=0).model_dump_json(),
    ]
    with subprocess.Popen(words, stdin=subprocess.PIPE) as runner:
        wait_until((tmp_path / "service/runner.lock").exists)
        assert Path(f"/proc/{runner.pid}/fd/0").readlink() == Path(os.devnull)
        assert runner.poll() is None
    assert runner.returncode == 0


def test_sqlite_opens_a_store_on_a_windows_share(tmp_path):
    """Here //tmp/x is /tmp/x, so the first folder can stand for the server."""
    file = tmp_path / "50% of #1?.db"
    share = PureWindowsPath(f"/{file}")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{database._uri(share)}?mode=rwc", uri=True)) as records:
        records.execute("CREATE TABLE t (x)")
    assert list(tmp_path.iterdir()) == [file]
    assert database._uri(PureWindowsPath(r"C:\my store\a.db")) == "file:///C:/my%20store/a.db"
