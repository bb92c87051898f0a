"""Chooses whom a bot meets in its diagnosis: the nearest to it in rating that are quick and sound."""

import contextlib
from typing import NamedTuple

from sim.errors import AleaError
from sim.service.contests.record import Contest
from sim.service.db.ladders import read_board
from sim.service.diagnoses.spec import MOST_RIVALS, Spec
from sim.service.ladders import costs
from sim.service.ladders.fields import summits_of
from sim.service.settings import Settings
from sim.stats.ratings import CENTRE
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.store.runs import RunFolder
from sim.tournament.results import Results

_MOST_FORFEITED = 0.05  # of a rival's games. A game with a forfeit shows no mistake


class _Rated(NamedTuple):
    bot: BotVersion
    elo: float | None
    seconds_a_decision: float | None
    forfeited: float  # a share of its games


def on_ladder(spec: Spec, settings: Settings) -> list[BotVersion]:
    summits = {each.bot.label for each in summits_of(spec.bot.game)}
    field = [
        _Rated(rung.bot, rung.elo, rung.seconds_a_decision, rung.faults / settings.placement_games)
        for rung in read_board(settings.store, spec.bot.game, spec.players).rungs
        if rung.label == spec.bot.label or rung.label not in summits
    ]
    return _nearest(spec, field, settings)


def in_final(spec: Spec, contest: Contest, settings: Settings) -> list[BotVersion]:
    result, bots = contest.results[spec.final - 1], contest.ranked_in(spec.final)
    paces = _paces_in(settings.store, result.run)
    field = [
        _Rated(bot, score.elo, paces.get(bot.label), score.faults / max(1, score.games))
        for line in result.lines
        if (bot := bots.get(line.author)) and (score := line.score)
    ]
    return _nearest(spec, field, settings)


def _paces_in(store: Store, run: str) -> dict[str, float | None]:
    """Empty for a final of one entry, or one whose run is gone."""
    with contextlib.suppress(AleaError):
        return dict(Results(RunFolder.open(store, run)).leaderboard["bot", "seconds_a_decision"].iter_rows())
    return {}


def _nearest(spec: Spec, field: list[_Rated], settings: Settings) -> list[BotVersion]:
    """A bot that has no rating yet counts as an average one."""
    own = next((each.elo for each in field if each.bot.label == spec.bot.label), None) or CENTRE
    others = [each for each in field if each.elo is not None and each.bot.label != spec.bot.label]
    others.sort(key=lambda each: abs((each.elo or 0) - own))
    return [each.bot for each in others if _is_fit(each, spec.players, settings)][:MOST_RIVALS]


def _is_fit(rival: _Rated, players: int, settings: Settings) -> bool:
    bot = rival.bot
    return bot.builtin or (
        rival.forfeited <= _MOST_FORFEITED
        and Registry(settings.store).is_intact(bot)
        and not costs.is_costly(bot, players, settings)
        and not costs.is_costly_at(rival.seconds_a_decision or 0, bot.game, players, settings)
    )
