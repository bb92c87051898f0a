"""Plays many stored games again at once, and checks that each ends as it did."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Self

import numpy as np

from sim.engine.faults import Fault
from sim.engine.outcomes import OUTCOME, Games
from sim.engine.policy import Inline, Policy
from sim.errors import AleaError, StoreError
from sim.learning.decisions.recorded_faults import WithRecordedFaults, recorded_faults
from sim.players.bot_function import BotFunction
from sim.players.builtin import inline_policy
from sim.players.bundle import Bundle
from sim.players.hosts.pool import HostPool
from sim.players.hosts.taking_turns import taking_turns
from sim.players.limits import Limits
from sim.players.loaded import stored_bot
from sim.store.runs import RunFolder
from sim.tournament.plan import bot_functions_of, playable
from sim.tournament.play.desks import desks_for, groups_of
from sim.tournament.play.tallying import Tallier
from sim.tournament.schedule import Seatings

# The first batch is small, so that `head` is quick. Later ones grow, since hosts need large ones.
_FEWEST_GAMES, _MOST_GAMES, _GROWTH = 16, 2**14, 4
_STORED = ("score", "fault", "fault_at", "rounds", "winners", "ending")


class Replaying:
    """With the run's own copies of the bots. Its hosts must not see a deal twice, so it serves one pass."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder, manifest = folder, folder.manifest
        self._manifest = manifest.model_copy(update={"watched_deals": manifest.deals})  # logs every game
        self._game, options = playable(manifest)
        self._rules, self._most_moves = options.record(manifest.players), options.most_moves(manifest.players)
        self._bots = bot_functions_of(manifest)
        self._is_hosted = np.array([not bot.builtin for bot in self._bots])
        self._pool = HostPool(self._game, self._rules, Limits(manifest.move_time), self._bundle_of)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def _bundle_of(self, bot: BotFunction) -> Bundle:
        stored = self._manifest.bots[self._bots.index(bot)]
        return stored_bot(stored, self._folder.bot_files(stored), self._folder.path).bundle

    def logs(self, shards: Iterable[Games]) -> Iterator[tuple[Games, list[bytes]]]:
        """Some of the games at a time, with the moves of each."""
        for games in _batches(shards):
            yield games, self._play(games)

    def _play(self, stored: Games) -> list[bytes]:
        seatings = Seatings(
            stored.numbers, stored.deals, stored.bots[:, : self._manifest.players].astype(int)
        )
        desks, games = desks_for(seatings, self._is_hosted), stored._replace(outcomes=_blank(stored))
        tallier = Tallier(self._manifest, self._game, self._rules, self._most_moves, games)
        faults = recorded_faults(self._manifest.seed, stored)
        for group in groups_of(desks, self._is_hosted):
            places, of_seat = np.arange(len(games.numbers))[group], desks.of_seat[group]
            is_used = np.bincount(of_seat.ravel()) > 0
            occupants = [desks.occupants[desk] for desk in np.flatnonzero(is_used)]
            policies = [self._policy(bot, occurrence, faults) for bot, occurrence in occupants]
            renumbered = (np.cumsum(is_used) - 1)[of_seat]
            with taking_turns():
                tallier.play(places, renumbered, policies, partial(self._check_fault, stored))
            self._pool.make_room(self._hosts_of(occupants), self._hosts_of(desks.occupants))
        self._check_outcomes(stored, games.outcomes)
        return tallier.moves()

    def _policy(self, bot: int, occurrence: int, faults: dict[int, Fault]) -> Policy | Inline:
        if not self._is_hosted[bot]:
            return inline_policy(self._game, self._bots[bot].function)
        return WithRecordedFaults(self._pool.policy(self._bots[bot], occurrence), faults)

    def _hosts_of(self, occupants: list[tuple[int, int]]) -> list[tuple[BotFunction, int]]:
        return [(self._bots[bot], nth) for bot, nth in occupants if self._is_hosted[bot]]

    def _check_fault(self, stored: Games, place: int, seat: int, fault: Fault) -> None:
        if fault.kind == stored.outcomes["fault"][place, seat]:
            return
        bot = stored.bots[place, seat]
        cause = f"{self._bots[bot].name} had a fault that it did not have in the run ({fault.message})."
        if not fault.kind.is_repeatable:
            cause += " If the machine is busy, try again when it is not."
        if others := [other for other in self._suspects(stored, place) if other != bot]:
            cause += f" Perhaps {self._names(others)} played differently before that."
        raise self._mismatch(stored, place, cause)

    def _check_outcomes(self, stored: Games, outcomes: np.ndarray) -> None:
        differs = np.column_stack([stored.outcomes[name] != outcomes[name] for name in _STORED]).any(axis=1)
        if not differs.any():
            return
        place = int(differs.argmax())
        suspects = self._suspects(stored, place)
        # A bot that is missing from a game that differs cannot be the only cause.
        always = [bot for bot in suspects if (stored.bots[differs] == bot).any(axis=1).all()]
        raise self._mismatch(stored, place, f"{self._names(always or suspects)} does not repeat itself.")

    def _suspects(self, stored: Games, place: int) -> list[int]:
        seated = stored.bots[place, : self._manifest.players].tolist()
        return [bot for bot in dict.fromkeys(seated) if self._is_hosted[bot]]

    def _names(self, bots: list[int]) -> str:
        return " or ".join(self._bots[bot].name for bot in bots) or "a bot"

    def _mismatch(self, stored: Games, place: int, cause: str) -> AleaError:
        return StoreError(
            f"Game {stored.numbers[place]} of {self._folder.name!r} went differently this time, so its "
            f"decisions are not known: {cause} A bot may keep state between calls, read a clock, or run "
            "close to a limit; `alea check` looks for that. Choose games without that bot, or mend it and "
            "make a new run."
        )


def _blank(games: Games) -> np.ndarray:
    return np.zeros(len(games.numbers), OUTCOME)


def _batches(shards: Iterable[Games]) -> Iterator[Games]:
    """They end with a deal, since hosts are shared out within a batch."""
    size = _FEWEST_GAMES
    for games in shards:
        start = 0
        while start < len(games.deals):
            last_deal = games.deals[min(start + size, len(games.deals)) - 1]
            stop = int(np.searchsorted(games.deals, last_deal, side="right"))
            yield Games(*(column[start:stop] for column in games))
            start, size = stop, min(size * _GROWTH, _MOST_GAMES)
