"""Plans the runs that a report card rests on. Nothing is played or stored."""

from typing import NamedTuple

from sim.games import get_game
from sim.players.loaded import LoadedBot, builtin_bot, stored_bot
from sim.store import Store
from sim.store.runs import RunFolder
from sim.studies.balance.request import BalanceRequest
from sim.tournament.alike import with_rules_of_its_run
from sim.tournament.plan import Plan, games_of_retrial, load_bots, plan_for, seed_or_random
from sim.tournament.strong_play import AIMLESS, is_played_by

_SKILL_GAMES = 5000


class BalancePlan(NamedTuple):
    like: str | None
    asked: Plan | None  # of the bots that the user chose, if they are not just the coach
    strong: Plan
    skill: Plan | None
    second: Plan | None  # played only if there is something to confirm

    @property
    def runs(self) -> list[Plan]:
        return [plan for plan in (self.asked, self.strong, self.skill, self.second) if plan]


def plan_balance(given: BalanceRequest, store: Store) -> BalancePlan:
    request, game = with_rules_of_its_run(given, store), get_game(given.game)
    options, seed = game.options.parse(request.rules), seed_or_random(request.seed)
    like = RunFolder(store, given.like) if given.like else None
    chosen, notes = list[LoadedBot](), list[str]()
    if request.bots is not None or request.fixed_seats:
        chosen, notes = load_bots(game, request, store)
    elif like and request.players != like.manifest.players and not given.rules:
        chosen = [stored_bot(bot, like.bot_files(bot), like.path) for bot in like.manifest.bots]
    asked = (
        plan_for(game, options, chosen, request.model_copy(update={"seed": seed}), notes) if chosen else None
    )
    players = asked.manifest.players if asked else request.players

    def between(names: list[str], games: int, own_seed: str) -> Plan:
        changes = {"games": games, "seed": own_seed, "players": players, "fixed_seats": False}
        bots = [builtin_bot(game.name, name) for name in names]
        return plan_for(game, options, bots, request.model_copy(update=changes))

    skill = second = None
    if game.coach != AIMLESS:
        skill = between([game.coach, AIMLESS], min(request.games, _SKILL_GAMES), f"{seed}/skill")
    if other := game.second_opinion:
        second = between([other], games_of_retrial(game, other, request.games), f"{seed}/second")
    if asked and is_played_by(asked.manifest, game.coach):
        asked = None
    strong = between([game.coach], request.games, f"{seed}/strong" if asked else seed)
    is_same_table = like and not given.rules and like.manifest.players == strong.manifest.players
    return BalancePlan(given.like if is_same_table else None, asked, strong, skill, second)
