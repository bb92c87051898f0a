"""Plays paired deals between two bots until it can say which is better."""

import math
import os
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sim.engine.faults import FaultKind
from sim.engine.outcomes import Games
from sim.games import get_game
from sim.players.confine import confinement_gap
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.players.naming import BotName, LoadedBot, labels_of, resolve_each
from sim.stats.sequential import EQUAL_WITHIN, DuelEstimate
from sim.stats.summary import CLOCK, FAULT, GLOBAL_RANDOM, LOST_PROCESSES, UNSTEADY
from sim.store import Store
from sim.store.manifest import Manifest
from sim.studies.duel.lanes import Chunk, Lanes
from sim.studies.duel.result import Duel, DuelSide
from sim.studies.duel.samples import Sampling
from sim.tournament.plan import Plan, parse_games, plan_for, playable
from sim.tournament.play.arena import Arena
from sim.tournament.schedule import Seatings

DEFAULT_GAMES = 1_000_000
_MOST_LANES, _MOST_PROCESSES = 4, 72
_CHUNK_SECONDS, _CHUNK_GAMES, _FIRST_GAMES = 5.0, 50_000, 8000
_DECISIONS_A_GAME = 150  # roughly
_MARGIN_OF_ONE_GAME = 1200  # in Elo, roughly; it falls with the root of the games


