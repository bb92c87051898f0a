"""Tells Linux that the engine and a host take turns, so that it keeps them on one core."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def taking_turns() -> Iterator[None]:
    """For this thread, and the processes that it starts. Their share of the machine stays the same.

    Otherwise each would, on waking, push aside the other just before that goes to sleep. The two then drift
    to different cores, and a tenth of the machine stands idle.
    """
    is_changed = False
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                is_changed = True
    try:
        yield
    finally:
        if sys.platform == "linux" and is_changed:
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
