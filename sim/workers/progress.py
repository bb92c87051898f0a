"""How a long task tells the command how far it is, and learns that it is no longer wanted."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

Listener = Callable[[int], None]
_SECONDS_APART = 0.5


class _Task(threading.local):
    listener: Listener | None = None
    next_report = 0.0


_task = _Task()


def report(done: Callable[[], int]) -> None:
    """For a task to call as often as it likes. It raises if the task should stop."""
    if _task.listener and time.monotonic() >= _task.next_report:
        _task.next_report = time.monotonic() + _SECONDS_APART
        _task.listener(done())


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    """Around one task. A task that is over within a second never reports."""
    _task.listener, _task.next_report = listener, time.monotonic() + 2 * _SECONDS_APART
    try:
        yield
    finally:
        _task.listener = None


class Mailbox:
    """Between a task and the thread that answers for its worker."""

    def __init__(self) -> None:
        self.done, self.is_wanted = 0, True

    def __call__(self, done: int) -> None:
        if not self.is_wanted:
            raise CancelledError
        self.done = done
