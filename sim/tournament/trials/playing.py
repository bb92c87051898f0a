"""Plays variants of a bot on the same deals, one trial after another."""

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sim.engine.coaching.situations import Situation
from sim.engine.faults import FaultKind
from sim.engine.outcomes import WHOLE_WIN, Games, win_shares
from sim.errors import BotLoadError
from sim.players.confine import confinement_gap
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.players.loaded import LoadedBot
from sim.stats.gains import PairedWins
from sim.stats.summary import FAULT, LOST_PROCESSES, THINKING_NS, Summary
from sim.tournament.plan import Plan, has_users_bots
from sim.tournament.play.loop import ShardLoop
from sim.tournament.play.sessions import ShardWork
from sim.tournament.play.shard import PlayedShard
from sim.tournament.runner import PlayContext, workers_of
from sim.tournament.schedule import gaps_in
from sim.tournament.trials.plan import TrialPlan
from sim.tournament.trials.result import Conduct, Setting
from sim.workers.opening import Workers, share_each

MOST_VARIANTS = 32  # in one trial, so that a worker can hold all the hosts that play at once
_SHARD_SECONDS, _SHARD_GAMES = 6.0, 100_000
_TIMING_DEALS, _TIMING_SECONDS = (8, 128, 2048), 0.25
_WARMING_SECONDS = 5.0  # that a worker's first shard may take, however quick the bots are
_FIRST_DEAL = 2**20  # the deals before it are for watching, and for timing
_FEWER = 4  # a slow bot's games fall in such large steps that the machine's noise seldom changes them


class Variant(NamedTuple):
    loaded_bot: LoadedBot
    coached: Situation | None = None  # in which the coach makes its decisions
    is_expendable: bool = False  # if it is disqualified, it loses its games and the trial goes on


class DisqualifiedError(BotLoadError):
    def __init__(self, bot: int, label: str, cause: str) -> None:
        super().__init__(f"{label} was disqualified: {cause.rstrip('.')}. Mend it first; `alea check` helps.")
        self.bot = bot  # 0 for the one that is studied


@dataclass
class Ledger:
    """What has been played. A study that is begun again with the same one goes on from where it stopped."""

    seconds_a_game: float = 0.0  # of one worker
    # By their deals and variants, since a bot that does not repeat itself may be given others the next time.
    trials: dict[Hashable, tuple[PairedWins, list[range]]] = field(default_factory=dict)
    conduct: dict[int, Conduct] = field(default_factory=dict)  # all variants count as bot 0


