"""Rates a ladder anew whenever its field has changed or settled."""

import functools
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl

from sim.errors import AleaError, StoreError
from sim.service.db.jobs import Job
from sim.service.db.ladders import Board, Rung, bases, write_board
from sim.service.ladders import settling
from sim.service.ladders.anchors import anchors_run
from sim.service.ladders.fields import Field, key_of, summits_of
from sim.service.settings import Settings
from sim.stats import ladder
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.runs import RunFolder, manifest_changed_at
from sim.tournament.results import Results

_LEAST_ANCHOR_SHARE = 0.02  # the rating of a built-in that hardly ever wins is too uncertain to anchor others
_log = logging.getLogger(__name__)


class _Run(NamedTuple):
    played: ladder.Played
    faults: dict[str, tuple[int, int]]  # by key, of those that had any: forfeited games, and all games


def update_all(settings: Settings, fields: Sequence[Field]) -> None:
    store, known = settings.store, bases(settings.store)
    for field in fields:
        settled = settling.finished(store, field)
        placed = [(job.id, job.result["disqualified"]) for job in field.placed.values()]
        basis = json.dumps([sorted(placed), [job.id for job in settled]])
        is_due = basis != known.get((field.game, field.players)) and store.has_run(_anchors_of(field))
        if is_due and (board := _rated_or_explained(settings, field, settled)):
            write_board(store, field.game, field.players, basis, board)


def _anchors_of(field: Field) -> str:
    return anchors_run(field.game, field.players)


def _rated_or_explained(settings: Settings, field: Field, settled: list[Job]) -> Board | None:
    """None while the built-ins play their first games. One damaged ladder must not hold up the others."""
    try:
        pinned = Results(RunFolder(settings.store, _anchors_of(field)))
        return _rated(settings, field, pinned, settled) if pinned.is_complete or field.placed else None
    except AleaError as error:
        _log.error("%s", error)
        flag = "the games of the built-in bots cannot be read"
        return Board(rungs=[Rung(bot=bot, label=bot.label, flag=flag) for bot in field.placed])


def _rated(settings: Settings, field: Field, pinned: Results, settled: list[Job]) -> Board:
    store, quick = settings.store, pinned.manifest.bots
    nearest, runs = _nearest_tournament(store, field, settled)
    runs = runs or {pinned.name: _run_of(pinned)}
    earlier = [run.played for run in runs.values()]
    flags = {
        bot: f"disqualified: {job.result['why']}"
        for bot, job in field.placed.items()
        if bot not in field.rated
    }
    for bot, job in field.rated.items():
        if key_of(bot) not in earlier[0].keys:
            try:
                played, faults = _read(store, job.result["run"])
                runs[job.result["run"]] = _Run(played._replace(share=job.result.get("share", 1.0)), faults)
            except AleaError as error:
                _log.error("%s", error)
                flags[bot] = "its placement cannot be read"

    steady = set(pinned.leaderboard.filter(pl.col("win_share") >= _LEAST_ANCHOR_SHARE)["bot"])
    anchors = [bot for bot in quick if bot.name in steady] or list(quick)
    summits = [each.bot for each in summits_of(field.game)]
    bots = [*quick, *(bot for bot in field.rated if bot not in flags)]
    rated, above, centre = ([*map(key_of, each)] for each in (bots, summits, anchors))
    is_settled = nearest is not None and nearest.key == settling.key_for(field, field.rated)
    if is_settled:
        ratings = ladder.settled(earlier, rated, above, centre)
    else:
        placements = [run.played for run in runs.values()][len(earlier) :]
        games = settling.PLACEMENTS_A_BOT * settings.placement_games
        ratings = ladder.provisional(earlier, placements, rated, above, centre, field.players, games)

    shown, faults = {key_of(bot): bot for bot in (*bots, *summits)}, next(iter(runs.values())).faults
    figures = {shown[key]: row for row in ratings.to_dicts() for key in [row.pop("bot")]}
    figures |= {bot: {"flag": flag} for bot, flag in flags.items()}
    rungs = [_rung(bot, own, field.placed.get(bot), faults, is_settled) for bot, own in figures.items()]
    return Board(rungs=rungs, anchors=[bot.name for bot in anchors], runs=list(runs))


def _nearest_tournament(store: Store, field: Field, settled: list[Job]) -> tuple[Job | None, dict[str, _Run]]:
    """That of today's field, or else the one with most of its bots; and its runs."""
    own_key = settling.key_for(field, field.rated)

    def nearness(job: Job) -> tuple[bool, int, int]:
        return job.key == own_key, len(field.rated.keys() & settling.bots_of(job)), job.id

    for job in sorted(settled, key=nearness, reverse=True):
        with suppress(StoreError):  # the job is played again once its loss is noticed
            return job, {name: _read(store, name) for name in job.result["runs"]}
    return None, {}


def _rung(
    bot: BotVersion,
    figures: dict[str, Any],
    job: Job | None,
    faults: dict[str, tuple[int, int]],
    is_settled: bool,
) -> Rung:
    result = job.result if job else {}
    facts = {name: result[name] for name in ("faults", "seconds_a_decision", "run") if name in result}
    rung = Rung(bot=bot, label=bot.label, provisional=not is_settled, **figures, **facts)
    forfeits, games = faults.get(key_of(bot), (rung.faults, result.get("games")))
    if forfeits and rung.elo is not None:
        rung.flag = "; ".join(filter(None, (rung.flag, f"forfeited {forfeits:,} of {games:,} games")))
    return rung


def _read(store: Store, name: str) -> _Run:
    return _read_as_of(store, name, manifest_changed_at(store, name))


@functools.lru_cache(maxsize=512)
def _read_as_of(store: Store, name: str, changed_at: int | None) -> _Run:
    return _run_of(Results(RunFolder(store, name)))


def _run_of(results: Results) -> _Run:
    """Without the games of a bot that was disqualified in this run: it forfeited them unasked."""
    manifest, is_sound = results.manifest, ~pl.col("^bot_.*$").is_in(list(results.disqualified))
    keys, is_gauntlet = [*map(key_of, manifest.bots)], manifest.schedule.kind == "gauntlet"
    lineups = (
        results.summary.lineups.drop("era").filter(pl.all_horizontal(is_sound)).group_by("^bot_.*$").sum()
    )
    challenger = keys[manifest.schedule.seating[0]] if is_gauntlet else ""
    faulty = results.leaderboard.filter(pl.col("faults") > 0) if len(results.faults()) else pl.DataFrame()
    faults = {
        keys[results.names.index(row["bot"])]: (row["faults"], row["games"]) for row in faulty.to_dicts()
    }
    return _Run(ladder.Played(keys, lineups.sort(pl.col("^bot_.*$")), manifest.deals, challenger), faults)
