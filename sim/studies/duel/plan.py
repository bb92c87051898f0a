"""Turns the request for a duel into its plan. Nothing is played or stored."""

from typing import NamedTuple

from sim.games import get_game
from sim.players.loaded import LoadedBot, labels_of
from sim.players.naming import BotName, resolve_each
from sim.store import Store
from sim.store.manifest import ScheduleSpec
from sim.studies.duel.request import DuelRequest
from sim.studies.duel.samples import Sampling
from sim.tournament.plan import Plan, plan_for


class DuelPlan(NamedTuple):
    run: Plan  # of the longest duel that was allowed. A's number is 0 and B's is 1, even if they are one bot
    precision: float


def plan_duel(request: DuelRequest, store: Store) -> DuelPlan:
    game = get_game(request.game)
    options, typed = game.options.parse(request.rules), (request.a, request.b)
    pair = resolve_each(typed, game.name, store, in_memory=True)
    plan = plan_for(game, options, pair, request)
    sampling = Sampling(plan.manifest.players)
    samples = -(-request.games // sampling.games)
    run = plan.with_changes(
        bots=tuple(each.bot for each in pair),
        labels=_labels(pair, typed),
        schedule=ScheduleSpec(kind="duel"),
        games=samples * sampling.games,
        deals=samples * sampling.deals,
        watched_deals=0,
    )
    return DuelPlan(run, request.precision)


def _labels(pair: list[LoadedBot], typed: tuple[BotName, BotName]) -> tuple[str, ...]:
    a, b = bots = [each.bot for each in pair]
    if a == b:
        (label,) = labels_of([a])
        return label, f"{label} (copy)"
    if (a.name, a.params) != (b.name, b.params) or a.builtin or b.builtin or (a.author and b.author):
        return tuple(labels_of(bots))
    if a.author or b.author:  # a file against a registered version
        return tuple(f"{bot.name}@{bot.short_version}" if bot.author else bot.name for bot in bots)
    return tuple(labels_of(bots) if any(map(callable, typed)) else map(str, typed))
