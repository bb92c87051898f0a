"""Runs a command in a fresh folder, and leaves neither a process nor a file of it behind.

    python keeper.py CALLER_ID COMMAND...

It cleans up when the command ends, on SIGTERM, and when the caller is gone, even by SIGKILL.
It imports nothing of Alea or Ray, so that it starts at once and does not share their crashes.
"""

import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.05
_PR_SET_CHILD_SUBREAPER = 36


def main(caller_id: int, command: list[str]) -> None:
    caller = psutil.Process(caller_id)
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: signals.append(number))
    is_linux = sys.platform == "linux"
    adopts_orphans = is_linux and not ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    folder = tempfile.mkdtemp(prefix="alea-", dir=_short_temp_folder())
    seen: set[psutil.Process] = set()
    try:
        child = subprocess.Popen(command, cwd=folder)
        while not signals and _is_alive(caller) and child.poll() is None:
            if adopts_orphans:
                _reap_orphans(child.pid)
                time.sleep(_POLL_SECONDS)
            else:  # an orphan can no longer be traced to us, so note each process while it can
                seen = set(filter(_is_alive, seen)) | _descendants()
                time.sleep(10 * _POLL_SECONDS)
    finally:
        _kill_all(seen)
        shutil.rmtree(folder, ignore_errors=True)


def _short_temp_folder() -> str:
    """Ray's sockets go some 85 characters deeper, and a socket's path may have about 104."""
    usual = tempfile.gettempdir()
    return usual if os.name != "posix" or re.fullmatch(r"[\w/.-]{1,20}", usual, re.ASCII) else "/tmp"


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _descendants() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


def _reap_orphans(child_id: int) -> None:
    while (dead := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)) and dead.si_pid != child_id:
        os.waitpid(dead.si_pid, 0)


def _kill_all(seen: set[psutil.Process]) -> None:
    """Nothing there is worth a graceful end. Look again until no new process has appeared."""
    deadline = time.monotonic() + 10
    while (left := _descendants() | set(filter(_is_alive, seen))) and time.monotonic() < deadline:
        for process in left:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(left, timeout=_POLL_SECONDS)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