def plan_duel(
    game: str,
    a: BotName,
    b: BotName,
    store: Store,
    *,
    games: int | str = DEFAULT_GAMES,
    players: int | None = None,
    seed: int | str | None = None,
    rules: Mapping[str, Any] | None = None,
    move_time: float = 1.0,
    mean_time: float | None = None,
) -> Plan:
    """A's number is 0 and B's is 1, even where they are one bot."""
    chosen = get_game(game)
    count, options = parse_games(games), chosen.options.parse(rules or {})
    pair = resolve_each([a, b], game, store)
    plan = plan_for(
        chosen, options, pair, games=1, players=players, seed=seed, move_time=move_time, mean_time=mean_time
    )
    sampling = Sampling(plan.manifest.players)
    samples = -(-count // sampling.games)
    changes: dict[str, Any] = {"bots": tuple(each.bot for each in pair), "labels": _labels(pair, (a, b))}
    changes |= {"games": samples * sampling.games, "deals": samples * sampling.deals, "watched_deals": 0}
    return Plan(plan.manifest.model_copy(update=changes), plan.bundles)


def _labels(pair: list[LoadedBot], typed: tuple[BotName, BotName]) -> tuple[str, ...]:
    a, b = bots = [each.bot for each in pair]
    if a == b:
        return a.name, f"{a.name} (copy)"
    if a.name != b.name or a.builtin or b.builtin or (a.author and b.author):
        return tuple(labels_of(bots))
    if a.author or b.author:  # a file against a registered version
        return tuple(f"{bot.name}@{bot.short_version}" if bot.author else bot.name for bot in bots)
    return tuple(labels_of(bots) if any(map(callable, typed)) else map(str, typed))


def play_duel(
    plan: Plan,
    precision: float = 10.0,
    on_progress: Callable[[Duel], None] | None = None,
    chunk_samples: int | None = None,
) -> Duel:
    """The result depends on the plan and the precision alone, unless a bot's games do not repeat."""
    sampling = Sampling(plan.manifest.players)
    score = _Score(plan, sampling, precision)
    total, started = plan.manifest.games // sampling.games, 0
    width = lane_count(plan.manifest)
    with Lanes(plan, width) as lanes:
        # Every chunk pays for thousands of messages, however few its games, so even the first is large.
        affordable = int(_CHUNK_SECONDS / (_DECISIONS_A_GAME * lanes.seconds_a_decision() + 1e-9))
        longest = min(affordable, _CHUNK_GAMES) // sampling.games
        while not score.is_over and score.estimate.samples < total:
            needed = min(score.samples_needed(), total)
            share = -(-(needed - score.estimate.samples) // width)
            while started < needed and lanes.busy < width:
                size = chunk_samples or max(1, min(longest, share))
                lanes.start(sampling.seatings(started, min(total, started + size)), score.lost)
                started += size
            score.add(lanes.next_chunk())
            if on_progress:
                on_progress(score.duel)
    return score.finished()


def lane_count(manifest: Manifest) -> int:
    if all(bot.builtin for bot in manifest.bots):  # they run in this process, under its one lock
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _MOST_LANES, _MOST_PROCESSES // Sampling(manifest.players).processes))


def likely_games(manifest: Manifest, precision: float) -> tuple[int, int]:
    """Before any game: if the bots are well apart, and if they are close."""

    def games_for(margin: float) -> int:
        return math.ceil(min(_MARGIN_OF_ONE_GAME / margin, math.sqrt(manifest.games)) ** 2)

    return games_for(precision) // 2, games_for(min(precision, EQUAL_WITHIN / 2))


def expected_games(duel: Duel, precision: float) -> int:
    """In all. A guess, always above the games played."""
    if duel.elo_low is None or duel.elo_high is None:
        return duel.games + _FIRST_GAMES
    wanted = max(min(precision, abs(duel.elo)), min(precision, EQUAL_WITHIN / 2))
    narrowing = min((duel.elo_high - duel.elo_low) / (2 * wanted), 1000)
    return math.ceil(duel.games * 1.15 * max(1.1, narrowing**2))


class _Score:
    """Counts only the games up to the verdict, wherever in a chunk that falls."""

    def __init__(self, plan: Plan, sampling: Sampling, precision: float) -> None:
        manifest, self._options = plan.manifest, playable(plan.manifest)[1]
        self._plan, self._sampling = plan, sampling
        self.estimate = DuelEstimate(precision, most=sampling.most)
        self.lost: Counter[int] = Counter()
        a, b = self._bots = [
            DuelSide(name=label, version=bot.version)
            for label, bot in zip(manifest.labels, manifest.bots, strict=True)
        ]
        rules = self._options.changed()
        self.duel = Duel(
            game=manifest.game, players=manifest.players, rules=rules, seed=manifest.seed, a=a, b=b
        )
        self._habits: set[tuple[int, str]] = set()
        self._first_faulty: dict[int, Games] = {}
        self._examples: dict[int, dict[str, Any]] = {}

    @property
    def is_over(self) -> bool:
        return self.estimate.verdict != "undecided" or any(bot.disqualified for bot in self._bots)

    def samples_needed(self) -> int:
        """The guess keeps the last chunks short."""
        return -(-expected_games(self.duel, self.estimate.precision) // self._sampling.games)

    def add(self, chunk: Chunk) -> None:
        estimate, duel, sampling = self.estimate, self.duel, self._sampling
        taken = estimate.add(*sampling.figures(chunk.games))
        duel.verdict, duel.elo = estimate.verdict, estimate.elo
        duel.elo_low, duel.elo_high = estimate.elo_low, estimate.elo_high
        duel.games, duel.deals = estimate.samples * sampling.games, estimate.samples * sampling.deals
        self._count_faults(Games(*(column[: taken * sampling.games] for column in chunk.games)))
        for example in chunk.notes["examples"]:
            if example["reason"] == FAULT and example["kind"] != FaultKind.DISQUALIFIED.label:
                self._examples.setdefault(example["bot"], example)
        for bot, what, amount in chunk.notes["conduct"]:
            self._habits.add((bot, what))
            if what == LOST_PROCESSES:
                self.lost[bot] += amount
                self._bots[bot].disqualified = self.lost[bot] >= LOST_PROCESSES_TO_DISQUALIFY
        if any(bot.disqualified for bot in self._bots):
            duel.verdict = "undecided"  # its forfeits say nothing of how well it plays

    def _count_faults(self, games: Games) -> None:
        kinds = games.outcomes["fault"][:, : games.bots.shape[1]]
        for number, bot in enumerate(self._bots):
            own = kinds * (games.bots == number)
            if len(faulty := np.flatnonzero(own.any(axis=1))):
                self._first_faulty.setdefault(number, Games(*(column[faulty[:1]] for column in games)))
                found = Counter(FaultKind(kind).label for kind in own[own > 0].tolist())
                bot.fault_kinds = dict(sorted((Counter(bot.fault_kinds) + found).items()))
                bot.faults = sum(bot.fault_kinds.values())

    def finished(self) -> Duel:
        duel = self.duel
        for number, bot in enumerate(self._bots):
            if bot.faults:
                example = self._first_fault(number)
                bot.first_fault, bot.traceback = example.get("message", ""), example.get("traceback", "")
            for habit, why in ((UNSTEADY, "gave another move when asked again"), (CLOCK, "reads a clock")):
                if (number, habit) in self._habits:
                    duel.warnings.append(f"This duel is not repeatable: {bot.name} {why}. See `alea check`.")
            if (number, GLOBAL_RANDOM) in self._habits:
                duel.notes.append(f"{bot.name} uses a global random generator; `rng` is faster.")
        if not all(bot.builtin for bot in self._plan.manifest.bots) and (gap := confinement_gap()):
            duel.warnings.append(gap)
        duel.notes += self._options.caveats()
        return duel

    def _first_fault(self, bot: int) -> dict[str, Any]:
        """Which fault of a chunk is heard first depends on its size, so the first game is played alone."""
        heard, game = self._examples.get(bot, {}), self._first_faulty[bot]
        if not all(FaultKind(kind).is_repeatable for kind in game.outcomes["fault"][0].tolist() if kind):
            return heard
        with Arena(self._plan.manifest, self._plan.bundles.__getitem__) as arena:
            _, notes = arena.play(Seatings(game.numbers, game.deals, game.bots[:, : self.duel.players]))
        faults = (each for each in notes["examples"] if (each["reason"], each["bot"]) == (FAULT, bot))
        return next(faults, heard)
