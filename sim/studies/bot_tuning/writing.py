"""Writes a bot with new defaults, to a place where nothing is yet."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sim.errors import InvalidOptionError, Option
from sim.parameters import Parameters, Values
from sim.players.bot_function import LoadFailure
from sim.players.bundle import Bundle, zipped
from sim.players.discovery import discover
from sim.players.limits import Limits
from sim.players.loaded import LoadedBot
from sim.store import Store
from sim.store.files import check_target, write_folder, writing_to
from sim.studies.bot_tuning.defaults import DefaultNotFoundError, with_defaults
from sim.studies.bot_tuning.ranges import Range


class Target(NamedTuple):
    path: Path
    source: LoadedBot
    parameters: Parameters

    def bundle_with(self, values: Values) -> Bundle:
        """A default that keeps its value keeps its text too."""
        code = self.source.bundle.with_values({})
        changed = {name: value for name, value in values.items() if value != self.parameters[name].default}
        return Bundle(with_defaults(code.files, code.entry, self.source.bot.name, changed), code.entry)

    def write(self, values: Values) -> None:
        bundle, ending = self.bundle_with(values), self.path.suffix.lower()
        if ending == ".py":
            _write_new(self.path, bundle.files[bundle.entry])
        elif ending == ".zip":
            _write_new(self.path, zipped(bundle.as_folder()))
        elif not write_folder(self.path, bundle.as_folder()):
            raise _taken(self.path)


def plan_target(
    path: Path, source: LoadedBot, parameters: Parameters, ranges: Sequence[Range], store: Store
) -> Target:
    """Raises whatever would keep the bot from being written, so that no games are played in vain."""
    if os.path.lexists(path):
        raise _taken(path)
    check_target(path, store, [""])
    _check_ending(path, source)
    _check_name(path)
    target = Target(path, source, parameters)
    unusual = {
        each.name: each.high if each.low == parameters[each.name].default else each.low for each in ranges
    }
    _check_rewriting(target, source.bundle.values | unusual)
    return target


def _check_ending(path: Path, source: LoadedBot) -> None:
    name, is_one_file = source.bot.name, len(source.bundle.with_values({}).files) == 1
    if path.suffix.lower() == ".py" and not is_one_file:
        raise InvalidOptionError(
            f"{name} has several files, so it does not fit into {path}. Name a new folder, or a .zip."
        )
    if path.suffix.lower() not in (".py", ".zip", "") and is_one_file:
        raise InvalidOptionError(f"Cannot write {name} as {path}. End the name in .py.")


def _check_name(path: Path) -> None:
    """Only the disk knows which names it allows."""
    _write_new(path, b"")
    with writing_to(path):
        path.unlink()


def _check_rewriting(target: Target, values: Values) -> None:
    name = target.source.bot.name
    way_out = "Write it as a number in the bot's own def, such as fear=4.0, or leave out ", Option("out"), "."
    try:
        (loaded,) = discover([target.bundle_with(values)], Limits())
    except DefaultNotFoundError as missing:
        cause = f"Cannot find where {name} gets the default of {missing.parameter}. "
        raise InvalidOptionError(cause, *way_out) from None
    if isinstance(loaded, LoadFailure):
        cause = f"{name} does not load with other defaults: {loaded.message.rstrip('.')}. "
        raise InvalidOptionError(cause, "Mend that, or leave out ", Option("out"), ".")
    found = next((each.parameters for each in loaded if each.name == name), {})
    for parameter, old in target.parameters.items():
        wanted = values.get(parameter, old.default)
        if parameter not in found or repr(found[parameter].default) != repr(wanted):
            raise InvalidOptionError(f"Cannot set the default of {parameter} in {name}'s source. ", *way_out)


def _write_new(path: Path, content: bytes) -> None:
    with writing_to(path):
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise _taken(path) from None
        try:
            path.write_bytes(content)
        except BaseException:
            path.unlink()
            raise


def _taken(path: Path) -> InvalidOptionError:
    return InvalidOptionError(f"{path} exists, and is never replaced. Give ", Option("out"), " a new name.")
