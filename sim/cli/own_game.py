"""The commands for a designer's own game."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from sim import game_folders
from sim.cli import CHECK_FAILED, flags
from sim.cli.output import print_json, say, status_line


def new_game(
    name: Annotated[Path, Argument(metavar="NAME", help="Such as high-card. It is also the new folder.")],
    as_json: flags.Json = False,
) -> None:
    """Write a small working game to start from."""
    from sim.new_game import write_game

    game, folder = write_game(name)
    if as_json:
        print_json({"game": game, "folder": str(folder)})
        return
    path = shlex.quote(str(folder.resolve()))
    say(f"Wrote {folder}: a small card game. Its rules are in {folder / 'game.py'}. Edit them, then:")
    say(f"  alea check-game {path}")
    say(f"  export {game_folders.VARIABLE}={path}")
    say(f"  alea balance {game}")


def check_game(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="The folder that holds the game's game.py.")],
    as_json: flags.Json = False,
) -> None:
    """Check that a game of your own works with Alea."""
    from sim.cli.show import show_result
    from sim.games import get_game
    from sim.reports import game_check as report
    from sim.studies.game_check.checking import check_game

    name, path = game_folders.game_in(str(folder))
    if name not in game_folders.shipped_games():
        os.environ[game_folders.VARIABLE] = path
    with status_line("Playing and compiling"):
        check = check_game(get_game(name))
    show_result(report, check, as_json)
    if check.failed:
        raise Exit(CHECK_FAILED)
