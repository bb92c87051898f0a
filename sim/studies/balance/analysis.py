"""What a run says about the fairness of its game, under all of its bots or one."""

import contextlib
from collections.abc import Callable
from functools import cached_property
from typing import Self

from sim.engine.options import GameOptions
from sim.engine.outcomes import WHOLE_WIN
from sim.engine.tallies.table_tally import ALL, PAIR, standing_step
from sim.engine.view import PlainRecord
from sim.errors import AleaError
from sim.estimate import Estimate
from sim.stats import effort, estimates, luck, seating
from sim.stats.findings import Weighed, findings
from sim.stats.tallies import Tallies
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder, listed_run_names
from sim.tournament.plan import playable
from sim.tournament.results import Results

_MOST_FORFEITED = 0.01  # forfeits a deal


class Balance:
    def __init__(self, results: Results, bot: str | None = None) -> None:
        self.results, self.bot, self.players = results, bot, results.manifest.players
        self.tallies = Tallies(results.counts, ALL if bot is None else results.names.index(bot))

    @cached_property
    def options(self) -> GameOptions:
        return playable(self.results.manifest)[1]

    @cached_property
    def sample(self) -> Estimate | None:
        """Its `occasions` and `deals` are the games and deals that were tallied. None where none were."""
        return self.tallies.mean("watched")

    @cached_property
    def forfeits(self) -> int:
        return int(estimates.cells(self.results.counts, "fault_is")["x"].sum())

    @property
    def has_many_forfeits(self) -> bool:
        """Tallies leave out deals with a forfeit, and long games have more of those."""
        return self.forfeits > _MOST_FORFEITED * self.results.stored_shards.deals

    @property
    def seats_are_comparable(self) -> bool:
        """Not for one bot among others that all keep their seats."""
        return self.players > 1 and not (self.bot and self.bots_keep_their_seats)

    @property
    def bots_keep_their_seats(self) -> bool:
        return len(set(self.results.manifest.schedule.seating)) > 1

    @cached_property
    def findings(self) -> list[Weighed]:
        """Each is a `Finding` of the game's lab, or a `SeatGap`."""
        game, questions = self.results.game, []
        has_lab = self.results.manifest.rules_version == game.version and game.has_module("lab")
        if has_lab and self.sample and not self.has_many_forfeits:
            questions = game.module("lab").questions(self.tallies, self.options, self.players)
        if self.seats_are_comparable and not (self.bot and self.has_many_forfeits):
            questions.append(seating.seat_question(self.players))
        return findings(self.tallies, questions)

    def seat_shares(self) -> dict[int, Estimate]:
        return seating.seat_shares(self.tallies, self.players)

    def first_less_last_seat(self) -> Estimate | None:
        """In win share."""
        if not self.seats_are_comparable:
            return None
        return seating.seat_differences(self.tallies, self.players).get((0, self.players - 1))

    @cached_property
    def standing_step(self) -> int:
        rules = PlainRecord(self.options.record(self.players))
        return standing_step(self.results.game.module("tallies").goal(rules))

    def standings(self) -> dict[tuple[int, int], Estimate]:
        """The chance to win, by the lowest score of a seat's step and of its best rival's, between rounds."""
        step, chances = self.standing_step, self.tallies.shares("standing", WHOLE_WIN)
        return {(code // PAIR * step, code % PAIR * step): chance for code, chance in chances.items()}

    def luck_and_skill(self) -> luck.Split | None:
        """Of the whole field."""
        if self.has_many_forfeits:
            return None
        return luck.split_outcome(self.tallies.of(ALL), self.results.summary.lineups, self.players)

    def table_sizes(self, read: Callable[[RunFolder], Results] = Results) -> list[Self]:
        """This run, and for each other table size the newest run of the same bots and rules."""
        own, found = self.results.manifest, {self.players: self}
        for folder in self._same_rules():
            other = folder.manifest
            if other.players not in found and _field_of(other) == _field_of(own) and other.watched_deals:
                with contextlib.suppress(AleaError):
                    if (balance := type(self)(read(folder), self.bot)).sample:
                        found[other.players] = balance
        return [found[players] for players in sorted(found)]

    def doublings(self, read: Callable[[RunFolder], Results] = Results) -> tuple[str, list[effort.Doubling]]:
        """With the run's name: this one, else the newest of the same rules and table with such bots."""
        for folder in (self.results.folder, *self._same_rules()):
            if folder.manifest.players == self.players and effort.doubled_pairs(folder.manifest.labels):
                results = self.results if folder is self.results.folder else read(folder)
                if found := effort.doublings(results.names, results.head_to_head()):
                    return folder.name, found
        return "", []

    def _same_rules(self) -> list[RunFolder]:
        store, alike = self.results.folder.store, []
        for name in listed_run_names(store):
            with contextlib.suppress(AleaError):
                if _rules_of((folder := RunFolder(store, name)).manifest) == _rules_of(self.results.manifest):
                    alike.append(folder)
        return sorted(alike, key=lambda folder: folder.manifest.created, reverse=True)


def _rules_of(manifest: Manifest) -> tuple[object, ...]:
    return manifest.game, manifest.rules_version, manifest.options


def _field_of(manifest: Manifest) -> set[tuple[str, str]]:
    return {(bot.name, bot.version) for bot in manifest.bots}
