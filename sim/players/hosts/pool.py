"""The hosts that one worker keeps for one game and one set of rules."""

import sys
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

import numpy as np
import psutil

from sim.engine.game import Game
from sim.players.bot_function import BotFunction
from sim.players.bundle import Bundle
from sim.players.hosts.host import Host, Setting
from sim.players.hosts.scratch import Scratch
from sim.players.limits import Limits

MAX_HOSTS = 256
_ALWAYS_KEPT = 64  # as many as play at once; more are kept only while memory allows
_MOST_BYTES = 5 * 2**28  # of all hosts' own memory
_LEAST_FREE_SHARE = 0.25  # of the machine's memory
_FILES_A_HOST, _OTHER_FILES = 7, 128
_OPEN_FILES = 4096  # macOS allows 256 unless asked

HostKey = tuple[BotFunction, int]  # a bot, and which of its appearances in a deal the host takes


class HostPool:
    """`lost_processes` counts each bot's faults that cost a process; the caller may raise the counts."""

    def __init__(
        self, game: Game, rules: np.ndarray, limits: Limits, bundle_of: Callable[[BotFunction], Bundle]
    ) -> None:
        self.lost_processes: dict[BotFunction, int] = {}
        self.cancelled = threading.Event()  # another thread sets it to end play with a CancelledError
        self._game, self._rules, self._limits, self._bundle_of = game, rules, limits, bundle_of
        self._setting: Setting | None = None  # a run between built-in bots never needs one
        self._recent: OrderedDict[HostKey, Host] = OrderedDict()
        self._open: list[Host] = []
        self._bytes: dict[Host, int] = {}  # of the recent ones, when they last played
        self._most_hosts = MAX_HOSTS

    def policy(self, bot_function: BotFunction, occurrence: int) -> Host:
        """The host of this occurrence. It stays usable until `MAX_HOSTS` others have been asked for."""
        key = (bot_function, occurrence)
        if key not in self._recent:
            if len(self._recent) >= self._most_hosts:
                self._close(next(iter(self._recent)))
            self._recent[key] = self.fresh(bot_function)
        self._recent.move_to_end(key)
        return self._recent[key]

    def make_room(self, played: Sequence[HostKey], in_shard: Sequence[HostKey]) -> None:
        """After some hosts of a shard have `played`, close those that cannot be kept for the next shard."""
        if len(self._recent) <= _ALWAYS_KEPT:
            return
        wanted = set(in_shard)
        # Shards go through their hosts in turn, so those that have just played are the last to be needed.
        spare = deque([*(key for key in self._recent if key not in wanted), *played])
        most = self._most_hosts - (_ALWAYS_KEPT if len(in_shard) > self._most_hosts else 0)
        while spare and len(self._recent) > max(most, _ALWAYS_KEPT):
            self._close(spare.popleft())
        self._bytes |= {host: host.own_bytes() for key in played if (host := self._recent.get(key))}
        memory = psutil.virtual_memory()
        room = memory.available - _LEAST_FREE_SHARE * memory.total
        most_bytes = min(_MOST_BYTES, sum(self._bytes.values()) + room)
        while spare and len(self._recent) > _ALWAYS_KEPT and sum(self._bytes.values()) > most_bytes:
            self._close(spare.popleft())

    def _close(self, key: HostKey) -> None:
        host = self._recent.pop(key)
        self._bytes.pop(host, None)
        host.close()

    @property
    def starting_seconds(self) -> float:
        """That hosts have taken to start and to load their bots."""
        return self._setting.starting_seconds if self._setting else 0.0

    def fresh(self, bot_function: BotFunction, as_plain: bool = False) -> Host:
        """A host that has seen nothing, for the caller to close. `as_plain` leaves a bot uncompiled."""
        if self._setting is None:
            affordable = (_allow_open_files() - _OTHER_FILES) // _FILES_A_HOST
            self._most_hosts = max(_ALWAYS_KEPT, min(MAX_HOSTS, affordable))
            self._setting = Setting(
                self._game, self._rules, self._limits, Scratch(), self.lost_processes, self.cancelled
            )
        host = Host(bot_function, self._bundle_of(bot_function), self._setting, as_plain)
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
            self._bytes.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _allow_open_files() -> int:
    """Returns how many this process may now have."""
    if sys.platform == "win32":
        return _OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            return soft
    return wanted
