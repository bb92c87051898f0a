"""The hosts that one worker keeps for one game and one set of rules."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self

import numpy as np

from sim.engine.game import Game
from sim.players.bundle import Bundle
from sim.players.entrant import Entrant
from sim.players.host import Host, Setting
from sim.players.limits import Limits
from sim.players.scratch import Scratch

MAX_HOSTS = 72
_OPEN_FILES = 4096  # a host takes up to seven, and macOS allows 256 unless asked


class HostPool:
    """`lost_processes` counts each bot's faults that cost a process; the caller may raise the counts."""

    def __init__(
        self, game: Game, rules: np.ndarray, limits: Limits, bundle_of: Callable[[Entrant], Bundle]
    ) -> None:
        self.lost_processes: dict[Entrant, int] = {}
        self.cancelled = threading.Event()  # another thread sets it to end play with a CancelledError
        self._game, self._rules, self._limits, self._bundle_of = game, rules, limits, bundle_of
        self._setting: Setting | None = None  # a run between built-in bots never needs one
        self._recent: OrderedDict[tuple[Entrant, int], Host] = OrderedDict()
        self._open: list[Host] = []

    def policy(self, entrant: Entrant, occurrence: int) -> Host:
        """The host of this occurrence. It stays usable until `MAX_HOSTS` others have been asked for."""
        key = (entrant, occurrence)
        if key not in self._recent:
            if len(self._recent) == MAX_HOSTS:
                self._recent.popitem(last=False)[1].close()
            self._recent[key] = self.fresh(entrant)
        self._recent.move_to_end(key)
        return self._recent[key]

    def fresh(self, entrant: Entrant, as_plain: bool = False) -> Host:
        """A host that has seen nothing, for the caller to close. `as_plain` leaves a bot uncompiled."""
        if self._setting is None:
            _allow_open_files()
            self._setting = Setting(
                self._game, self._rules, self._limits, Scratch(), self.lost_processes, self.cancelled
            )
        host = Host(entrant, self._bundle_of(entrant), self._setting, as_plain)
        self._open = [other for other in self._open if not other.is_closed] + [host]
        return host

    def close(self) -> None:
        with ExitStack() as stack:
            if self._setting:
                stack.callback(self._setting.scratch.close)
            for host in self._open:
                stack.callback(host.close)
            self._setting, self._open = None, []
            self._recent.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
