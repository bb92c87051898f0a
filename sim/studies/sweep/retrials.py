"""Looks for a sweep's findings again, in a stored sweep of the same variants by another bot."""

import contextlib
import math
from collections.abc import Callable
from typing import NamedTuple

from sim.errors import AleaError
from sim.stats import paired
from sim.stats.grading import FEWEST_DEALS, Confirmation
from sim.store.manifest import Manifest
from sim.store.sweeps import SweepFolder, sweep_names
from sim.studies.sweep.results import COMPLETE, Row, SweepResults
from sim.tournament.alike import rules_in
from sim.tournament.plan import games_of_retrial
from sim.tournament.strong_play import is_played_by, second_bot_of

Read = Callable[[SweepFolder], SweepResults]
_FEWEST_GAMES = 500


class Retrial(NamedTuple):
    finding: Row
    outcome: Confirmation
    again: Row | None  # in the other bot's games, if there are any


class Retrials(NamedTuple):
    bot: str | None  # None where the game has no second bot
    each: list[Retrial]


def retrials_of(sweep: SweepResults, read: Read = SweepResults) -> Retrials:
    """What a change does to one bot's wins is about that bot, so no other is asked."""
    findings = [row for row in sweep.findings if sweep.is_about_rules and row.measure.kind != paired.BOT_WIN]
    bot, each = second_bot_of(sweep.first.manifest), []
    others = _played_by(bot, sweep, read) if findings and bot else []
    for row in findings:
        again = next(filter(None, (_same_row(row, other) for other in others)), None)
        each.append(Retrial(row, outcome_of(row, again, sweep.comparisons, len(findings)), again))
    return Retrials(bot, each)


def _table_of(manifest: Manifest) -> tuple[object, ...]:
    return manifest.game, manifest.players, rules_in(manifest)


def _played_by(bot: str, sweep: SweepResults, read: Read) -> list[SweepResults]:
    """The finished ones that share a variant with this sweep, the one with most games first."""
    store, found = sweep.folder.store, []
    tables = [_table_of(variant.manifest) for variant in sweep.variants]
    for name in sorted(set(sweep_names(store)) - {sweep.name}):
        with contextlib.suppress(AleaError):
            folder = SweepFolder(store, name)
            manifests = [variant.manifest for variant in folder.record.variants]
            is_wanted = any(is_played_by(each, bot) and _table_of(each) in tables for each in manifests)
            if is_wanted and (other := read(folder)).state == COMPLETE:
                found.append(other)
    return sorted(found, key=lambda other: -other.first.games_played)


def _same_row(row: Row, other: SweepResults) -> Row | None:
    tables = [_table_of(variant.manifest) for variant in other.variants]
    wanted = [_table_of(variant.manifest) for variant in (row.variant, row.against)]
    if any(table not in tables for table in wanted):
        return None
    return other.row(row.measure, *(other.variants[tables.index(table)] for table in wanted))


def outcome_of(finding: Row, again: Row | None, comparisons: int, findings: int) -> Confirmation:
    """The finding was picked from `comparisons`, and `findings` are looked for again."""
    if not (finding.difference and again and again.difference) or again.difference.deals < FEWEST_DEALS:
        return Confirmation.NOT_YET
    first, second = finding.difference.estimate(comparisons), again.difference.estimate(findings)
    if finding.is_about_evenness:  # so both must move towards an even share, or both away from it
        first, second = first.times(_side(finding)), second.times(_side(again))
    second, least = second.times(math.copysign(1, first.value)), first.size().low or 0
    if second.high is not None and second.high < least / 2:
        return Confirmation.DEPENDS
    return Confirmation.CONFIRMED if second.is_above(0) else Confirmation.NOT_YET


def _side(row: Row) -> float:
    return math.copysign(1, row.before + row.estimate.value)


def games_to_try(sweep: SweepResults, tried: Retrials) -> int | None:
    """For each variant, if the other bot should play them, or play more."""
    open_ones = [each for each in tried.each if each.outcome == Confirmation.NOT_YET]
    if not (tried.bot and open_ones and sweep.state == COMPLETE):
        return None
    games = games_of_retrial(sweep.game, tried.bot, sweep.first.manifest.games)
    return max(
        games, _FEWEST_GAMES, *(4 * each.again.variant.games_played for each in open_ones if each.again)
    )
