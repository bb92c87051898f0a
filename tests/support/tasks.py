"""Functions for workers to run."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from sim.errors import AleaError
from sim.workers import progress
from tests.support.waiting import wait_until

calls = []


def count_calls():
    calls.append(None)
    return os.getpid(), len(calls)


def add_shared(arguments):
    return sum(arguments["numbers"].get()) + arguments["extra"]


def refuse():
    raise AleaError("No such deck.")


class Awkward(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def raise_awkward():
    raise Awkward("this", "that")


def note_and_die(path):
    with path.open("a") as file:
        file.write("ran\n")
    os._exit(1)


def meet(folder, parties):
    """Returns only when `parties` processes are in here at once."""
    (folder / str(os.getpid())).touch()
    wait_until(lambda: len(list(folder.iterdir())) >= parties)
    return os.getpid()


def hold(folder):
    """Say on which host this runs, and return when the test writes `go`."""
    (folder / socket.gethostname()).touch()
    wait_until((folder / "go").exists)
    return socket.gethostname()


def sleep_with_child(path):
    """The child is in a session of its own, where no signal to a group reaches it."""
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
    path.write_text(str(Path.cwd()))
    time.sleep(600)


def thread_pools():
    import numba
    import polars as pl

    return pl.thread_pool_size(), numba.config.NUMBA_NUM_THREADS, os.environ["OPENBLAS_NUM_THREADS"]


def look(meeting, parties, folder, shared):
    meet(meeting, parties)
    return socket.gethostname(), os.listdir(folder), shared.get(), thread_pools()  # noqa: PTH208


def chatter():
    print("noise", flush=True)
    print("noise", file=sys.stderr, flush=True)
    return sys.modules["sim"].__file__


def report_until_stopped(done):
    while True:
        progress.report(lambda: done)
        time.sleep(0.01)
