"""The caller's end of Ray: starts the keeper, and turns the relay's replies into futures."""

import itertools
import json
import os
import pickle
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from sim import bundled, game_folders
from sim.engine.jit import code_cache
from sim.errors import Option, Part, WorkersError
from sim.installed import site_folders
from sim.workers.progress import Listener
from sim.workers.ray import messages

T = TypeVar("T")


class WorkerLost(Exception):
    """A task's worker or node died. The task may succeed if it is submitted again."""


class RayWorkers:
    """Workers on Ray. Creating them returns at once, while Ray starts."""

    def __init__(
        self,
        count: int | None,
        address: str | None,
        on_unconfined: Callable[[str], None],
        only_confined: bool,
    ) -> None:
        self._on_unconfined = on_unconfined
        self._warnings: SimpleQueue[str] = SimpleQueue()
        self._numbers = itertools.count()
        self._requests: SimpleQueue[messages.Request | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._futures: dict[int, Future[Any]] = {}
        self._listeners: dict[int, Listener] = {}
        self._progress: dict[int, int] = {}
        self._failure: tuple[Part, ...] = ()
        self._slots = 0
        self._started = threading.Event()
        try:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed in close)
            self._keeper = _start_keeper(count, address, only_confined, self._log)
        except OSError as error:
            fix = "Use ", Option("workers", 0), " to play without it."
            raise WorkersError(f"Ray cannot start: {error}. ", *fix) from error
        # Only threads touch the pipes, so that Ctrl-C cannot tear a message.
        self._threads = [
            threading.Thread(target=self._send, args=(self._keeper.stdin,), daemon=True),
            threading.Thread(target=self._receive, args=(self._keeper.stdout,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def wait_until_ready(self) -> None:
        while not self._started.wait(0.2):  # on Windows, Ctrl-C cannot end an endless wait
            pass
        self.pass_on_warnings()
        if self._failure:
            raise WorkersError(*self._failure)

    def pass_on_warnings(self) -> None:
        """In the caller's own thread, where a warning may be turned into an error."""
        while not self._warnings.empty():
            self._on_unconfined(self._warnings.get())

    def slots(self) -> int:
        self.pass_on_warnings()
        return max(1, self._slots)

    def share(self, value: T) -> messages.SentValue[T]:
        number = next(self._numbers)
        self._requests.put(messages.Value(number, pickle.dumps(value)))
        return messages.SentValue(number, value)

    def forget(self) -> None:
        with self._lock:
            self._listeners.clear()
        self._requests.put(messages.Forget())

    def listen(self) -> None:
        with self._lock:
            news, self._progress = self._progress, {}
            heard = [(self._listeners[task], done) for task, done in news.items() if task in self._listeners]
        for listener, done in heard:
            listener(done)

    def submit(
        self, function: Callable[..., T], *args: Any, on_progress: Listener | None = None
    ) -> Future[T]:
        task = messages.Task(next(self._numbers), pickle.dumps((function, args)), on_progress is not None)
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if self._failure:
                future.set_exception(WorkersError(*self._failure))
            else:
                self._futures[task.number] = future
                if on_progress:
                    self._listeners[task.number] = on_progress
                self._requests.put(task)
        return future

    def close(self) -> None:
        """Return once every process and file is gone. If interrupted, the keeper finishes alone."""
        self._requests.put(None)
        if os.name == "posix":  # elsewhere this would kill the keeper; the closed pipe has to do
            self._keeper.terminate()
        self._fail("The workers were closed.")
        self._keeper.wait()
        for thread in self._threads:
            thread.join()
        self._log.close()

    def _send(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # `_receive` reports a relay that is gone
            while (request := self._requests.get()) is not None:
                messages.send(pipe, request)

    def _receive(self, pipe: IO[bytes]) -> None:
        with pipe:
            for reply in messages.receive(pipe):
                self._take(reply)
        cause = f"Ray stopped unexpectedly{self._last_log_line()}."
        self._fail(f"{cause} Try again, or use ", Option("workers", 0), ".")

    def _take(self, reply: messages.Reply) -> None:
        if isinstance(reply, messages.Slots):
            self._slots = reply.ready
            self._started.set()
        elif isinstance(reply, messages.Unconfined):
            self._warnings.put(reply.warning)
        elif isinstance(reply, messages.Failed):
            self._fail(*reply.reason)
        elif isinstance(reply, messages.Progress):
            with self._lock:
                self._progress[reply.number] = reply.done
        else:
            self._settle(reply)

    def _settle(self, reply: messages.Done | messages.Lost) -> None:
        with self._lock:
            future = self._futures.pop(reply.number, None)
            self._listeners.pop(reply.number, None)
        if future is None:
            return
        if isinstance(reply, messages.Lost):
            future.set_exception(WorkerLost(f"A worker on {reply.node} died."))
            return
        try:
            future.set_result(messages.unpack_result(reply.packed))
        except Exception as error:
            future.set_exception(error)

    def _fail(self, *reason: Part) -> None:
        """End every task, now and from now on, with the first reason given."""
        with self._lock:
            self._failure = self._failure or reason
            unfinished, self._futures = self._futures, {}
        for future in unfinished.values():
            future.set_exception(WorkersError(*self._failure))
        self._started.set()

    def _last_log_line(self) -> str:
        size = self._log.seek(0, os.SEEK_END)
        self._log.seek(max(0, size - 2000))
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return f" ({lines[-1][:300]!r})" if lines else ""


def _start_keeper(
    count: int | None, address: str | None, only_confined: bool, log: IO[bytes]
) -> subprocess.Popen[bytes]:
    fingerprint = None if address is None else bundled.fingerprint()
    settings = {
        "count": count,
        "address": address,
        "fingerprint": fingerprint,
        "only_confined": only_confined,
    }
    # -P keeps the working folder, where a user may have a `sim.py`, off the module path.
    relay = [sys.executable, "-P", "-m", "sim.workers.ray.relay", json.dumps(settings)]
    return subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("keeper.py")), str(os.getpid()), *relay],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=child_environment(),
        # Out of the terminal's reach: Ctrl-C is for the caller, which then closes the workers.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def child_environment() -> dict[str, str]:
    """The caller's, made to mean the same from another working folder and under another HOME."""
    environment = dict(os.environ, PYTHONUSERBASE=site.getuserbase(), **game_folders.for_children())
    paths = [Path(path).resolve() for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    root = Path(bundled.__file__).parents[1].resolve()  # the file itself may be a link into uv's cache
    if root not in {Path(path).resolve() for path in site_folders()}:
        paths.insert(0, root)
    environment["PYTHONPATH"] = os.pathsep.join(map(str, paths))
    environment["ALEA_CACHE"] = str(code_cache.cache_root().absolute())
    if token := environment.get("RAY_AUTH_TOKEN_PATH"):
        environment["RAY_AUTH_TOKEN_PATH"] = str(Path(token).resolve())
    return environment
