"""Keeps one runner alive beside the web server."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator

from sim.service.db.database import make_folder, writing
from sim.service.settings import Settings
from sim.store import Store
from sim.store.locks import GLANCE_SECONDS, holding_file
from sim.store.registry import Registry
from sim.workers.ray.client import child_environment

_RESTART_SECONDS, _LEAVING_SECONDS = 2, 20


@contextlib.contextmanager
def holding(store: Store) -> Iterator[None]:
    """A store has one service."""
    make_folder(store)
    taken = f"Another service is running on {store}. Stop it, or name another store with --results."
    # The lock comes first: on a disk without locks, SQLite would only say that the records are busy.
    with holding_file(store.service_lock("serve"), taken, GLANCE_SECONDS):
        with writing(store):
            pass  # upgrades the records, or says why they cannot be used
        Registry(store).versions()  # without its list of bots, the service could do nothing
        yield


def check_is_free(store: Store) -> None:
    if store.service.exists():
        with holding(store):
            pass


@contextlib.contextmanager
def running(settings: Settings) -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_running, args=(settings, stopping), daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_running(settings: Settings, stopping: threading.Event) -> None:
    # -P keeps the working folder, where a user may have a `sim.py`, off the module path.
    command = [sys.executable, "-P", "-m", "sim.service.jobs.runner", settings.model_dump_json()]
    while not stopping.is_set():
        # Out of the terminal's reach: Ctrl-C is for the server, which then ends the runner.
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=child_environment(),
            start_new_session=os.name == "posix",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        ) as runner:
            while runner.poll() is None and not stopping.wait(0.2):
                pass
            try:
                runner.communicate(timeout=_LEAVING_SECONDS)
            except subprocess.TimeoutExpired:
                runner.kill()
        if not stopping.wait(_RESTART_SECONDS):
            print(f"alea: The runner ended with status {runner.returncode}. Restarting it.", file=sys.stderr)
