"""What a confined bot may not do with memory and with other processes, and how it is told."""

import errno
import io
import struct
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from sim.engine.faults import FaultKind
from sim.players.bundle import Bundle
from sim.players.confine import seccomp
from sim.players.confine.syscalls import HARMLESS, OTHERS
from sim.players.limits import Limits
from tests.players.table import Table, ask, at_rows, bundle, lowest_moves, needs_confinement, source

pytestmark = needs_confinement

MEMORY = """
import ctypes, mmap
libc, held, SIZE = ctypes.CDLL(None, use_errno=True), [], 8 << 20
libc.mmap.restype = ctypes.c_ssize_t
def filled(flags):
    address = libc.mmap(None, ctypes.c_size_t(SIZE), 3, flags | mmap.MAP_ANONYMOUS, -1, ctypes.c_long(0))
    if address == -1: raise OSError(ctypes.get_errno(), "mmap")
    ctypes.memset(address, 1, SIZE)
    return ctypes.c_void_p(address)
def filled_by_python():
    held.append(mmap.mmap(-1, SIZE))
    held[-1][::4096] = b"x" * (SIZE // 4096)
    return ctypes.byref(ctypes.c_char.from_buffer(held[-1]))
"""
HOARDS = {
    "shared and out of sight": "filled_by_python(); held[-1].madvise(mmap.MADV_DONTNEED)",
    "all but a page unmapped": "libc.munmap(filled_by_python(), SIZE - 4096)",
    "the same through the C library": "libc.munmap(filled(mmap.MAP_SHARED), SIZE - 4096)",
    "as a stack": "filled(mmap.MAP_PRIVATE | 0x100)",
    "made read-only": "libc.mprotect(filled(mmap.MAP_PRIVATE), SIZE, mmap.PROT_READ)",
}


@pytest.mark.parametrize("hoard", HOARDS)
def test_memory_that_the_kernels_limit_overlooks_forfeits(hoard):
    """It stops at twice its limit, well short of the limit on address space, and goes on in short steps."""
    body = f"if next(left, 0):\n    {HOARDS[hoard]}\nsum(range(50_000))\nreturn view.legal[0]"
    with Table(Limits(memory=64 << 20)) as table:
        host = table.host(source(body, f"{MEMORY}\nleft = iter([1] * 16)"))
        fault = next(filter(None, (ask(host, 1)[1].get(0) for _ in range(2000))), None)
    assert fault
    assert fault.kind == FaultKind.MEMORY_LIMIT


def test_ordinary_uses_of_mappings_and_clocks_work(table):
    top = """
        import ctypes, mmap, resource, threading, scipy.linalg
        weights = np.load("weights.npy", mmap_mode="r")
        assert weights[:3].tolist() == np.load("weights.npy", mmap_mode="c")[:3].tolist() == [0, 1, 2]
        assert ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 7)() == 7
        assert scipy.linalg.det(np.eye(200)) == 1
        for _ in range(8):
            with mmap.mmap(-1, 512 << 20, access=mmap.ACCESS_WRITE) as buffer:
                buffer.write(b"abc")
                assert buffer[:3] == b"abc"
        assert mmap.mmap(-1, 10, mmap.MAP_SHARED, mmap.PROT_READ)[0] == 0
        assert time.process_time() > 0 and time.thread_time() > 0
        assert time.clock_gettime(time.pthread_getcpuclockid(threading.get_ident())) > 0
        assert resource.prlimit(os.getpid(), resource.RLIMIT_NOFILE) == (64, 64)
        time.sleep(0.001)
    """
    files = bundle(source("return view.legal[0]", top), helper="")
    weights = io.BytesIO()
    np.save(weights, np.arange(5000))
    assert ask(table.host(Bundle({**files.files, "weights.npy": weights.getvalue()}, files.entry))) == (
        lowest_moves(40),
        {},
    )


