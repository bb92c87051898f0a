"""The other runs that a report card draws on. They have the same rules, and are found in the store."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from sim.errors import AleaError
from sim.stats import effort
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder
from sim.tournament.alike import runs_with_rules_of
from sim.tournament.results import Results
from sim.tournament.strong_play import AIMLESS, built_ins_of, is_played_by

Read = Callable[[RunFolder], Results]


class Companions:
    def __init__(self, own: Results, read: Read = Results) -> None:
        self._own, self._read = own, read

    @cached_property
    def _others(self) -> list[RunFolder]:
        found = runs_with_rules_of(self._own.manifest, self._own.folder.store)
        return [folder for folder in found if folder.name != self._own.name and folder.manifest.watched_deals]

    def _at_own_size(self) -> list[RunFolder]:
        return [folder for folder in self._others if folder.manifest.players == self._own.manifest.players]

    def _finished(self, folders: Iterable[RunFolder]) -> Iterator[Results]:
        """A damaged neighbour is passed over. Its own page says what is wrong with it."""
        for folder in folders:
            try:
                results = self._read(folder)
            except AleaError:
                continue
            if results.is_complete:
                yield results

    def played_by(self, bot: str | None) -> Results | None:
        """The largest finished one between copies of that bot."""
        return next(
            self._finished(each for each in self._at_own_size() if is_played_by(each.manifest, bot)), None
        )

    def against_aimless(self) -> Results | None:
        """One in which a bot that moves at random meets others, if possible the coach."""
        found = [
            folder
            for folder in self._at_own_size()
            if AIMLESS in built_ins_of(folder.manifest) and folder.manifest.bots[1:]
            if folder.manifest.schedule.kind != "fixed"
        ]
        coach = self._own.game.coach
        found.sort(key=lambda each: coach not in built_ins_of(each.manifest))
        return next(self._finished(found), None)

    def table_sizes(self) -> dict[int, list[RunFolder]]:
        """For each other size, the runs of the same bots, the largest first."""
        own, found = self._own.manifest, dict[int, list[RunFolder]]()
        for folder in self._others:
            if folder.manifest.players != own.players and _field_of(folder.manifest) == _field_of(own):
                found.setdefault(folder.manifest.players, []).append(folder)
        return dict(sorted(found.items()))

    def doublings(self) -> tuple[str, list[effort.Doubling]]:
        """With the run's name: this one, else the largest that has such bots."""
        others = (each for each in self._at_own_size() if effort.doubled_pairs(each.manifest.labels))
        for results in itertools.chain([self._own], self._finished(others)):
            if effort.doubled_pairs(results.names) and (
                found := effort.doublings(results.names, results.head_to_head())
            ):
                return results.name, found
        return "", []


def _field_of(manifest: Manifest) -> set[tuple[str, str]]:
    return {(bot.name, bot.version) for bot in manifest.bots}
