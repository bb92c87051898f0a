"""Plays paired deals between two bots until it can say which is better."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from sim.stats.summary import Summary
from sim.store.manifest import Manifest
from sim.studies.duel.plan import DuelPlan
from sim.studies.duel.result import Duel
from sim.studies.duel.samples import Sampling
from sim.studies.duel.score import DuelScore
from sim.tournament.plan import has_users_bots
from sim.tournament.play.loop import ShardLoop
from sim.tournament.play.sessions import ShardWork
from sim.tournament.play.shard import PlayedShard
from sim.tournament.runner import PlayContext, workers_of
from sim.workers.local import Threads
from sim.workers.opening import Workers, share_each, usable_cores

_MOST_THREADS, _MOST_PROCESSES = 4, 72
_SHARD_SECONDS, _SHARD_GAMES = 5.0, 50_000


def play_duel(
    plan: DuelPlan,
    context: PlayContext,
    on_standing: Callable[[Duel], None] = lambda so_far: None,
    score: DuelScore | None = None,
) -> Duel:
    """The result depends on the plan alone, unless a bot's games do not repeat.

    A duel that was stopped goes on from where it was, if it is given the same `score` again.
    """
    manifest, score = plan.run.manifest, score or DuelScore(plan)

    def tell(_: int = 0) -> None:
        context.on_progress(score.duel.games, score.deals_needed // sampling.deals * sampling.games)

    sampling, waiting = score.sampling, dict[int, PlayedShard]()
    with _workers(manifest, context) as workers:
        work = ShardWork(manifest, share_each(workers, plan.run.bundles), "games")
        loop = ShardLoop(work, _DuelPacer(score, context.shard_games), workers, tell, score.lost)
        with contextlib.closing(loop.play()) as shards:
            while not score.is_over:
                while score.duel.deals not in waiting:  # shards end in any order, and count in their own
                    deals, shard = next(shards)
                    waiting[deals.start] = shard
                shard = waiting.pop(score.duel.deals)
                assert shard.games
                score.add(shard.games, shard.summary)
                on_standing(score.duel)
    context.on_progress(score.duel.games, score.duel.games)
    return score.finished()


@contextlib.contextmanager
def _workers(manifest: Manifest, context: PlayContext) -> Iterator[Workers]:
    """Most duels are over before Ray would have started, so threads play unless the user asks for workers."""
    with contextlib.ExitStack() as stack:
        if context.workers is None and context.address is None:
            # Built-in bots play in this thread. Others would only take turns, and could not be stopped early.
            context = replace(context, workers=0)
            if has_users_bots(manifest):
                affordable = _MOST_PROCESSES // Sampling(manifest.players).processes
                threads = Threads(max(1, min(usable_cores(), _MOST_THREADS, affordable)))
                context = replace(context, workers=stack.enter_context(contextlib.closing(threads)))
        yield stack.enter_context(workers_of(manifest, context))


class _DuelPacer:
    """Hands out whole samples, and only as many as the verdict seems to need.

    Every shard pays for thousands of messages, however few its games, so even the first is large.
    """

    should_time_first = True

    def __init__(self, score: DuelScore, most_games: int | None) -> None:
        self._score, self._sampling, self._most_games = score, score.sampling, most_games or _SHARD_GAMES
        self._next_deal, self._lost_shards, self._seconds_a_game = score.duel.deals, list[range](), 1e-9

    @property
    def has_more(self) -> bool:
        return bool(self._lost_shards) or self._next_deal < self._score.deals_needed

    def expect(self, seconds_a_seat: Mapping[int, float]) -> None:
        slowest = self._score.duel.players * max(seconds_a_seat.values())
        self._seconds_a_game = max(self._seconds_a_game, slowest)  # each worker tells of other bots

    def next_shard(self, slots: int) -> range:
        if self._lost_shards:
            return self._lost_shards.pop()
        needed, sampling, start = self._score.deals_needed, self._sampling, self._next_deal
        share = -(-(needed - self._score.duel.deals) // (slots * sampling.deals))
        longest = int(min(_SHARD_SECONDS / self._seconds_a_game, self._most_games)) // sampling.games
        self._next_deal = min(start + max(1, min(share, longest)) * sampling.deals, self._score.most_deals)
        return range(start, self._next_deal)

    def put_back(self, deals: range) -> None:
        self._lost_shards.append(deals)

    def measure(self, games: int, summary: Summary, seconds: float, starting_seconds: float) -> None:
        pass