REFUSALS = {
    "os.fork()": "may not start a process",
    "subprocess.run([sys.executable])": "may not start a process",
    "multiprocessing.Process(target=print).start()": "may not start a process",
    "multiprocessing.Pool(2)": "may not start a process",
    "concurrent.futures.ProcessPoolExecutor(2).submit(print)": "may not start a process",
    "socket.socket()": "may not open a socket",
    "open('notes.txt', 'w')": "may not write",
    "open(__file__, 'a')": "may not write",
    "os.mkdir('notes')": "may not write",
    "tempfile.mkstemp()": "may not write",
    "os.kill(os.getppid(), 0)": "may not signal",
    "os.nice(1)": "may not make this system call",
    f"open({__file__!r})": "may only read the files that came with it",
    "open('absent.txt')": "data goes beside its bot.py",
}


@pytest.mark.parametrize("action", REFUSALS, ids=lambda action: action[:16])
def test_a_refusal_is_named(action):
    with Table(Limits()) as table:
        top = "import concurrent.futures, multiprocessing, socket, subprocess, tempfile"
        _, faults = ask(table.host(at_rows([1], action, top)))
    assert faults[1].message.startswith("mine.py:5 ")
    assert REFUSALS[action] in faults[1].message


def test_a_bots_own_permission_error_gets_no_hint(table, either_system):
    _, faults = ask(table.host(at_rows([1], "raise PermissionError('not my turn')")))
    assert faults[1].message == "mine.py:5 PermissionError: not my turn"


CORE_DUMPS = """
import os, resource, sys
from pathlib import Path
from sim.players import confine
confine._CORE_PATTERN = Path("core_pattern")
resource.setrlimit(resource.RLIMIT_CORE, (0, {ceiling}))
confine.prepare_to_confine()
confine.seccomp.restrict = lambda: None  # it would refuse the question below
confine.confine(Path.cwd(), 2**30, os.getppid())
print(resource.getrlimit(resource.RLIMIT_CORE)[1], confine.prctl(3))
"""


@pytest.mark.parametrize(
    ("pattern", "ceiling", "limit_and_dumpable"),
    [
        ("|/usr/bin/collector", 4096, "1 1"),
        ("|/usr/bin/collector", 0, "0 0"),
        ("@/run/collector", 4096, "1 0"),
    ],
)
def test_no_collector_gets_a_core_dump(pattern, ceiling, limit_and_dumpable, tmp_path):
    """The kernel pipes a dump at any limit but 1, and sends it to a socket at any limit."""
    (tmp_path / "core_pattern").write_text(pattern)
    words = [sys.executable, "-c", CORE_DUMPS.format(ceiling=ceiling)]
    assert subprocess.check_output(words, cwd=tmp_path, text=True).strip() == limit_and_dumpable


def verdict_of(program, architecture, call):
    """Runs the filter as the kernel does, for a call whose arguments have every bit set."""
    steps, words = list(struct.iter_unpack("HBBI", program)), [call, architecture, *[0xFFFFFFFF] * 14]
    at = value = 0
    while True:
        operation, if_true, if_false, operand = steps[at]
        at += 1
        match operation:
            case 0x06:
                return operand
            case 0x20:
                value = words[operand // 4]
            case 0x54:
                value &= operand
            case 0x15:
                at += if_true if value == operand else if_false
            case 0x35:
                at += if_true if value >= operand else if_false


@pytest.mark.parametrize(("column", "machine"), [(0, "x86_64"), (1, "aarch64")])
def test_the_filter_refuses_every_call_that_is_not_listed(column, machine, monkeypatch):
    monkeypatch.setattr(seccomp.os, "uname", lambda: SimpleNamespace(machine=machine))
    monkeypatch.setattr(seccomp, "number", seccomp.number.__wrapped__)
    program, architecture = seccomp.program.__wrapped__(), seccomp._AUDIT_ARCHITECTURES[machine]
    judged = {numbers[column] for name, numbers in OTHERS.items() if name not in ("capset", "memfd_create")}
    harmless = {numbers[column] for numbers in HARMLESS.values()}
    for call in {*range(1000), 0x40000000, 0xFFFFFFFF} - judged:
        expected = 0x7FFF0000 if call in harmless else 0x50000 | errno.EPERM
        assert verdict_of(program, architecture, call) == expected, call
