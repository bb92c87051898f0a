"""The one play loop: it hands shards to the workers, and yields them as they are played."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial

from sim.errors import Option, WorkersError
from sim.stats.summary import LOST_PROCESSES
from sim.tournament.play.pacing import Pacer
from sim.tournament.play.sessions import ShardWork, new_session
from sim.tournament.play.shard import PlayedShard, play_shard, time_bots
from sim.tournament.schedule import schedule_of
from sim.workers.opening import WorkerLost, Workers

_MOST_ATTEMPTS = 10
_POLL_SECONDS = 0.25


class ShardLoop:
    """One session. Its consumer pauses by raising, and goes on later with a new loop over what is left."""

    def __init__(
        self,
        work: ShardWork,
        pacer: Pacer,
        workers: Workers,
        on_progress: Callable[[int], None],
        lost: Mapping[int, int] | None = None,
    ) -> None:
        """`on_progress` is told often how many games are played, with those of unfinished shards, and may
        raise to stop. `lost` is how many processes each bot has lost so far."""
        self._workers, self._on_progress, self._lost = workers, on_progress, Counter(lost)
        self._session, self._work = "", workers.share(work)
        self._schedule, self._bots = schedule_of(work.manifest), list(range(len(work.manifest.bots)))
        self._pacer = pacer
        self._flying: dict[Future[PlayedShard], range] = {}
        self._games, self._games_of_flying = 0, dict[range, int]()
        self._attempts: Counter[int] = Counter()

    def play(self) -> Generator[tuple[range, PlayedShard], None, None]:
        with new_session() as self._session:
            if self._pacer.should_time_first:
                self._time_bots()
            while self._pacer.has_more or self._flying:
                self._tell()
                self._hand_out()
                for future in wait(self._flying, _POLL_SECONDS, FIRST_COMPLETED).done:
                    deals = self._flying.pop(future)
                    if played := self._received(deals, future):
                        yield deals, played

    def _time_bots(self) -> None:
        bots, slots = self._bots, self._workers.slots()
        shares = [bots[first::slots] for first in range(min(slots, len(bots)))]
        timings = [self._workers.submit(time_bots, self._session, self._work, share) for share in shares]
        while wait(timings, _POLL_SECONDS).not_done:
            self._tell()
        for timing in timings:
            with suppress(WorkerLost):  # its bots are then timed by small shards
                self._pacer.expect(timing.result())

    def _hand_out(self) -> None:
        # A few wait in line, so that no worker idles while the command writes.
        slots = self._workers.slots()
        while self._pacer.has_more and len(self._flying) < slots + 1 + slots // 4:
            deals = self._pacer.next_shard(slots)
            arguments = self._session, self._work, deals.start, deals.stop, dict(self._lost)
            future = self._workers.submit(play_shard, *arguments, on_progress=partial(self._heard, deals))
            self._flying[future] = deals
            if future.done():
                break

    def _heard(self, deals: range, games: int) -> None:
        self._games_of_flying[deals] = games
        self._tell_games()

    def _tell(self) -> None:
        self._workers.listen()
        self._tell_games()

    def _tell_games(self) -> None:
        self._on_progress(self._games + sum(self._games_of_flying.values()))

    def _received(self, deals: range, future: Future[PlayedShard]) -> PlayedShard | None:
        self._games_of_flying.pop(deals, None)
        try:
            played = future.result()
        except WorkerLost:
            self._attempts[deals.start] += 1
            if self._attempts[deals.start] == _MOST_ATTEMPTS:
                died = f"{_MOST_ATTEMPTS} workers in a row died at deal {deals.start:,}."
                fix = "They may have too little memory. Try a lower number for "
                raise WorkersError(f"{died} {fix}", Option("workers"), ".") from None
            self._pacer.put_back(deals)
            return None
        games = self._schedule.games_in(deals)
        self._games += games
        self._lost.update(played.summary.amounts(LOST_PROCESSES))
        self._pacer.measure(games, played.summary, played.seconds, played.starting_seconds)
        return played
