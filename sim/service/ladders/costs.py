"""What a bot costs in a placement, so that nobody else has to wait for that."""

import functools
import itertools
from collections.abc import Mapping

from sim.games import get_game
from sim.service.db import submissions
from sim.service.db.jobs import Job
from sim.service.settings import Settings
from sim.store.manifest import BotVersion

_OWN_SECONDS = 5.0  # of CPU; a placement that needs more lets the others go first
_RIVALS_SECONDS = 3.0  # for all of a newcomer's rivals together
_PROCESSES_A_SEAT = 2  # a bot gets one for each seat on each worker, and few workers take part in a placement


def is_costly(bot: BotVersion, players: int, settings: Settings) -> bool:
    """By its check. One that was not checked here, or that spared itself, is found out while it plays."""
    checks = (receipt.check for receipt in submissions.checks_of(settings.store, bot.version))
    if not (table := next((check.tables[0] for check in checks if check and check.tables), None)):
        return False
    return is_costly_at(table.seconds_a_decision or 0, bot.game, players, settings, table.seconds_to_import)


def is_costly_at(pace: float, game: str, players: int, settings: Settings, to_import: float = 0) -> bool:
    """`pace` is in seconds a decision."""
    return _seconds(game, players, settings.placement_games, pace, to_import) > _OWN_SECONDS


def affordable(rivals: Mapping[BotVersion, Job], anchors: int, players: int, games: int) -> list[BotVersion]:
    """The cheapest of these placed bots. The newcomer meets the others when the ladder settles."""
    each = games * (players - 1) / (len(rivals) + anchors)
    costs = {
        bot: _seconds(bot.game, players, each, pace or 0, job.result.get("seconds_to_import", 0))
        for bot, job in rivals.items()
        for pace in [job.result["seconds_a_decision"]]
    }
    cheapest = sorted(costs, key=costs.__getitem__)
    totals = itertools.accumulate(costs[bot] for bot in cheapest)
    return [bot for bot, total in zip(cheapest, totals, strict=True) if total <= _RIVALS_SECONDS]


def _seconds(game: str, players: int, games: float, pace: float, to_import: float) -> float:
    return games * _decisions_a_game(game, players) * pace + _PROCESSES_A_SEAT * players * to_import


@functools.cache
def _decisions_a_game(name: str, players: int) -> float:
    from sim.engine.sample import decisions_a_seat  # it loads numba, which the web server does without

    game = get_game(name)
    return decisions_a_seat(game, game.options().record(players), players)
