"""The games that people are playing, kept in the server's memory. Whoever has a table's id has its seat."""

import secrets
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.errors import unknown
from sim.games import get_game
from sim.players.confine import confinement_gap
from sim.players.loaded import builtin_bots
from sim.replay.locks import PULSE_SECONDS, Pulse, held
from sim.replay.person_game import Hint, PersonGame, Scene, SeatedBot
from sim.service.access import NotAllowedError, NotFoundError, OverLimitError, Viewer
from sim.service.visibility import may_see_logs
from sim.store import Store
from sim.store.registry import Registry
from sim.tournament.plan import seed_or_random

MOST_TABLES = 200
MOST_TABLES_A_PERSON = 20
ABANDONED_MINUTES = 15  # after which a game gives way to a new one, if there is no other room
MOST_WITH_HOSTS = 8  # tables whose bots have their processes
HOSTS_KEPT_SECONDS = 60.0  # after the bots' last move


def opponents(store: Store, game: str) -> dict[str, SeatedBot]:
    """By label: the built-in bots, then the standing ones, whether or not this machine may run those."""
    # The levels of a search are not compiled ahead, and compiling would stall every viewer's page.
    levels = get_game(game).search_levels
    found = {each.bot.name: each.bot for each in builtin_bots(game) if each.bot.name not in levels}
    for entry in sorted(Registry(store).standing(game), key=lambda entry: entry.identity):
        bot = entry.bot.model_copy(update={"builtin": False})
        label = bot.label
        found[f"{label}@{bot.short_version}" if label in found else label] = bot
    return {label: SeatedBot(label, bot) for label, bot in found.items()}


def refusal_of_users_bots() -> str | None:
    gap = confinement_gap()
    return gap and f"Only built-in bots can play against people on this machine. {gap}"


@dataclass(eq=False)
class _Table:
    person_game: PersonGame
    person: str | None  # who opened it, if there is a limit for them
    lock: threading.Lock = field(default_factory=threading.Lock)  # held to use `person_game`
    used: float = field(default_factory=time.monotonic)
    timer: threading.Timer | None = None


