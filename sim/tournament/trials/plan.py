"""Loads a bot and its rivals, and plans the games of its variants. Nothing is played or stored."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.game import Game
from sim.errors import InvalidOptionError, Option
from sim.games import get_game
from sim.players.loaded import LoadedBot, labels_of
from sim.players.naming import BotName, resolve, resolve_each
from sim.store import Store
from sim.store.manifest import ScheduleSpec
from sim.tournament.plan import Plan, default_field, plan_for, seed_or_random
from sim.tournament.requests import PlayRequest
from sim.tournament.trials.request import MOST_RIVALS, TrialRequest

_DEFAULT_RIVALS = 2


class TrialPlan(NamedTuple):
    subject: LoadedBot
    run: Plan  # of the bot as it was named, which is bot 0, against its rivals

    @classmethod
    def of(cls, subject: LoadedBot, rivals: Sequence[LoadedBot], table: Plan) -> "TrialPlan":
        """`table` gives the rules, the seed and the limits."""
        others = {each.bot: each for each in rivals} if table.manifest.players > 1 else {}
        named = list(dict.fromkeys([subject.bot, *others]))
        label_of = dict(zip(named, labels_of(named), strict=True))
        copy = {subject.bot: f"{label_of[subject.bot]} (copy)"}
        run = table.with_changes(
            bots=(subject.bot, *others),
            labels=(label_of[subject.bot], *((label_of | copy)[bot] for bot in others)),
            schedule=ScheduleSpec(kind="trial", seating=(0,)),
            watched_deals=0,
        )
        bundles = {each.bot.version: each.bundle for each in (subject, *others.values())}
        return cls(subject, run._replace(bundles=bundles))

    @property
    def game(self) -> Game:
        return get_game(self.subject.bot.game)

    def of_variants(self, variants: Sequence[LoadedBot], deals: int) -> Plan:
        """They take the bot's place, as the first bots. A label of its own gives each its own hosts."""
        manifest = self.run.manifest
        labels = [f"{manifest.labels[0]} #{number}" for number in range(1, len(variants))]
        plan = self.run.with_changes(
            bots=(*(each.bot for each in variants), *manifest.bots[1:]),
            labels=(manifest.labels[0], *labels, *manifest.labels[1:]),
            schedule=ScheduleSpec(kind="trial", seating=tuple(range(len(variants)))),
            deals=deals,
            games=deals * len(variants),
        )
        return plan._replace(bundles=plan.bundles | {each.bot.version: each.bundle for each in variants})


def plan_trials(request: TrialRequest, store: Store) -> TrialPlan:
    (subject,) = resolve_each([request.bot], request.game, store, in_memory=True)
    game = get_game(subject.bot.game)
    options = game.options.parse(request.rules)
    rivals = load_rivals(game, request.against, store, "against")
    given = request.model_dump(include={"players", "move_time", "mean_time"})
    table = PlayRequest(game=game.name, seed=seed_or_random(request.seed), **given)
    return TrialPlan.of(subject, rivals, plan_for(game, options, [subject], table))


def load_rivals(game: Game, names: Sequence[BotName] | None, store: Store, option: str) -> list[LoadedBot]:
    """`option` is the one that names them."""
    rivals = resolve(names, game.name, store, in_memory=True) if names else default_rivals(game)
    if len(rivals) > MOST_RIVALS:
        raise InvalidOptionError(Option(option), f" names {len(rivals)} bots. Name at most {MOST_RIVALS}.")
    return rivals


def default_rivals(game: Game) -> list[LoadedBot]:
    """A game lists its quick bots from the weakest up."""
    quick = {each.bot.name: each for each in default_field(game)}
    return [quick[name] for name in (game.quick_bots or tuple(quick))[-_DEFAULT_RIVALS:]]
