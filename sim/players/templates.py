"""Writes a first bot, from the templates beside a game's built-in bots, or else from general ones."""

import ast
import builtins
import keyword
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from sim.declare import Form
from sim.errors import InvalidOptionError, Option
from sim.games import get_game
from sim.paths import user_path
from sim.players.builtin import bots_folder
from sim.players.inside.protocol import name_problem
from sim.store.bot_files import ENTRY
from sim.store.files import writing_to

_PLACEHOLDER = "my_bot"
_COMPILED_NOTE = """\
# Alea compiles this function and the helpers that it calls. `alea check` lists any lines that cannot be
# compiled, and checks that the bot makes the same moves without compiling.
"""
_FOR_ANY_GAME = {
    "plain": '''\
"""A bot for {game}. `print(view)` shows all that it may know, and replays show what it prints."""

from sim import bot


@bot("{game}")
def my_bot(view, rng):
    """Makes any legal move."""
    # Remember nothing between calls, and take any random numbers from `rng`.
    return rng.choice(view.legal)
''',
    "class": '''\
"""A bot for {game} with a memory. Each game and seat gets an instance of its own."""

from sim import bot


@bot("{game}")
class my_bot:
    """Makes any legal move."""

    def __init__(self):
        self.events = []

    def see(self, event):
        """Gets each move since the last decision, and the end of each round."""
        self.events.append(event)

    def __call__(self, view, rng):
        return rng.choice(view.legal)
''',
    "batch": '''\
"""A batch bot for {game}: it decides for many games at once, as a neural net would."""

from sim import bot


@bot("{game}", batch=True)
def my_bot(views, rng):
    """Makes the lowest legal move."""
    # `views` has a row for each game, and `views.dtype.names` lists its fields.
    return views["legal"].argmax(axis=1)
''',
}


class Written(NamedTuple):
    name: str
    file: Path
    path: Path  # by which commands name the bot: its folder, for a bot.py


def write_bot(game: str, file: Path, form: Form) -> Written:
    """It never replaces a file. A bot.py is named after its folder."""
    source, file = template(game, form), user_path(file)
    if file.suffix != ".py":
        raise InvalidOptionError(
            f"A bot is a Python file, and {file} is not named like one. End its name in .py."
        )
    path = file.parent if file.name == ENTRY else file
    name = _function_name(path.resolve().name if file.name == ENTRY else file.stem, source)
    with writing_to(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            stream = file.open("x", encoding="utf-8")
        except FileExistsError:
            raise InvalidOptionError(
                f"{file} exists already, and was not changed. Choose another name."
            ) from None
        try:
            with stream:
                stream.write(source.replace(_PLACEHOLDER, name))
        except OSError:
            file.unlink()
            raise
    return Written(name, file, path)


def template(game: str, form: Form) -> str:
    chosen, kind = get_game(game), "plain" if form == "compiled" else form
    if form == "batch" and not chosen.has_batch_views:
        raise InvalidOptionError(f"{chosen.title} has no batch views. Remove ", Option("batch"), ".")
    own = bots_folder(chosen) / "templates" / f"{kind}.py"
    source = own.read_text("utf-8") if own.is_file() else _FOR_ANY_GAME[kind].format(game=game)
    if form == "compiled":
        return source.replace(f'@bot("{game}")', f'{_COMPILED_NOTE}@bot("{game}", compiled=True)')
    return source


def _function_name(stem: str, source: str) -> str:
    letters = unicodedata.normalize("NFKC", stem)  # as Python does with a name
    spelled = "".join(each if f"_{each}".isidentifier() else "_" for each in letters)
    name = re.sub("_+", "_", spelled).strip("_")
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    if not name.isidentifier():
        name = f"bot_{name}".rstrip("_")
    if keyword.iskeyword(name) or name in used or hasattr(builtins, name) or name.lower() == "house":
        name += "_bot"
    if problem := name_problem(name):
        raise InvalidOptionError(f"The bot would be called {name}, but {problem}. Choose another file name.")
    return name
