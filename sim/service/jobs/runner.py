"""The process that does the service's work. One thread plays jobs on Ray; others check uploads.

`python -m sim.service.jobs.runner SETTINGS` ends when its standard input does. So it never outlives
`alea serve`.
"""

import contextlib
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait

import filelock

from sim.engine.jit import code_cache
from sim.errors import AleaError, WorkersError
from sim.games import game_names
from sim.players.confine import confinement_gap
from sim.service.db import jobs
from sim.service.db.jobs import Job
from sim.service.jobs import work
from sim.service.jobs.running import RunningJob
from sim.service.settings import Settings
from sim.service.submissions import checker
from sim.tournament.plan import plan_run
from sim.tournament.play.sessions import close_ended
from sim.tournament.requests import RunRequest
from sim.tournament.runner import PlayContext, precompile
from sim.workers.opening import WorkerLost, Workers, open_workers

_IDLE_SECONDS, _PROGRESS_SECONDS, _RETRY_SECONDS = 0.1, 0.5, 5
_CHECK_LANES = 3
_log = logging.getLogger(__name__)


class _MustStop(Exception):
    """The job was cancelled, or has to make way."""


def run(settings: Settings) -> None:
    store = settings.store
    # The runner of a service that was killed may need a moment to leave.
    with filelock.FileLock(store.service_lock("runner")):
        checker.clear_leftovers(store)
        for step in (*[lambda: checker.check_next(settings)] * _CHECK_LANES, _chores_when_due(settings)):
            threading.Thread(target=_repeat, args=(step,), daemon=True).start()
        jobs.note_runner_state(store, "The workers are starting.")
        while True:
            try:
                jobs.recover(store)
                jobs.retry_failed(store, work.LADDER_KINDS)  # their cause may have been mended
                with _open_workers(settings) as workers:
                    _warm(workers, settings)
                    jobs.note_runner_state(store, "")
                    _play_jobs(settings, workers)
            except AleaError as error:
                _log.error("%s", error)
                with contextlib.suppress(AleaError):
                    jobs.note_runner_state(store, "The workers cannot be reached. The service keeps trying.")
                time.sleep(_RETRY_SECONDS)


def _open_workers(settings: Settings) -> contextlib.AbstractContextManager[Workers]:
    """A service that can confine bots takes uploads, so it may use only nodes that can too."""
    return open_workers(
        settings.workers, settings.address, on_unconfined=_log.warning, only_confined=not confinement_gap()
    )


def _repeat(step: Callable[[], object]) -> None:
    """At once while the step finds work. An error, such as a full disk, must not end it."""
    while True:
        try:
            time.sleep(0 if step() else _IDLE_SECONDS)
        except Exception as error:
            _log.error("%s", error, exc_info=not isinstance(error, AleaError))
            time.sleep(_RETRY_SECONDS)


def _chores_when_due(settings: Settings) -> Callable[[], None]:
    """When a bot or a job has come or gone, and every few seconds for the sake of deadlines."""
    registry, last_seen = settings.store.bot_index, None

    def step() -> None:
        nonlocal last_seen
        changed_at = registry.exists() and registry.stat().st_mtime_ns
        seen = time.monotonic() // 3, changed_at, jobs.count_by_state(settings.store)
        if seen != last_seen:
            last_seen = seen
            work.do_chores(settings)

    return step


def _warm(workers: Workers, settings: Settings) -> None:
    for game in game_names():
        manifest = plan_run(RunRequest(game=game), settings.store).manifest
        wait([workers.submit(precompile, manifest) for _ in range(workers.slots())])
    with contextlib.suppress(WorkerLost):
        if warning := workers.submit(code_cache.take_warning).result():
            _log.warning("%s", warning)


def _play_jobs(settings: Settings, workers: Workers) -> None:
    """Until the workers fail."""
    while True:
        if job := jobs.take_next(settings.store):
            play(job, settings, workers)
        else:
            time.sleep(_IDLE_SECONDS)


def play(job: Job, settings: Settings, workers: Workers) -> None:
    store, next_look, taken = settings.store, 0.0, time.monotonic()

    def on_progress(done: int, total: int) -> None:
        nonlocal next_look
        if time.monotonic() >= next_look or done == total:
            next_look = time.monotonic() + _PROGRESS_SECONDS
            is_cancelled, is_in_the_way = jobs.note_progress(
                store, job, done, total, time.monotonic() - taken
            )
            if done < total and (is_cancelled or is_in_the_way):
                raise _MustStop

    try:
        context = PlayContext(workers, on_progress=on_progress)
        result = work.KINDS[job.kind](RunningJob(job, settings, context))
    except _MustStop:
        jobs.put_back(store, job)
    except KeyboardInterrupt:
        jobs.put_back(store, job)
        raise
    except Exception as error:
        if not _are_alive(workers):
            raise WorkersError(str(error)) from None  # `recover` counts it as a crash
        is_foreseen = isinstance(error, AleaError)
        _log.error("Job %d failed: %s", job.id, error, exc_info=not is_foreseen)
        message = str(error) if is_foreseen else "It failed unexpectedly. The service's log says why."
        jobs.fail(store, job, message)
    else:
        jobs.finish(store, job, result)
    workers.forget()
    if not jobs.waiting(store):  # or the last job's bots would keep their processes until the next
        wait([workers.submit(close_ended) for _ in range(workers.slots())], timeout=_RETRY_SECONDS)


def _are_alive(workers: Workers) -> bool:
    return isinstance(workers.submit(os.getpid).exception(), WorkerLost | None)


def _take_standard_input() -> int:
    """On Windows, a library that looks at standard input as it loads would wait for our read to end."""
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe


def _end_with_parent(pipe: int) -> None:
    while os.read(pipe, 1024):
        pass
    if os.name == "nt":
        signal.raise_signal(signal.SIGTERM)
    else:
        os.kill(os.getpid(), signal.SIGTERM)


def _stop_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def main(settings: str) -> None:
    logging.basicConfig(format="alea: %(message)s")
    signal.signal(signal.SIGTERM, _stop_once)
    if hasattr(os, "nice"):
        os.nice(10)  # with the workers and the bots, so that pages answer while a job plays
    with contextlib.suppress(KeyboardInterrupt):
        threading.Thread(target=_end_with_parent, args=[_take_standard_input()], daemon=True).start()
        run(Settings.model_validate_json(settings))
    os._exit(0)  # a check in progress begins again at the next start


if __name__ == "__main__":
    main(sys.argv[1])
