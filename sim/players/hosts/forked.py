"""Confined hosts on Linux. Each is forked from a zygote: a clean Python that has the libraries imported.

A zygote is told nothing of any bot, seed or run, so all pools of a process share it.
"""

import atexit
import os
import select
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sim.errors import AleaError
from sim.game_folders import named_games
from sim.players.hosts.process import OUTPUT_BYTES, NumbaUse, Output, Process, start_main
from sim.players.inside.zygote import END, FORK, FORK_TO_COMPILE, REPLY, REQUEST

_WRITE_SECONDS = 60


class _Zygote:
    def __init__(self, with_numba: bool) -> None:
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._socket.setblocking(True)
        with theirs:
            command = "sim.players.inside.zygote", str(os.getpid()), str(int(with_numba))
            self._process = start_main(*command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: int, pid: int = 0, handles: Sequence[int] = ()) -> int | None:
        """The reply, or None if the zygote is gone, and its hosts with it."""
        with self._lock:
            reply = b""
            try:
                with suppress(OSError):
                    socket.send_fds(self._socket, [REQUEST.pack(request, pid)], handles)
                    reply = self._socket.recv(REPLY.size)
            finally:
                if not reply:  # also after Ctrl-C, when the late reply would be taken for the next one
                    self.close()
            return REPLY.unpack(reply)[0] if reply else None

    def close(self) -> None:
        self._process.terminate()
        self._socket.close()
        self._process.wait()


_zygotes: dict[tuple[object, ...], _Zygote] = {}
_zygotes_lock = threading.Lock()


def zygote(with_numba: bool) -> _Zygote:
    """This process's zygote of that kind. Starting one does not wait for it."""
    key = (os.getpid(), with_numba, *named_games().values())
    with _zygotes_lock:
        if key not in _zygotes or not _zygotes[key].is_alive():
            _zygotes[key] = _Zygote(with_numba)
        return _zygotes[key]


@atexit.register
def close_zygotes() -> None:
    """End the zygotes and all their hosts now, rather than with this process."""
    with _zygotes_lock:
        for key in [key for key in _zygotes if key[0] == os.getpid()]:
            _zygotes.pop(key).close()


class ForkedProcess(Process):
    def __init__(self, numba: NumbaUse, shared: Sequence[int], output: Output) -> None:
        self.output = output
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        theirs.setblocking(True)
        self._printed, printing = os.pipe()
        os.set_blocking(self._printed, False)
        try:
            self.pid = self._fork(numba, [theirs.fileno(), printing, *shared])
        except BaseException:
            self._close()
            raise
        finally:
            theirs.close()
            os.close(printing)
        self._cpu_clock = (~self.pid << 3) | 2  # as clock_getcpuclockid(3) makes it
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._poll.register(self._printed, select.POLLIN)

    def _fork(self, numba: NumbaUse, handles: list[int]) -> int:
        for _ in range(2):  # the zygote may have been killed since it was last used
            self._zygote = zygote(numba != NumbaUse.NONE)
            pid = self._zygote.ask(FORK_TO_COMPILE if numba == NumbaUse.COMPILING else FORK, handles=handles)
            if pid is not None and pid < 0:
                raise AleaError(
                    f"No process can be started for a bot: {os.strerror(-pid)}. Use fewer workers."
                )
            if pid is not None:
                return pid
        raise AleaError(
            "The process that starts bots keeps ending. Check free memory and Alea's installation."
        )

    def write(self, data: bytes) -> None:
        if len(data) <= select.PIPE_BUF:
            self._socket.send(data)
            return
        self._socket.settimeout(_WRITE_SECONDS)
        try:
            self._socket.sendall(data)
        finally:
            self._socket.setblocking(False)

    def read(self, timeout: float) -> bytes | None:
        received = None
        for handle, _ in self._poll.poll(1000 * timeout):
            if handle == self._printed:
                self.collect_output()
                continue
            try:
                received = self._socket.recv(2**16)
            except ConnectionError:
                received = b""
        return received

    def collect_output(self) -> None:
        with suppress(BlockingIOError):
            if printed := os.read(self._printed, 16 * OUTPUT_BYTES):  # all that a pipe can hold
                self.output.add(printed)
            else:
                self._poll.register(self._printed, 0)
                self._poll.unregister(self._printed)

    def cpu_seconds(self) -> float:
        try:
            return time.clock_gettime(self._cpu_clock)
        except OSError:
            return 0.0

    def is_runnable(self) -> bool:
        with suppress(OSError):
            for thread in Path(f"/proc/{self.pid}/task").iterdir():
                with suppress(OSError):
                    if (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                        return True
        return False

    def end(self) -> int | None:
        try:
            status = self._zygote.ask(END, self.pid)
            self.collect_output()
            return status
        finally:
            self._close()

    def _close(self) -> None:
        self._socket.close()
        os.close(self._printed)
