"""A stored sweep, read: how far each variant is, and how it differs from the others. No shard is read."""

import statistics
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sim.engine.game import HOUSE
from sim.errors import AleaError
from sim.estimate import Estimate
from sim.games import get_game
from sim.stats import paired
from sim.stats.paired import Difference, Key, Sums
from sim.store.manifest import Manifest
from sim.store.sweeps import Comparison, SweepFolder
from sim.studies.sweep import grid
from sim.studies.sweep.pairing import is_current
from sim.studies.sweep.request import PLAYERS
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
    place: int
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
    """One measure in one variant, and how it differs from that in another."""

    measure: Measure
    variant: VariantResults
    estimate: Estimate
    against: VariantResults
    difference: Difference | None  # None in the baseline, and where the other has no such seat or bot

    @property
    def changed(self) -> list[str]:
        return grid.differing(self.variant.values, self.against.values)

    @property
    def before(self) -> float:
        """The figure of the other variant."""
        return self.estimate.value - (self.difference.value if self.difference else 0)

    @property
    def is_about_fairness(self) -> bool:
        """The first seat's edge, or in a solo game the player's wins."""
        return self.measure.key == (paired.SEAT_WIN if self.variant.manifest.players == 1 else paired.EDGE, 0)

    @property
    def is_about_evenness(self) -> bool:
        """Whether the first seat's advantage, or its shortfall, only grows or shrinks."""
        return self.measure.kind == paired.EDGE and self.before * self.estimate.value > 0

    @property
    def is_tested(self) -> bool:
        """False where the table size alone would move it."""
        is_at_same_size = self.variant.manifest.players == self.against.manifest.players
        return self.difference is not None and (is_at_same_size or not self.measure.subject)

    def stands_out(self, comparisons: int) -> bool:
        return self.is_tested and self.difference is not None and self.difference.stands_out(comparisons)


def _sums_in(comparison: Comparison) -> dict[Key, Sums]:
    return {(measure, a): Sums(*each) for measure, a, each in comparison.sums}


class SweepResults:
    """As the sweep stood when this was made."""

    def __init__(self, folder: SweepFolder, baseline: str | None = None) -> None:
        self.folder, self.name = folder, folder.name
        self.variants: list[VariantResults] = []
        for variant in range(len(folder.record.variants)):
            self.variants.append(self._read(variant))
        self.first = self.variants[0]
        self.baseline = self.variants[
            grid.baseline_named(folder.record.variants, baseline) if baseline else 0
        ]
        varied = [name for name in self.first.values if grid.values_of(folder.record.variants, name)[1:]]
        self.is_grid = len(varied) > 1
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
            sums = _sums_in(comparison)
        name, manifest = self.folder.run_name(variant), planned.manifest
        if results and results.manifest.games > manifest.games:
            manifest = results.manifest
        return VariantResults(variant, planned.label, planned.values, name, manifest, results, problem, sums)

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
        """By measure, then by variant. Each difference comes from one thing, with the others held fixed."""
        planned, baseline = self.folder.record.variants, self.baseline.place
        places = range(len(planned))
        return self._rows([grid.references(planned, place, baseline) for place in places])

    @cached_property
    def rows_against_baseline(self) -> list[Row]:
        """In a grid, such a difference may come from several things together."""
        return self._rows([[] if each is self.baseline else [self.baseline.place] for each in self.variants])

    def _rows(self, references: Sequence[Sequence[int]]) -> list[Row]:
        found = {measure.key: list[Row]() for measure in self.measures}
        estimates = paired.values([variant.sums for variant in self.variants])
        for variant, values, places in zip(self.variants, estimates, references, strict=True):
            others = [(self.variants[at], self._differences(variant, self.variants[at])) for at in places]
            for measure in self.measures:
                if (key := measure.key) in variant.sums:
                    alone = Row(measure, variant, Estimate.of(values[key]), variant, None)
                    found[key] += [
                        alone._replace(against=other, difference=differences[key])
                        for other, differences in others
                        if key in differences
                    ] or [alone]
        return [row for rows in found.values() for row in rows]

    def row(self, measure: Measure, variant: VariantResults, other: VariantResults) -> Row | None:
        """For any two variants. None where one of them lacks the measure."""
        if not (difference := self._differences(variant, other).get(measure.key)):
            return None
        (values,) = paired.values([variant.sums])
        return Row(measure, variant, Estimate.of(values[measure.key]), other, difference)

    def _differences(self, variant: VariantResults, other: VariantResults) -> dict[Key, Difference]:
        if variant.place < other.place:
            return {key: each.reversed() for key, each in self._differences(other, variant).items()}
        sums = self._paired_sums(variant, other) if other.place else variant.sums
        found = {
            key: paired.difference(key[0], own, other.sums[key])
            for key, own in (sums or variant.sums).items()
            if key in other.sums
        }
        return found if sums else {key: each.unpaired() for key, each in found.items()}

    def _paired_sums(self, variant: VariantResults, other: VariantResults) -> dict[Key, Sums]:
        """Empty where they are not stored."""
        stored = self.folder.read_comparison(variant.place, other.place)
        if (
            stored
            and variant.results
            and other.results
            and is_current(stored, variant.results, other.results)
        ):
            return _sums_in(stored)
        return {}

    @cached_property
    def comparisons(self) -> int:
        return sum(row.is_tested for row in self.rows)

    def is_clear(self, row: Row) -> bool:
        """Beyond what chance gives any of the sweep's comparisons, in 95% of sweeps."""
        return row.stands_out(self.comparisons)

    @cached_property
    def asked_rows(self) -> list[Row]:
        """Beside a rule, the table size says where to try the rule. Its own effect is not the question."""
        return [
            row for row in self.rows if row.difference and not (self.is_grid and row.changed == [PLAYERS])
        ]

    @property
    def is_about_rules(self) -> bool:
        """A sweep of a bot's parameter asks about that bot, not about the game."""
        return set(self.first.values) <= {PLAYERS, *self.game.options.rule_fields()}

    @cached_property
    def rows_by_table_size(self) -> dict[int, list[Row]]:
        """Empty unless the sweep varies the size and something else."""
        found = dict[int, list[Row]]()
        if self.is_grid and PLAYERS in self.first.values:
            for row in self.asked_rows:
                found.setdefault(row.variant.manifest.players, []).append(row)
        return dict(sorted(found.items()))

    @cached_property
    def findings(self) -> list[Row]:
        """The changes that the report puts into sentences."""
        groups = list(self.rows_by_table_size.values()) or [self.asked_rows or self.rows]
        return [row for rows in groups for row in self.main_changes(rows)]

    def main_changes(self, among: Sequence[Row]) -> list[Row]:
        """The largest clear change, and the largest of fairness, as far as there are any."""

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

        clear = sorted(filter(self.is_clear, among), key=rank)
        edges = [row for row in clear if row.is_about_fairness]
        echoes = (paired.EDGE, paired.SEAT_WIN) if edges else ()
        return [*[row for row in clear if row.measure.kind not in echoes][:1], *edges[:1]]

    def narrowing(self, *, at_same_size: bool) -> tuple[float, float] | None:
        """The median and the largest, among the differences within one table size, or between two."""
        found = [
            row.difference.narrowing
            for row in self.rows
            if row.difference and row.difference.narrowing
            if (row.variant.manifest.players == row.against.manifest.players) == at_same_size
        ]
        return (statistics.median(found), max(found)) if found else None
