"""Waits of a server's threads, which a viewer can give up."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PULSE_SECONDS = 0.1

Pulse = Callable[[], None]  # called now and then during a wait; it may raise to give up

LOADING = threading.Lock()  # machine code must not be loaded by two threads at once


@contextmanager
def held(lock: threading.Lock, pulse: Pulse) -> Iterator[None]:
    while not lock.acquire(timeout=PULSE_SECONDS):
        pulse()
    try:
        yield
    finally:
        lock.release()
