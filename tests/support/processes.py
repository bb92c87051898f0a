"""Runs real commands, and tells what they left behind and which addresses they touched."""

import ipaddress
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import PATIENCE_SECONDS, wait_until

ALEA = Path(sys.executable).with_name("alea")


class Command:
    """A command in a process group of its own. Leaving the `with` kills all that it started.

    `env` is added to the tests' environment, and a value of None removes a variable.
    """

    def __init__(self, words, cwd=None, env=None):
        self.words = [str(word) for word in words]
        self._folder = Path(tempfile.mkdtemp(prefix="command-"))
        environment = {**os.environ, **(env or {})}
        with (self._folder / "stdout").open("wb") as stdout, (self._folder / "stderr").open("wb") as stderr:
            self._guardian = subprocess.Popen(
                [sys.executable, "-I", Path(__file__).with_name("guardian.py"), self._folder, *self.words],
                cwd=cwd,
                env={name: str(value) for name, value in environment.items() if value is not None},
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        wait_until(lambda: self._guardian.poll() is not None or self._read("pid"))
        assert self._read("pid"), f"{self.words} did not start:\n{self.stderr}"
        self.pid = int(self._read("pid"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill_all()
        shutil.rmtree(self._folder)

    @property
    def stdout(self):
        return self._read("stdout")

    @property
    def stderr(self):
        return self._read("stderr")

    @property
    def returncode(self):
        """None while it runs; minus the signal's number if one ended it."""
        return int(status) if (status := self._read("status")) else None

    def wait(self, timeout=PATIENCE_SECONDS):
        wait_until(lambda: self.returncode is not None, timeout, self._describe)
        return subprocess.CompletedProcess(self.words, self.returncode, self.stdout, self.stderr)

    def wait_for(self, condition, timeout=PATIENCE_SECONDS):
        """Wait until it prints the text `condition`, or the function `condition` returns something."""
        met = condition if callable(condition) else lambda: condition in self.stdout + self.stderr
        wait_until(lambda: self.returncode is not None or met(), timeout, self._describe)
        result = met()
        assert result, f"It ended too early. {self._describe()}"
        return result

    def send(self, signal, whole_group=False):
        """A terminal sends Ctrl-C to the whole group."""
        (os.killpg if whole_group else os.kill)(self.pid, signal)

    def processes(self):
        """The command and its descendants, orphans included, as {id: command line}."""
        found = {}
        for process in psutil.Process(self._guardian.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    found[process.pid] = " ".join(process.cmdline()).strip()
        return found

    def survivors(self, grace=10):
        """What `processes` still finds after `grace` seconds, or nothing as soon as all are gone."""
        deadline = time.monotonic() + grace
        while (left := self.processes()) and time.monotonic() < deadline:
            time.sleep(0.05)
        return left

    def kill_all(self):
        self._guardian.stdin.close()
        self._guardian.wait()

    def _read(self, name):
        path = self._folder / name
        return path.read_text(errors="replace") if path.exists() else ""

    def _describe(self):
        return f"{self.words}\nstdout:\n{self.stdout[-3000:]}\nstderr:\n{self.stderr[-3000:]}"


def run(words, cwd=None, env=None, timeout=PATIENCE_SECONDS):
    """Run a command to its end, and fail if any process outlives it."""
    with Command(words, cwd, env) as command:
        result = command.wait(timeout)
        assert not (left := command.survivors()), f"These outlived {words}: {left}"
        return result


def alea(*words, **options):
    """`run` the installed `alea` command."""
    return run([ALEA, *words], **options)


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def traced(words, log):
    """The command under strace, for `run` or `Command`. Signal its whole group, and read `log` after."""
    require("strace")
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg"
    return ["strace", "-f", "-qq", "--seccomp-bpf", "-e", calls, "-e", "signal=none", "-o", log, *words]


def addresses_in(log):
    """Every IP address that a traced command bound, connected or sent to, or tried to."""
    found = re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', Path(log).read_text(errors="replace"))
    addresses = map(ipaddress.ip_address, set(found))
    return {getattr(address, "ipv4_mapped", None) or address for address in addresses}


def beyond_loopback(log):
    """The addresses of a trace that are not loopback; listening on all interfaces is one."""
    addresses = addresses_in(log)
    assert addresses, "The trace shows no address at all, so it proves nothing."
    return {str(address) for address in addresses if not address.is_loopback}
