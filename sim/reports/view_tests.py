"""Writes a position as a test that its bot's author can paste."""

import inspect
import re
from typing import Any

from sim.engine.extras import named_values
from sim.engine.game import Game
from sim.errors import AleaError
from sim.store.manifest import Manifest

_WIDTH = 100


def view_test(game: Game, manifest: Manifest, module: str, name: str, view: Any, better: int) -> str:
    """That bot 0 makes the better move. Empty where `make_view` cannot serve that bot or that position."""
    bot = manifest.bots[0]
    if bot.form == "batch" or not game.has_module("made_views"):
        return ""
    own = game.module("made_views")
    seen = named_values(view.rules)
    rules = {rule: value for rule, value in manifest.changed_rules.items() if rule in seen}
    given = own.arguments_of(view) | {"players": manifest.players, "rules": rules or None}
    try:
        own.make_view(**given)
    except AleaError:
        return ""
    defaults = inspect.signature(own.make_view).parameters
    needed = {key: value for key, value in given.items() if value != defaults[key].default}
    move, helpers = own.move_in_code(view, better)
    values = [f"{parameter}={value!r}" for parameter, value in bot.params.items()]
    if bot.form == "class":
        call = f"{bot.name}({', '.join(values)})(view, Rng(1))"
    else:
        call = f"{bot.name}({', '.join(['view', 'Rng(1)', *values])})"
    lines = [
        *([f"from {module} import {bot.name}"] if module else []),
        "from sim import Rng",
        f"from {game.package} import {', '.join(sorted([*helpers, 'make_view']))}",
        "",
        f"def test_{'_'.join(re.findall(r'[a-z0-9]+', name.lower()))}():",
        "    view = make_view(",
        *_argument_lines(needed),
        "    )",
        f"    assert {call} == {move}",
    ]
    return "\n".join(lines) + "\n"


def _argument_lines(arguments: dict[str, Any]) -> list[str]:
    lines = [""]
    for key, value in arguments.items():
        text = f"{key}={value!r},"
        if isinstance(value, list) and len(text) > _WIDTH:
            lines += [f"{key}=[", *(f"    {item!r}," for item in value), "],", ""]
        elif len(lines[-1]) + len(text) < _WIDTH - 10:
            lines[-1] = f"{lines[-1]} {text}".lstrip()
        else:
            lines.append(text)
    return [f"        {line}" for line in lines if line]
