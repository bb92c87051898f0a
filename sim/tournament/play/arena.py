"""Plays deals between a run's bots, in this process and the bots' own."""

import functools
import time
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from sim.engine.coaching.policies import Coached
from sim.engine.coaching.situations import Situation
from sim.engine.draws import draw_preparer
from sim.engine.jit.decisions import decide_rows
from sim.engine.loop import advance_kernel
from sim.engine.memory.telling import telling_kernel
from sim.engine.outcomes import OUTCOME, Games
from sim.engine.policy import Inline, Policy
from sim.engine.sample import decisions_a_seat, sample_rows
from sim.engine.tallies.recount import recount_kernel
from sim.players.bot_function import BotFunction
from sim.players.builtin import inline_policy
from sim.players.bundle import Bundle
from sim.players.hosts.pool import HostPool
from sim.players.hosts.taking_turns import taking_turns
from sim.players.limits import Limits
from sim.stats.summary import LOST_PROCESSES, OVERTIME_NS
from sim.store.manifest import Manifest
from sim.tournament.plan import bot_functions_of, playable
from sim.tournament.play.books import Books, Report
from sim.tournament.play.conduct import Conduct, MonitoredPolicy
from sim.tournament.play.desks import Desks, desks_for, groups_of
from sim.tournament.play.tallying import Tallier, packed
from sim.tournament.schedule import Seatings


