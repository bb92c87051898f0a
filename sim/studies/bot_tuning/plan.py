"""Turns the request for a bot's tuning into its plan. Nothing is played or written."""

import math
import os
from typing import NamedTuple

from sim.errors import InvalidOptionError, Option
from sim.parameters import Parameters, Values, shown
from sim.paths import user_path
from sim.players.given_values import split_text
from sim.players.loaded import LoadedBot
from sim.players.naming import resolve_one
from sim.store import Store
from sim.studies.bot_tuning.ranges import Range, ranges_of
from sim.studies.bot_tuning.request import FEWEST_GAMES, BotTuningRequest
from sim.studies.bot_tuning.result import Naming
from sim.studies.bot_tuning.writing import Target, plan_target
from sim.tournament.trials.plan import TrialPlan, plan_trials


class BotTuningPlan(NamedTuple):
    request: BotTuningRequest
    trials: TrialPlan
    parameters: Parameters
    ranges: list[Range]
    target: Target | None

    def all_values(self, tuned: Values) -> Values:
        """With those that were set where the bot was named."""
        values = self.trials.subject.bundle.values | tuned
        return {name: values[name] for name in self.parameters if name in values}

    def naming(self, tuned: Values) -> Naming:
        subject, typed = self.trials.subject, self.request.bot
        # A value that was set may come from the bot's own files, so only naming it again undoes it.
        needed = {
            name: value
            for name, value in self.all_values(tuned).items()
            if value != self.parameters[name].default or name in subject.bundle.values
        }
        if callable(typed):
            return Naming(subject.bot.name, True, needed)
        return Naming(split_text(os.fspath(typed))[0], False, needed)


def plan_bot_tuning(request: BotTuningRequest, store: Store) -> BotTuningPlan:
    if request.games and request.games < FEWEST_GAMES:
        fix = f"Give at least {FEWEST_GAMES}, or leave it out. A useful tuning takes tens of thousands."
        raise InvalidOptionError(Option("games", request.games), f" is too few to tune a bot. {fix}")
    trials = plan_trials(request, store)
    parameters = trials.subject.declared_parameters()
    ranges = ranges_of(parameters, trials.subject.bundle.values)
    _check_ranges(trials.subject, parameters, ranges)
    if request.out is None:
        return BotTuningPlan(request, trials, parameters, ranges, None)
    if not isinstance(request.out, str | os.PathLike):
        raise InvalidOptionError(Option("out"), f" cannot be {request.out!r:.60}. Give a path.")
    source = resolve_one(request.bot, request.game, store) if callable(request.bot) else trials.subject
    target = plan_target(user_path(request.out), source, parameters, ranges, store)
    return BotTuningPlan(request, trials, parameters, ranges, target)


def _check_ranges(subject: LoadedBot, parameters: Parameters, ranges: list[Range]) -> None:
    name, game = subject.bot.name, subject.bot.game
    if not ranges:
        example = next((key for key, each in parameters.items() if type(each.default) is not bool), "fear")
        argument = "" if example in parameters else f"an argument with a default, such as {example}=4.0, and "
        raise InvalidOptionError(
            f"{name} has no parameter with a range, so there is nothing to tune. Give it {argument}the "
            f'lowest and highest value to try, as in @bot("{game}", tune={{"{example}": (0, 10)}}).'
        )
    for each in ranges:
        if not math.isfinite(each.start):
            raise InvalidOptionError(
                f"{name} cannot be tuned from {each.name}={each.start}. "
                f"Give it a finite default, or add +{each.name}={shown(each.high)} to its name."
            )
