"""Rates a ladder anew whenever its standing field has changed."""

import functools
import json
import logging
from typing import NamedTuple

import polars as pl

from sim.engine.game import HOUSE
from sim.errors import AleaError
from sim.games import game_names, get_game
from sim.service.db.jobs import Job
from sim.service.db.ladders import Board, Rung, bases, write_board
from sim.service.ladders.placements import anchors_run, key_of, placed
from sim.stats.ratings import rate_lineups
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.runs import RunFolder
from sim.tournament.results import Results

_LEAST_ANCHOR_SHARE = 0.02  # the rating of a built-in that hardly ever wins is too uncertain to anchor others
_UNREADABLE = "its placement cannot be read"
_RATED = ("elo", "elo_low", "elo_high", "rank_low", "rank_high", "flag", "games", "deals")


class _Evidence(NamedTuple):
    keys: list[str]  # of the run's bots, the house last
    lineups: pl.DataFrame


def update_all(store: Store) -> None:
    known = bases(store)
    for game in game_names():
        for players in get_game(game).players:
            if not store.has_run(anchors_run(game, players)):
                continue
            field = placed(store, game, players)
            basis = json.dumps(sorted(job.id for job in field.values()))
            if basis != known.get((game, players), "[]"):
                write_board(store, game, players, basis, _rated_or_explained(store, game, players, field))


def _rated_or_explained(store: Store, game: str, players: int, field: dict[BotVersion, Job]) -> Board:
    """One damaged ladder must not hold up the others."""
    try:
        return _rated(store, game, players, field)
    except AleaError as error:
        logging.getLogger(__name__).error("%s", error)
        flag = "the games of the built-in bots cannot be read"
        return Board(rungs=[Rung(bot=bot, label=bot.label, flag=flag) for bot in field])


def _rated(store: Store, game: str, players: int, field: dict[BotVersion, Job]) -> Board:
    """One fit of the built-ins' games and the standing versions' placements, with the rivals of the day."""
    pinned = Results(RunFolder(store, anchors_run(game, players)))
    runs, lost = [_evidence_of(pinned)], set()
    for bot, job in field.items():
        try:
            runs += [] if job.result["disqualified"] else [_evidence(store, job.result["run"])]
        except AleaError as error:
            logging.getLogger(__name__).error("%s", error)
            lost.add(bot)
    keys = [*sorted({key for run in runs for key in run.keys} - {HOUSE}), HOUSE]
    place = {key: number for number, key in enumerate(keys)}
    lineups = pl.concat(
        run.lineups.with_columns(pl.col("^bot_.*$").replace_strict(dict(enumerate(map(place.get, run.keys)))))
        for run in runs
    )
    steady = set(pinned.leaderboard.filter(pl.col("win_share") >= _LEAST_ANCHOR_SHARE)["bot"])
    anchors = [bot for bot in pinned.manifest.bots if bot.name in steady] or list(pinned.manifest.bots)
    shown = {key_of(bot): bot for bot in (*pinned.manifest.bots, *field)}
    ratings = rate_lineups(
        lineups.group_by("^bot_.*$").sum().sort(pl.col("^bot_.*$")),
        keys,
        anchors=[place[key_of(bot)] for bot in anchors],
        unranked=[number for key, number in place.items() if key not in shown],
    )
    rows = (row for row in ratings.to_dicts() if row["bot"] in shown)
    rated = {row["bot"]: {name: row[name] for name in _RATED} for row in rows}
    rungs = []
    for key in [*rated, *(key for key in shown if key not in rated)]:
        bot = shown[key]
        result, figures = field[bot].result if bot in field else {}, rated.get(key, {})
        if result.get("disqualified") or bot in lost:
            figures = {"flag": f"disqualified: {result['why']}" if result["disqualified"] else _UNREADABLE}
        facts = {name: result[name] for name in ("faults", "seconds_a_decision", "run") if name in result}
        rungs.append(Rung(bot=bot, label=bot.label, **figures, **facts))
    rungs.sort(key=lambda rung: rung.elo is None)
    return Board(rungs=rungs, anchors=[bot.name for bot in anchors])


@functools.lru_cache(maxsize=4096)
def _evidence(store: Store, run: str) -> _Evidence:
    return _evidence_of(Results(RunFolder(store, run)))


def _evidence_of(results: Results) -> _Evidence:
    """Without the games of a rival that was disqualified in this run: it forfeited them unasked."""
    is_sound = ~pl.any_horizontal(pl.col("^bot_.*$").is_in(list(results.disqualified)))
    keys = [*map(key_of, results.manifest.bots), HOUSE]
    return _Evidence(keys, results.summary.lineups.drop("era").filter(is_sound))
