"""Waiting for something to happen, rather than for some time."""

import time

PATIENCE_SECONDS = 240  # ends a hung test; it measures nothing


def wait_until(condition, timeout=PATIENCE_SECONDS, describe=str):
    deadline, used = time.monotonic() + timeout, time.thread_time()
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {timeout} s. {describe()}"
        # A costly question is asked less often, since it takes the core from what we are waiting for.
        time.sleep(min(0.25, 0.02 + 20 * (time.thread_time() - used)))
        used = time.thread_time()
    return result
