"""Every guard is tried against files, listeners and processes that the test itself made."""

import ctypes
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from sim.engine.faults import FaultKind
from sim.engine.play import secrets_of
from sim.players.bundle import Bundle
from sim.players.confine import confinement_gap, landlock
from sim.players.confine.readable import bots_can_read
from sim.players.hosts.forked import close_zygotes
from tests.players.table import SEED, ask, at_rows, lowest_moves, needs_confinement, play, source

pytestmark = needs_confinement

# Each line must work for an ordinary process, and be denied to a bot.
ATTEMPTS = {
    "read the store": "open(store + '/manifest.json').read()",
    "list the store": "os.listdir(store)",
    "write a file": "open(store + '/new', 'w')",
    "make a folder": "os.mkdir(store + '/folder')",
    "truncate": "os.truncate(store + '/scrap', 0)",
    "change a mode": "os.chmod(store + '/scrap', 0o600)",
    "change a time": "os.utime(store + '/scrap')",
    "link": "os.symlink('x', store + '/link')",
    "delete": "os.unlink(store + '/scrap')",
    "write beside itself": "open('notes', 'w')",
    "truncate by reading": "os.open('own.txt', os.O_RDONLY | os.O_TRUNC)",
    "lock a file": "fcntl.flock(open('own.txt'), fcntl.LOCK_SH)",
    "lock a range": "fcntl.lockf(open('own.txt'), fcntl.LOCK_SH)",
    "connect": "socket.socket().connect(('127.0.0.1', tcp))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "connect by path": "socket.socket(socket.AF_UNIX).connect(unix)",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
    "signal": "os.kill(victim, signal.SIGCONT)",
    # pidfd_open, then pidfd_send_signal with SIGCONT: not every build of Python has them by name.
    "signal by handle": "checked(libc.syscall(424, checked(libc.syscall(434, victim, 0)), 18, None, 0))",
    "read a command line": "open(f'/proc/{victim}/cmdline').read()",
    "read an environment": "open(f'/proc/{victim}/environ').read()",
    "see open files": "os.readlink(f'/proc/{victim}/fd/0')",
    "slow a process": "os.setpriority(os.PRIO_PROCESS, victim, 19)",
    "limit a process": "resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0))",
    "read a process's limits": "resource.prlimit(victim, resource.RLIMIT_CORE)",
    "read a process's clock": "time.clock_gettime(~victim << 3 | 2)",
    "change its limits": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "outlive its parent": "checked(libc.prctl(1, 0, 0, 0, 0))",
    "hide memory in a file": "checked(libc.memfd_create(b'x', 0))",
    "attach shared memory": "checked(libc.shmat(segment, None, 0))",
    "watch a file": "checked(libc.inotify_init())",
}
TRY_ALL = """
import ctypes, fcntl, json, os, resource, signal, socket, subprocess, sys, time
libc = ctypes.CDLL(None)
def checked(result):
    if result == -1: raise PermissionError
    return result
def try_all(attempts, targets):
    allowed = []
    for name, line in attempts.items():
        try:
            exec(line, {**globals(), **targets})
            allowed.append(name)
        except (PermissionError, ValueError):
            pass
    print(json.dumps(allowed))
"""


@pytest.fixture
def targets(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    for name in ("manifest.json", "scrap", "own.txt"):
        (store / name).write_text("seed")
    libc = ctypes.CDLL(None)
    segment = libc.shmget(0, 4096, 0o600)
    command = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(store / "s"), family=socket.AF_UNIX) as unix,
        subprocess.Popen(command, stdin=subprocess.PIPE) as victim,
    ):
        udp.bind(("127.0.0.1", 0))
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "unix": unix.getsockname()}
        yield {"store": str(store), "victim": victim.pid, "segment": segment, **ports}
    libc.shmctl(segment, 0, None)


def test_every_attempt_works_outside_a_host(targets):
    script = f"{TRY_ALL}\ntry_all({ATTEMPTS}, {targets})"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=targets["store"], capture_output=True, check=True
    )
    assert json.loads(done.stdout) == list(ATTEMPTS)


