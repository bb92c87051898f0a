"""polars computes in threads of its own. A forked process lacks them, and would wait for them for ever."""

import functools
import multiprocessing
import os
import threading

import polars as pl

from sim.errors import AleaError

_IMPORTED_BY = os.getpid()
_WAITS, _WAIT_SECONDS = 50, 0.1  # many short ones, so that a pause such as Ctrl-Z does not use them up


def check_not_stuck_by_fork() -> None:
    """A fork does no harm if the parent had not yet computed anything, so this tries polars out."""
    is_child = os.getpid() != _IMPORTED_BY or multiprocessing.parent_process() is not None
    if is_child and not _polars_answers(os.getpid()):
        raise AleaError(
            "Alea cannot work in a process that was forked after its parent used Alea or polars. Start your "
            'processes with spawn, as in multiprocessing.get_context("spawn").Pool().'
        )


@functools.cache
def _polars_answers(pid: int) -> bool:
    trial = threading.Thread(target=_count_groups, daemon=True)
    trial.start()
    for _ in range(_WAITS):
        trial.join(_WAIT_SECONDS)
    return not trial.is_alive()


def _count_groups() -> None:
    frame = pl.DataFrame({"group": [1, 2, 1]})
    frame.group_by("group").len()
    frame.lazy().group_by("group").len().collect()  # a lazy query has other threads
