"""The server plays one replay at a time, so people take turns."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from sim.replay.locks import Pulse, held
from sim.service.access import OverLimitError

MOST_A_MINUTE = 30


@dataclass
class _Asker:
    lock: threading.Lock = field(default_factory=threading.Lock)
    asked: list[float] = field(default_factory=list)  # when, in the last minute


class ReplayTurns:
    """For many threads."""

    def __init__(self) -> None:
        self._askers: dict[str, _Asker] = {}
        self._lock = threading.Lock()

    @contextmanager
    def of(self, person: str | None, pulse: Pulse) -> Iterator[None]:
        """Only one of a person's tabs waits among other people's. None has no limit."""
        if person is None:
            yield
            return
        with held(self._counted(person).lock, pulse):
            yield

    def _counted(self, person: str) -> _Asker:
        with self._lock:
            now = monotonic()
            for name, each in list(self._askers.items()):
                each.asked = [at for at in each.asked if at > now - 60]
                if not (each.asked or each.lock.locked()):
                    del self._askers[name]
            asker = self._askers.setdefault(person, _Asker())
            if len(asker.asked) >= MOST_A_MINUTE:
                raise OverLimitError(
                    f"One person may ask for {MOST_A_MINUTE} new replays a minute. Wait a little, and reload "
                    "the page. Visitors who share an address count as one person until they sign in."
                )
            asker.asked.append(now)
            return asker
