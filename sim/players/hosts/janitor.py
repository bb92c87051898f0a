"""A script that cleans up after its parent, however that ends: `janitor.py FOLDER`.

It reads "+PID" and "-PID" lines. When they stop, it ends the processes still listed and removes the folder.
"""

import contextlib
import os
import shutil
import signal
import sys
import time

DONE = "done\n"  # said aloud, since a fork of the parent may be holding the pipe open


def remove(folder: str | os.PathLike[str]) -> None:
    for _ in range(20):  # Windows holds a dying process's files for a moment
        try:
            return shutil.rmtree(folder)
        except FileNotFoundError:
            return
        except OSError:
            time.sleep(0.05)


def main(folder: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # sent to a whole service, it must not cut this short
    alive: set[int] = set()
    while (line := sys.stdin.readline()) not in ("", DONE):
        (alive.add if line.startswith("+") else alive.discard)(int(line[1:]))
    for pid in alive:
        with contextlib.suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    remove(folder)


if __name__ == "__main__":
    main(sys.argv[1])