class Arena:
    def __init__(
        self,
        manifest: Manifest,
        bundle_of: Callable[[str], Bundle],
        overtime: Mapping[int, float] | None = None,
        coached: Mapping[int, Situation] | None = None,
    ) -> None:
        """`bundle_of` gives the files of a version, and is asked only for those that play here."""
        self.manifest, self.bot_functions = manifest, bot_functions_of(manifest)
        self.game, self.options = playable(manifest)
        self.rules = self.options.record(manifest.players)
        cached = functools.lru_cache(maxsize=32)(bundle_of)
        limits = Limits(manifest.move_time)
        self.pool = HostPool(self.game, self.rules, limits, lambda bot: cached(bot.content_hash))
        self._conduct = [
            Conduct(each, self.pool, manifest.mean_time, (overtime or {}).get(bot, 0.0))
            for bot, each in enumerate(self.bot_functions)
        ]
        self._is_hosted = np.array([not bot_function.builtin for bot_function in self.bot_functions])
        self._most_moves = self.options.most_moves(manifest.players)
        self._coached = coached or {}
        self.moves: Callable[[], list[bytes]] = list  # of the tallied games in the last shard
        self._inline_cost: dict[int, float] = {}
        self._sample = functools.cache(
            functools.partial(sample_rows, self.game, self.rules, manifest.players)
        )
        self._has_printed: set[int] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def prepare(self) -> None:
        """Compile the engine and the built-ins, or load what an earlier launch compiled."""
        shipped = [bot for bot, bot_function in enumerate(self.bot_functions) if bot_function.builtin]
        # The bots first: another process may be compiling this game's engine meanwhile.
        for bot in shipped:
            inline_policy(self.game, self.bot_functions[bot].function)
        advance_kernel(self.game)
        if self._is_hosted.any():
            draw_preparer()
        if any(each.form == "class" for each in self.bot_functions):
            telling_kernel(self.game)
        if self._coached:
            inline_policy(self.game, self.game.coach)
        if self.manifest.watched_deals:
            recount_kernel(self.game)
        for bot in shipped:
            self.seconds_a_decision(bot)

    def play(
        self, seatings: Seatings, lost: Mapping[int, int] | None = None, report: Report | None = None
    ) -> tuple[Games, dict[str, Any]]:
        """The games, and notes on the bots. `lost` is how many processes each has lost in the whole run."""
        for bot, count in (lost or {}).items():
            self._conduct[bot].raise_losses(count)
        lost_before = [conduct.lost_processes for conduct in self._conduct]
        overtime_before = [conduct.overtime for conduct in self._conduct]
        desks = desks_for(seatings, self._is_hosted)
        outcomes = np.zeros(len(seatings.deals), OUTCOME)
        games = Games(seatings.numbers, seatings.deals, self._with_house(seatings.bots), outcomes)
        tallier = Tallier(self.manifest, self.game, self.rules, self._most_moves, games)
        books, self.moves = Books(games, report), tallier.moves
        for group in groups_of(desks, self._is_hosted):
            self._play_group(desks, np.arange(len(games.numbers))[group], tallier, books)

        bots = {bot for bot, _ in desks.occupants}
        for checked, bot in enumerate(bots):
            books.note_closing(checked / len(bots) / 2)
            books.amounts.update((bot, habit) for habit in self._conduct[bot].habits())
            books.amounts[bot, LOST_PROCESSES] = self._conduct[bot].lost_processes - lost_before[bot]
            books.amounts[bot, OVERTIME_NS] = round(
                1e9 * (self._conduct[bot].overtime - overtime_before[bot])
            )
        conduct = [(bot, what, amount) for (bot, what), amount in books.amounts.items() if amount]
        notes: dict[str, Any] = {"examples": books.examples(), "conduct": conduct}
        books.note_closing(1 / 2)
        tallies, lost_leads = tallier.recount()
        notes["examples"] += lost_leads
        return games, notes | ({"tallies": packed(tallies)} if len(tallies) else {})

    def _play_group(self, desks: Desks, places: np.ndarray, tallier: Tallier, books: Books) -> None:
        of_seat = desks.of_seat if len(places) == len(desks.of_seat) else desks.of_seat[places]
        seats = np.bincount(of_seat.ravel())
        occupants = [desks.occupants[desk] for desk in np.flatnonzero(seats)]
        policies = [self._policy(bot, occurrence, books.note_decisions) for bot, occurrence in occupants]
        if hosted_seats := int(seats[seats > 0][self._is_hosted[[bot for bot, _ in occupants]]].sum()):
            books.begin_group(len(places), hosted_seats * self.decisions_a_seat)
        renumbered = (np.cumsum(seats > 0, dtype=np.int32) - 1)[of_seat]
        seated = [self._with_coach(bot, policy) for (bot, _), policy in zip(occupants, policies, strict=True)]
        with taking_turns():
            decisions = tallier.play(places, renumbered, seated, books.note_fault)
        books.end_group(len(places))
        for (bot, _), policy, asked in zip(occupants, policies, decisions.tolist(), strict=True):
            if isinstance(policy, MonitoredPolicy):
                books.add_time(bot, policy.decisions, policy.seconds, policy.messages)
                books.add_loads(bot, policy.host.loads)
                policy.host.loads.clear()
                if (printed := policy.host.take_output()) and bot not in self._has_printed:
                    self._has_printed.add(bot)
                    books.add_output(bot, printed)
            else:
                books.add_time(bot, asked, asked * self.seconds_a_decision(bot))
        self.pool.make_room(self._hosts_of(occupants), self._hosts_of(desks.occupants))

    def _hosts_of(self, occupants: list[tuple[int, int]]) -> list[tuple[BotFunction, int]]:
        return [(self.bot_functions[bot], nth) for bot, nth in occupants if self._is_hosted[bot]]

    @functools.cached_property
    def decisions_a_seat(self) -> float:
        """In a game between random players."""
        return decisions_a_seat(self.game, self.rules, self.manifest.players)

    def _policy(self, bot: int, occurrence: int, on_decisions: Callable[[int], None]) -> Policy | Inline:
        bot_function = self.bot_functions[bot]
        if bot_function.builtin:
            return inline_policy(self.game, bot_function.function)
        return MonitoredPolicy(self.pool.policy(bot_function, occurrence), self._conduct[bot], on_decisions)

    def _with_coach(self, bot: int, policy: Policy | Inline) -> Policy | Inline:
        if bot not in self._coached:
            return policy
        coach = inline_policy(self.game, self.game.coach)
        return Coached(policy, coach, self._coached[bot], self.game, self.rules)

    def _with_house(self, bots: np.ndarray) -> np.ndarray:
        if self.game.seats(self.manifest.players) == self.manifest.players:
            return bots
        return np.column_stack([bots, np.full(len(bots), len(self.bot_functions))])

    def seconds_a_decision(self, bot: int) -> float:
        """A clock inside the engine's loop would cost more than most built-ins, so they are timed apart."""
        if bot not in self._inline_cost:
            address = inline_policy(self.game, self.bot_functions[bot].function).address
            self._inline_cost[bot] = _time_inline(address, self._sample, self.rules)
        return self._inline_cost[bot]


def _time_inline(address: int, sample: Callable[[int], np.ndarray], rules: np.ndarray) -> float:
    for count in (1, 32, 1024):  # the first call only warms up
        rows, moves = sample(count), np.zeros(count, np.int64)
        if not len(rows):
            return 0
        started = time.thread_time()
        decide_rows(address, rows, rules, np.arange(count, dtype=np.uint64), moves)
        seconds = time.thread_time() - started
        if count > 1 and seconds > 0.002:
            break
    return seconds / count
