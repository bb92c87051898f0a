"""The code that runs on a node.

It is sent by value and imports Alea only inside functions, so that a node that has no Alea,
or another one, can still say so.
"""

import os
import socket
from contextlib import suppress
from functools import partial
from typing import Any

import ray


def identify() -> tuple[str, str, str | None, str | None]:
    """This node's id and name, the fingerprint of its Alea if that loads, and why it cannot confine bots."""
    node = ray.get_runtime_context().get_node_id()
    name = f"{socket.gethostname()} ({ray.util.get_node_ip_address()})"
    fingerprint = None
    with suppress(Exception):
        from sim import bundled

        fingerprint = bundled.fingerprint()
        from sim.players.confine import why_unconfined  # another version may lack it

        return node, name, fingerprint, why_unconfined()
    return node, name, fingerprint, "its Alea does not load"


def _fetch(reference: "ray.ObjectRef[bytes]") -> bytes:
    return ray.get(reference)


class Slot:
    """One worker process. As an actor, it keeps its caches and children from task to task."""

    def __init__(self) -> None:
        self._mailboxes: dict[int, Any] = {}

    def start(self, environment: dict[str, str | None]) -> tuple[str, str, str | None, str | None]:
        for name, value in environment.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        return identify()

    def run(self, number: int, packed: bytes, values: dict[int, "ray.ObjectRef[bytes]"] | None) -> bytes:
        from sim.workers.progress import Mailbox
        from sim.workers.ray.messages import fetchers, run_task

        if values is not None:
            fetchers.clear()
            fetchers.update({key: partial(_fetch, reference) for key, reference in values.items()})
        self._mailboxes = {number: Mailbox()}
        return run_task(packed, self._mailboxes[number])

    def progress(self, number: int, is_wanted: bool) -> int:
        """Of a task that `run` is running in another thread. One that is not wanted stops when it can."""
        if mailbox := self._mailboxes.get(number):
            mailbox.is_wanted = is_wanted
            return mailbox.done
        return 0
