"""The process that forks hosts. It is handed only open files, so a host inherits nothing of any run."""

import functools
import gc
import os
import select
import signal
import socket
import struct
import sys
import traceback
from typing import NoReturn

from sim.players.hosts.taking_turns import taking_turns

REQUEST = struct.Struct("ii")  # what to do, and to which pid
REPLY = struct.Struct("i")  # the new pid or minus an errno; or the exit status
FORK, FORK_TO_COMPILE, END = range(3)
_CONTROL = 0
_MOST_HANDLES = 4


def main() -> None:
    parent, with_numba = map(int, sys.argv[1:])
    del sys.argv[1:]
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    from sim.players.inside import serve

    serve.prepare(bool(with_numba))
    gc.collect()
    gc.freeze()  # or a host's first collection would copy every page
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    hosts: set[int] = set()
    try:
        with taking_turns():
            _take_requests(socket.socket(fileno=_CONTROL), parent, hosts)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for pid in hosts:
            _end(pid)
        os._exit(0)


def _take_requests(control: socket.socket, parent: int, hosts: set[int]) -> None:
    # Not a parent-death signal: that fires when the thread that started us ends.
    while os.getppid() == parent:
        if not select.select([control], [], [], 1.0)[0]:
            continue
        data, handles, _, _ = socket.recv_fds(control, REQUEST.size, _MOST_HANDLES)
        if not data:
            return
        request, pid = REQUEST.unpack(data)
        if request == FORK_TO_COMPILE:
            _prepare_to_compile()
        if request != END:
            reply = _fork(handles)
            if reply > 0:
                hosts.add(reply)
        else:
            hosts.remove(pid)
            reply = _end(pid)
        control.send(REPLY.pack(reply))


@functools.cache
def _prepare_to_compile() -> None:
    """Not before it is needed: it doubles the zygote's start, and a bot whose code is kept can do without."""
    from sim.players.inside.compiling import prepare_to_compile

    prepare_to_compile()
    gc.collect()
    gc.freeze()


def _fork(handles: list[int]) -> int:
    zygote = os.getpid()
    try:
        return os.fork() or _become_host(zygote, *handles)
    except OSError as error:
        return -(error.errno or 1)
    finally:
        for handle in handles:
            os.close(handle)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_host(zygote: int, channel: int, printing: int, *shared: int) -> NoReturn:
    try:
        from sim.players.inside import serve

        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        serve.redirect_streams(printing)
        for name in os.listdir("/proc/self/fd"):  # noqa: PTH208
            if (handle := int(name)) > 2 and handle not in (channel, *shared):
                os.closerange(handle, handle + 1)
        serve.serve(channel, channel, shared, zygote)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
