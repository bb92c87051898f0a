"""Plays deals between a run's bots, in this process and the bots' own."""

import functools
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from sim.engine.compiled import decide_rows
from sim.engine.faults import Fault, FaultKind
from sim.engine.game import Game
from sim.engine.loop import advance_kernel
from sim.engine.outcomes import Games
from sim.engine.play import Fixtures
from sim.engine.policy import Inline, Policy
from sim.engine.sample import sample_rows
from sim.engine.watch import watch_kernel
from sim.players.builtin import inline_policy
from sim.players.bundle import Bundle
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY, Limits
from sim.players.pool import HostPool
from sim.stats.summary import DECISIONS, EXAMPLES_KEPT, FAULT, LOST_PROCESSES, MESSAGES, OUTPUT, THINKING_NS
from sim.store.manifest import Manifest
from sim.tournament.conduct import Conduct, Watched
from sim.tournament.plan import entrants_of, playable
from sim.tournament.schedule import Seatings
from sim.tournament.watching import Watcher, packed

_OUTPUT_KEPT = 2000


class Arena:
    def __init__(self, manifest: Manifest, bundle_of: Callable[[str], Bundle]) -> None:
        """`bundle_of` gives the files of a version, and is asked only for those that play here."""
        self.manifest, self.entrants = manifest, entrants_of(manifest)
        self.game, self.options = playable(manifest)
        self.rules = self.options.record(manifest.players)
        cached = functools.lru_cache(maxsize=32)(bundle_of)
        self.pool = HostPool(
            self.game, self.rules, Limits(manifest.move_time), lambda bot: cached(bot.content_hash)
        )
        self._conduct = [Conduct(entrant, self.pool, manifest.mean_time) for entrant in self.entrants]
        self._watcher = Watcher(manifest, self.game, self.rules, self.options.most_moves(manifest.players))
        self._inline_cost: dict[int, float] = {}
        self._has_printed: set[int] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def prepare(self) -> None:
        """Compile the engine and the built-ins, or load what an earlier launch compiled."""
        shipped = [bot for bot, entrant in enumerate(self.entrants) if entrant.builtin]
        # The bots first: another process may be compiling this game's engine meanwhile.
        for bot in shipped:
            inline_policy(self.game, self.entrants[bot].function)
        advance_kernel(self.game)
        if self.manifest.watched_deals:
            watch_kernel(self.game)
        for bot in shipped:
            self.seconds_a_decision(bot)

    def play(self, seatings: Seatings, lost: Mapping[int, int] | None = None) -> tuple[Games, dict[str, Any]]:
        """The games, and notes on the bots. `lost` is how many processes each has lost in the whole run."""
        lost_before = self._raise_losses(lost or {})
        desks = _desks(seatings, np.array([not entrant.builtin for entrant in self.entrants]))
        policies = [self._policy(bot, occurrence) for bot, occurrence in desks.occupants]
        faults: dict[tuple[int, int], Fault] = {}
        noted: Counter[tuple[int, bool]] = Counter()

        def note(game: int, seat: int, fault: Fault) -> None:
            kind = int(seatings.bots[game, seat]), fault.kind.costs_process
            noted[kind] += 1
            if noted[kind] <= EXAMPLES_KEPT:
                faults[game, seat] = fault

        fixtures = Fixtures(seatings.numbers, seatings.deals, desks.of_seat)
        bots = self._with_house(seatings.bots)
        outcomes, decisions, tallies = self._watcher.play(fixtures, bots, policies, note)
        games = Games(seatings.numbers, seatings.deals, bots, outcomes)

        amounts: Counter[tuple[int, str]] = Counter()
        examples = _fault_examples(games, faults)
        for (bot, _), policy, asked in zip(desks.occupants, policies, decisions.tolist(), strict=True):
            if isinstance(policy, Watched):
                amounts[bot, MESSAGES] += policy.messages
                amounts[bot, DECISIONS] += policy.decisions
                amounts[bot, THINKING_NS] += round(policy.seconds * 1e9)
                examples += self._output_example(bot, policy.host.take_output(), int(seatings.numbers[0]))
            else:
                amounts[bot, DECISIONS] += asked
                amounts[bot, THINKING_NS] += round(asked * self.seconds_a_decision(bot) * 1e9)
        for bot in {bot for bot, _ in desks.occupants}:
            amounts.update((bot, habit) for habit in self._conduct[bot].habits())
            amounts[bot, LOST_PROCESSES] = self._conduct[bot].lost_processes - lost_before[bot]
        conduct = [(bot, what, amount) for (bot, what), amount in amounts.items() if amount]
        notes: dict[str, Any] = {"examples": examples, "conduct": conduct}
        return games, notes | ({"tallies": packed(tallies)} if len(tallies) else {})

    def is_disqualified(self, bot: int) -> bool:
        return self._conduct[bot].lost_processes >= LOST_PROCESSES_TO_DISQUALIFY

    def _raise_losses(self, lost: Mapping[int, int]) -> list[int]:
        for bot, count in lost.items():
            self.pool.lost_processes[self.entrants[bot]] = max(count, self._conduct[bot].lost_processes)
        return [conduct.lost_processes for conduct in self._conduct]

    def _policy(self, bot: int, occurrence: int) -> Policy | Inline:
        entrant = self.entrants[bot]
        if entrant.builtin:
            return inline_policy(self.game, entrant.function)
        return Watched(self.pool.policy(entrant, occurrence), self._conduct[bot])

    def _with_house(self, bots: np.ndarray) -> np.ndarray:
        if self.game.seats(self.manifest.players) == self.manifest.players:
            return bots
        return np.column_stack([bots, np.full(len(bots), len(self.entrants))])

    def _output_example(self, bot: int, printed: str, game: int) -> list[dict[str, Any]]:
        if not printed or bot in self._has_printed:
            return []
        self._has_printed.add(bot)
        return [{"reason": OUTPUT, "bot": bot, "game": game, "margin": 0, "message": printed[:_OUTPUT_KEPT]}]

    def seconds_a_decision(self, bot: int) -> float:
        """A clock inside the engine's loop would cost more than most built-ins, so they are timed apart."""
        if bot not in self._inline_cost:
            address = inline_policy(self.game, self.entrants[bot].function).address
            self._inline_cost[bot] = _time_inline(self.game, self.rules, self.manifest.players, address)
        return self._inline_cost[bot]


