"""A stored sweep, read: how far each variant is, and how it differs from the first. No shard is read."""

import statistics
from functools import cached_property
from typing import Any, NamedTuple

from sim.engine.game import HOUSE
from sim.errors import AleaError
from sim.estimate import Estimate
from sim.games import get_game
from sim.stats import paired
from sim.stats.paired import Difference, Key, Sums
from sim.store.manifest import Manifest
from sim.store.sweeps import SweepFolder
from sim.studies.sweep.pairing import is_current
from sim.tournament.results import Results

COMPLETE, DAMAGED = "complete", "damaged"


class Measure(NamedTuple):
    key: Key
    subject: dict[str, Any]  # the seat or bot, if any, as JSON names it

    @property
    def kind(self) -> str:
        return self.key[0]

    @property
    def is_share(self) -> bool:
        return self.kind in (paired.EDGE, *paired.SHARES)


class VariantResults(NamedTuple):
    label: str
    values: dict[str, Any]
    run_name: str
    manifest: Manifest
    results: Results | None  # None before its turn, or with a `problem`
    problem: str
    sums: dict[Key, Sums]  # empty until it and the first variant are finished and compared

    @property
    def games_played(self) -> int:
        return self.results.games_played if self.results else 0

    @property
    def state(self) -> str:
        if self.problem or (self.results and self.results.stored_shards.damaged):
            return DAMAGED
        if self.games_played < self.manifest.games:
            return f"{self.games_played * 100 // self.manifest.games}% played" if self.results else "waiting"
        return COMPLETE if self.sums else "not compared"


class Row(NamedTuple):
    """One measure in one variant."""

    measure: Measure
    variant: VariantResults
    estimate: Estimate
    difference: Difference | None  # None in the first variant, and where that has no such seat or bot
    is_tested: bool  # False where the table size alone would move it


class SweepResults:
    """As the sweep stood when this was made."""

    def __init__(self, folder: SweepFolder) -> None:
        self.folder, self.name = folder, folder.name
        self.variants: list[VariantResults] = []
        for variant in range(len(folder.record.variants)):
            self.variants.append(self._read(variant))
        self.first = self.variants[0]
        self.game = get_game(self.first.manifest.game)

    def _read(self, variant: int) -> VariantResults:
        planned, results, problem = self.folder.record.variants[variant], None, ""
        try:
            run = self.folder.run(variant)
            results = Results(run) if run else None
        except AleaError as error:
            problem = str(error)
        first = self.variants[0].results if variant else results
        comparison, sums = self.folder.read_comparison(variant), {}
        can_be_compared = not variant or self.variants[0].sums
        if can_be_compared and comparison and results and first and is_current(comparison, results, first):
            sums = {(measure, a): Sums(*each) for measure, a, each in comparison.sums}
        name, manifest = self.folder.run_name(variant), planned.manifest
        if results and results.manifest.games > manifest.games:
            manifest = results.manifest
        return VariantResults(planned.label, planned.values, name, manifest, results, problem, sums)

    @property
    def games_played(self) -> int:
        return sum(variant.games_played for variant in self.variants)

    @property
    def state(self) -> str:
        states = {variant.state for variant in self.variants}
        if DAMAGED in states or states == {COMPLETE}:
            return DAMAGED if DAMAGED in states else COMPLETE
        games = sum(variant.manifest.games for variant in self.variants)
        return "not compared" if self.games_played == games else f"{self.games_played * 100 // games}% played"

    @cached_property
    def _varied_bots(self) -> set[int]:
        """Those whose parameters differ between variants."""
        by_bot = zip(*(variant.manifest.bots for variant in self.variants), strict=True)
        return {bot for bot, versions in enumerate(by_bot) if len(set(versions)) > 1}

    @cached_property
    def measures(self) -> list[Measure]:
        """Those that some variant has: the game's, each seat's, then each bot's, the best first."""
        keys = {key for variant in self.variants for key in variant.sums}
        kinds = paired.EDGE, paired.ROUNDS, paired.WINNING_SCORE, paired.MARGIN, paired.SHARED
        found = [Measure((kind, 0), {}) for kind in kinds]
        found += [Measure((paired.SEAT_WIN, seat), {"seat": seat}) for seat in range(max(self.game.players))]
        found.append(Measure((paired.SEAT_WIN, paired.HOUSE_SEAT), {"seat": HOUSE}))
        bots, labels = self.first.manifest.bots, self.first.manifest.labels
        labels = tuple(
            bots[bot].name if bot in self._varied_bots else label for bot, label in enumerate(labels)
        )
        wins = {bot: own.x / own.n for (what, bot), own in self.first.sums.items() if what == paired.BOT_WIN}
        if len(labels) > 1:
            ranked = sorted(range(len(labels)), key=lambda bot: -wins.get(bot, -1))
            found += [Measure((paired.BOT_WIN, bot), {"bot": labels[bot]}) for bot in ranked]
        return [measure for measure in found if measure.key in keys]

    @cached_property
    def rows(self) -> list[Row]:
        """By measure, then by variant."""
        estimates, first = paired.values([variant.sums for variant in self.variants]), self.first
        return [
            Row(
                measure,
                variant,
                Estimate.of(values[key]),
                paired.difference(key[0], variant.sums[key], first.sums[key])
                if variant is not first and key in first.sums
                else None,
                not measure.subject or variant.manifest.players == first.manifest.players,
            )
            for measure in self.measures
            for variant, values in zip(self.variants, estimates, strict=True)
            if (key := measure.key) in variant.sums
        ]

    @cached_property
    def comparisons(self) -> int:
        return sum(row.is_tested and row.difference is not None for row in self.rows)

    def is_clear(self, row: Row) -> bool:
        """Beyond what chance gives any of the sweep's comparisons, in 95% of sweeps."""
        return row.is_tested and row.difference is not None and row.difference.stands_out(self.comparisons)

    @cached_property
    def main_changes(self) -> list[Row]:
        """The largest clear change, and the largest of the first seat's edge, as far as there are any."""

        def rank(row: Row) -> tuple[bool, bool, float]:
            """Against the spread between deals, so that rounds, points and wins can be ranked together."""
            assert row.difference
            error = (row.difference.unpaired_error or 1) * row.difference.deals**0.5
            is_asked_for = row.measure.kind == paired.BOT_WIN and row.measure.key[1] in self._varied_bots
            # The winner's score mostly echoes the target.
            return (
                not is_asked_for,
                row.measure.kind == paired.WINNING_SCORE,
                -abs(row.difference.value) / error,
            )

        clear = sorted(filter(self.is_clear, self.rows), key=rank)
        edges = [row for row in clear if row.measure.kind == paired.EDGE]
        echoes = (paired.EDGE, paired.SEAT_WIN) if edges else ()
        return [*[row for row in clear if row.measure.kind not in echoes][:1], *edges[:1]]

    def narrowing(self, *, at_same_size: bool) -> tuple[float, float] | None:
        """The median and the largest, among the variants that have the first one's table size, or another."""
        found = [
            row.difference.narrowing
            for row in self.rows
            if row.difference and row.difference.narrowing
            if (row.variant.manifest.players == self.first.manifest.players) == at_same_size
        ]
        return (statistics.median(found), max(found)) if found else None
