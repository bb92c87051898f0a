"""Machine code of compiled bots, kept so that each is compiled once in a process's life.

A blob is made by the bot's own process before it has seen a deal. It is never opened here, and it
goes only to later hosts of the same bot.
"""

import threading

from sim.players.entrant import Entrant

_MAX_CHARACTERS = 2**27
_blobs: dict[tuple[str, str], str] = {}
_lock = threading.Lock()


def recall(entrant: Entrant) -> str | None:
    return _blobs.get((entrant.content_hash, entrant.function))


def keep(entrant: Entrant, blob: object) -> None:
    if not isinstance(blob, str):
        return
    with _lock:
        _blobs[entrant.content_hash, entrant.function] = blob
        while sum(map(len, _blobs.values())) > _MAX_CHARACTERS:
            del _blobs[next(iter(_blobs))]
