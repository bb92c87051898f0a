"""Writes a small working game, for a designer to start from."""

import re
import shutil
from pathlib import Path

from sim.errors import InvalidOptionError, NameTakenError
from sim.game_folders import FOLDER_NAME, name_of, shipped_games
from sim.paths import user_path
from sim.store.files import writing_to

_TEMPLATE = Path(__file__).with_name("template")


def write_game(given: Path) -> tuple[str, Path]:
    """The game's name, and its new folder."""
    folder = user_path(given)
    if not re.fullmatch(FOLDER_NAME, folder.name):
        raise InvalidOptionError(
            f"A game cannot be called {folder.name[:60]!r}. Use up to 30 small letters, digits and dashes, "
            "starting with a letter, as in high-card."
        )
    name = name_of(folder.name)
    if name in shipped_games():
        raise NameTakenError(f"Alea has a game called {name} already. Choose another name.")
    with writing_to(folder):
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            raise NameTakenError(
                f"{folder} exists already, and was not changed. Choose another name."
            ) from None
        try:
            for file in _TEMPLATE.rglob("*.py.txt"):
                target = folder / file.relative_to(_TEMPLATE).with_suffix("")
                target.parent.mkdir(exist_ok=True)
                target.write_text(file.read_text("utf-8").replace("NAME", name), "utf-8")
        except OSError:
            shutil.rmtree(folder)
            raise
    return name, folder
