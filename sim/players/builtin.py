"""The built-in bots: ordinary bot files, but trusted, so the engine calls them inside its own loop."""

from __future__ import annotations

import functools
import importlib.util
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from sim import bundled
from sim.declare import declaration_of, parameters_of
from sim.engine.game import Game
from sim.engine.policy import Inline
from sim.errors import BotLoadError, unknown
from sim.game_errors import at_line, told_by_line
from sim.players.bot_function import BotFunction
from sim.players.bundle import Bundle

if TYPE_CHECKING:
    from sim.engine.jit.decisions import Decision

_QUICK_FILES = ("reference.py", "heuristics.py")  # for a game that does not declare its `quick_bots`


class Builtin(NamedTuple):
    bot_function: BotFunction
    function: Callable[..., Any]
    bundle: Bundle
    is_quick: bool


def bots_folder(game: Game) -> Path:
    """In the game's own folder, unless it is among Alea's `bots`."""
    shipped = bundled.folder("bots") / game.folder.name
    return shipped if shipped.is_dir() else game.folder / "bots"


@functools.cache
def builtins(game: Game) -> dict[str, Builtin]:
    """By name. A bot's version covers its file and the data files that share that file's stem."""
    found, folder = {}, bots_folder(game)
    for path in sorted(folder.glob("*.py")):
        files = {data.name: data.read_bytes() for data in folder.glob(f"{path.stem}.*")}
        files[path.name] = files[path.name].replace(b"\r\n", b"\n")
        bundle = Bundle(files, path.name)
        version = bundle.content_hash
        for name, function in vars(_imported(path, f"alea_builtin_{version[:12]}")).items():
            if declaration := declaration_of(function):
                if declaration != (game.name, "compiled"):
                    raise BotLoadError(
                        f"{name} in {path} is built in, and runs inside the engine's loop. "
                        f'Declare it with @bot("{game.name}", compiled=True).'
                    )
                description = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
                bot_function = BotFunction(
                    name,
                    *declaration,
                    description,
                    version,
                    name,
                    builtin=True,
                    parameters=parameters_of(function),
                )
                is_quick = path.name in _QUICK_FILES if game.quick_bots is None else name in game.quick_bots
                found[name] = Builtin(bot_function, function, bundle, is_quick)
    for name in (*(game.quick_bots or ()), *game.search_levels, *game.strong_bots):
        if name not in (*found, "random"):
            raise BotLoadError(f"The game.py of {game.title} names a bot {name}, but {folder} has none.")
    if "random" not in found or not found["random"].is_quick:
        raise BotLoadError(
            f"{game.title} needs a quick built-in bot `random` to check others against. "
            f"Put one in {folder / 'reference.py'}."
        )
    return found


def is_quick_builtin(game: Game, name: str) -> bool:
    return name in builtins(game) and builtins(game)[name].is_quick


def _imported(path: Path, name: str) -> ModuleType:
    """Kept code refers to its module by name, so the module must be found under it."""
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with told_by_line():
        spec.loader.exec_module(module)
    return module


@functools.cache
def builtin_decision(game: Game, name: str) -> Decision:
    from sim.engine.jit import decisions, machine_code

    if name not in builtins(game):
        raise unknown("built-in bot", name, builtins(game))
    bot_function, function, *_ = builtins(game)[name]
    unique = f"{name}_{bot_function.content_hash[:12]}_{game.stamp}"
    try:
        code = machine_code.kept(unique, lambda: decisions.compile_decision(function, game, unique).code)
    except decisions.CannotCompileError as error:
        file, line, cause, rewrite = error.refusals[0]
        raise at_line(file, line, f"the built-in bot {name} cannot be compiled: {cause}. {rewrite}") from None
    return decisions.Decision(code)


def inline_policy(game: Game, name: str) -> Inline:
    return Inline(builtin_decision(game, name).address)
