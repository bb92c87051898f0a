"""Runs a command and adopts its orphans, so that all that it ever started can be found by id.

    python guardian.py FOLDER COMMAND...

Writes the files `pid` and, at the end, `status` into FOLDER. When standard input closes, as it
does even if the tests are killed, it kills whatever is left.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

PR_SET_CHILD_SUBREAPER = 36


def publish(path, number):
    path.with_suffix(".part").write_text(str(number))
    path.with_suffix(".part").replace(path)


def bury_children(command_id, folder):
    with suppress(ChildProcessError):
        while True:
            child, status = os.wait()
            if child == command_id:
                publish(folder / "status", os.waitstatus_to_exitcode(status))


def main(folder, *command):
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    publish(Path(folder, "pid"), child.pid)
    threading.Thread(target=bury_children, args=(child.pid, Path(folder)), daemon=True).start()
    sys.stdin.read()
    while left := psutil.Process().children(recursive=True):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()


if __name__ == "__main__":
    # A shell ignores Ctrl-C for background jobs, and the command would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main(*sys.argv[1:])