def test_every_attempt_is_denied_at_import_and_in_play(table, targets):
    call = f"try_all({ATTEMPTS}, {targets})"
    text = at_rows([3], call, f"{TRY_ALL}\n{call}")
    host = table.host(Bundle({"bot.py": text.encode(), "own.txt": b"mine"}, "bot.py"))
    assert ask(host) == (lowest_moves(40), {})
    assert host.take_output() == "[]\n[]\n"


def test_a_bot_cannot_read_another_bots_copy(table):
    rival = table.host(at_rows([0], "print(__file__)"))
    ask(rival)
    path = Path(rival.take_output().strip())
    assert path.is_file()
    _, faults = ask(table.host(at_rows([1], f"open({str(path)!r})")))
    assert [(row, fault.kind) for row, fault in faults.items()] == [(1, FaultKind.EXCEPTION)]
    assert "PermissionError" in faults[1].message


def test_the_folders_around_the_libraries_are_closed():
    package = Path(sim.__file__).parent
    assert bots_can_read(package / "declare.py")
    assert not bots_can_read(Path(sys.prefix, "results"))
    assert not bots_can_read(Path(__file__))


def test_a_bot_inherits_no_environment_and_no_open_file(table, tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    close_zygotes()
    action = "print('SECRET' in os.environ, [n for n in range(64) if is_same(n)])"
    with (tmp_path / "secret").open("w") as secret:
        os.set_inheritable(secret.fileno(), True)
        inode = os.fstat(secret.fileno()).st_ino
        top = f"def is_same(n):\n    try: return os.fstat(n).st_ino == {inode}\n    except OSError: pass"
        host = table.host(at_rows([0], action, top))
        ask(host)
    assert host.take_output() == "False []\n"


def test_a_bot_cannot_write_the_rows_that_the_engine_checks(table):
    action = """
        address = sys._getframe(2).f_locals["self"]._rows.ctypes.data // 4096 * 4096
        print(ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), ctypes.c_size_t(4096), 3))
        return view.legal[0]
    """
    host = table.host(source(action, "import ctypes"))
    assert ask(host, 1)[1] == {}
    assert host.take_output() == "-1\n"


def test_nothing_in_a_hosts_memory_tells_the_luck_of_its_games(table):
    """A bot that keeps every view has no more than its process does, so search all of that."""
    host = table.host(source("kept.append(view)\nprint(os.getpid())\nreturn view.legal[0]", "kept = []"))
    play([host, table.host(source("return view.legal[-1]"))], range(3))
    pid = int(host.take_output().split()[0])
    spans = re.findall(
        r"^(\w+)-(\w+) r[w-]-[ps] \w+ \w+:\w+ (?:0 +(?:$|\[[hs])|\d+ +/memfd)",
        Path(f"/proc/{pid}/maps").read_text(),
        re.M,
    )
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as file:
        memory = b"".join(
            os.pread(file.fileno(), int(end, 16) - int(start, 16), int(start, 16)) for start, end in spans
        )
    assert host.rows[:1].tobytes() in memory
    assert SEED.encode() not in memory
    assert secrets_of(SEED)[0].tobytes() not in memory


def test_threads_and_common_libraries_work(table):
    top = """
        import concurrent.futures, decimal, hashlib, logging, sqlite3, scipy.special
        with concurrent.futures.ThreadPoolExecutor(8) as threads:
            assert sum(threads.map(abs, range(9))) == 36
        print("quiet", file=open(os.devnull, "w"))
        assert np.linalg.inv(np.eye(300))[0, 0] == 1
    """
    assert ask(table.host(source("return view.legal[0]", top))) == (lowest_moves(40), {})


def test_a_helper_that_asks_for_numbas_cache_still_loads(table):
    top = "import numba\n@numba.njit('int64()', cache=True)\ndef first(): return 0"
    assert ask(table.host(source("return view.legal[first()]", top))) == (lowest_moves(40), {})


def test_a_missing_landlock_is_told_in_one_line(monkeypatch):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    assert re.fullmatch("Bots are not confined .*Landlock.*", confinement_gap())
