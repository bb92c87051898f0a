"""The parameters of bots that a sweep varies."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim.errors import InvalidOptionError, Option, unknown
from sim.parameters import Value, Values, changed_values, parse_value
from sim.phrases import listed
from sim.players.loaded import LoadedBot, labels_of
from sim.store.manifest import BotVersion

_VARY = Option("vary")


class VariedParameters:
    """Each is named as `fear` where only one bot has it, or else as `wary.fear` or `wary+fear`."""

    def __init__(self, names: Sequence[str], loaded_bots: Sequence[LoadedBot], rules: Sequence[str]) -> None:
        self._loaded_bots, self._rules = loaded_bots, rules
        self._declared = {each.bot: each.declared_parameters() for each in loaded_bots} if names else {}
        self._targets = {name: self._target(name) for name in names}
        if len(set(self._targets.values())) < len(self._targets):
            raise InvalidOptionError(
                _VARY, " names one parameter twice. List all its values once, with commas."
            )

    def _target(self, name: str) -> tuple[BotVersion, str]:
        *owner, parameter = re.split(r"[.+](?=\w+$)", name)
        holders = dict.fromkeys(
            each.bot
            for each in self._loaded_bots
            if parameter in self._declared[each.bot] and owner in ([], [each.bot.name], [each.source])
        )
        if not holders:
            known = [f"{bot.name}.{each}" for bot, declared in self._declared.items() for each in declared]
            raise unknown(
                "rule or parameter to vary" if known else "rule to vary", name, [*known, *self._rules]
            )
        # Beside `wary`, the bot `wary+fear=3` is a fixed rival.
        first, *others = [bot for bot in holders if parameter not in bot.params] or holders
        if others:
            names = listed(labels_of([first, *others]), most=5)
            fix = f"Name one, as {first.name}.{parameter}, or set the others' value with +{parameter}=VALUE."
            raise InvalidOptionError(_VARY, f" {name} fits several bots: {names}. {fix}")
        return first, parameter

    def value(self, name: str, given: object) -> Value:
        """Of the parameter's own type."""
        bot, parameter = self._targets[name]
        declared = self._declared[bot]
        changed = changed_values(bot.name, declared, {parameter: parse_value(parameter, given)})
        return changed.get(parameter, declared[parameter].default)

    def bots_with(self, given: Mapping[str, Any]) -> list[LoadedBot]:
        values: dict[BotVersion, Values] = {}
        for name, (bot, parameter) in self._targets.items():
            values.setdefault(bot, {})[parameter] = given[name]
        varied = [
            each.with_values(self._declared[each.bot], values[each.bot]) if each.bot in values else each
            for each in self._loaded_bots
        ]
        if len({each.bot for each in varied}) < len({each.bot for each in self._loaded_bots}):
            raise InvalidOptionError(_VARY, " makes two of the bots the same. Leave that value out.")
        return varied
