"""Waiting for something to happen, rather than for some time."""

import time

PATIENCE_SECONDS = 240  # ends a hung test; it measures nothing


def wait_until(condition, timeout=PATIENCE_SECONDS, describe=str):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {timeout} s. {describe()}"
        time.sleep(0.02)
    return result