class OpenGames:
    """For many threads. Anyone may play, visitors too."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables: dict[str, _Table] = {}
        self._with_hosts: set[_Table] = set()
        self._lock = threading.RLock()  # for those two. Its holder never waits for a table's lock

    def start(
        self,
        game: str,
        against: Sequence[str],
        rules: Mapping[str, Any],
        pulse: Pulse,
        seat: int | None = None,
        person: str | None = None,
    ) -> str:
        """The new table's id. `rules` can name files, so they are never a viewer's own text."""
        played, players = get_game(game), len(against) + 1
        played.check_players(players)
        known = opponents(self._store, game)
        for label in against:
            if label not in known:
                raise unknown("opponent", label[:200], known)
            if not known[label].bot.builtin and (refusal := refusal_of_users_bots()):
                raise NotAllowedError(refusal)
        seat = secrets.randbelow(players) if seat is None else seat % players
        chosen, options = [known[label] for label in against], played.options.parse(rules)
        person_game = PersonGame(played, options, chosen, seat, seed_or_random(None), self._store, pulse)
        with self._lock:
            self._make_room(person)
            self._tables[table_id := secrets.token_urlsafe(16)] = _Table(person_game, person)
        return table_id

    def rematch(self, table_id: str, pulse: Pulse, person: str | None = None) -> str:
        """A new deal against the same bots, as they stand now, with the person one seat on."""
        last = self._table(table_id).person_game
        against = [each.label for each in last.opponents.values()]
        return self.start(last.game.name, against, last.options.changed(), pulse, last.seat + 1, person)

    def scene(self, table_id: str, pulse: Pulse) -> Scene:
        """Once the bots have made the moves that are due."""
        table = self._table(table_id)
        with held(table.lock, pulse):
            if needs_hosts := table.person_game.needs_processes:
                self._wait_for_room(table, pulse)
            try:
                return table.person_game.play_on(pulse)
            finally:
                if table.person_game.is_over:
                    self._stop_hosts(table)
                elif needs_hosts:
                    self._stop_hosts_later(table)

    def play(self, table_id: str, number: int, move: int) -> bool:
        """Makes the game's move `number`. False for a second click, or one on a page that is out of date."""
        table = self._tables.get(table_id)
        if not (table and table.person_game.awaits(number)):  # before the lock, which thinking bots hold
            return False
        with table.lock:
            return table.person_game.play(number, move)

    def hint(self, table_id: str, number: int, pulse: Pulse) -> Hint | None:
        table = self._table(table_id)
        with held(table.lock, pulse):
            return table.person_game.hint(number, pulse)

    def fault_messages(self, table_id: str, viewer: Viewer) -> list[str]:
        """Of the viewer's own bots, and only after the game, since a message can tell a hand."""
        person_game = self._table(table_id).person_game
        faults = person_game.faults if person_game.is_over else {}
        return [
            f"{person_game.opponents[seat].label}: {fault.message}"
            for seat, fault in faults.items()
            if may_see_logs(viewer, person_game.opponents[seat].bot)
        ]

    def is_in_play(self, table_id: str) -> bool:
        table = self._tables.get(table_id)
        return table is not None and not table.person_game.is_over

    def leave(self, table_id: str) -> None:
        with self._lock:
            if table := self._tables.pop(table_id, None):
                self._stop_hosts_unless_busy(table)  # else its timer will

    def _table(self, table_id: str) -> _Table:
        if not (table := self._tables.get(table_id)):
            raise NotFoundError(
                "That game is no longer here. Its table was needed for a new game, or the service has "
                "restarted. Start another game."
            )
        table.used = time.monotonic()
        return table

    def _make_room(self, person: str | None) -> None:
        own = {table_id: table for table_id, table in self._tables.items() if table.person == person}
        if person and len(own) >= MOST_TABLES_A_PERSON:
            self._free_one_of(
                own,
                f"One person may have {MOST_TABLES_A_PERSON} tables, and visitors who share an address count "
                "as one person until they sign in.",
            )
        elif len(self._tables) >= MOST_TABLES:
            self._free_one_of(self._tables, f"All {MOST_TABLES} tables are taken.")

    def _free_one_of(self, tables: dict[str, _Table], limit: str) -> None:
        long_ago = time.monotonic() - 60 * ABANDONED_MINUTES
        spare = [
            (not table.person_game.is_over, table.used, table_id)
            for table_id, table in tables.items()
            if table.person_game.is_over or table.used < long_ago
        ]
        if not spare:
            raise OverLimitError(
                f"{limit} Try again soon: a table is free when its game ends, "
                f"or has been left for {ABANDONED_MINUTES} minutes."
            )
        self.leave(min(spare)[-1])

    def _wait_for_room(self, table: _Table, pulse: Pulse) -> None:
        while True:
            with self._lock:
                has_room = table in self._with_hosts or len(self._with_hosts) < MOST_WITH_HOSTS
                idlest_first = sorted(self._with_hosts, key=lambda other: other.used)
                if has_room or any(map(self._stop_hosts_unless_busy, idlest_first)):
                    self._with_hosts.add(table)
                    return
            pulse()
            time.sleep(PULSE_SECONDS)

    def _stop_hosts_later(self, table: _Table) -> None:
        def stop() -> None:
            with table.lock:
                self._stop_hosts(table)

        if table.timer:
            table.timer.cancel()
        table.timer = threading.Timer(HOSTS_KEPT_SECONDS, stop)
        table.timer.daemon = True
        table.timer.start()

    def _stop_hosts_unless_busy(self, table: _Table) -> bool:
        if not table.lock.acquire(blocking=False):
            return False
        try:
            self._stop_hosts(table)
        finally:
            table.lock.release()
        return True

    def _stop_hosts(self, table: _Table) -> None:
        """The caller holds the table's lock."""
        if table.timer:
            table.timer.cancel()
        table.person_game.rest()
        with self._lock:
            self._with_hosts.discard(table)
