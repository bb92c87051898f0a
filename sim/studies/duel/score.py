"""Counts the games of a duel, in their order, until they give a verdict."""

import math
from collections import Counter
from typing import Any

import numpy as np

from sim.engine.faults import FaultKind
from sim.engine.outcomes import Games
from sim.players.confine import confinement_gap
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.stats.luce import ELO_PER_STRENGTH
from sim.stats.sequential import EQUAL_WITHIN, ROUT, DuelEstimate
from sim.stats.summary import FAULT, GLOBAL_RANDOM, LOST_PROCESSES, Summary
from sim.store.manifest import Manifest
from sim.studies.duel.plan import DuelPlan
from sim.studies.duel.result import Duel, DuelSide
from sim.studies.duel.samples import Sampling, with_wins_in
from sim.tournament.habits import why_not_repeatable
from sim.tournament.play.arena import Arena
from sim.tournament.schedule import Seatings

_FIRST_GAMES = 8000
_MARGIN_OF_ONE_GAME = 1200  # in Elo, roughly; it falls with the root of the games


def likely_games(manifest: Manifest, precision: float, gap: float = 0) -> int:
    """Before any game, for bots that are `gap` Elo apart. Uneven odds take more games to measure."""
    margin = max(_margin_wanted(gap, precision), gap - ROUT)
    of_one_game = _MARGIN_OF_ONE_GAME * math.cosh(min(gap, ROUT) / ELO_PER_STRENGTH / 2)
    return math.ceil(min(of_one_game / margin, math.sqrt(manifest.games)) ** 2)


def _margin_wanted(gap: float, precision: float) -> float:
    return min(precision, max(gap, EQUAL_WITHIN / 2))


def expected_games(duel: Duel, precision: float) -> int:
    """In all. A guess, always above the games played."""
    if duel.elo_low is None or duel.elo_high is None:
        return duel.games + _FIRST_GAMES
    wanted = _margin_wanted(abs(duel.elo), precision)
    narrowing = min((duel.elo_high - duel.elo_low) / (2 * wanted), 1000)
    return math.ceil(duel.games * 1.15 * max(1.1, narrowing**2))


class DuelScore:
    """Counts only the games up to the verdict, wherever in a shard that falls."""

    def __init__(self, plan: DuelPlan) -> None:
        manifest = plan.run.manifest
        self._plan, self.sampling = plan.run, Sampling(manifest.players)
        self.estimate = DuelEstimate(plan.precision, most=self.sampling.most)
        self.most_deals = manifest.deals
        self.lost: Counter[int] = Counter()
        a, b = self._bots = [
            DuelSide(name=label, version=bot.version)
            for label, bot in zip(manifest.labels, manifest.bots, strict=True)
        ]
        table = manifest.model_dump(include={"game", "players", "seed"})
        self.duel = Duel(**table, rules=manifest.changed_rules, a=a, b=b)
        self._habits: set[tuple[int, str]] = set()
        self._first_faulty: dict[int, Games] = {}
        self._examples: dict[int, dict[str, Any]] = {}

    @property
    def is_over(self) -> bool:
        is_decided = self.estimate.verdict != "undecided" or any(bot.disqualified for bot in self._bots)
        return is_decided or self.duel.deals >= self.most_deals

    @property
    def deals_needed(self) -> int:
        """In all, and in whole samples. The guess keeps the last shards short."""
        samples = -(-expected_games(self.duel, self.estimate.precision) // self.sampling.games)
        return min(samples * self.sampling.deals, self.most_deals)

    def add(self, games: Games, summary: Summary) -> None:
        estimate, duel, sampling = self.estimate, self.duel, self.sampling
        taken = estimate.add(*sampling.figures(games))
        duel.verdict, duel.elo = estimate.verdict, estimate.elo
        duel.elo_low, duel.elo_high = estimate.elo_low, estimate.elo_high
        duel.games, duel.deals = estimate.samples * sampling.games, estimate.samples * sampling.deals
        counted = Games(*(column[: taken * sampling.games] for column in games))
        self._count_faults(counted)
        for number, side in enumerate(self._bots):
            side.wins = with_wins_in(counted, number, side.wins)
        for example in summary.examples.to_dicts():
            if example["reason"] == FAULT and example["kind"] != FaultKind.DISQUALIFIED.label:
                self._examples.setdefault(example["bot"], example)
        for bot, what, amount in summary.conduct.iter_rows():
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
            habits = {habit for whose, habit in self._habits if whose == number}
            duel.warnings += [
                f"This duel is not repeatable: {why}" for why in why_not_repeatable(bot.name, habits)
            ]
            if (number, GLOBAL_RANDOM) in self._habits:
                duel.notes.append(f"{bot.name} uses a global random generator; `rng` is faster.")
        if not all(bot.builtin for bot in self._plan.manifest.bots) and (gap := confinement_gap()):
            duel.warnings.append(gap)
        duel.notes += [note.text for note in self._plan.manifest.notes if note.audience == "everyone"]
        return duel

    def _first_fault(self, bot: int) -> dict[str, Any]:
        """Which fault of a shard is heard first depends on its size, so the first game is played alone."""
        heard, game = self._examples.get(bot, {}), self._first_faulty[bot]
        if not all(FaultKind(kind).is_repeatable for kind in game.outcomes["fault"][0].tolist() if kind):
            return heard
        with Arena(self._plan.manifest, self._plan.bundles.__getitem__) as arena:
            _, notes = arena.play(Seatings(game.numbers, game.deals, game.bots[:, : self.duel.players]))
        faults = (each for each in notes["examples"] if (each["reason"], each["bot"]) == (FAULT, bot))
        return next(faults, heard)
