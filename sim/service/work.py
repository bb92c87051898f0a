"""All that the runner does: the kinds of job, and the chores that keep the queue and the boards current."""

import time

from sim.service import boards, placements
from sim.service.database import folder_of
from sim.service.settings import Settings
from sim.service.task import Kind

KINDS: dict[str, Kind] = {**placements.KINDS}

_last_seen: object = None


def do_chores(settings: Settings) -> None:
    """When the registry or the records have changed, and every few seconds for the sake of deadlines."""
    global _last_seen
    store = settings.store
    files = (store / "bots" / "index.json", folder_of(store) / "service.db")
    seen = time.monotonic() // 5, [path.exists() and path.stat().st_mtime_ns for path in files]
    if seen != _last_seen:
        _last_seen = seen
        placements.enqueue_missing(store)
        boards.update_all(store)