def _time_inline(game: Game, rules: np.ndarray, players: int, address: int) -> float:
    for count in (1, 32, 1024):  # the first call only warms up
        rows, moves = sample_rows(game, rules, players, count), np.zeros(count + 1, np.int64)
        started = time.thread_time()
        decide_rows(address, rows, rules, np.arange(count, dtype=np.uint64), moves, moves[count:], False)
        seconds = time.thread_time() - started
        if count > 1 and seconds > 0.002:
            break
    return seconds / count


class _Desks(NamedTuple):
    occupants: list[tuple[int, int]]  # a bot, and which of its appearances in a deal this desk takes
    of_seat: np.ndarray


def _desks(seatings: Seatings, is_hosted: np.ndarray) -> _Desks:
    """Each appearance of a hosted bot in a deal gets its own process, so none sees a deal twice."""
    bots = seatings.bots.ravel()
    codes = bots
    if is_hosted.any():
        appearances = np.repeat(seatings.deals, seatings.bots.shape[1]) * len(is_hosted) + bots
        order = np.argsort(appearances, kind="stable")
        places = np.arange(len(bots))
        firsts = np.maximum.accumulate(places * (np.diff(appearances[order], prepend=-1) != 0))
        occurrence = np.empty_like(places)
        occurrence[order] = places - firsts
        codes = bots + len(is_hosted) * occurrence * is_hosted[bots]
    used = np.bincount(codes) > 0
    occupants = [divmod(code, len(is_hosted))[::-1] for code in np.flatnonzero(used).tolist()]
    return _Desks(occupants, (np.cumsum(used, dtype=np.int32) - 1)[codes].reshape(seatings.bots.shape))


def _fault_examples(games: Games, faults: Mapping[tuple[int, int], Fault]) -> list[dict[str, Any]]:
    return [
        {
            "reason": FAULT,
            "bot": int(games.bots[game, seat]),
            "game": int(games.numbers[game]),
            "seat": seat,
            "margin": fault.kind.costs_process - (fault.kind == FaultKind.DISQUALIFIED),  # the gravest first
            "kind": fault.kind.label,
            "message": fault.message,
            "traceback": fault.traceback,
        }
        for (game, seat), fault in faults.items()
    ]
