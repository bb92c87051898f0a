"""The process that drives Ray. It takes requests on standard input and replies on standard output.

The keeper starts it in an empty folder, and cleans up after it.
"""

import functools
import json
import os
import sys
import threading
from queue import SimpleQueue
from typing import IO, Any

from sim.errors import AleaError, Option
from sim.workers.ray import messages, start


def main(count: int | None, address: str | None, fingerprint: str | None, only_confined: bool) -> None:
    requests, replies = _take_pipes()
    events: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, events), daemon=True).start()
    try:
        if address is None:
            slot_environment = start.embed(count or 1)
        else:
            start.join(address)
            slot_environment = {}
        from sim.workers.ray.pool import Pool  # Ray reads its settings when it is imported

        reply = functools.partial(messages.send, replies)
        Pool(count, fingerprint, only_confined, slot_environment, events, reply).serve()
    except AleaError as error:
        messages.send(replies, messages.Failed((error,)))
    except Exception as error:
        cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
        reason = f"Ray failed ({cause}). Try again, or use ", Option("workers", 0), "."
        messages.send(replies, messages.Failed(reason))
    finally:
        os._exit(1)  # Ray's own way out takes seconds


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the caller's pipes to where Ray and its children neither print nor read."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _listen(requests: IO[bytes], events: SimpleQueue[Any]) -> None:
    for request in messages.receive(requests):
        events.put(request)
    os._exit(0)


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
