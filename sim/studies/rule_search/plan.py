"""Checks a request to search for rules. Nothing is played or stored."""

from typing import NamedTuple

from sim.engine.options import GameOptions
from sim.errors import InvalidOptionError, Option
from sim.games import get_game
from sim.store import Store
from sim.studies.rule_search.goals import Goal, stated_goals
from sim.studies.rule_search.request import RuleSearchRequest
from sim.studies.rule_search.space import Space
from sim.tournament.alike import with_rules_of_its_run
from sim.tournament.plan import Plan, games_of_retrial, plan_run, playable, seed_or_random
from sim.tournament.requests import PlayRequest, RunRequest
from sim.tournament.strong_play import AIMLESS, second_bot_of

_SKILL_GAMES, _MOST_GAMES = 4000, 10**8


class RuleSearchPlan(NamedTuple):
    request: RuleSearchRequest  # as it was given
    store: Store
    present: GameOptions
    space: Space
    goals: list[Goal]
    run: Plan  # of a final test of the present rules
    skill: Plan | None  # the coach against a bot that moves at random
    second: Plan | None  # of the bot that tries the best rules again


def plan_rule_search(given: RuleSearchRequest, store: Store) -> RuleSearchPlan:
    request, game = with_rules_of_its_run(given, store), get_game(given.game)
    if request.games > _MOST_GAMES:
        raise InvalidOptionError("A search plays its ", Option("games"), " many times. Give at most 100M.")
    shared = request.model_dump(include=set(PlayRequest.model_fields) - {"rules", "games"})
    shared |= {"rules": request.rules, "seed": seed_or_random(request.seed)}
    if request.solo_wins is not None and request.players is None and 1 in game.players:
        shared["players"] = 1

    def between(bots: tuple[object, ...], games: int) -> Plan:
        return plan_run(RunRequest(bots=bots, games=games, **shared), store)

    run = between(request.bots or (game.coach,), request.games)
    present, goals = playable(run.manifest)[1], stated_goals(request, game, run.manifest.players)
    space = Space(game, present, request.vary)
    skill = second = None
    if game.coach != AIMLESS:
        skill = between((game.coach, AIMLESS), min(request.games, _SKILL_GAMES))
    if other := second_bot_of(run.manifest):
        second = between((other,), games_of_retrial(game, other, request.games))
    return RuleSearchPlan(given, store, present, space, goals, run, skill, second)