class Trials:
    def __init__(
        self, plan: TrialPlan, workers: Workers, on_progress: Callable[[int, int], None], ledger: Ledger
    ) -> None:
        self.plan, self.ledger, self.workers, self._on_progress = plan, ledger, workers, on_progress
        self.games, self.most_games = 0, 0
        self._next_deal, self._is_cut_short = _FIRST_DEAL, False

    def set_budget(self, asked: int | None, usual: int, seconds: float) -> int:
        """The games in all: as asked, or as usual, or fewer if those would take longer than `seconds`."""
        self.most_games, games = asked or usual, usual
        self._time()
        while games > _FEWER and games * self.ledger.seconds_a_game > seconds * self.workers.slots():
            games //= _FEWER
        self.most_games, self._is_cut_short = asked or games, not asked and games < usual
        return self.most_games

    def _time(self) -> None:
        if self.ledger.seconds_a_game:
            return
        start = _FIRST_DEAL - sum(_TIMING_DEALS)
        for count in _TIMING_DEALS:
            deals, start = range(start, start + count), start + count
            plan = self.plan.of_variants([self.plan.subject], deals.stop)
            shards = [shard for _, shard in self._shards(plan, {}, [deals], count, lambda _: 0)]
            seconds = sum(shard.seconds - shard.starting_seconds for shard in shards)
            thinking = sum(sum(shard.summary.amounts(THINKING_NS).values()) for shard in shards) / 1e9
            if thinking > _TIMING_SECONDS or seconds > _WARMING_SECONDS:
                break
        self.ledger.seconds_a_game = seconds / count

    def watch(self, deals: int) -> tuple[Games, list[bytes]]:
        """The bot's first games, which no trial plays, and the moves of each."""
        plan = self.plan.of_variants([self.plan.subject], deals).with_changes(watched_deals=deals)
        played = self._shards(plan, {}, [range(deals)], self._deals_a_shard(deals, 1), lambda games: games)
        shards = [shard for _, shard in sorted(played, key=lambda each: each[0].start)]
        self.games += deals
        columns = zip(*(shard.games for shard in shards if shard.games), strict=True)
        return Games(*map(np.concatenate, columns)), [moves for shard in shards for moves in shard.moves]

    def compare(self, variants: Sequence[Variant], deals: int) -> PairedWins:
        """Up to `MOST_VARIANTS`, on deals that no earlier trial has played, and in new processes."""
        own = range(self._next_deal, self._next_deal + deals)
        key = own, *((each.loaded_bot.bot.version, each.coached) for each in variants)
        wins, done = self.ledger.trials.setdefault(key, (PairedWins(len(variants)), []))
        before = self.games + wins.deals * len(variants)
        self._next_deal, self.games = own.stop, before
        plan = self.plan.of_variants([each.loaded_bot for each in variants], own.stop)
        coached = {number: each.coached for number, each in enumerate(variants) if each.coached}
        expendable = {number for number, each in enumerate(variants) if each.is_expendable}
        size = self._deals_a_shard(deals, len(variants))
        for played, shard in self._shards(
            plan, coached, gaps_in(own, done), size, lambda games: before + games, expendable
        ):
            assert shard.games
            wins.add(_wins(shard.games, len(variants)))
            self._note_conduct(shard.games, shard.summary, len(variants))
            done.append(played)
            self.games += len(played) * len(variants)
        return wins

    def setting(self) -> Setting:
        """With all that has been played so far."""
        manifest = self.plan.run.manifest
        conduct = [self.ledger.conduct.get(number, Conduct()) for number in range(len(manifest.bots))]
        return Setting(manifest=manifest, games=self.games, is_cut_short=self._is_cut_short, conduct=conduct)

    def _deals_a_shard(self, deals: int, variants: int) -> int:
        """So that every worker gets as many shards as the others."""
        longest = min(_SHARD_GAMES, _SHARD_SECONDS / self.ledger.seconds_a_game) / variants
        slots = self.workers.slots()
        return math.ceil(deals / (slots * math.ceil(deals / slots / longest)))

    def _shards(
        self,
        plan: Plan,
        coached: Mapping[int, Situation],
        gaps: list[range],
        size: int,
        in_all: Callable[[int], int],
        expendable: Collection[int] = (),
    ) -> Iterator[tuple[range, PlayedShard]]:
        work = ShardWork(plan.manifest, share_each(self.workers, plan.bundles), "games", coached=coached)
        pacer = _EvenPacer([gap[start : start + size] for gap in gaps for start in range(0, len(gap), size)])
        loop = ShardLoop(work, pacer, self.workers, lambda games: self._tell(in_all(games)))
        lost: Counter[int] = Counter()
        try:
            with contextlib.closing(loop.play()) as shards:
                for deals, shard in shards:
                    losses = shard.summary.amounts(LOST_PROCESSES)
                    lost.update({bot: count for bot, count in losses.items() if bot not in expendable})
                    self._refuse_disqualified(plan, shard.summary, lost)
                    yield deals, shard
        finally:
            self.workers.forget()

    def _tell(self, games: int) -> None:
        self._on_progress(games, max(games + 1, self.most_games))

    def _refuse_disqualified(self, plan: Plan, summary: Summary, lost: Mapping[int, int]) -> None:
        """It would forfeit the rest of its games unasked, and those say nothing of how anyone plays."""
        variants = len(plan.manifest.schedule.seating)
        for bot, count in lost.items():
            if count >= LOST_PROCESSES_TO_DISQUALIFY:
                cause = _first_fault(summary, [bot]).get("message", "it thinks too long")
                number = max(0, bot - variants + 1)
                raise DisqualifiedError(number, self.plan.run.manifest.labels[number], cause)

    def _note_conduct(self, games: Games, summary: Summary, variants: int) -> None:
        numbers = np.maximum(0, games.bots - variants + 1)
        is_faulty = games.outcomes["fault"][:, : numbers.shape[1]] > 0
        for number in range(len(self.plan.run.manifest.bots)):
            bots = range(variants) if number == 0 else [number + variants - 1]
            conduct = self.ledger.conduct.setdefault(number, Conduct())
            conduct.seats += int((numbers == number).sum())
            conduct.faults += int((is_faulty & (numbers == number)).sum())
            conduct.habits |= {what for bot, what, _ in summary.conduct.iter_rows() if bot in bots}
            if not conduct.first_fault:
                fault = _first_fault(summary, bots)
                conduct.first_fault, conduct.traceback = fault.get("message", ""), fault.get("traceback", "")


@contextlib.contextmanager
def open_trials(plan: TrialPlan, context: PlayContext, ledger: Ledger | None = None) -> Iterator[Trials]:
    if has_users_bots(plan.run.manifest) and (gap := confinement_gap()):
        context.on_note(gap)
    with workers_of(plan.run.manifest, context) as workers:
        yield Trials(plan, workers, context.on_progress, ledger or Ledger())


def _wins(games: Games, variants: int) -> np.ndarray:
    """For each deal and variant."""
    winners, seats = games.outcomes["winners"], (games.bots < variants).argmax(axis=1)
    return np.rint(WHOLE_WIN * win_shares(winners, seats)).astype(np.int64).reshape(-1, variants)


def _first_fault(summary: Summary, bots: Sequence[int]) -> dict[str, Any]:
    faults = summary.examples.filter(reason=FAULT).sort("game").to_dicts()
    own = (each for each in faults if each["bot"] in bots and each["kind"] != FaultKind.DISQUALIFIED.label)
    return next(own, {})


class _EvenPacer:
    """Hands out shards that were cut beforehand."""

    should_time_first = False

    def __init__(self, shards: list[range]) -> None:
        self._shards = shards[::-1]

    @property
    def has_more(self) -> bool:
        return bool(self._shards)

    def next_shard(self, slots: int) -> range:
        return self._shards.pop()

    def put_back(self, deals: range) -> None:
        self._shards.append(deals)

    def expect(self, seconds_a_seat: Mapping[int, float]) -> None:
        pass

    def measure(self, games: int, summary: Summary, seconds: float, starting_seconds: float) -> None:
        pass
